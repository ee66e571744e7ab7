import sys

with open(sys.argv[1]) as file:
    n, x = map(int, file.read().split())
print(n, flush=True)
for asked in range(31):
    words = sys.stdin.readline().split()
    if len(words) != 2 or words[0] not in ("?", "!") or not words[1].isdigit():
        sys.exit("neither a question nor an answer")
    if words[0] == "!":
        sys.exit(0 if int(words[1]) == x else "the wrong number")
    if asked == 30:
        sys.exit("too many questions")
    print("YES" if x <= int(words[1]) else "NO", flush=True)
