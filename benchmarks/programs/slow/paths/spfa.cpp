#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m, from, to, weight;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> edges(n + 1);
    while (m-- && scanf("%d %d %d", &from, &to, &weight))
        edges[from].push_back({to, weight}), edges[to].push_back({from, weight});
    vector<long long> distance(n + 1, 1LL << 60);
    distance[1] = 0;
    vector<char> queued(n + 1);
    queue<int> waiting({1});
    for (; !waiting.empty(); waiting.pop()) {
        int u = waiting.front();
        queued[u] = false;
        for (auto [v, w] : edges[u]) {
            if (distance[u] + w >= distance[v]) continue;
            distance[v] = distance[u] + w;
            if (!queued[v]) queued[v] = true, waiting.push(v);
        }
    }
    printf("%lld\n", distance[n]);
}
