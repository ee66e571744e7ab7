// A few numbers from their whole range, like `--size small` of window.format.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char **arguments) {
    std::mt19937 random(atoi(arguments[1]));
    auto between = [&](int low, int high) { return low + int(random() % (high - low + 1)); };
    int n = between(1, 8);
    printf("%d %d\n", n, between(1, n));
    while (n--) printf("%d%c", between(-1000000000, 1000000000), n ? ' ' : '\n');
}
