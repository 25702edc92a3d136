#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n + 1);
    long long total = 0;
    for (int i = 1; i <= n; i++) {
        scanf("%d", &a[i]);
        int j = i - 1;
        while (a[j] > a[i]) j--;
        total += a[j];
    }
    printf("%lld\n", total);
}
