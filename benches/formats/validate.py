"""What the validators in Python are written with. It insists on each space and line break."""

import re
import sys

NUMBERS = re.compile(r"(0|-?[1-9][0-9]*)( (0|-?[1-9][0-9]*))*\n")


def read_numbers(count: "int | None" = None) -> "list[int]":
    line = sys.stdin.readline()
    assert NUMBERS.fullmatch(line), "a line does not consist of numbers"
    numbers = [int(word) for word in line.split()]
    assert count in (None, len(numbers)), "a line has the wrong length"
    return numbers


def read_word(pattern: str) -> str:
    line = sys.stdin.readline()
    assert re.fullmatch(pattern + "\n", line), "a letter is not allowed"
    return line[:-1]


def read_end() -> None:
    assert sys.stdin.read() == "", "the input goes on"
