// Bellman and Ford's method: relax every roll as many times as there are cells.
#include <algorithm>
#include <iostream>
#include <map>
#include <vector>

int main() {
    int ladders, snakes;
    std::cin >> ladders >> snakes;
    std::map<int, int> jumps;
    for (int start, end; std::cin >> start >> end;) jumps[start] = end;

    std::vector<int> rolls(101, 1000);
    rolls[1] = 0;
    for (int round = 0; round < 100; round++)
        for (int cell = 1; cell < 100; cell++)
            for (int landing = cell + 1; landing <= std::min(cell + 6, 100); landing++) {
                int end = jumps.count(landing) ? jumps[landing] : landing;
                rolls[end] = std::min(rolls[end], rolls[cell] + 1);
            }
    std::cout << rolls[100] << '\n';
}
