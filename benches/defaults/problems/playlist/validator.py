import re
import sys

lines = sys.stdin.read().split("\n")
assert len(lines) == 3 and lines[2] == ""
assert all(re.fullmatch(r"[1-9]\d*( [1-9]\d*)*", line) for line in lines[:2])
n, k = map(int, lines[0].split())
songs = list(map(int, lines[1].split()))
assert 1 <= k <= n <= 200_000
assert len(songs) == n
assert all(1 <= song <= 10**9 for song in songs)
