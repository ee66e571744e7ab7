# Slow when early values fill one key's probe sequence and that key then repeats.
def main() -> None:
    input()
    times: dict[int, int] = {}
    for x in map(int, input().split()):
        times[x] = times.get(x, 0) + 1
    print(list(times.values()).count(1))


main()
