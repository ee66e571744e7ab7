import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(2, 8)
edges = {(random.randint(1, v - 1), v) for v in range(2, n + 1)}
for _ in range(random.randint(0, n)):
    u, v = sorted(random.sample(range(1, n + 1), 2))
    edges.add((u, v))
print(n, len(edges))
for u, v in sorted(edges):
    print(u, v, random.randint(1, 10))
