#include <vector>

int longest_climb(std::vector<int> h);
