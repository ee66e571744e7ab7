"""Tells N, and answers each guess with <, > or =. Ten guesses are enough."""

import sys
from pathlib import Path

limit, secret = map(int, Path(sys.argv[1]).read_text().split())
print(limit, flush=True)
for _ in range(10):
    line = sys.stdin.readline().strip()
    if not line.isdigit():
        sys.exit(f"expected a guess, and got {line!r}")
    guess = int(line)
    print("<" if secret < guess else ">" if secret > guess else "=", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit("too many guesses")
