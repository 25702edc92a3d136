// Works in one child after another, while the parent only waits.
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    long milliseconds;
    if (scanf("%ld", &milliseconds) != 1) return 1;
    for (int child = 0; child < 4; child++) {
        if (fork() == 0) {
            while (clock() < CLOCKS_PER_SEC / 1000 * milliseconds / 4) {}
            _exit(0);
        }
        wait(NULL);
    }
    puts("done");
}
