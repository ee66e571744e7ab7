"""The same kind of cases as generator.cpp makes."""

import random
import sys

random.seed(int(sys.argv[1]))
rows, cols, throws = random.randint(4, 10), random.randint(4, 10), random.randint(1, 10)
cave = [["."] * cols for _ in range(rows)]
for r in reversed(range(rows)):
    for c in range(cols):
        held = r == rows - 1 or cave[r + 1][c] == "x" or (c > 0 and cave[r][c - 1] == "x")
        if held and random.random() < 2 / 3:
            cave[r][c] = "x"
print(rows, cols)
for row in cave:
    print("".join(row))
print(throws)
print(*(random.randint(1, rows) for _ in range(throws)))
