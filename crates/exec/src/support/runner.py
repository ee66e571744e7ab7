"""The warm runner for Python: compiles once, then runs each case in fresh globals.

See warm/server.rs for the protocol. It imports next to nothing, since a module that it loaded
would be there for a program that forgot to import it.
"""

import _weakref
import atexit
import builtins
import gc
import io
import os
import sys

Module = type(sys)
STATUS_CANNOT_RESET = 1000
STATUS_KILLED = 1001
FORKS = "TWINFALL_FORK" in os.environ
REAL_IMPORT = builtins.__import__
REAL_EXIT = os._exit
FILES = (io.TextIOWrapper, io.BufferedWriter)
# A program whose source has none of these words has nothing for a finalizer to print.
FINALIZER_WORDS = (b"__del__", b"open", b"IO", b"Buffered", b"weakref", b"finally")


class AbruptExit(BaseException):
    """What os._exit raises. Only output that was flushed before it counts."""


class Sentinel:
    """Lies among a case's globals, to show whether they outlive it."""


class Modules:
    """Puts the modules that the program imports back as they were."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.saved: dict[str, dict[str, object]] = {}
        # Submodules that are there only because the program asked for them.
        self.asked_for: set[str] = set()
        self.own: set[str] = set()

    def load(
        self,
        name: str,
        scope: "dict[str, object] | None" = None,
        local_scope: "dict[str, object] | None" = None,
        wanted: "tuple[str, ...]" = (),
        level: int = 0,
    ) -> object:
        """Stands in for __import__ in the program itself."""
        if level == 0 and (name not in self.saved or "." in name):
            parts = name.split(".")
            for depth in range(len(parts)):
                self.note(".".join(parts[: depth + 1]))
        if level == 0 and wanted and "__path__" in self.saved.get(name, ()):
            self.note_submodules(name, wanted)
        return REAL_IMPORT(name, scope, local_scope, wanted, level)

    def note_submodules(self, package: str, wanted: "tuple[str, ...]") -> None:
        for leaf in wanted:
            name = f"{package}.{leaf}"
            if leaf != "*" and not hasattr(sys.modules[package], leaf):
                REAL_IMPORT(package, None, None, (leaf,))
                if name in sys.modules:
                    self.asked_for.add(name)
                    self.note(name)

    def note(self, name: str) -> None:
        parent, _, leaf = name.rpartition(".")
        if name not in sys.modules:
            before = set(sys.modules)
            REAL_IMPORT(name)
            self.own.update(filter(self.is_own, set(sys.modules) - before))
            if parent:
                self.asked_for.add(name)
        if name in self.asked_for:
            setattr(sys.modules[parent], leaf, sys.modules[name])
        if name not in self.saved and name not in self.own and name != "__main__":
            self.saved[name] = dict(vars(sys.modules[name]))

    def is_own(self, name: str) -> bool:
        path = getattr(sys.modules[name], "__file__", None) or ""
        return path.startswith(os.path.join(self.folder, name.partition(".")[0]))

    def restore(self) -> None:
        for name in self.own:
            sys.modules.pop(name, None)
        for name, saved in self.saved.items():
            current = vars(sys.modules[name])
            if len(current) != len(saved):
                for key in current.keys() - saved.keys():
                    full_name = f"{name}.{key}"
                    if full_name in sys.modules and full_name not in self.asked_for:
                        saved[key] = current[key]
                    else:
                        del current[key]
            current.update(saved)
        for name in ("decimal", "_decimal"):
            if name in sys.modules:
                sys.modules[name].setcontext(sys.modules[name].Context())
                break


class Runner:
    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as file:
            source = file.read()
        self.code = compile(source, path, "exec", dont_inherit=True)
        # PyPy cannot freeze objects, so a collection there costs more than most small cases do.
        self.collects = hasattr(gc, "freeze") or any(it in source for it in FINALIZER_WORDS)
        sys.path[0] = os.path.dirname(os.path.realpath(path))
        self.search_path = sys.path[:]
        self.copies = [os.dup(descriptor) for descriptor in range(3)]
        self.text = (sys.stdin.encoding, sys.stdin.errors)
        self.recursion_limit = sys.getrecursionlimit()
        self.digit_limit = getattr(sys, "get_int_max_str_digits", lambda: 0)()
        self.abrupt_status: int | None = None
        self.null = os.open(os.devnull, os.O_WRONLY)
        self.modules = Modules(sys.path[0])
        self.globals: dict[str, object] = {}
        self.freeze()

    def freeze(self) -> None:
        """Keeps what is loaded out of collections, which then cost only what a case has made."""
        self.frozen_modules = len(sys.modules)
        getattr(gc, "freeze", lambda: None)()

    def watch(self) -> None:
        """Prepares to undo what a case does."""
        vars(os)["_exit"] = self.exit_abruptly
        vars(builtins)["__import__"] = self.load
        # A child would go on to serve cases too.
        os.register_at_fork(before=lambda: REAL_EXIT(1))
        for name in ("sys", "builtins"):
            self.modules.note(name)

    def load(self, name: str, *more: object, **named: object) -> object:
        load = self.modules.load if more and more[0] is self.globals else REAL_IMPORT
        return load(name, *more, **named)  # type: ignore[arg-type]

    def exit_abruptly(self, status: int) -> None:
        if self.abrupt_status is None:
            self.abrupt_status = status & 0xFF
        os.dup2(self.null, 1)
        raise AbruptExit

    def stream(self, descriptor: int, mode: str) -> io.TextIOWrapper:
        raw = io.FileIO(descriptor, mode, closefd=False)
        raw.name = "<stdin>" if mode == "r" else "<stdout>"
        buffer = io.BufferedReader(raw) if mode == "r" else io.BufferedWriter(raw)
        stream = io.TextIOWrapper(buffer, *self.text, newline="\n")
        vars(stream)["mode"] = mode
        return stream

    def run(self, words: "list[str]", data: bytes) -> int:
        os.pwrite(0, data, 0)
        os.ftruncate(0, len(data))
        os.lseek(0, 0, os.SEEK_SET)
        if words[0] == "pipes":
            for descriptor, mode in enumerate((os.O_RDONLY, os.O_WRONLY)):
                opened = os.open(data.split(b"\0")[descriptor], mode)
                os.dup2(opened, descriptor)
                os.close(opened)
        stdin, stdout = self.stream(0, "r"), self.stream(1, "w")
        vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)
        sys.argv = [self.path, *words[1:]]
        if words[0]:
            os.environ["TWINFALL_SEED"] = words[0]
        sys.modules["__main__"] = Module("__main__")
        self.globals = vars(sys.modules["__main__"])
        self.globals.update(__file__=self.path, __builtins__=builtins, __loader__=Sentinel())
        sentinel = _weakref.ref(self.globals["__loader__"])
        self.abrupt_status = None
        status = self.execute()
        if not join_threads() and not FORKS:
            return STATUS_CANNOT_RESET
        atexit._run_exitfuncs()
        atexit._clear()
        flush(sys.stdout)
        self.drop_globals(sentinel, stdout)
        self.clean_up()
        return status if self.abrupt_status is None else self.abrupt_status

    def run_in_child(self, words: "list[str]", data: bytes) -> int:
        child = os.fork()
        if child == 0:
            status = STATUS_KILLED
            try:
                status = self.run(words, data)
            finally:
                REAL_EXIT(min(status, 0xFF))
        status = os.waitpid(child, 0)[1]
        return os.WEXITSTATUS(status) if os.WIFEXITED(status) else STATUS_KILLED

    def execute(self) -> int:
        try:
            exec(self.code, self.globals)  # noqa: S102
        except SystemExit as request:
            code = request.code
            return code & 0xFF if isinstance(code, int) else int(code is not None)
        except ImportError:
            # A validator's status 1 would mean an invalid input, so the case must be run cold.
            os.write(self.copies[2], b"@twinfall-failed-import\n")
            return 1
        except BaseException:  # noqa: BLE001
            return 1
        return 0

    def drop_globals(self, sentinel: "_weakref.ReferenceType[object]", stdout: object) -> None:
        """Runs finalizers, and closes files, as the interpreter does: with the globals whole."""
        self.modules.restore()
        vars(sys)["stdout"] = stdout
        # The collector may close a file's descriptor before it has flushed the buffer above it.
        flush_files(gc.get_objects() if hasattr(gc, "freeze") else list(self.globals.values()))
        self.globals = {}
        sys.modules.pop("__main__", None)
        if self.collects or self.modules.own:
            collect_globals(sentinel)
        flush(stdout)

    def clean_up(self) -> None:
        if len(sys.modules) > self.frozen_modules:
            self.freeze()
        for descriptor, copy in enumerate(self.copies):
            os.dup2(copy, descriptor)
        sys.path[:] = self.search_path
        sys.setrecursionlimit(self.recursion_limit)
        if self.digit_limit:
            sys.set_int_max_str_digits(self.digit_limit)
        gc.enable()


def collect_globals(sentinel: "_weakref.ReferenceType[object]") -> None:
    gc.collect()
    # Something in a module has kept them, such as a cache.
    if kept := sentinel():
        for holder in gc.get_referrers(kept):
            if isinstance(holder, dict) and holder.get("__loader__") is kept:
                holder.clear()
        gc.collect()


def flush(stream: object) -> None:
    try:
        stream.flush()  # type: ignore[attr-defined]
    except (AttributeError, OSError, ValueError):
        return


def flush_files(objects: "list[object]") -> None:
    for file in [it for it in objects if type(it) in FILES]:
        flush(file)


def join_threads() -> bool:
    """Waits as the interpreter does at its end. False if a daemon thread lives on."""
    threading = sys.modules.get("threading")
    while threading and threading.active_count() > 1:
        others = [it for it in threading.enumerate() if it is not threading.main_thread()]
        if all(thread.daemon for thread in others):
            return not others
        for thread in others:
            if not thread.daemon:
                thread.join()
    return True


def serve(runner: Runner, requests: io.BufferedReader, replies: int) -> None:
    def field(source: "io.BufferedReader | io.BytesIO") -> bytes:
        return source.read(int.from_bytes(source.read(4), sys.byteorder))

    if not FORKS:
        runner.watch()
    run = runner.run_in_child if FORKS else runner.run
    while request := field(requests):
        jobs, reply = io.BytesIO(request), b""
        while jobs.tell() < len(request):
            status = run(os.fsdecode(field(jobs)).split("\0")[:-1], field(jobs))
            for number in (status, os.lseek(runner.copies[1], 0, os.SEEK_END)):
                reply += number.to_bytes(4, sys.byteorder)
        os.write(replies, reply)


def main() -> None:
    # The program's module replaces this one, which must stay alive.
    sys.modules["twinfall_runner"] = sys.modules["__main__"]
    with open(os.environ["TWINFALL_REQUESTS"], "rb") as requests:
        serve(Runner(sys.argv[1]), requests, os.open(os.environ["TWINFALL_REPLIES"], os.O_WRONLY))
    REAL_EXIT(0)


if __name__ == "__main__":
    main()
