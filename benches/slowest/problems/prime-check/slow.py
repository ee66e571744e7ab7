# Slow when the number is a large prime or a product of two large primes.
from math import isqrt


def is_prime(n: int) -> bool:
    return all(n % d for d in range(2, isqrt(n) + 1))


def main() -> None:
    print("Yes" if is_prime(int(input())) else "No")


main()
