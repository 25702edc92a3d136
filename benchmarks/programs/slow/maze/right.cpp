#include <bits/stdc++.h>
using namespace std;

int main() {
    int h, w;
    cin >> h >> w;
    vector<string> rows(h);
    for (string &row : rows) cin >> row;
    queue<pair<int, int>> waiting;
    for (waiting.push({0, 0}); !waiting.empty(); waiting.pop()) {
        auto [r, c] = waiting.front();
        rows[r][c] = '#';
        for (auto [y, x] : {pair{r + 1, c}, {r - 1, c}, {r, c + 1}, {r, c - 1}}) {
            if (y < 0 || y >= h || x < 0 || x >= w || rows[y][x] == '#') continue;
            rows[y][x] = '#';
            waiting.push({y, x});
        }
    }
    printf("%d\n", rows[h - 1][w - 1] == '#');
}
