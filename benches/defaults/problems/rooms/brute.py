h, w = map(int, input().split())
grid = [input() for _ in range(h)]
label = {(i, j): i * w + j for i in range(h) for j in range(w) if grid[i][j] == "."}
changed = True
while changed:
    changed = False
    for i, j in list(label):
        for other in (i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1):
            if other in label and label[other] < label[i, j]:
                label[i, j] = label[other]
                changed = True
print(len(set(label.values())))
