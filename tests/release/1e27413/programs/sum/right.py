"""Is correct."""

n = int(input())
values = [int(word) for word in input().split()]
print(sum(values[:n]))
