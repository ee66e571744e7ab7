#include <vector>

#include "../../validate.h"

int main() {
    long long n = read_number(1, 200000, '\n');
    std::vector<int> counts(n + 1);
    for (long long i = 1; i <= n; i++) {
        require(++counts[read_number(1, n, i < n ? ' ' : '\n')] == 1, "a value comes twice");
    }
    read_end();
}
