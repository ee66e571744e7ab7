// A cave of at most 10 by 10 with at most 10 throws, like `--size small`. It does not rule out
// two clusters that fall at once: the solutions here all treat them alike.
#include <cstdio>
#include <cstdlib>
#include <random>

char cave[10][11];

int main(int, char **arguments) {
    std::mt19937 random(atoi(arguments[1]));
    auto between = [&](int low, int high) { return low + int(random() % (high - low + 1)); };
    int rows = between(4, 10), cols = between(4, 10), throws = between(1, 10);
    for (int r = rows - 1; r >= 0; r--)
        for (int c = 0; c < cols; c++) {
            bool held = r == rows - 1 || cave[r + 1][c] == 'x' || (c > 0 && cave[r][c - 1] == 'x');
            cave[r][c] = held && between(0, 2) ? 'x' : '.';
        }
    printf("%d %d\n", rows, cols);
    for (int r = 0; r < rows; r++) puts(cave[r]);
    printf("%d\n", throws);
    while (throws--) printf("%d%c", between(1, rows), throws ? ' ' : '\n');
}
