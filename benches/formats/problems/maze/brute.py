h, w = map(int, input().split())
grid = [input() for _ in range(h)]
reached = {(0, 0)}
for steps in range(h * w):
    if (h - 1, w - 1) in reached:
        print(steps)
        break
    for r, c in reached.copy():
        for y, x in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
            if 0 <= y < h and 0 <= x < w and grid[y][x] == ".":
                reached.add((y, x))
else:
    print(-1)
