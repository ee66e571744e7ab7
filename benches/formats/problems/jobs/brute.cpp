#include <algorithm>
#include <cstdio>

int n, l[25], r[25], p[25];

int main() {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d %d %d", &l[i], &r[i], &p[i]);
    long long best = 0;
    for (int taken = 0; taken < 1 << n; taken++) {
        long long pay = 0;
        bool apart = true;
        for (int i = 0; i < n; i++) {
            if (!(taken >> i & 1)) continue;
            pay += p[i];
            for (int j = 0; j < i; j++)
                if (taken >> j & 1 && l[i] <= r[j] && l[j] <= r[i]) apart = false;
        }
        if (apart) best = std::max(best, pay);
    }
    printf("%lld\n", best);
}
