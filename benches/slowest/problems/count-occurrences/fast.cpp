#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n, m;
    string text, word;
    cin >> n >> m >> text >> word;
    int found = 0;
    string both = word + '#' + text;
    vector<int> border(both.size());
    for (int i = 1, k = 0; i <= n + m; i++) {
        while (k > 0 && both[i] != both[k]) k = border[k - 1];
        if (both[i] == both[k]) k++;
        border[i] = k;
        if (k == m) found++;
    }
    cout << found << '\n';
}
