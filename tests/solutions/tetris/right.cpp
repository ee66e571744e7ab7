#include <bits/stdc++.h>
using namespace std;
typedef vector<pair<int, int>> Cells; // (column, height)

Cells shape[8][4] = {
    {},
    {{{0, 2}, {0, 1}, {1, 1}, {1, 0}}},
    {{{1, 2}, {0, 1}, {1, 1}, {0, 0}}},
    {{{0, 2}, {0, 1}, {0, 0}, {1, 0}}},
    {{{1, 2}, {1, 1}, {0, 0}, {1, 0}}},
    {{{0, 0}, {0, 1}, {1, 0}, {1, 1}}},
    {{{0, 0}, {0, 1}, {0, 2}, {0, 3}}},
    {{{1, 1}, {0, 0}, {1, 0}, {2, 0}}},
};

int main() {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
#endif
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    for (int t = 1; t <= 7; t++)
        for (int r = 1; r < 4; r++) {
            int top = 0;
            for (auto [x, y] : shape[t][r - 1]) top = max(top, y);
            for (auto [x, y] : shape[t][r - 1]) shape[t][r].push_back({top - y, x});
        }
    int T;
    cin >> T;
    for (int tc = 1; tc <= T; tc++) {
        int w, h, n;
        cin >> w >> h >> n;
        vector<string> a(h + 4, string(w, '.'));
        bool over = false;
        while (n--) {
            int t, r, x;
            cin >> t >> r >> x;
            if (over) continue;
            int y = 0;
            for (auto [dx, dy] : shape[t][r]) {
                int top = h;
                while (top > 0 && a[top - 1][x + dx] == '.') top--;
                y = max(y, top - dy);
            }
            for (auto [dx, dy] : shape[t][r]) {
                a[y + dy][x + dx] = 'x';
                if (y + dy >= h) over = true;
            }
            for (int i = y + 3; i >= y; i--)
                if (a[i].find('.') == string::npos) {
                    a.erase(a.begin() + i);
                    a.push_back(string(w, '.'));
                }
        }
        cout << "Case #" << tc << ":\n";
        if (over) cout << "Game Over!\n";
        else
            for (int i = h - 1; i >= 0; i--) cout << a[i] << '\n';
    }
}
