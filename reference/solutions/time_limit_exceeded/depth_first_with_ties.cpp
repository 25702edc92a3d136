// Mistake: a depth-first search that goes on from a cell whenever it ties the best count.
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

vector<int> best(101, 99);

void walk(int cell, int rolls) {
    if (rolls > best[cell] || rolls > best[100]) return;
    best[cell] = rolls;
    for (int landing = min(cell + 6, 100); landing > cell; landing--) walk(jump[landing], rolls + 1);
}

int main() {
    read_board();
    walk(1, 0);
    printf("%d\n", best[100]);
}
