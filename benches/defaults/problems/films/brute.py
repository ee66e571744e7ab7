films = [tuple(map(int, input().split())) for _ in range(int(input()))]


def most(free: int) -> int:
    return max((1 + most(end) for start, end in films if start >= free), default=0)


print(most(0))
