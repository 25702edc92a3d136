#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, a;
    scanf("%d", &n);
    unordered_map<int, int> counts;
    while (n-- && scanf("%d", &a)) counts[a]++;
    printf("%zu\n", counts.size());
}
