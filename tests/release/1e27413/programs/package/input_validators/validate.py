"""Accepts 1 to 9 values from 1 to 99."""

n = int(input())
values = [int(word) for word in input().split()]
is_valid = 1 <= n == len(values) <= 9 and all(1 <= value <= 99 for value in values)
raise SystemExit(42 if is_valid else 43)
