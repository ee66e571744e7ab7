"""Answers up to six guesses with yes or no."""

import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_text())
for _ in range(6):
    is_right = int(input()) == secret
    print("yes" if is_right else "no", flush=True)
    if is_right:
        sys.exit(0)
sys.exit("too many guesses")
