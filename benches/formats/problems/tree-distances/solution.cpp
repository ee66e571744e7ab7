#include <algorithm>
#include <cstdio>
#include <vector>

std::vector<int> adjacent[200005];
int parent[200005], weight[200005], height[200005];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        adjacent[u].push_back(v);
        adjacent[v].push_back(u);
    }
    std::vector<int> order = {1};
    for (size_t i = 0; i < order.size(); i++)
        for (int v : adjacent[order[i]])
            if (v != parent[order[i]]) {
                parent[v] = order[i];
                order.push_back(v);
            }
    std::reverse(order.begin(), order.end());
    long long total = 0;
    int diameter = 0;
    for (int u : order) {
        // Two arms of length 0 stand for the paths that end at u.
        std::vector<int> arms = {0, 0};
        weight[u] = 1;
        for (int v : adjacent[u]) {
            if (v == parent[u]) continue;
            arms.push_back(height[v] + 1);
            weight[u] += weight[v];
        }
        std::sort(arms.rbegin(), arms.rend());
        height[u] = arms[0];
        diameter = std::max(diameter, arms[0] + arms[1]);
        total += 1LL * weight[u] * (n - weight[u]);
    }
    printf("%lld %d\n", total, diameter);
}
