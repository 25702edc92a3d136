// Usage: gen N MOST KIND SEED, for N numbers up to MOST. The KIND of target is any, ends or half.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

int main(int, char **argv) {
    int n = std::atoi(argv[1]), most = std::atoi(argv[2]);
    std::string kind = argv[3];
    // Unlike the standard distributions, this gives the same numbers with every compiler.
    std::mt19937 random(std::atoi(argv[4]));
    std::vector<int> numbers(n);
    for (int &number : numbers) number = random() % (most + 1);

    long long target = random() % (2LL * most + 1);
    if (kind == "ends") target = numbers.front() + numbers.back();
    if (kind == "half") target = 2 * numbers.back();
    std::printf("%d %lld\n", n, target);
    for (int place = 1; place <= n; place++) std::printf("%d%c", numbers[place - 1], " \n"[place == n]);
}
