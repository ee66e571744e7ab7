import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

[tests] = read_numbers(1)
assert 1 <= tests <= 10**5
total = 0
for _ in range(tests):
    [n] = read_numbers(1)
    assert 1 <= n <= 2 * 10**5
    assert all(1 <= a <= 10**6 for a in read_numbers(n))
    total += n
assert total <= 2 * 10**5
read_end()
