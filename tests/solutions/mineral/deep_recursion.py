# Wrong: the search recurses past Python's default limit in a large cave.
r, c = map(int, input().split())
cave = {(y, x) for y in range(r) for x, cell in enumerate(input()) if cell == "x"}
input()


def dfs(y, x):
    loose.remove((y, x))
    for cell in ((y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)):
        if cell in loose:
            dfs(*cell)


for turn, h in enumerate(map(int, input().split())):
    row = [(r - h, x) for x in range(c) if (r - h, x) in cave]
    if not row:
        continue
    cave.remove(row[-(turn % 2)])
    loose = set(cave)
    for x in range(c):
        if (r - 1, x) in loose:
            dfs(r - 1, x)
    cave -= loose
    while loose and all(y + 1 < r and (y + 1, x) not in cave for y, x in loose):
        loose = {(y + 1, x) for y, x in loose}
    cave |= loose
for y in range(r):
    print("".join(".x"[(y, x) in cave] for x in range(c)))
