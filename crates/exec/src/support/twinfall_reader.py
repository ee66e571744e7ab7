"""The objects from which a user's function reads: an output, an answer, and a test's input."""

from __future__ import annotations

import builtins
import re
from typing import Any, Callable, NoReturn

INTEGER = re.compile(r"[-+]?[0-9]+")
REAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
MAX_QUOTED_LETTERS = 40


# These two are not `Exception`s, so that an `except Exception` of the user's cannot hide them.
class Wrong(BaseException):
    """The solution is wrong."""


class Broken(BaseException):
    """The user's function cannot do its job, which says nothing about the solution."""


def quoted(text: str) -> str:
    return f"`{text[:MAX_QUOTED_LETTERS]}{'...' if len(text) > MAX_QUOTED_LETTERS else ''}`"


class Reader:
    """Reads words and lines. Blank lines are skipped, and a word may stand on any line."""

    def __init__(self, lines: list[str], name: str, fault: type[BaseException]) -> None:
        self._lines, self._name, self._fault = lines, name, fault
        # How many lines have been begun, and the unread words of the latest, from its end.
        self._begun = 0
        self._words: list[str] = []
        self._is_line_whole = False
        # It is called before the next read, to move to the place that is to be read.
        self._seek: Callable[[], None] | None = None
        self._was_read = False

    def _go_to(self, other: Reader) -> None:
        self._begun, self._words = other._begun, other._words[:]
        self._is_line_whole = other._is_line_whole

    def _fetch_line(self) -> bool:
        """Adds a line to those that are known, if one more can come."""
        return False

    def _fail(self, what: str) -> NoReturn:
        raise self._fault(f"{self._name} {what}")

    def _require_word(self, wanted: str) -> None:
        if self.at_end():
            self._fail(f"ends where {wanted} should be")

    def _take(self, wanted: str, pattern: re.Pattern[str] | None = None) -> str:
        self._require_word(wanted)
        word, self._is_line_whole = self._words.pop(), False
        if pattern and not pattern.fullmatch(word):
            self._fail(f"has {quoted(word)} on line {self._begun}, where {wanted} should be")
        return word

    def _bound(self, word: str, value: Any, low: Any, high: Any) -> None:
        if low is not None and value < low:
            self._fail(f"has {quoted(word)} on line {self._begun}, which is less than {low}")
        if high is not None and value > high:
            self._fail(f"has {quoted(word)} on line {self._begun}, which is more than {high}")

    def at_end(self) -> bool:
        self._was_read = True
        if self._seek:
            seek, self._seek = self._seek, None
            seek()
        while not self._words:
            if self._begun == len(self._lines) and not self._fetch_line():
                return True
            self._words, self._is_line_whole = self._lines[self._begun].split()[::-1], True
            self._begun += 1
        return False

    def word(self) -> str:
        return self._take("a word")

    def line(self) -> str:
        """The rest of the current line or, if none of it is left, the next line."""
        self._require_word("a line")
        words, self._words = self._words, []
        whole = self._lines[self._begun - 1].rstrip()
        return (
            whole if self._is_line_whole else whole.split(None, len(whole.split()) - len(words))[-1]
        )

    def int(self, low: Any = None, high: Any = None) -> builtins.int:
        word = self._take("an integer", INTEGER)
        value = int(word)
        self._bound(word, value, low, high)
        return value

    def ints(self, count: builtins.int, low: Any = None, high: Any = None) -> list[builtins.int]:
        if count < 0:
            self._fail(f"cannot have a list of {count} integers")
        return [self.int(low, high) for _ in range(count)]

    def float(self, low: Any = None, high: Any = None) -> builtins.float:
        word = self._take("a number", REAL)
        value = float(word)
        if value - value != 0:
            self._fail(f"has {quoted(word)} on line {self._begun}, which is too large")
        self._bound(word, value, low, high)
        return value


class Answer(Reader):
    """The right answer. It is false if nothing knows that, and then holds the output itself."""

    _is_known = True

    def __bool__(self) -> bool:
        return self._is_known


class Case:
    """One test's values by the format's names. The whole input can also be read like an output."""

    def __init__(self, values: dict[str, Any], text: Reader, lack: str) -> None:
        self._values, self._text, self._lack = values, text, lack
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        # A statement's `n` and a user's `N` are the same, unless the format has both.
        similar = [it for it in self._values if it.lower() == name.lower()]
        if len(similar) == 1:
            return vars(self).setdefault(name, self._values[similar[0]])
        if name in ("int", "ints", "float", "word", "line", "at_end"):
            return getattr(self._text, name)
        if name.startswith("_"):
            raise AttributeError(name)
        raise Broken(f"`case` has no {name}{', since ' + self._lack if self._lack else ''}")

    def __repr__(self) -> str:
        return ", ".join(f"{name} = {quoted(repr(it))[1:-1]}" for name, it in self._values.items())
