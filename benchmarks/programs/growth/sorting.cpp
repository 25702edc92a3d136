// Time grows as n log n.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> a(n);
    for (int &value : a) scanf("%d", &value);
    long long result = 0;
    std::sort(a.begin(), a.end());
    result = a[n / 2];
    printf("%lld\n", result);
}
