#include <cstdio>
#include <map>
#include <set>
#include <utility>
#include <vector>

const long long FAR = 1e18;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    std::vector<std::map<int, int>> cost(n + 1);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        if (!cost[u].count(v) || w < cost[u][v]) cost[u][v] = cost[v][u] = w;
    }
    std::vector<long long> best(n + 1, FAR);
    std::set<std::pair<long long, int>> open = {{0, 1}};
    best[1] = 0;
    while (!open.empty()) {
        int u = open.begin()->second;
        open.erase(open.begin());
        for (auto [v, w] : cost[u])
            if (best[u] + w < best[v]) {
                open.erase({best[v], v});
                best[v] = best[u] + w;
                open.insert({best[v], v});
            }
    }
    printf("%lld\n", best[n] == FAR ? -1 : best[n]);
}
