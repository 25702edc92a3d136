// Usage: gen N MOST KIND [SEED], for N numbers up to MOST either way: random, equal or ends.
#include "testlib.h"

int main(int argc, char **argv) {
    registerGen(argc, argv, 1);
    int n = opt<int>(1), most = opt<int>(2);
    std::string kind = opt<std::string>(3);
    std::vector<int> numbers(n, most);
    for (int &number : numbers) {
        if (kind == "random") number = rnd.next(-most, most);
        if (kind == "ends") number = rnd.next(2) ? most : -most;
    }
    println(n);
    println(numbers);
}
