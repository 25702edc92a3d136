#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<int> a(n);
    multiset<int> window;
    long long total = 0;
    for (int i = 0; i < n; i++) {
        scanf("%d", &a[i]);
        window.insert(a[i]);
        if (i >= k) window.erase(window.find(a[i - k]));
        if (i >= k - 1) total += *window.rbegin();
    }
    printf("%lld\n", total);
}
