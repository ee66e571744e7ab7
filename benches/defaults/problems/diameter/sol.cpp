// Print the number of edges on the longest path of a tree.
#include <bits/stdc++.h>
using namespace std;

vector<int> adjacent[200005];
int longest;

int height(int v, int from) {
    int deepest = 0;
    for (int to : adjacent[v]) {
        if (to == from) continue;
        int depth = height(to, v) + 1;
        longest = max(longest, deepest + depth);
        deepest = max(deepest, depth);
    }
    return deepest;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    for (int i = 1; i < n; i++) {
        int u, v;
        cin >> u >> v;
        adjacent[u].push_back(v);
        adjacent[v].push_back(u);
    }
    height(1, 0);
    cout << longest << "\n";
}
