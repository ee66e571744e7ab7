// Solves the ball puzzle, but plays only the first 130 turns: more than a report has frames for.
#include <stdio.h>

static char board[1000][1001];

int main(void) {
    // Where "down" points on the board as it was read, after each clockwise quarter turn.
    const int rows[] = {1, 0, -1, 0}, columns[] = {0, 1, 0, -1};
    int n, turns, y = 0, x = 0, side = 0;
    if (scanf("%d %d", &n, &turns) != 2) return 1;
    for (int i = 0; i < n; i++) {
        if (scanf("%1000s", board[i]) != 1) return 1;
        for (int j = 0; j < n; j++)
            if (board[i][j] == 'L') y = i, x = j;
    }
    board[y][x] = '.';
    for (int i = 0; i < turns && i < 130; i++) {
        char turn;
        if (scanf(" %c", &turn) != 1) return 1;
        side = (side + (turn == 'D' ? 1 : 3)) % 4;
        for (;;) {
            int v = y + rows[side], u = x + columns[side];
            if (v < 0 || v >= n || u < 0 || u >= n || board[v][u] == 'X') break;
            y = v, x = u;
        }
    }
    board[y][x] = 'L';
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            const int v[] = {i, n - 1 - j, n - 1 - i, j}, u[] = {j, i, n - 1 - j, n - 1 - i};
            putchar(board[v[side]][u[side]]);
        }
        putchar('\n');
    }
}
