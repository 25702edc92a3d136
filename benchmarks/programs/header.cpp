// A slow build: the header is precompiled first.
#include <bits/stdc++.h>

int main() {
    long milliseconds;
    std::cin >> milliseconds;
    while (std::clock() < CLOCKS_PER_SEC / 1000 * milliseconds) {}
    std::cout << "done\n";
}
