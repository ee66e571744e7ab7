import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_word

for _ in range(2):
    assert len(read_word("[a-z]+")) <= 2 * 10**5
read_end()
