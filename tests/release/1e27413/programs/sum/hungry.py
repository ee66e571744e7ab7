"""Fills 600 MiB on more than six values."""

n = int(input())
values = [int(word) for word in input().split()]
table = b"x" * (600 * 2**20 if n > 6 else 1)
print(sum(values))
