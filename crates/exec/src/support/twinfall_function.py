"""Calls a user's `check` or `interact` for each test of an input, and tells who is at fault.

See src/oracles/function/mod.rs for the request and the exit statuses.
"""

from __future__ import annotations

import json
import os
import sys
from types import CodeType
from typing import Any, Callable

from twinfall_reader import Answer, Broken, Case, Reader, Wrong, quoted

STATUS_BROKEN = 3
STATUS_WRONG = 43
PATH = os.environ["TWINFALL_FUNCTION"]
with open(PATH, "rb") as file:
    SOURCE = file.read()
# Assertions must stay on, whatever PYTHONOPTIMIZE says.
CODE = compile(SOURCE, PATH, "exec", dont_inherit=True, optimize=0)
SIGNATURES = {"check": "check(case, out, answer)", "interact": "interact(case, out, judge)"}
Function = Callable[[Case, Reader, Any], object]


def lines_of(text: bytes) -> list[str]:
    return text.decode(errors="replace").split("\n")


class Request:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            header = json.loads(file.readline())
            # Each call parses its test anew, since the function may sort or change a list.
            self.tests = [file.readline() for _ in range(header["tests"])]
            self.input, self.output = file.read(header["input"]), file.read(header["output"])
            self.answer = file.read() if header["has_answer"] else None
        self.function: str = header["function"]
        self.lack: str = header["lack"]
        self.has_count: bool = header["has_count"]
        self.text = Reader(lines_of(self.input), "the input", Broken)
        # The test that is being judged, for messages.
        self.at = 0

    def case(self, at: int) -> Case:
        return Case(json.loads(self.tests[at]), self.text, self.lack)

    def call_for_each(self, call: Callable[[int], None]) -> None:
        for at in range(len(self.tests)):
            self.at = at
            call(at)
            # A function that reads the input itself goes through the tests itself too.
            if self.text._was_read:
                break
        self.at = -1

    def place(self) -> str:
        is_one_of_many = len(self.tests) > 1 and self.at >= 0 and not self.text._was_read
        return f"in test {self.at + 1} of {len(self.tests)}, " if is_one_of_many else ""


def load(name: str) -> Function:
    """Runs the user's file in fresh globals, so that no input can affect another."""
    scope: dict[str, Any] = {"__name__": name, "__file__": PATH}
    sys.path.insert(0, os.path.dirname(os.path.realpath(PATH)))
    exec(CODE, scope)  # noqa: S102
    function: Function = scope[name]
    code = getattr(function, "__code__", None)
    if isinstance(code, CodeType) and code.co_filename == PATH and code.co_argcount < 3:
        raise Broken(f"it needs three parameters: def {SIGNATURES[name]}")
    return function


def call(function: Function, case: Case, out: Reader, third: object) -> None:
    result = function(case, out, third)
    if result is None:
        return
    # The name covers numpy's booleans too.
    if not type(result).__name__.startswith("bool"):
        raise Broken(f"it returns {quoted(repr(result))}: reject an output with `assert`")
    if not result:
        raise Wrong("the function returns False")


def require_end(out: Reader) -> None:
    if not out.at_end():
        raise Wrong(f"the output goes on with {quoted(out.line())} where it should end")


class Checking:
    """Judges one output, and keeps `answer` at the start of the test that is being judged."""

    def __init__(self, request: Request) -> None:
        self.request, self.check = request, load("check")
        self.out = Reader(lines_of(request.output), "the output", Wrong)
        self.is_own_answer = request.answer in (None, request.output)
        lines = self.out._lines if request.answer is None else lines_of(request.answer)
        # It has read the answers to the first `passed` tests.
        self.ahead, self.passed = Reader(lines, "the answer", Wrong), 0

    def answer_at(self, reader: Reader) -> Answer:
        fault = Wrong if self.is_own_answer else Broken
        answer = Answer(reader._lines, "the output" if self.is_own_answer else "the answer", fault)
        answer._go_to(reader)
        answer._is_known = self.request.answer is not None
        return answer

    def seek(self, answer: Answer, at: int) -> None:
        """Most checkers read only the start of a test's answer, but all of its output. So the
        earlier answers are checked as outputs, which shows where each of them ends."""
        for earlier in range(self.passed, at):
            try:
                call(self.check, self.request.case(earlier), self.ahead, self.answer_at(self.ahead))
            except (Wrong, AssertionError) as error:
                what = f"it rejects the right answer to test {earlier + 1}: {described(error)}"
                raise Broken(what) from None
        self.passed = at
        answer._go_to(self.ahead)

    def judge_test(self, at: int) -> None:
        answer = self.answer_at(self.out if self.is_own_answer else self.ahead)
        if not self.is_own_answer:
            answer._seek = lambda: self.seek(answer, at)
        call(self.check, self.request.case(at), self.out, answer)


def check(request: Request) -> None:
    checking = Checking(request)
    request.call_for_each(checking.judge_test)
    require_end(checking.out)


class Solution(Reader):
    """Reads what the solution writes, and waits for it."""

    def _fetch_line(self) -> bool:
        if not sys.stdout.closed:
            sys.stdout.flush()
        line = sys.stdin.buffer.readline()
        if line:
            self._lines.append(line.decode(errors="replace"))
        return bool(line)


class Judge:
    """Writes to the solution, and counts the queries of one test."""

    __slots__ = ("_limit", "queries")

    def __init__(self) -> None:
        self._limit: int | None = None
        self.queries = 0

    def limit(self, queries: int) -> None:
        self._limit = queries

    def say(self, *values: object) -> None:
        lists = (it if isinstance(it, (list, tuple, range)) else [it] for it in values)
        print(*(word for words in lists for word in words))

    def reply(self, *values: object) -> None:
        self.queries += 1
        if self._limit is not None and self.queries > self._limit:
            raise Wrong(f"query {self.queries} is over the limit of {self._limit}")
        self.say(*values)


def interact(request: Request) -> None:
    function, out = load("interact"), Solution([], "the output", Wrong)
    if request.has_count:
        print(len(request.tests))
    request.call_for_each(lambda at: call(function, request.case(at), out, Judge()))
    if request.tests and not out._was_read:
        raise Broken("it returns without reading anything from `out`")
    # A solution may read until its input ends.
    sys.stdout.close()
    os.dup2(2, 1)
    require_end(out)


def users_line(error: BaseException) -> str:
    """The innermost line of the user's file that the error has passed through."""
    number, trace = 0, error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == PATH:
            number = trace.tb_lineno
        trace = trace.tb_next
    if not number:
        return ""
    text = SOURCE.splitlines()[number - 1].decode(errors="replace").strip()
    return f"\n  {os.path.basename(PATH)}, line {number}: {text}"


def described(error: BaseException) -> str:
    if isinstance(error, AssertionError):
        what = f"an assertion fails{': ' if error.args else ''}{error}"
    elif isinstance(error, (Wrong, Broken)):
        what = str(error)
    else:
        what = f"it raises {type(error).__name__}{': ' if str(error) else ''}{error}"
    return f"{what:.300}{users_line(error)}"


def judged(request: Request) -> tuple[int, str]:
    """The exit status, and the message for twinfall."""
    try:
        (check if request.function == "check" else interact)(request)
    except (Wrong, AssertionError) as error:
        return STATUS_WRONG, request.place() + described(error)
    except ImportError:
        # twinfall recognizes Python's own message, and says what to install.
        raise
    except BaseException as error:  # noqa: BLE001
        values = repr(request.case(request.at)) if 0 <= request.at < len(request.tests) else ""
        known = f"\n  `case` has {values}" if values else ""
        if request.function == "check":
            output = " / ".join(it.strip() for it in lines_of(request.output.strip()))
            known += f"\n  The output is {quoted(output) if output else 'empty'}"
        return STATUS_BROKEN, request.place() + described(error) + known
    return 0, ""


def main() -> int:
    getattr(sys, "set_int_max_str_digits", lambda _: None)(0)
    request = Request(sys.argv[1])
    # A checker's own prints are for debugging, and an interactor's go to the solution.
    messages = sys.stdout if request.function == "check" else sys.stderr
    if request.function == "check":
        sys.stdout = sys.stderr
    status, message = judged(request)
    messages.buffer.write(message.encode(errors="replace"))
    messages.flush()
    return status
