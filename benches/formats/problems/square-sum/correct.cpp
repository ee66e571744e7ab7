#include <cstdio>

__int128 sum_up_to(long long limit) {
    __int128 k = 0;
    for (int step = 1 << 30; step > 0; step /= 2)
        if ((k + step) * (k + step) <= limit) k += step;
    return k * (k + 1) * (2 * k + 1) / 6;
}

int main() {
    long long l, r;
    scanf("%lld %lld", &l, &r);
    printf("%d\n", int((sum_up_to(r) - sum_up_to(l - 1)) % 1000000007));
}
