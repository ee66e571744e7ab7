# Slow when many queries lower the price that is the highest at that moment.
import sys


def main() -> None:
    _, q = map(int, sys.stdin.readline().split())
    prices = [0, *map(int, sys.stdin.readline().split())]
    best = max(prices)
    answers = []
    for _ in range(q):
        k, x = map(int, sys.stdin.readline().split())
        old, prices[k] = prices[k], x
        if x >= best:
            best = x
        elif old == best:
            best = max(prices)
        answers.append(best)
    print("\n".join(map(str, answers)))


main()
