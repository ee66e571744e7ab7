#include <algorithm>
#include <cstdio>

// Leaves are cut off one by one. A leaf's only neighbour is the xor of those that it has left.
int degree[200005], neighbours[200005], below[200005], height[200005];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        degree[u]++, degree[v]++;
        neighbours[u] ^= v, neighbours[v] ^= u;
    }
    long long total = 0;
    int diameter = 0;
    for (int first = 1; first <= n; first++)
        for (int leaf = first; degree[leaf] == 1; leaf = neighbours[leaf]) {
            int parent = neighbours[leaf], size = below[leaf] + 1;
            total += 1LL * size * (n - size);
            diameter = std::max(diameter, height[parent] + height[leaf] + 1);
            height[parent] = std::max(height[parent], height[leaf] + 1);
            below[parent] += size;
            neighbours[parent] ^= leaf;
            degree[leaf]--, degree[parent]--;
        }
    printf("%lld %d\n", total, diameter);
}
