// A sample grader. Build it with: g++ -O2 grader.cpp climb.cpp
#include <cstdio>
#include <vector>

#include "climb.h"

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<int> h(n);
    for (int& height : h) {
        if (std::scanf("%d", &height) != 1) return 1;
    }
    std::printf("%d\n", longest_climb(h));
}
