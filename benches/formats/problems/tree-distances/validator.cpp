#include <numeric>
#include <vector>

#include "../../validate.h"

int main() {
    long long n = read_number(1, 200000, '\n');
    std::vector<long long> parent(n + 1);
    std::iota(parent.begin(), parent.end(), 0);
    auto root = [&](long long vertex) {
        while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
        return vertex;
    };
    for (long long i = 1; i < n; i++) {
        long long u = root(read_number(1, n, ' ')), v = root(read_number(1, n, '\n'));
        require(u != v, "the edges close a cycle");
        parent[u] = v;
    }
    read_end();
}
