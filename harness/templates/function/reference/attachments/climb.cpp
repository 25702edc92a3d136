#include "climb.h"

int longest_climb(std::vector<int> h) {
    return 0;
}
