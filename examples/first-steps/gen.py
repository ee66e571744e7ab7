"""N and K, then N numbers. The answer is the largest sum of K numbers in a row."""

import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(100, 200)
print(n, random.randint(1, n))
print(*(random.randint(-(10**6), 10**6) for _ in range(n)))
