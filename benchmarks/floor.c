// The least that any judge can do: start a program on each input, and wait for it.
// Usage: floor PROGRAM [ARGUMENT...] < list of inputs
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

int main(int argc, char **argv) {
    char path[4096];
    while (argc > 1 && fgets(path, sizeof path, stdin)) {
        posix_spawn_file_actions_t streams;
        pid_t child;
        int status;
        path[strcspn(path, "\n")] = '\0';
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_addopen(&streams, 0, path, O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&streams, 1, "/dev/null", O_WRONLY, 0);
        if (posix_spawn(&child, argv[1], &streams, NULL, argv + 1, environ)) return 1;
        if (waitpid(child, &status, 0) < 0 || status) return 1;
        posix_spawn_file_actions_destroy(&streams);
    }
    return 0;
}
