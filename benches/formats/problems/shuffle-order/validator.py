import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

[n] = read_numbers(1)
assert 1 <= n <= 2 * 10**5
assert sorted(read_numbers(n)) == list(range(1, n + 1))
read_end()
