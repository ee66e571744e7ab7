// Mineral as a contestant writes it: flood from the floor, then drop what the flood missed.
#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>
using namespace std;

int rows, cols;
string cave[100];
bool grounded[100][100];

void flood() {
    queue<pair<int, int>> todo;
    auto visit = [&](int r, int c) {
        if (r >= 0 && r < rows && c >= 0 && c < cols && cave[r][c] == 'x' && !grounded[r][c]) {
            grounded[r][c] = true;
            todo.emplace(r, c);
        }
    };
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) grounded[r][c] = false;
    for (int c = 0; c < cols; c++) visit(rows - 1, c);
    for (; !todo.empty(); todo.pop()) {
        auto [r, c] = todo.front();
        visit(r - 1, c), visit(r + 1, c), visit(r, c - 1), visit(r, c + 1);
    }
}

void fall() {
    vector<pair<int, int>> loose;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (cave[r][c] == 'x' && !grounded[r][c]) loose.emplace_back(r, c);
    int drop = rows;
    for (auto [r, c] : loose) {
        cave[r][c] = '.';
        int room = 0;
        while (r + room + 1 < rows && !grounded[r + room + 1][c]) room++;
        drop = min(drop, room);
    }
    for (auto [r, c] : loose) cave[r + drop][c] = 'x';
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int throws;
    cin >> rows >> cols;
    for (int r = 0; r < rows; r++) cin >> cave[r];
    cin >> throws;
    for (int turn = 0; turn < throws; turn++) {
        int height;
        cin >> height;
        string &row = cave[rows - height];
        size_t hit = turn % 2 ? row.rfind('x') : row.find('x');
        if (hit == string::npos) continue;
        row[hit] = '.';
        flood();
        fall();
    }
    for (int r = 0; r < rows; r++) cout << cave[r] << '\n';
}
