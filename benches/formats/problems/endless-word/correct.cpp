#include <algorithm>
#include <cstdio>
#include <vector>

char s[200005], t[200005];

int main() {
    scanf("%s %s", s, t);
    std::vector<int> places[26];
    int n = 0;
    for (; s[n]; n++) places[s[n] - 'a'].push_back(n);
    long long laps = 0;
    int last = -1;
    for (int i = 0; t[i]; i++) {
        const auto &own = places[t[i] - 'a'];
        if (own.empty()) {
            puts("-1");
            return 0;
        }
        auto next = std::upper_bound(own.begin(), own.end(), last);
        if (next == own.end()) {
            laps++;
            next = own.begin();
        }
        last = *next;
    }
    printf("%lld\n", laps * n + last + 1);
}
