import random
import sys

random.seed(int(sys.argv[1]))
for _ in range(2):
    print("".join(random.choices("abc", k=random.randint(1, 10))))
