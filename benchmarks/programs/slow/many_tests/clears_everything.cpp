#include <bits/stdc++.h>
using namespace std;

int seen[1000001];

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t-- && scanf("%d", &n)) {
        memset(seen, 0, sizeof seen);
        int different = 0;
        while (n-- && scanf("%d", &a)) different += !seen[a]++;
        printf("%d\n", different);
    }
}
