"""Prints the hidden input: a limit N, and the number from 1 to N that is to be guessed."""

import random
import sys

random.seed(int(sys.argv[1]))
limit = random.randint(1, 1000)
print(limit, random.choice([1, limit, random.randint(1, limit)]))
