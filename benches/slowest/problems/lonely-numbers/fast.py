def main() -> None:
    input()
    times: dict[str, int] = {}
    for x in input().split():
        times[x] = times.get(x, 0) + 1
    print(list(times.values()).count(1))


main()
