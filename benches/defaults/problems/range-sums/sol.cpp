// "1 i x" sets a[i] to x, and "2 l r" asks for the sum of a[l..r].
// 1 <= n, q <= 2*10^5, 1 <= a, x <= 10^9.
#include <bits/stdc++.h>
using namespace std;

int n;
long long a[200005], sums[200005];

void assign(int i, long long x) {
    long long change = x - a[i];
    a[i] = x;
    for (; i <= n; i += i & -i) sums[i] += change;
}

long long prefix(int i) {
    long long sum = 0;
    for (; i > 0; i -= i & -i) sum += sums[i];
    return sum;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q;
    cin >> n >> q;
    for (int i = 1; i <= n; i++) {
        int x;
        cin >> x;
        assign(i, x);
    }
    while (q--) {
        int type, x, y;
        cin >> type >> x >> y;
        if (type == 1) assign(x, y);
        else cout << prefix(y) - prefix(x - 1) << "\n";
    }
}
