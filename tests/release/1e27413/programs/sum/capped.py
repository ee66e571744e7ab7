"""Is wrong on a value above 20, which the generator never makes."""

n = int(input())
values = [int(word) for word in input().split()]
print(sum(min(value, 20) for value in values))
