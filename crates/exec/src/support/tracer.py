"""Runs a Python program, and says on standard error which of its lines took the most time."""

import atexit
import os
import runpy
import signal
import sys
import threading
import time
from types import FrameType
from typing import Any

MAX_SECONDS = 2.0

source = sys.argv[1]
seconds: "dict[int, float]" = {}
latest_time = time.perf_counter()
latest_line = 0


def report() -> None:
    seconds.pop(0, None)
    if seconds:
        hottest = max(seconds, key=seconds.__getitem__)
        os.write(2, f"\n@twinfall-line {hottest}\n".encode())


def stop(*_: object) -> None:
    """A timer calls it, since a loop on one line may give no further event."""
    waited = time.perf_counter() - latest_time
    seconds[latest_line] = seconds.get(latest_line, 0.0) + waited
    report()
    os._exit(0)


def trace(frame: FrameType, event: str, _: object) -> Any:
    """Adds the time since the last event to its line, so a library's work is its caller's."""
    global latest_time, latest_line
    if frame.f_code.co_filename != source:
        return None
    now = time.perf_counter()
    seconds[latest_line] = seconds.get(latest_line, 0.0) + now - latest_time
    current = frame.f_back if event == "return" else frame
    is_own = current is not None and current.f_code.co_filename == source
    latest_line = (current.f_lineno or 0) if current and is_own else 0
    latest_time = time.perf_counter()
    return trace


sys.argv = sys.argv[1:]
sys.path[0] = os.path.dirname(source)
atexit.register(report)
signal.signal(signal.SIGALRM, stop)
signal.setitimer(signal.ITIMER_REAL, MAX_SECONDS)
threading.settrace(trace)
sys.settrace(trace)
runpy.run_path(source, run_name="__main__")
