# Print the sum of the divisors of n.
n = int(input())
total = 0
d = 1
while d * d <= n:
    if n % d == 0:
        total += d
        if d * d != n:
            total += n // d
    d += 1
print(total)
