import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

[n] = read_numbers(1)
assert 2 <= n <= 2 * 10**5
points = {tuple(read_numbers(2)) for _ in range(n)}
assert len(points) == n
assert all(abs(x) <= 10**9 and abs(y) <= 10**9 for x, y in points)
read_end()
