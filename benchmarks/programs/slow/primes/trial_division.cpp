#include <bits/stdc++.h>
using namespace std;

int main() {
    int q, primes = 0;
    long long x;
    scanf("%d", &q);
    while (q-- && scanf("%lld", &x)) {
        long long factor = 2;
        while (factor * factor <= x && x % factor) factor++;
        primes += factor * factor > x;
    }
    printf("%d\n", primes);
}
