#include <cstdio>
#include <queue>
#include <string>
#include <utility>
#include <vector>

const int DOWN[] = {1, 0, -1, 0}, RIGHT[] = {0, 1, 0, -1};
char line[200005];

int fewest_steps(std::vector<std::string> grid, int h, int w) {
    if (h == 1 && w == 1) return 0;
    const int stride = w;
    std::queue<std::pair<int, int>> open;
    open.push({0, 0});
    while (!open.empty()) {
        auto [cell, steps] = open.front();
        open.pop();
        int r = cell / stride, c = cell % stride;
        if (grid[r][c] == '#') continue;
        grid[r][c] = '#';
        for (int way = 0; way < 4; way++) {
            int y = r + DOWN[way], x = c + RIGHT[way];
            if (y < 0 || y >= h || x < 0 || x >= w || grid[y][x] == '#') continue;
            if (y == h - 1 && x == w - 1) return steps + 1;
            open.push({y * stride + x, steps + 1});
        }
    }
    return -1;
}

int main() {
    int h, w;
    scanf("%d %d", &h, &w);
    std::vector<std::string> grid(h);
    for (auto &row : grid) {
        scanf("%s", line);
        row = line;
    }
    printf("%d\n", fewest_steps(grid, h, w));
}
