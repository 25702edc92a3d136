// Usage: gen N MOST KIND SEED, for N numbers up to MOST. The KIND of target is ends or half.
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

    int partner = kind == "ends" ? numbers.front() : numbers.back();
    long long target = partner + numbers.back();
    std::printf("%d %lld\n", n, target);
    for (int place = 1; place <= n; place++) std::printf("%d%c", numbers[place - 1], " \n"[place == n]);
}
