// Mistake: lets a number be its own partner.
#include <cstdio>
#include <map>

int main() {
    int n, target, first = 0, second = 0;
    std::scanf("%d %d", &n, &target);
    std::map<int, int> place_of;
    for (int place = 1; place <= n; place++) {
        int number;
        std::scanf("%d", &number);
        place_of[number] = place;
        if (place_of.count(target - number)) first = place_of[target - number], second = place;
    }
    std::printf("%d %d\n", first, second);
}
