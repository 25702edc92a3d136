// Mistake: applies jumps only from cell 3 on.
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
    vector<int> rolls(101, 99);
    queue<int> q;
    rolls[1] = 0;
    for (q.push(1); !q.empty() && q.front() != 100; q.pop()) {
        int cell = q.front();
        for (int landing = cell + 1; landing <= min(cell + 6, 100); landing++) {
            int end = landing > 2 ? jump[landing] : landing;
            if (rolls[cell] + 1 < rolls[end]) {
                rolls[end] = rolls[cell] + 1;
                q.push(end);
            }
        }
    }
    printf("%d\n", rolls[100]);
}
