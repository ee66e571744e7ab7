# Find a hidden x from 1 to n <= 10^9. "? y" asks whether x <= y, at most 30 times. "! x" answers.
low, high = 1, int(input())
while low < high:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    if input() == "YES":
        high = middle
    else:
        low = middle + 1
print("!", low, flush=True)
