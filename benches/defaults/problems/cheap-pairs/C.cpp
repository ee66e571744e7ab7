// Count the pairs i < j with a[i] + a[j] <= k. 2 <= n <= 2*10^5, 1 <= a, k <= 10^9.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    long long k;
    cin >> n >> k;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    long long pairs = 0;
    int l = 0, r = n - 1;
    while (l < r) {
        if (a[l] + a[r] <= k) {
            pairs += r - l;
            l++;
        } else {
            r--;
        }
    }
    cout << pairs << "\n";
}
