#include <cstdio>
#include <numeric>
#include <utility>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> p(n + 1);
    for (int i = 1; i <= n; i++) scanf("%d", &p[i]);
    // Their product is the least common multiple of the cycles' lengths so far.
    std::vector<int> factors;
    long long order = 1;
    for (int i = 1; i <= n; i++) {
        int length = 1;
        for (; p[i] != i; length++) std::swap(p[i], p[p[i]]);
        for (int factor : factors) length /= std::gcd(length, factor);
        if (length > 1) factors.push_back(length);
        order = order * length % 1000000007;
    }
    printf("%lld\n", order);
}
