// Tries every pair.
#include <cstdio>
#include <vector>

int main() {
    int n, target;
    if (std::scanf("%d %d", &n, &target) != 2) return 1;
    std::vector<int> numbers(n);
    for (int &number : numbers)
        if (std::scanf("%d", &number) != 1) return 1;
    for (int first = 0; first < n; first++)
        for (int second = first + 1; second < n; second++)
            if (numbers[first] + numbers[second] == target)
                return std::printf("%d %d\n", first + 1, second + 1) < 0;
    std::puts("0 0");
}
