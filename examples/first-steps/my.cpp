// Mineral, with the usual mistake: only each column's lowest cell can stop a falling cluster.
#include <bits/stdc++.h>
using namespace std;

int rows, cols;
char cave[100][101];
bool standing[100][100];

void mark(int r, int c) {
    if (r < 0 || c < 0 || r >= rows || c >= cols || standing[r][c] || cave[r][c] != 'x') return;
    standing[r][c] = true;
    mark(r + 1, c), mark(r - 1, c), mark(r, c + 1), mark(r, c - 1);
}

bool loose(int r, int c) { return cave[r][c] == 'x' && !standing[r][c]; }

void fall() {
    memset(standing, 0, sizeof standing);
    for (int c = 0; c < cols; c++) mark(rows - 1, c);
    int drop = rows;
    for (int c = 0; c < cols; c++) {
        int lowest = rows - 1;
        while (lowest >= 0 && !loose(lowest, c)) lowest--;
        int stop = lowest + 1;
        while (stop < rows && !standing[stop][c]) stop++;
        if (lowest >= 0) drop = min(drop, stop - lowest - 1);
    }
    for (int r = rows - 1; r >= 0; r--)
        for (int c = 0; c < cols; c++)
            if (loose(r, c)) cave[r][c] = '.', cave[r + drop][c] = 'x';
}

int main() {
    int throws, height;
    cin >> rows >> cols;
    for (int r = 0; r < rows; r++) cin >> cave[r];
    cin >> throws;
    for (int turn = 0; turn < throws && cin >> height; turn++) {
        char *row = cave[rows - height];
        if (char *hit = turn % 2 ? strrchr(row, 'x') : strchr(row, 'x')) *hit = '.';
        fall();
    }
    for (int r = 0; r < rows; r++) cout << cave[r] << '\n';
}
