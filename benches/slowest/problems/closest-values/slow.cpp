// Slow when the order makes the middle element of each range its largest, or nearly so.
#include <algorithm>
#include <iostream>
using namespace std;

int a[300000];

void quicksort(int lo, int hi) {
    while (lo < hi) {
        int pivot = a[(lo + hi) / 2];
        int i = lo, j = hi;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) swap(a[i++], a[j--]);
        }
        // Recursing on the shorter side keeps the stack shallow.
        if (j - lo < hi - i) {
            quicksort(lo, j);
            lo = i;
        } else {
            quicksort(i, hi);
            hi = j;
        }
    }
}

int main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    for (int i = 0; i < n; i++) cin >> a[i];
    quicksort(0, n - 1);
    int best = a[1] - a[0];
    for (int i = 2; i < n; i++) best = min(best, a[i] - a[i - 1]);
    cout << best << '\n';
}
