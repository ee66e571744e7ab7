"""Is the reference."""

n = int(input())
values = [int(word) for word in input().split()]
print(sum(values))
