"""Crashes on more than six values."""

n = int(input())
values = [int(word) for word in input().split()]
if n > 6:
    raise SystemExit(7)
print(sum(values))
