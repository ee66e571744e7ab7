# Print the length of the longest stretch of songs with at most k different ones.
from collections import Counter


def main() -> None:
    n, k = map(int, input().split())
    songs = input().split()
    inside: Counter[str] = Counter()
    left = best = 0
    for right in range(n):
        inside[songs[right]] += 1
        while len(inside) > k:
            inside[songs[left]] -= 1
            if inside[songs[left]] == 0:
                del inside[songs[left]]
            left += 1
        best = max(best, right - left + 1)
    print(best)


main()
