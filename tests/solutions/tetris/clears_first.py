# Wrong: judges Game Over after the full rows have cleared.
import sys

input = sys.stdin.readline
SHAPES = ["", "x. xx .x", ".x xx x.", "x. x. xx", ".x .x xx", "xx xx", "x x x x", ".x. xxx"]


def masks(t, r):
    rows = SHAPES[t].split()
    for _ in range(r):
        rows = list(zip(*rows))[::-1]
    return [sum(1 << i for i, c in enumerate(row) if c == "x") for row in rows[::-1]]


PIECES = [[masks(t, r) for r in range(4)] for t in range(8)]
for tc in range(1, int(input()) + 1):
    w, h, n = map(int, input().split())
    field = []
    for _ in range(n):
        t, r, x = map(int, input().split())
        if len(field) > h:
            continue
        piece = [m << x for m in PIECES[t][r]]
        y = len(field)
        field += [0] * 4
        while y and not any(field[y - 1 + i] & m for i, m in enumerate(piece)):
            y -= 1
        for i, m in enumerate(piece):
            field[y + i] |= m
        field = [row for row in field if 0 < row < (1 << w) - 1]
    print(f"Case #{tc}:")
    if len(field) > h:
        print("Game Over!")
        continue
    for row in (field + [0] * (h - len(field)))[::-1]:
        print("".join(".x"[row >> i & 1] for i in range(w)))
