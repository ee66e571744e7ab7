"""Mineral as a contestant writes it: flood from the floor, then drop what the flood missed."""

import sys
from collections import deque


def flood(cave, rows, cols):
    grounded = [[False] * cols for _ in range(rows)]
    todo = deque((rows, c) for c in range(cols))
    while todo:
        r, c = todo.popleft()
        for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if 0 <= y < rows and 0 <= x < cols and cave[y][x] == "x" and not grounded[y][x]:
                grounded[y][x] = True
                todo.append((y, x))
    return grounded


def fall(cave, rows, cols):
    grounded = flood(cave, rows, cols)
    loose = [
        (r, c) for r in range(rows) for c in range(cols) if cave[r][c] == "x" and not grounded[r][c]
    ]
    drop = rows
    for r, c in loose:
        cave[r][c] = "."
        room = 0
        while r + room + 1 < rows and not grounded[r + room + 1][c]:
            room += 1
        drop = min(drop, room)
    for r, c in loose:
        cave[r + drop][c] = "x"


def main():
    read = sys.stdin.readline
    rows, cols = map(int, read().split())
    cave = [list(read().strip()) for _ in range(rows)]
    read()
    for turn, height in enumerate(map(int, read().split())):
        row = cave[rows - height]
        for c in reversed(range(cols)) if turn % 2 else range(cols):
            if row[c] == "x":
                row[c] = "."
                fall(cave, rows, cols)
                break
    for row in cave:
        print("".join(row))


main()
