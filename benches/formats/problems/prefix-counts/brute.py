s = input()
n = len(s)
print(sum(s.startswith(s[:length], i) for length in range(1, n + 1) for i in range(n)))
