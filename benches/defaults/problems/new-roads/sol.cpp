// After each new road, print the number of connected groups of cities and the size of the largest.
#include <bits/stdc++.h>
using namespace std;

int parent[200005], cities[200005];

int root(int v) { return parent[v] == v ? v : parent[v] = root(parent[v]); }

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    for (int v = 1; v <= n; v++) parent[v] = v, cities[v] = 1;
    int groups = n, largest = 1;
    while (m--) {
        int u, v;
        cin >> u >> v;
        u = root(u), v = root(v);
        if (u != v) {
            if (cities[u] < cities[v]) swap(u, v);
            parent[v] = u;
            cities[u] += cities[v];
            largest = max(largest, cities[u]);
            groups--;
        }
        cout << groups << " " << largest << "\n";
    }
}
