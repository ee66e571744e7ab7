#include <cstdio>

const int VALUES = 1000001;
int a[200005], seen[VALUES];

int main() {
    int tests;
    scanf("%d", &tests);
    while (tests--) {
        int n;
        scanf("%d", &n);
        long long pairs = 0;
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a[i]);
            pairs += seen[a[i]]++;
        }
        printf("%lld\n", pairs);
        for (int i = 1; i <= n; i++) seen[a[i]] = 0;
    }
}
