import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

n, edges = read_numbers(2)
assert 2 <= n <= 2 * 10**5 and 0 <= edges <= 2 * 10**5
for _ in range(edges):
    u, v, weight = read_numbers(3)
    assert 1 <= u <= n and 1 <= v <= n and 1 <= weight <= 10**9
read_end()
