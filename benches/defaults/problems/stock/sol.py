# For each of t tests, print the best profit from buying once and selling later, or 0.
# 1 <= t <= 10^4, 1 <= n, the sum of n <= 2*10^5, 1 <= price <= 10^9.
import sys


def solve() -> int:
    sys.stdin.readline()
    prices = list(map(int, sys.stdin.readline().split()))
    lowest = prices[0]
    best = 0
    for price in prices:
        best = max(best, price - lowest)
        lowest = min(lowest, price)
    return best


for _ in range(int(sys.stdin.readline())):
    print(solve())
