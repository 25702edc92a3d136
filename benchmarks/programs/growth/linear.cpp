// Time grows as n.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> a(n);
    for (int &value : a) scanf("%d", &value);
    long long result = 0;
    for (int value : a) result += value;
    printf("%lld\n", result);
}
