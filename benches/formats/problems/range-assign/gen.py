import random
import sys

random.seed(int(sys.argv[1]))
n, q = random.randint(1, 10), random.randint(1, 10)
print(n, q)
print(*(random.randint(1, 10) for _ in range(n)))
for _ in range(q):
    kind, left = random.randint(1, 3), random.randint(1, n)
    right = random.randint(left, n)
    if kind == 1:
        print(kind, left, right, random.randint(1, 10))
    else:
        print(kind, left, right)
