# Slow when the unions build one long chain and many operations start at its far end.
import sys


def main() -> None:
    n, q = map(int, sys.stdin.readline().split())
    parent = list(range(n + 1))

    def find(x: int) -> int:
        while (up := parent[x]) != x:
            x = up
        return x

    answers = []
    for _ in range(q):
        kind, u, v = map(int, sys.stdin.readline().split())
        u, v = find(u), find(v)
        if kind == 1:
            parent[u] = v
        else:
            answers.append("Yes" if u == v else "No")
    print("\n".join(answers))


main()
