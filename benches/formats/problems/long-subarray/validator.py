import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

n, k = read_numbers(2)
assert 1 <= k <= n <= 2 * 10**5
assert all(abs(a) <= 10**9 for a in read_numbers(n))
read_end()
