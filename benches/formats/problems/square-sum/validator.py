import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers

low, high = read_numbers(2)
assert 1 <= low <= high <= 10**18
read_end()
