import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, 5)
print(n, random.randint(1, 30))
print(*(random.randint(1, 12) for _ in range(n)))
