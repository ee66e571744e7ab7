import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, 8)
print(n)
for _ in range(n):
    print(*sorted(random.sample(range(1, 21), 2)))
