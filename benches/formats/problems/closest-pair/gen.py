import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(2, 10)
print(n)
for x, y in random.sample([(x, y) for x in range(-10, 11) for y in range(-10, 11)], n):
    print(x, y)
