import random
import sys

random.seed(int(sys.argv[1]))
h, w = random.randint(1, 6), random.randint(1, 6)
print(h, w)
for _ in range(h):
    print("".join(random.choices(".#", k=w)))
