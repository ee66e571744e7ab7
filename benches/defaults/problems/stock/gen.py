import random
import sys

random.seed(int(sys.argv[1]))
t = random.randint(1, 3)
print(t)
for _ in range(t):
    n = random.randint(1, 8)
    print(n)
    print(*(random.randint(1, 20) for _ in range(n)))
