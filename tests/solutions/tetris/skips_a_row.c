// Wrong: after a row clears, the row that takes its place is not looked at.
#include <stdio.h>
#include <string.h>

int px[8][4] = {{0}, {0, 0, 1, 1}, {1, 0, 1, 0}, {0, 0, 0, 1}, {1, 1, 0, 1}, {0, 0, 1, 1}, {0, 0, 0, 0}, {1, 0, 1, 2}};
int py[8][4] = {{0}, {2, 1, 1, 0}, {2, 1, 1, 0}, {2, 1, 0, 0}, {2, 1, 0, 0}, {0, 1, 0, 1}, {0, 1, 2, 3}, {1, 0, 0, 0}};
char a[110][110];

int main(void) {
    int T, w, h, n;
    if (scanf("%d", &T) != 1) return 1;
    for (int tc = 1; tc <= T && scanf("%d %d %d", &w, &h, &n) == 3; tc++) {
        int over = 0, t, r, x;
        memset(a, '.', sizeof a);
        while (n-- && scanf("%d %d %d", &t, &r, &x) == 3) {
            if (over) continue;
            int cx[4], cy[4], y = 0;
            memcpy(cx, px[t], sizeof cx);
            memcpy(cy, py[t], sizeof cy);
            while (r--) {
                int top = 0;
                for (int i = 0; i < 4; i++)
                    if (cy[i] > top) top = cy[i];
                for (int i = 0; i < 4; i++) {
                    int old = cx[i];
                    cx[i] = top - cy[i];
                    cy[i] = old;
                }
            }
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < h; j++)
                    if (a[j][x + cx[i]] == 'x' && j + 1 - cy[i] > y) y = j + 1 - cy[i];
            for (int i = 0; i < 4; i++) {
                a[y + cy[i]][x + cx[i]] = 'x';
                if (y + cy[i] >= h) over = 1;
            }
            for (int i = 0; i < h; i++)
                if (!memchr(a[i], '.', w)) memmove(a[i], a[i + 1], (h - i) * sizeof a[0]);
        }
        printf("Case #%d:\n", tc);
        if (over) puts("Game Over!");
        else
            for (int i = h - 1; i >= 0; i--) printf("%.*s\n", w, a[i]);
    }
    return 0;
}
