#include "testlib.h"

int difference(InStream &stream, const std::vector<int> &numbers) {
    int first = stream.readInt(1, numbers.size(), "i");
    int second = stream.readInt(1, numbers.size(), "j");
    stream.quitif(first == second, _wa, "the places must differ");
    return numbers[first - 1] - numbers[second - 1];
}

int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    std::vector<int> numbers = inf.readInts(inf.readInt());
    int best = difference(ans, numbers), found = difference(ouf, numbers);
    if (found < best) quitf(_wa, "the difference is %d, but can be %d", found, best);
    if (found > best) quitf(_fail, "the difference of %d beats the reference's", found);
    quitf(_ok, "the difference is %d", found);
}
