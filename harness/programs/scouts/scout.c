// Linked into a C or C++ program, to fork it for each input before any of its own code has run.
// process/scout.py has the messages. If anything is unusual it exits, and an ordinary run decides.
//
// An uninitialised variable should find what it finds in an ordinary run. So this has no globals,
// leaves the heap alone, and works on a stack of its own.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <endian.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 20 };

struct Reply {
    uint32_t succeeded, microseconds, memory_kib, size;
    char data[MOST_BYTES];
};

struct Room {
    ucontext_t program, scout;
    char stack[MOST_BYTES + (1 << 16)];
};

static void require(int holds) {
    if (!holds) _exit(1);
}

static int64_t microseconds(struct timeval time) { return time.tv_sec * 1000000LL + time.tv_usec; }

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

static void receive_input(int channel, char *buffer) {
    uint32_t size;
    require(recv(channel, &size, sizeof size, MSG_WAITALL) == (ssize_t)sizeof size);
    size = be32toh(size);
    require(size <= MOST_BYTES);
    require(size == 0 || recv(channel, buffer, size, MSG_WAITALL) == (ssize_t)size);
    require(pwrite(0, buffer, size, 0) == (ssize_t)size && ftruncate(0, size) == 0);
    require(lseek(0, 0, SEEK_SET) == 0 && ftruncate(1, 0) == 0 && lseek(1, 0, SEEK_SET) == 0);
}

static void report_on(pid_t child, int64_t started, int channel, struct Reply *reply) {
    int status;
    struct rusage usage;
    require(wait4(child, &status, 0, &usage) == child);
    int64_t wall = now() - started, cpu = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
    int left_no_process = waitpid(-1, NULL, WNOHANG) < 0;
    require(left_no_process);

    ssize_t size = pread(1, reply->data, MOST_BYTES, 0);
    int reopened_its_output = size != lseek(1, 0, SEEK_CUR);
    require(size >= 0 && size < MOST_BYTES && !reopened_its_output);
    reply->succeeded = htobe32(status == 0);
    reply->microseconds = htobe32((uint32_t)(wall > cpu ? wall : cpu));
    reply->memory_kib = htobe32((uint32_t)usage.ru_maxrss);
    reply->size = htobe32((uint32_t)size);
    size += reply->data - (char *)reply;
    require(send(channel, reply, (size_t)size, 0) == size);
}

// It returns only in a child, which goes on to be the program.
static void serve(void) {
    struct Reply reply;
    struct stat empty, folder;
    int channel = dup(0);
    for (int stream = 0; stream < 2; stream++) {
        int file = memfd_create("harness", 0);
        require(dup2(file, stream) == stream && close(file) == 0);
    }
    require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && stat(".", &empty) == 0);
    for (;;) {
        receive_input(channel, reply.data);
        require(stat(".", &folder) == 0);
        int left_no_file = folder.st_size == empty.st_size && folder.st_mtim.tv_sec == empty.st_mtim.tv_sec &&
                           folder.st_mtim.tv_nsec == empty.st_mtim.tv_nsec;
        require(left_no_file);
        int64_t started = now();
        pid_t child = fork();
        require(child >= 0);
        if (child == 0) break;
        report_on(child, started, channel, &reply);
    }
    close(channel);
}

static void start(void) {
    void *mapped = mmap(NULL, sizeof(struct Room), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct Room *room = (struct Room *)mapped;
    require(mapped != MAP_FAILED && getcontext(&room->scout) == 0);
    room->scout.uc_stack.ss_sp = room->stack;
    room->scout.uc_stack.ss_size = sizeof room->stack;
    room->scout.uc_link = &room->program;
    makecontext(&room->scout, serve, 0);
    require(swapcontext(&room->program, &room->scout) == 0);
}

// These run before every constructor.
__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = start;
