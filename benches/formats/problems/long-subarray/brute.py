n, k = map(int, input().split())
a = list(map(int, input().split()))
print(max(sum(a[i:j]) for i in range(n) for j in range(i + k, n + 1)))
