import random
import sys

random.seed(int(sys.argv[1]))
tests = random.randint(1, 3)
print(tests)
for _ in range(tests):
    n = random.randint(1, 10)
    print(n)
    print(*(random.randint(1, n) for _ in range(n)))
