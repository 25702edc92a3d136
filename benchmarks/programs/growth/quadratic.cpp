// Time grows as n^2.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> a(n);
    for (int &value : a) scanf("%d", &value);
    long long result = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) result += a[j] > a[i];
    printf("%lld\n", result);
}
