#include <cstdio>
#include <queue>
#include <utility>
#include <vector>

std::vector<std::pair<int, int>> adjacent[200005];
bool done[200005];

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        adjacent[u].push_back({v, w});
        adjacent[v].push_back({u, w});
    }
    // Lengths are negated, so that the shortest is on top.
    std::priority_queue<std::pair<long long, int>> open;
    open.push({0, 1});
    while (!open.empty()) {
        auto [length, u] = open.top();
        open.pop();
        if (u == n) {
            printf("%lld\n", -length);
            return 0;
        }
        if (done[u]) continue;
        done[u] = true;
        for (auto [v, w] : adjacent[u]) open.push({length - w, v});
    }
    puts("-1");
}
