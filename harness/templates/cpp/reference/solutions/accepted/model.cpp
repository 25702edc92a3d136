// Looks for each number's partner among those before it.
#include <cstdio>
#include <map>

int main() {
    int n, target, first = 0, second = 0;
    std::scanf("%d %d", &n, &target);
    std::map<int, int> place_of;
    for (int place = 1; place <= n; place++) {
        int number;
        std::scanf("%d", &number);
        if (place_of.count(target - number)) first = place_of[target - number], second = place;
        place_of[number] = place;
    }
    std::printf("%d %d\n", first, second);
}
