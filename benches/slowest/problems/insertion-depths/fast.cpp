#include <algorithm>
#include <iostream>
#include <iterator>
#include <map>
using namespace std;

map<int, int> depths;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    for (int i = 1; i <= n; i++) {
        int key;
        cin >> key;
        int depth = 0;
        // A new key hangs below the deeper of its two neighbours in sorted order.
        auto above = depths.lower_bound(key);
        if (above != depths.end()) depth = above->second + 1;
        if (above != depths.begin()) depth = max(depth, prev(above)->second + 1);
        depths[key] = depth;
        cout << depth << '\n';
    }
}
