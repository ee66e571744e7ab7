#include <set>
#include <utility>

#include "../../validate.h"

int main() {
    long long n = read_number(2, 200000, '\n');
    std::set<std::pair<long long, long long>> points;
    while (n--) {
        long long x = read_number(-1000000000, 1000000000, ' ');
        long long y = read_number(-1000000000, 1000000000, '\n');
        require(points.emplace(x, y).second, "a point comes twice");
    }
    read_end();
}
