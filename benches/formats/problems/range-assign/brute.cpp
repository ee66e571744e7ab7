#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    std::vector<int> a(n);
    for (int &value : a) scanf("%d", &value);
    while (q--) {
        int kind, l, r, x;
        scanf("%d %d %d", &kind, &l, &r);
        auto from = a.begin() + l - 1, to = a.begin() + r;
        if (kind == 1) {
            scanf("%d", &x);
            std::fill(from, to, x);
        } else if (kind == 2) {
            printf("%lld\n", std::accumulate(from, to, 0LL));
        } else {
            printf("%d\n", *std::max_element(from, to));
        }
    }
}
