import re
import sys

first, *edges, last = sys.stdin.read().split("\n")
assert re.fullmatch(r"[1-9]\d*", first) and last == ""
n = int(first)
assert 2 <= n <= 200_000 and len(edges) == n - 1
parent = list(range(n + 1))


def root(at: int) -> int:
    while parent[at] != at:
        parent[at] = parent[parent[at]]
        at = parent[at]
    return at


for edge in edges:
    assert re.fullmatch(r"[1-9]\d* [1-9]\d*", edge)
    u, v = map(int, edge.split())
    assert u <= n and v <= n and root(u) != root(v)
    parent[root(u)] = root(v)
sys.exit(42)
