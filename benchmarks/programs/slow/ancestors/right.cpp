#include <bits/stdc++.h>
using namespace std;

int parent[200001], jump[200001], depth[200001];

int main() {
    int n, q, u, v;
    scanf("%d %d", &n, &q);
    jump[1] = parent[1] = 1;
    for (int node = 2; node <= n; node++) {
        scanf("%d", &u);
        parent[node] = u, depth[node] = depth[u] + 1;
        bool even = depth[u] - depth[jump[u]] == depth[jump[u]] - depth[jump[jump[u]]];
        jump[node] = even ? jump[jump[u]] : u;
    }
    long long total = 0;
    while (q-- && scanf("%d %d", &u, &v)) {
        if (depth[u] < depth[v]) swap(u, v);
        while (depth[u] > depth[v]) u = depth[jump[u]] >= depth[v] ? jump[u] : parent[u];
        while (u != v) {
            int *up = jump[u] == jump[v] ? parent : jump;
            u = up[u], v = up[v];
        }
        total += u;
    }
    printf("%lld\n", total);
}
