#include <algorithm>

#include "climb.h"

int longest_climb(std::vector<int> h) {
    int longest = 1, current = 1;
    for (std::size_t i = 1; i < h.size(); i++) {
        current = h[i] > h[i - 1] ? current + 1 : 1;
        longest = std::max(longest, current);
    }
    return longest;
}
