import random
import string
import sys

random.seed(int(sys.argv[1]))
print("".join(random.choices(string.ascii_lowercase, k=random.randint(1, 10))))
