import random
import sys

random.seed(int(sys.argv[1]))
h, w = random.randint(2, 8), random.randint(2, 8)
grid = [random.choices("..#", k=w) for _ in range(h)]
grid[0][0] = grid[-1][-1] = "."
print(h, w)
for row in grid:
    print("".join(row))
