import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

[n] = read_numbers(1)
assert 1 <= n <= 2 * 10**5
for _ in range(n):
    first, last, pay = read_numbers(3)
    assert 0 <= first <= last <= 10**9 and 1 <= pay <= 10**9
read_end()
