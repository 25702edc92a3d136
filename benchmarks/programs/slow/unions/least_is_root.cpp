#include <bits/stdc++.h>
using namespace std;

int parent[200001];

int find(int node) { return parent[node] == node ? node : find(parent[node]); }

int main() {
    int n, q, kind, u, v, joined = 0;
    scanf("%d %d", &n, &q);
    iota(parent, parent + n + 1, 0);
    while (q-- && scanf("%d %d %d", &kind, &u, &v)) {
        u = find(u), v = find(v);
        if (kind == 1) parent[max(u, v)] = min(u, v);
        else joined += u == v;
    }
    printf("%d\n", joined);
}
