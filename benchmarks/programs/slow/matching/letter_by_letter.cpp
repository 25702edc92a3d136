#include <bits/stdc++.h>
using namespace std;

int main() {
    string text, word;
    cin >> text >> word;
    for (size_t start = 0; start + word.size() <= text.size(); start++) {
        size_t same = 0;
        while (same < word.size() && text[start + same] == word[same]) same++;
        if (same == word.size()) return puts("1"), 0;
    }
    puts("0");
}
