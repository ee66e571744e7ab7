#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, q;
    cin >> n >> q;
    vector<long long> a(n + 1);
    for (int i = 1; i <= n; i++) cin >> a[i];
    while (q--) {
        int type, x, y;
        cin >> type >> x >> y;
        if (type == 1) a[x] = y;
        else cout << accumulate(a.begin() + x, a.begin() + y + 1, 0LL) << "\n";
    }
}
