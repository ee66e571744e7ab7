#include <cmath>
#include <cstdio>

const long long MOD = 1000000007, SIXTH = 166666668;

long long sum_up_to(long long limit) {
    long long k = std::sqrt(limit);
    while (k * k > limit) k--;
    return k * (k + 1) % MOD * (2 * k + 1) % MOD * SIXTH % MOD;
}

int main() {
    long long l, r;
    scanf("%lld %lld", &l, &r);
    printf("%lld\n", (sum_up_to(r) - sum_up_to(l - 1) + MOD) % MOD);
}
