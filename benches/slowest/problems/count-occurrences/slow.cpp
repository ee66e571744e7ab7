// Slow when a long prefix of the word matches almost everywhere, as when both strings repeat one letter.
#include <iostream>
#include <string>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n, m;
    string text, word;
    cin >> n >> m >> text >> word;
    int found = 0;
    for (int i = 0; i + m <= n; i++) {
        int k = 0;
        while (k < m && text[i + k] == word[k]) k++;
        if (k == m) found++;
    }
    cout << found << '\n';
}
