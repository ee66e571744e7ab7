#include <algorithm>
#include <climits>
#include <cstdio>

const int MAX_N = 200000, NOTHING = INT_MAX;

struct Node {
    long long sum;
    int largest, pending;
} tree[4 * MAX_N];

Node join(Node a, Node b) { return {a.sum + b.sum, std::max(a.largest, b.largest), NOTHING}; }

Node filled(int length, int x) { return {1LL * length * x, x, x}; }

void build(int node, int low, int high) {
    if (low == high) {
        int value;
        scanf("%d", &value);
        tree[node] = filled(1, value);
        return;
    }
    int middle = (low + high) / 2;
    build(2 * node, low, middle);
    build(2 * node + 1, middle + 1, high);
    tree[node] = join(tree[2 * node], tree[2 * node + 1]);
}

// Returns the range's sum and maximum, after setting it to *x if there is one.
Node visit(int node, int low, int high, int l, int r, const int *x) {
    if (r < low || high < l) return {0, INT_MIN, NOTHING};
    if (l <= low && high <= r) {
        if (x) tree[node] = filled(high - low + 1, *x);
        return tree[node];
    }
    int middle = (low + high) / 2;
    if (tree[node].pending != NOTHING) {
        tree[2 * node] = filled(middle - low + 1, tree[node].pending);
        tree[2 * node + 1] = filled(high - middle, tree[node].pending);
    }
    Node left = visit(2 * node, low, middle, l, r, x);
    Node right = visit(2 * node + 1, middle + 1, high, l, r, x);
    tree[node] = join(tree[2 * node], tree[2 * node + 1]);
    return join(left, right);
}

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    build(1, 1, n);
    while (q--) {
        int kind, l, r, x;
        scanf("%d %d %d", &kind, &l, &r);
        if (kind == 1) scanf("%d", &x);
        Node range = visit(1, 1, n, l, r, kind == 1 ? &x : nullptr);
        if (kind == 2) printf("%lld\n", range.sum);
        if (kind == 3) printf("%d\n", range.largest);
    }
}
