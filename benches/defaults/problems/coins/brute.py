n, x = map(int, input().split())
coins = list(map(int, input().split()))
sums = {0}
used = 0
while sums and x not in sums:
    sums = {s + c for s in sums for c in coins if s + c <= x}
    used += 1
print(used if sums else -1)
