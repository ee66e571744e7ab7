"""Runs the mutants of a Python schema. See schema/mod.rs for the seed, and trace.rs for the notes.

The schema loads this as a module, which stays loaded in a warm runner. A mutant is compiled when it
runs. The source is in pieces, so that only the edited piece is compiled again.
"""

import os
import signal
import sys
import time

# The first run of a process also imports the program's modules.
SECONDS_FOR_IMPORTS = 3.0


class OverBudget(BaseException):
    """Ends a run that has used up its budget."""


def other_threads() -> "list[object]":
    threading = sys.modules.get("threading")
    if threading is None:
        return []
    return [it for it in threading.enumerate() if it is not threading.main_thread()]


def stop(*_: object) -> None:
    if other_threads():
        # A thread cannot be stopped, so the warm runner has to go too.
        os.kill(os.getpid(), signal.SIGKILL)
    raise OverBudget


class Probes:
    def __init__(self) -> None:
        self.noted: set[int] = set()

    def note(self, number: int) -> None:
        if number not in self.noted:
            self.noted.add(number)
            os.write(1, b"\1\2%d\3" % number)

    def branch(self, if_false: int, value: object) -> bool:
        is_true = bool(value)
        self.note(if_false + is_true)
        return is_true


class Schema:
    def __init__(
        self, pieces: "list[str]", probed: str, edits: "dict[int, tuple[int, int, int, str]]"
    ) -> None:
        self.pieces = pieces
        self.probed = probed
        self.edits = edits
        self.compiled = [compile(it, "<source>", "exec", dont_inherit=True) for it in pieces]
        self.latest = (-1, self.compiled)
        self.has_run = False
        signal.signal(signal.SIGPROF, stop)

    def choose(self, number: int) -> None:
        if number == 0:
            code = [compile(self.probed, "<source>", "exec", dont_inherit=True)]
        else:
            at, start, end, text = self.edits[number]
            piece, code = self.pieces[at].encode(), self.compiled[:]
            edited = piece[:start].decode() + text + piece[end:].decode()
            code[at] = compile(edited, "<source>", "exec", dont_inherit=True)
        self.latest = (number, code)

    def run(self, scope: "dict[str, object]") -> None:
        number, budget = divmod(int(os.environ["TWINFALL_SEED"]), 64)
        if number != self.latest[0]:
            self.choose(number)
        probes = Probes()
        scope.update(_twinfall_note=probes.note, _twinfall_branch=probes.branch)
        seconds = 2**budget / 1e6 + (0 if self.has_run else SECONDS_FOR_IMPORTS)
        started = time.process_time()
        # The timer repeats, because a bare `except` swallows the first exception.
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.002)
        try:
            for code in self.latest[1]:
                exec(code, scope)  # noqa: S102
            for thread in other_threads():
                thread.join()  # type: ignore[attr-defined]
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            if number == 0 and self.has_run:
                probes.note(int(1e6 * (time.process_time() - started)).bit_length())
            self.has_run = True
