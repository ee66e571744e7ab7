// Right for mineral, wrong for mineral2: only each column's lowest cell can stop a fall.
#include <bits/stdc++.h>
using namespace std;

int R, C, N;
string a[100];
bool seen[100][100];

void dfs(int y, int x) {
    if (y < 0 || y >= R || x < 0 || x >= C || a[y][x] != 'x' || seen[y][x]) return;
    seen[y][x] = true;
    dfs(y + 1, x), dfs(y - 1, x), dfs(y, x + 1), dfs(y, x - 1);
}

int main() {
    cin >> R >> C;
    for (int i = 0; i < R; i++) cin >> a[i];
    cin >> N;
    for (int turn = 0; turn < N; turn++) {
        int h;
        cin >> h;
        size_t hit = turn % 2 ? a[R - h].rfind('x') : a[R - h].find('x');
        if (hit == string::npos) continue;
        a[R - h][hit] = '.';
        memset(seen, 0, sizeof seen);
        for (int x = 0; x < C; x++) dfs(R - 1, x);
        vector<pair<int, int>> cells;
        vector<int> lowest(C, -1);
        for (int y = 0; y < R; y++)
            for (int x = 0; x < C; x++)
                if (a[y][x] == 'x' && !seen[y][x]) cells.push_back({y, x}), lowest[x] = y, a[y][x] = '.';
        int drop = R;
        for (int x = 0; x < C; x++) {
            if (lowest[x] < 0) continue;
            int y = lowest[x] + 1;
            while (y < R && a[y][x] == '.') y++;
            drop = min(drop, y - lowest[x] - 1);
        }
        for (auto [y, x] : cells) a[y + drop][x] = 'x';
    }
    for (int i = 0; i < R; i++) cout << a[i] << '\n';
}
