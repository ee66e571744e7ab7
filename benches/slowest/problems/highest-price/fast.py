import sys
from heapq import heapify, heappop, heappush


def main() -> None:
    _, q = map(int, sys.stdin.readline().split())
    prices = [0, *map(int, sys.stdin.readline().split())]
    # The heaps hold negated prices. One in `gone` cancels an equal one in `heap`.
    heap = [-price for price in prices]
    heapify(heap)
    gone: list[int] = []
    answers = []
    for _ in range(q):
        k, x = map(int, sys.stdin.readline().split())
        old, prices[k] = prices[k], x
        heappush(heap, -x)
        heappush(gone, -old)
        while gone and gone[0] == heap[0]:
            heappop(gone)
            heappop(heap)
        answers.append(-heap[0])
    print("\n".join(map(str, answers)))


main()
