//! A module or a library that is not installed is bad usage, whichever program needs it.

use crate::common::{Folder, has};

const DOUBLE: &str = "print(2 * int(input()))";
const IMPORT: &str = "import absent_module";

fn problem() -> Folder {
    let folder = Folder::new();
    folder.write("C.py", DOUBLE).write("C_brute.py", DOUBLE);
    folder.write("C_1.in", "3\n").write("C_1.ans", "6\n");
    folder
}

#[track_caller]
fn lacks_module(folder: &Folder, options: &str) {
    let ran = folder.run(&format!("stress {options} --seed 1")).exits(2).says("`absent_module`");
    assert!(!ran.says("install").stdout.contains("FAIL"));
    assert_eq!(folder.list("corpus"), [""; 0]);
}

#[test]
fn any_python_program_may_lack_a_module() {
    if has("python3") {
        for name in
            ["C.py", "C_brute.py", "C_gen.py", "C_validator.py", "C_checker.py", "C_interactor.py"]
        {
            lacks_module(problem().write(name, IMPORT), "C.py");
        }
    }
}

#[test]
fn a_module_may_be_imported_late_or_in_a_thread() {
    if !has("python3") {
        return;
    }
    let late =
        format!("n = int(input())\nassert 1 <= n <= 99\nif n > 50:\n    {IMPORT}\nprint(2 * n)");
    let threaded = format!(
        "import threading\ndef main():\n    {IMPORT}\nthreading.Thread(target=main).start()"
    );
    lacks_module(problem().write("C.py", &late).write("C.format", "N\n1 <= N <= 99\n"), "C.py");
    lacks_module(problem().write("C_validator.py", &late), "C.py --time 1m");
    lacks_module(problem().write("C.py", threaded), "C.py");
}

#[test]
fn pypy_and_node_may_lack_a_module() {
    if has("python3") && has("pypy3") {
        lacks_module(problem().write("C.py", IMPORT), "C.py --language pypy");
    }
    if has("python3") && has("node") {
        lacks_module(problem().write("C.js", "require('absent_module')"), "C.js");
        lacks_module(problem().write("C.mjs", "import 'absent_module'"), "C.mjs");
    }
}

#[test]
fn a_program_that_does_without_the_module_is_judged() {
    if has("python3") {
        let (folder, source) =
            (problem(), format!("try:\n    {IMPORT}\nexcept ImportError:\n    [][0]"));
        folder.write("C.py", source).run("stress C.py --seed 1").exits(1).says("IndexError");
    }
}

#[test]
fn a_time_out_stands_if_only_pypy_lacks_the_module() {
    if has("python3") && has("pypy3") {
        let folder = problem();
        let source =
            format!("import sys\nif 'PyPy' in sys.version:\n    {IMPORT}\nwhile True: pass");
        let ran =
            folder.write("C.py", source).run("stress C.py --cases 1 --time-limit 200ms --json");
        assert_eq!(ran.failure()["verdict"], "time-limit");
    }
}
