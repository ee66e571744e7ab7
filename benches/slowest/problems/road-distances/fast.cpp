#include <functional>
#include <iostream>
#include <queue>
#include <utility>
#include <vector>
using namespace std;

const long long INF = 1e18;

int main() {
    ios::sync_with_stdio(false);
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> edges(n + 1);
    for (int i = 0; i < m; i++) {
        int u, v, w;
        cin >> u >> v >> w;
        edges[u].push_back({v, w});
        edges[v].push_back({u, w});
    }
    vector<long long> dist(n + 1, INF);
    dist[1] = 0;
    using Entry = pair<long long, int>;
    priority_queue<Entry, vector<Entry>, greater<Entry>> todo;
    todo.push({0, 1});
    while (!todo.empty()) {
        auto [d, u] = todo.top();
        todo.pop();
        if (d > dist[u]) continue;
        for (auto [v, w] : edges[u]) {
            if (d + w < dist[v]) {
                dist[v] = d + w;
                todo.push({dist[v], v});
            }
        }
    }
    for (int v = 1; v <= n; v++) cout << (dist[v] == INF ? -1 : dist[v]) << '\n';
}
