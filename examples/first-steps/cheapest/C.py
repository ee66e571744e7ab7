n = int(input())
prices = list(map(int, input().split()))
print(min(prices[: n - 1]))  # The bug: the last price is left out.
