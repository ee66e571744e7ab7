"""Is correct, and sleeps so that a search has few cases."""

import time

time.sleep(0.01)
n = int(input())
values = [int(word) for word in input().split()]
print(sum(values))
