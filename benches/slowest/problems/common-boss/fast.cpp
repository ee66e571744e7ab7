#include <iostream>
#include <utility>
using namespace std;

int boss[200001], depth[200001], jump[200001];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    jump[1] = 1;
    for (int i = 2; i <= n; i++) {
        cin >> boss[i];
        depth[i] = depth[boss[i]] + 1;
        // Skew-binary jumps reach any ancestor in O(log N) steps.
        int p = boss[i], j = jump[p];
        jump[i] = depth[p] - depth[j] == depth[j] - depth[jump[j]] ? jump[j] : p;
    }
    while (q--) {
        int u, v;
        cin >> u >> v;
        if (depth[u] < depth[v]) swap(u, v);
        while (depth[u] > depth[v]) u = depth[jump[u]] >= depth[v] ? jump[u] : boss[u];
        while (u != v) {
            const int *up = jump[u] != jump[v] ? jump : boss;
            u = up[u];
            v = up[v];
        }
        cout << u << '\n';
    }
}
