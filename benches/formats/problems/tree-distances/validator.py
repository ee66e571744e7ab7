import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

[n] = read_numbers(1)
assert 1 <= n <= 2 * 10**5
parent = list(range(n + 1))


def root(vertex: int) -> int:
    while parent[vertex] != vertex:
        parent[vertex] = parent[parent[vertex]]
        vertex = parent[vertex]
    return vertex


for _ in range(n - 1):
    u, v = read_numbers(2)
    assert 1 <= u <= n and 1 <= v <= n
    u, v = root(u), root(v)
    assert u != v, "the edges close a cycle"
    parent[u] = v
read_end()
