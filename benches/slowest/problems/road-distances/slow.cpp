// Slow when routes with more edges keep being shorter, as on a long cheap path with costly shortcuts from town 1.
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
    vector<char> queued(n + 1);
    queue<int> todo;
    todo.push(1);
    while (!todo.empty()) {
        int u = todo.front();
        todo.pop();
        queued[u] = false;
        for (auto [v, w] : edges[u]) {
            if (dist[u] + w < dist[v]) {
                dist[v] = dist[u] + w;
                if (!queued[v]) todo.push(v);
                queued[v] = true;
            }
        }
    }
    for (int v = 1; v <= n; v++) cout << (dist[v] == INF ? -1 : dist[v]) << '\n';
}
