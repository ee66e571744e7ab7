import re
import sys

assert re.fullmatch(r"[a-z]{1,200000}\n", sys.stdin.read())
