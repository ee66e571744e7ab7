#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int times[1000001];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int tests;
    cin >> tests;
    while (tests--) {
        int n;
        cin >> n;
        vector<int> a(n);
        for (int &x : a) cin >> x;
        int best = 0;
        for (int x : a) best = max(best, ++times[x]);
        cout << best << '\n';
        for (int x : a) times[x] = 0;
    }
}
