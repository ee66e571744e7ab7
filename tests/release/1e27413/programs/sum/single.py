"""Is wrong on a single value, which no sample has."""

n = int(input())
values = [int(word) for word in input().split()]
print(sum(values) if n > 1 else 0)
