//! Python.

use super::*;

#[test]
fn python_may_exit_in_any_way() {
    if !has("g++") || !has("python3") {
        return;
    }
    stays_warm(
        "a.py",
        r#"import atexit, os, sys
a, b = map(int, input().split())
if a % 3 == 0:
    atexit.register(print, a + b)
    sys.exit()
print(a + b, flush=True)
if a % 3 == 1:
    exit(0)
try:
    os._exit(0)
finally:
    print("never", flush=True)"#,
    );
}

#[test]
fn python_may_read_and_write_in_any_way() {
    if !has("g++") || !has("python3") {
        return;
    }
    for source in [
        "print(sum(map(int, open(0).read().split())))",
        "out = open(1, 'w')\nout.write(str(sum(map(int, open('/dev/stdin').read().split()))))",
        "import sys\nsys.stdout.buffer.write(b'%d' % sum(map(int, sys.stdin.buffer.read().split())))",
        "import sys\nassert (sys.stdin.mode, sys.stdout.mode, sys.stdin.name) == ('r', 'w', '<stdin>')\nprint(sum(map(int, input().split())))",
        "with open('/dev/stdout', 'w') as out: print(sum(map(int, input().split())), file=out)",
        "import fileinput\nprint(sum(map(int, next(fileinput.input()).split())))",
        "import mmap\nprint(sum(map(int, mmap.mmap(0, 0, prot=mmap.PROT_READ).read().split())))",
    ] {
        stays_warm("a.py", source);
    }
}

#[test]
fn python_modules_start_afresh() {
    if !has("g++") || !has("python3") {
        return;
    }
    stays_warm(
        "a.py",
        r#"import builtins, decimal, math, sys, xml
assert decimal.getcontext().prec == 28 and sys.getrecursionlimit() == 1000 and math.pi > 3
assert not (hasattr(xml, "dom") or hasattr(xml, "sax") or hasattr(builtins, "seen") or "a" in dir())
import xml.dom
from xml import sax
assert xml.dom.Node and xml.sax is sax
a, b = map(int, input().split())
print(a + b)
decimal.getcontext().prec = 5
sys.setrecursionlimit(9999)
math.pi = builtins.seen = builtins.input = sys.stdin = 3"#,
    );
}

#[test]
fn a_python_module_of_the_users_own_starts_afresh() {
    if !has("g++") || !has("python3") {
        return;
    }
    let folder = problem();
    folder.write("store.py", "numbers = []");
    folder.write(
        "a.py",
        "from store import *\nnumbers += input().split()\nprint(sum(map(int, numbers)))",
    );
    assert!(passes(stress(&folder, "--generator gen.c --reference ref.c a.py"), &[]) > 0);
}

#[test]
fn a_python_thread_is_waited_for_and_a_daemon_or_a_child_gets_a_fork() {
    if !has("g++") || !has("python3") {
        return;
    }
    let start = "import os, threading, time\nthreading.Thread";
    stays_warm(
        "a.py",
        &format!("{start}(target=lambda: time.sleep(0.002) or {PYTHON_SUM}).start()"),
    );
    forks(
        "a.py",
        &format!("{start}(target=time.sleep, args=[999], daemon=True).start()\n{PYTHON_SUM}"),
    );
    forks("a.py", &format!("import os\nos.wait() if os.fork() else {PYTHON_SUM}"));
}

#[test]
fn pypy_runs_warm() {
    if !has("g++") || !has("python3") {
        return;
    }
    if has("pypy3") {
        stays_warm(
            "a.py",
            "#!/usr/bin/env pypy3\nimport sys\nassert sys.getrecursionlimit() == 1000\nsys.setrecursionlimit(5000)\nprint(sum(map(int, open(0).read().split())))\nsys.exit()",
        );
    }
}

#[test]
fn the_hash_seed_is_varied_recorded_and_replayed() {
    if !has("g++") || !has("python3") {
        return;
    }
    let seeds = [0, 1].map(|parity| {
        let folder = problem();
        folder.write(
            "a.py",
            format!("print(sum(map(int, input().split())) + (hash('a') % 2 == {parity}))"),
        );
        let arguments =
            "stress --generator gen.c --reference ref.c a.py --seed 1 --cases 2000 --json";
        let failure = folder.run(arguments).failure();
        assert_eq!(failure["verdict"], "wrong-answer");
        assert!(failure["notes"].to_string().contains("PYTHONHASHSEED"), "{failure}");
        let replayed = folder.run(&format!("replay {} --json", text(&failure["path"]))).failure();
        assert_eq!(replayed["python_hash_seed"], failure["python_hash_seed"]);
        failure["python_hash_seed"].as_u64().unwrap()
    });
    assert_ne!(seeds[0], seeds[1]);
}

#[test]
fn python_output_from_a_finalizer_belongs_to_its_case() {
    if !has("g++") || !has("python3") {
        return;
    }
    let late = "import sys
class Out:
    def __init__(self): self.lines = []
    def __del__(self): sys.stdout.write(''.join(self.lines))
out = Out()
out.lines.append(str(sum(map(int, input().split()))))";
    stays_warm("a.py", late);
    let unclosed = "def read(): return map(int, input().split())\nout = open(1, 'w')";
    stays_warm("a.py", &format!("{unclosed}\nout.write(str(sum(read())))"));
    stays_warm("a.py", &format!("{unclosed}.write\nout(str(sum(read())))"));
    // A cache keeps these globals alive.
    let kept = "from typing import List\nclass Node:\n    def f(self): pass\nList[Node]\nout = open(1, 'w')";
    stays_warm("a.py", &format!("{kept}\nout.write(str(sum(map(int, input().split()))))"));
    // The file closes descriptor 0 whenever its cycle is collected.
    let cycle = "import gc\ngc.collect()\ncycle = [open(0)]\ncycle.append(cycle)";
    stays_warm("a.py", &format!("{cycle}\n{PYTHON_SUM}"));
}
