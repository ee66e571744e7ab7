#include <algorithm>
#include <cstdio>

const int MAX_N = 200000, MOD = 1000000007;
int next[MAX_N + 1], highest_power[MAX_N + 1];
bool seen[MAX_N + 1];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", &next[i]);
    for (int i = 1; i <= n; i++) {
        if (seen[i]) continue;
        int length = 0;
        for (int at = i; !seen[at]; at = next[at]) {
            seen[at] = true;
            length++;
        }
        for (int prime = 2; length > 1; prime++) {
            int power = 1;
            for (; length % prime == 0; length /= prime) power *= prime;
            highest_power[prime] = std::max(highest_power[prime], power);
        }
    }
    long long order = 1;
    for (int prime = 2; prime <= n; prime++)
        if (highest_power[prime] > 1) order = order * highest_power[prime] % MOD;
    printf("%lld\n", order);
}
