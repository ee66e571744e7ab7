import random
import sys

random.seed(int(sys.argv[1]))
n, q = random.randint(1, 8), random.randint(1, 8)
print(n, q)
print(*(random.randint(1, 20) for _ in range(n)))
for left in range(q, 0, -1):
    i = random.randint(1, n)
    # The last query asks, so that there is always some output.
    if left > 1 and random.random() < 0.5:
        print(1, i, random.randint(1, 20))
    else:
        print(2, i, random.randint(i, n))
