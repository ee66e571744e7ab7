// Slow when many queries fall in one huge room, as on a grid with few walls.
#include <iostream>
#include <vector>
using namespace std;

const int SIDE = 1002;
char grid[SIDE * SIDE];
int seen[SIDE * SIDE];

int flood(int start, int mark) {
    if (grid[start] != '.') return 0;
    vector<int> cells{start};
    seen[start] = mark;
    for (size_t i = 0; i < cells.size(); i++) {
        for (int step : {-SIDE, -1, 1, SIDE}) {
            int to = cells[i] + step;
            if (grid[to] == '.' && seen[to] != mark) {
                seen[to] = mark;
                cells.push_back(to);
            }
        }
    }
    return cells.size();
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int h, w, q;
    cin >> h >> w >> q;
    for (int r = 1; r <= h; r++)
        for (int c = 1; c <= w; c++) cin >> grid[r * SIDE + c];
    for (int i = 1; i <= q; i++) {
        int r, c;
        cin >> r >> c;
        cout << flood(r * SIDE + c, i) << '\n';
    }
}
