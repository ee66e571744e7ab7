import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", ".."))
from validate import read_end, read_numbers, read_word

height, width = read_numbers(2)
assert height >= 1 and width >= 1 and height * width <= 2 * 10**5
rows = [read_word("[.#]+") for _ in range(height)]
assert all(len(row) == width for row in rows)
assert rows[0][0] == rows[-1][-1] == "."
read_end()
