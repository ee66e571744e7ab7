import random
import sys

random.seed(int(sys.argv[1]))
low = random.randint(1, 100)
print(low, random.randint(low, 100))
