#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<int> numbers(n);
    for (int &number : numbers)
        if (std::scanf("%d", &number) != 1) return 1;
    // This gives the first of the least and the last of the greatest, so they are never the same.
    auto [least, greatest] = std::minmax_element(numbers.begin(), numbers.end());
    std::printf("%td %td\n", greatest - numbers.begin() + 1, least - numbers.begin() + 1);
}
