"""Tells twinfall which modules and files a program reads.

See dependencies/tracker.rs for the log. This imports only what Python has loaded already.
"""

import _io
import builtins
import io
import os
import sys

LOG = os.environ["TWINFALL_READS"]
INSTALLED = tuple(os.path.join(it, "lib", "") for it in (sys.prefix, sys.base_prefix))
INSTALLED_PARTS = ("/site-packages/", "/dist-packages/")
SUPPORT = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")
# What is in these places is twinfall's own, does not outlast a run, or follows from another file.
IGNORED = ("/dev/", "/proc/", "/sys/", SUPPORT)
IGNORED_PARTS = ("/twinfall-scratch-", "/__pycache__/")
real_open = os.open
real_stat = os.stat

with open(LOG, "rb") as earlier:
    logged = set(earlier.read().split(b"\0"))
seen: "set[tuple[object, ...]]" = set()


def log(letter: str, path: str = "") -> None:
    record = os.fsencode(letter + path)
    if record not in logged:
        logged.add(record)
        # The warm runner closes descriptors between cases, so none is kept open.
        descriptor = real_open(LOG, os.O_WRONLY | os.O_APPEND)
        os.write(descriptor, record + b"\0")
        os.close(descriptor)


def note(letter: str, path: str) -> bool:
    """Logs that a path is read (r), written (w) or tested (+), and returns whether it exists."""
    if not os.path.isabs(path):
        path = os.path.join(os.getcwd(), path)
    try:
        exists = bool(real_stat(path))
    except (OSError, ValueError):
        exists = False
    if path.startswith(IGNORED) or any(part in path for part in (*IGNORED_PARTS, "\0")):
        return exists
    if path.startswith(INSTALLED) or any(part in path for part in INSTALLED_PARTS):
        log("i", path)
    else:
        log(letter if exists or letter == "w" else "-", path)
    return exists


class Finder:
    """Notes each place in which an import looks, and leaves the finding to Python's own finders."""

    @staticmethod
    def find_spec(name: str, path: "list[str] | None" = None, _: object = None) -> None:
        folders = [it for it in (sys.path if path is None else path) if isinstance(it, str)]
        if (name, *folders) in seen or name in sys.builtin_module_names:
            return
        seen.add((name, *folders))
        for folder in folders:
            stem = os.path.join(folder, name.rpartition(".")[2])
            if note("r", stem + "/__init__.py") or note("r", stem + ".py"):
                return

    @staticmethod
    def invalidate_caches() -> None:
        seen.clear()


class Noted:
    """Stands in for a function that takes a path. A plain function would bind as a method."""

    def __init__(self, module: object, name: str, letter: str) -> None:
        self.__wrapped__, self.__name__, self.letter = getattr(module, name), name, letter
        setattr(module, name, self)

    def __call__(self, *given: object, **named: object) -> object:
        path = given[0] if given else named.get("file", named.get("path"))
        if self.letter == "?":
            log("?")
        elif isinstance(path, (str, bytes, os.PathLike)):
            mode = given[1] if len(given) > 1 else named.get("mode", named.get("flags", "r"))
            for letter in self.letters(mode):
                if (letter, path) not in seen:
                    seen.add((letter, path))
                    note(letter, os.fsdecode(path))
        return self.__wrapped__(*given, **named)

    def letters(self, mode: object) -> str:
        if isinstance(mode, int):
            return "w" if mode & os.O_WRONLY else "wr" if mode & os.O_RDWR else "r"
        return "wr" if "+" in str(mode) else self.letter if "r" in str(mode) else "w"


def note_data() -> None:
    """Audit hooks would miss `os.path.exists`, and would slow down every `input()`."""
    for module, names, letter in (
        (builtins, "open", "r"),
        (io, "open open_code", "r"),
        (_io, "open_code", "r"),
        (os, "open listdir scandir", "r"),
        (os, "stat", "+"),
        # These come before another program starts, which reports nothing.
        (os, "system pipe posix_spawn execv execve", "?"),
    ):
        for name in names.split():
            if hasattr(module, name):
                Noted(module, name, letter)


def load_hidden_module() -> None:
    """Runs the installation's own sitecustomize, which twinfall's hides."""
    folder = os.path.dirname(__file__)
    sys.path[:] = [it for it in sys.path if it != folder]
    own = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = own


def start() -> None:
    load_hidden_module()
    sys.meta_path.insert(0, Finder)  # type: ignore[arg-type]
    if "TWINFALL_READS_DATA" in os.environ:
        note_data()
    log("!")
