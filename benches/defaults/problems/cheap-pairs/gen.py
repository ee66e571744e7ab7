import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(2, 8)
print(n, random.randint(1, 20))
print(*(random.randint(1, 12) for _ in range(n)))
