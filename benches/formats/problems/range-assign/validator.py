import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

n, queries = read_numbers(2)
assert 1 <= n <= 2 * 10**5 and 1 <= queries <= 2 * 10**5
assert all(abs(a) <= 10**9 for a in read_numbers(n))
for _ in range(queries):
    kind, left, right, *rest = read_numbers()
    assert kind in (1, 2, 3) and 1 <= left <= right <= n
    assert len(rest) == (kind == 1) and all(abs(x) <= 10**9 for x in rest)
read_end()
