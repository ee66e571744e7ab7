from __future__ import annotations

import sys

n, *ends = map(int, sys.stdin.read().split())
adjacent: list[list[int]] = [[] for _ in range(n + 1)]
for u, v in zip(ends[::2], ends[1::2]):
    adjacent[u].append(v)
    adjacent[v].append(u)


def farthest(start: int) -> tuple[int, int]:
    distance = [-1] * (n + 1)
    distance[start] = 0
    queue = [start]
    for at in queue:
        for to in adjacent[at]:
            if distance[to] < 0:
                distance[to] = distance[at] + 1
                queue.append(to)
    return queue[-1], distance[queue[-1]]


print(farthest(farthest(1)[0])[1])
