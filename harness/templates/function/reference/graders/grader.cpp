#include <unistd.h>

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
    // What the solution prints goes to standard error, so that it is no part of the answer.
    std::FILE* answer = fdopen(dup(1), "w");
    dup2(2, 1);
    std::fprintf(answer, "%d\n", longest_climb(h));
}
