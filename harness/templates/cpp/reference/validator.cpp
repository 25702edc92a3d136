// Exits with 42 if standard input is valid to the byte, and with 43 if not.
#include <cstdio>
#include <cstdlib>

int line = 1;

void require(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "line %d: expected %s\n", line, what);
    std::exit(43);
}

// An integer with no sign or leading zero, and then the character `after`.
long long integer(long long low, long long high, char after, const char *what) {
    long long value = 0;
    int digits = 0, next;
    while ((next = std::getchar()) >= '0' && next <= '9') {
        require(digits++ == 0 || (value > 0 && value <= high), what);
        value = 10 * value + (next - '0');
    }
    require(digits > 0 && low <= value && value <= high, what);
    require(next == after, after == ' ' ? "a space" : "the end of the line");
    line += after == '\n';
    return value;
}

int main() {
    long long n = integer(2, 50000, ' ', "n, from 2 to 50000");
    integer(0, 2000000000, '\n', "t, from 0 to 2000000000");
    while (n--) integer(0, 1000000000, n ? ' ' : '\n', "a number from 0 to 1000000000");
    require(std::getchar() == EOF, "the end of the file");
    return 42;
}
