/* Doubles each number that it is sent. */
#include <stdio.h>

int main(void) {
    for (int number; scanf("%d", &number) == 1; fflush(stdout)) printf("%d\n", 2 * number);
}
