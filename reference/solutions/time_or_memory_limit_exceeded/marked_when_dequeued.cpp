// Mistake: a cell is marked as visited only when it leaves the queue.
#include <algorithm>
#include <cstdio>
#include <queue>
using namespace std;

int jump[101];

void read_board() {
    int n, m, start, end;
    scanf("%d %d", &n, &m);
    for (int cell = 1; cell <= 100; cell++) jump[cell] = cell;
    while (scanf("%d %d", &start, &end) == 2) jump[start] = end;
}

int main() {
    read_board();
    vector<bool> visited(101);
    queue<pair<int, int>> q;
    for (q.push({1, 0}); q.front().first != 100; q.pop()) {
        auto [cell, rolls] = q.front();
        visited[cell] = true;
        for (int landing = cell + 1; landing <= min(cell + 6, 100); landing++)
            if (!visited[jump[landing]]) q.push({jump[landing], rolls + 1});
    }
    printf("%d\n", q.front().second);
}
