#include <algorithm>
#include <climits>
#include <cstdio>

long long prefix[200005];

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    for (int i = 1; i <= n; i++) {
        int value;
        scanf("%d", &value);
        prefix[i] = prefix[i - 1] + value;
    }
    long long best = LLONG_MIN, lowest = 0;
    for (int i = k; i <= n; i++) {
        lowest = std::min(lowest, prefix[i - k]);
        best = std::max(best, prefix[i] - lowest);
    }
    printf("%lld\n", best);
}
