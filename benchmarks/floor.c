// The least that any judge can do: start a program on each input, and wait for it.
// Usage: floor PROGRAM [ARGUMENT...] < list of inputs
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char path[4096];
    int nothing = open("/dev/null", O_WRONLY);
    while (argc > 1 && fgets(path, sizeof path, stdin)) {
        int status;
        path[strcspn(path, "\n")] = '\0';
        int input = open(path, O_RDONLY | O_CLOEXEC);
        pid_t child = vfork();
        if (child == 0) {
            dup2(input, 0);
            dup2(nothing, 1);
            execv(argv[1], argv + 1);
            _exit(1);
        }
        close(input);
        if (waitpid(child, &status, 0) < 0 || status) return 1;
    }
    return 0;
}
