"""Takes N^3 steps."""

n = int(input())
values = [int(word) for word in input().split()]
for _ in range(n**3):
    pass
print(sum(values))
