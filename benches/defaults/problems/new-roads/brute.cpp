#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<int> group(n);
    iota(group.begin(), group.end(), 0);
    while (m--) {
        int u, v;
        cin >> u >> v;
        int from = group[u - 1], to = group[v - 1], largest = 0;
        map<int, int> cities;
        for (int &g : group) {
            if (g == from) g = to;
            largest = max(largest, ++cities[g]);
        }
        cout << cities.size() << " " << largest << "\n";
    }
}
