// Right but slow: the ball moves one cell at a time.
#include <cstdio>

char a[1002][1002], turn[2];
int dy[] = {1, 0, -1, 0}, dx[] = {0, 1, 0, -1};

int main() {
    int n, k, y = 0, x = 0, d = 0;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    for (int i = 0; i < n && scanf("%s", a[i]) == 1; i++)
        for (int j = 0; j < n; j++)
            if (a[i][j] == 'L') y = i, x = j, a[i][j] = '.';
    while (k-- && scanf("%1s", turn) == 1) {
        d = (d + (turn[0] == 'D' ? 1 : 3)) % 4;
        while (true) {
            int ny = y + dy[d], nx = x + dx[d];
            if (ny < 0 || ny >= n || nx < 0 || nx >= n || a[ny][nx] == 'X') break;
            y = ny, x = nx;
        }
    }
    a[y][x] = 'L';
    for (int i = 0; i < n; i++, puts(""))
        for (int j = 0; j < n; j++)
            putchar(d == 0 ? a[i][j] : d == 1 ? a[n - 1 - j][i] : d == 2 ? a[n - 1 - i][n - 1 - j] : a[j][n - 1 - i]);
}
