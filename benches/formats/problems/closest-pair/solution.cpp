#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdio>
#include <set>
#include <utility>
#include <vector>

using Point = std::pair<long long, long long>;

long long squared(long long dx, long long dy) { return dx * dx + dy * dy; }

int main() {
    int n;
    scanf("%d", &n);
    std::vector<Point> points(n);
    for (auto &[x, y] : points) scanf("%lld %lld", &x, &y);
    std::sort(points.begin(), points.end());
    long long best = LLONG_MAX;
    // The points that are near enough on the left, as (y, x).
    std::set<Point> strip;
    int oldest = 0;
    for (auto [x, y] : points) {
        long long reach = std::sqrt(best) + 1;
        for (; x - points[oldest].first > reach; oldest++)
            strip.erase({points[oldest].second, points[oldest].first});
        auto from = strip.lower_bound({y - reach, 0}), to = strip.upper_bound({y + reach, 0});
        for (auto other = from; other != to; ++other)
            best = std::min(best, squared(x - other->second, y - other->first));
        strip.insert({y, x});
    }
    printf("%lld\n", best);
}
