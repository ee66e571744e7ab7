"""Takes twice as long for each further value."""

n = int(input())
values = [int(word) for word in input().split()]
for _ in range(2**n):
    pass
print(sum(values))
