"""Guesses each number in turn."""

for guess in range(1, 7):
    print(guess, flush=True)
    if input() == "yes":
        break
