// Wrong: the board has room for 100 rows, and the statement allows 1000.
#include <stdio.h>

char a[100][1001], turn[2];
int dy[] = {1, 0, -1, 0}, dx[] = {0, 1, 0, -1};

int main(void) {
    int n, k, y = 0, x = 0, d = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    for (int i = 0; i < n && scanf("%s", a[i]) == 1; i++)
        for (int j = 0; j < n; j++)
            if (a[i][j] == 'L') y = i, x = j, a[i][j] = '.';
    while (k-- && scanf("%1s", turn) == 1) {
        d = (d + (turn[0] == 'D' ? 1 : 3)) % 4;
        while (y + dy[d] >= 0 && y + dy[d] < n && x + dx[d] >= 0 && x + dx[d] < n && a[y + dy[d]][x + dx[d]] != 'X')
            y += dy[d], x += dx[d];
    }
    a[y][x] = 'L';
    for (int i = 0; i < n; i++, puts(""))
        for (int j = 0; j < n; j++)
            putchar(d == 0 ? a[i][j] : d == 1 ? a[n - 1 - j][i] : d == 2 ? a[n - 1 - i][n - 1 - j] : a[j][n - 1 - i]);
    return 0;
}
