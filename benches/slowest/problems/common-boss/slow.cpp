// Slow when the tree is deep, such as a path, and the queries name vertices that are far apart.
#include <iostream>
using namespace std;

int boss[200001], depth[200001];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    for (int i = 2; i <= n; i++) {
        cin >> boss[i];
        depth[i] = depth[boss[i]] + 1;
    }
    while (q--) {
        int u, v;
        cin >> u >> v;
        while (u != v) depth[u] > depth[v] ? u = boss[u] : v = boss[v];
        cout << u << '\n';
    }
}
