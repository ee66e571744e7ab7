import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, 8)
print(n)
for _ in range(n):
    first = random.randint(1, 10)
    print(first, random.randint(first, 10), random.randint(1, 10))
