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
    priority_queue<pair<long long, int>> waiting;
    waiting.push({0, 1});
    while (!waiting.empty()) {
        int u = waiting.top().second;
        waiting.pop();
        for (auto [v, w] : edges[u])
            if (distance[u] + w < distance[v]) waiting.push({-(distance[v] = distance[u] + w), v});
    }
    printf("%lld\n", distance[n]);
}
