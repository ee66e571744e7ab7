"""Runs a Python program, and says on standard error which of its lines took the most time."""

import atexit
import os
import runpy
import sys
import threading
import time
from types import FrameType
from typing import Any, Dict

MOST_SECONDS = 2.0

source = sys.argv[1]
seconds: Dict[int, float] = {}
started = time.perf_counter()
latest_time = started
latest_line = 0


def report() -> None:
    seconds.pop(0, None)
    if seconds:
        hottest = max(seconds, key=seconds.__getitem__)
        os.write(2, f"\n@twinfall-line {hottest}\n".encode())


def trace(frame: FrameType, event: str, _: object) -> Any:
    """Gives the time since the latest event to the latest line, so a library's work is its caller's."""
    global latest_time, latest_line
    if frame.f_code.co_filename != source:
        return None
    now = time.perf_counter()
    seconds[latest_line] = seconds.get(latest_line, 0.0) + now - latest_time
    if now > started + MOST_SECONDS:
        report()
        os._exit(0)
    current = frame.f_back if event == "return" else frame
    is_own = current is not None and current.f_code.co_filename == source
    latest_line = (current.f_lineno or 0) if current and is_own else 0
    latest_time = time.perf_counter()
    return trace


sys.argv = sys.argv[1:]
sys.path[0] = os.path.dirname(source)
atexit.register(report)
threading.settrace(trace)
sys.settrace(trace)
runpy.run_path(source, run_name="__main__")
