# Wrong: L and D are swapped.
n, k = map(int, input().split())
a = [list(input()) for _ in range(n)]
for _ in range(k):
    turned = zip(*a[::-1]) if input() == "L" else list(zip(*a))[::-1]
    a = [list(row) for row in turned]
    y = next(i for i in range(n) if "L" in a[i])
    x = a[y].index("L")
    a[y][x] = "."
    while y + 1 < n and a[y + 1][x] == ".":
        y += 1
    a[y][x] = "L"
for row in a:
    print("".join(row))
