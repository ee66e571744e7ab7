for _ in range(int(input())):
    n, x = map(int, input().split())
    a = list(map(int, input().split()))
    pairs = [(i + 1, j + 1) for j in range(n) for i in range(j) if a[i] + a[j] == x]
    print("YES\n{} {}".format(*pairs[0]) if pairs else "NO")
