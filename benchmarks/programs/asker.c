/* An interactor that asks for the double of every number below that of its input. */
#include <stdio.h>

int main(int count, char **arguments) {
    int turns, reply;
    if (count < 2 || fscanf(fopen(arguments[1], "r"), "%d", &turns) != 1) return 1;
    for (int number = 0; number < turns; number++) {
        printf("%d\n", number);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != 2 * number) return 43;
    }
    return 42;
}
