#include <cstdio>
#include <map>

int main() {
    int tests;
    scanf("%d", &tests);
    while (tests--) {
        int n;
        scanf("%d", &n);
        std::map<int, long long> counts;
        while (n--) {
            int value;
            scanf("%d", &value);
            counts[value]++;
        }
        long long pairs = 0;
        for (auto [value, count] : counts) pairs += count * (count - 1) / 2;
        printf("%lld\n", pairs);
    }
}
