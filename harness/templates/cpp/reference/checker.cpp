// Usage: checker INPUT ANSWER FEEDBACK_FOLDER < OUTPUT. Exits with 42 to accept, and 43 to reject.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int main(int, char **argv) {
    std::ifstream input(argv[1]), answer(argv[2]);
    auto reject = [&](const char *reason) {
        std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << reason << "\n";
        return 43;
    };
    long long n, target, known, first, second;
    input >> n >> target;
    std::vector<long long> numbers(n);
    for (auto &number : numbers) input >> number;
    answer >> known;

    std::string more;
    if (!(std::cin >> first >> second) || std::cin >> more) return reject("expected two integers");
    if (first == 0 && second == 0) return known ? reject("there is such a pair") : 42;
    if (first < 1 || first > n || second < 1 || second > n) return reject("there is no such place");
    if (first == second) return reject("the places must differ");
    if (numbers[first - 1] + numbers[second - 1] != target) return reject("they do not add up to t");
    // A pair that the answer lacks means that the reference is wrong, which is a judge error.
    return known ? 42 : 1;
}
