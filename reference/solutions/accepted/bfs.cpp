// Breadth-first search. A cell is marked when it joins the queue, after any jump.
#include <cstdio>
#include <numeric>
#include <queue>
#include <vector>

int main() {
    int ladders, snakes;
    if (std::scanf("%d %d", &ladders, &snakes) != 2) return 1;
    std::vector<int> leads_to(101), rolls(101, -1);
    std::iota(leads_to.begin(), leads_to.end(), 0);
    for (int line = 0; line < ladders + snakes; line++) {
        int start, end;
        if (std::scanf("%d %d", &start, &end) != 2) return 1;
        leads_to[start] = end;
    }

    std::queue<int> queue;
    rolls[1] = 0;
    for (queue.push(1); !queue.empty(); queue.pop()) {
        int cell = queue.front();
        for (int face = 1; face <= 6 && cell + face <= 100; face++) {
            int next = leads_to[cell + face];
            if (rolls[next] >= 0) continue;
            rolls[next] = rolls[cell] + 1;
            queue.push(next);
        }
    }
    std::printf("%d\n", rolls[100]);
}
