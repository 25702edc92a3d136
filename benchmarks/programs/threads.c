// Works in pairs of threads that end, while the first thread only waits.
#include <pthread.h>
#include <stdio.h>
#include <time.h>

static void *work(void *until) {
    while (clock() < *(clock_t *)until) {}
    return NULL;
}

int main(void) {
    long milliseconds;
    if (scanf("%ld", &milliseconds) != 1) return 1;
    for (int round = 1; round <= 4; round++) {
        clock_t until = CLOCKS_PER_SEC / 1000 * milliseconds * round / 4;
        pthread_t pair[2];
        for (int n = 0; n < 2; n++) pthread_create(&pair[n], NULL, work, &until);
        for (int n = 0; n < 2; n++) pthread_join(pair[n], NULL);
    }
    puts("done");
}
