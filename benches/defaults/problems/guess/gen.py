import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, 100)
print(n, random.randint(1, n))
