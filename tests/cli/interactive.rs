//! Interactive problems: who is blamed, whichever side ends first.

use crate::common::{Folder, Ran, has, text};

fn guess() -> Folder {
    let folder = Folder::new();
    folder.copy("examples/first-steps/guess", ".").write("1.in", "9 3\n");
    folder
}

/// Runs a solution on the one case, with no reference.
fn replay(folder: &Folder, solution: &str, interactor: &str) -> Ran {
    folder.write("try.py", format!("import sys\nn = input()\n{solution}\n"));
    folder.run(&format!("replay 1.in --generator gen.py --interactor {interactor} --program try.py --time-limit 500ms --json"))
}

#[test]
fn a_hidden_input_is_shrunk_and_the_dialogue_is_shown() {
    if !has("g++") || !has("python3") {
        return;
    }
    let folder = guess();
    let ran = folder.run("stress . sol.cpp --seed 1 --no-sanitize --html page.html").exits(1);
    ran.says("The interactor says: too many guesses")
        .says("\n2 2  ")
        .says("  > 1\n         < >\n         > 1\n");
    assert!(folder.read("page.html").contains("&gt; 1\n&lt; &gt;"));
    folder.run("replay").exits(1).says("The interactor says: too many guesses");
    let report =
        folder.run("stress . correct.py --cases 40 --explore off --jobs 1 --json").exits(0).json();
    assert!(report["runs"][0]["warm"].as_u64() > Some(30), "{report}");
}

#[test]
fn the_first_mistake_gives_the_verdict() {
    if !has("python3") {
        return;
    }
    let folder = guess();
    for (solution, verdict, note) in [
        ("print('x', flush=True); sys.exit(1)", "wrong-answer", "expected a guess"),
        ("print('x', flush=True)\nwhile True: pass", "wrong-answer", "expected a guess"),
        ("print(1, flush=True); sys.exit(1)", "runtime-error", "exit status 1"),
        ("print(3, flush=True); input(); sys.exit(1)", "runtime-error", "exit status 1"),
        ("print(3, flush=True)\nwhile True: pass", "time-limit", "time limit"),
        ("pass", "wrong-answer", "got ''"),
        (
            "print(3); sys.stdin.readline()",
            "time-limit",
            "It wrote `3` only when its input was closed",
        ),
        ("print(3, end='', flush=True); sys.stdin.readline()", "time-limit", "lacks a line break"),
    ] {
        let failure = replay(&folder, solution, "interactor.py").failure();
        assert_eq!(failure["verdict"], verdict, "{solution}: {failure}");
        assert!(text(&failure["notes"][0]).contains(note), "{solution}: {failure}");
    }
    replay(&folder, "import time; time.sleep(0.2); print(3)", "interactor.py").exits(0);
}

#[test]
fn a_broken_interactor_is_not_held_against_the_solution() {
    if !has("python3") {
        return;
    }
    let folder = guess();
    folder.write("crashes.py", "print(9, flush=True)\ninput()\n1 / 0\n");
    replay(&folder, "print(3, flush=True); input()", "crashes.py")
        .exits(3)
        .says("the interactor crashes.py");
    folder.write("hoards.py", "import sys\nprint(9)\nsys.stdin.readline()\n");
    replay(&folder, "print(3, flush=True)", "hoards.py").exits(3).says("it must flush");
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_writes() {
    if !has("python3") {
        return;
    }
    let folder = guess();
    folder.write(
        "keeps.py",
        "import sys\nprint(9, flush=True)\nopen(sys.argv[2], 'w').write(input())\n",
    );
    folder.write(
        "check.py",
        "import sys\nsys.exit(0 if open(sys.argv[2]).read() == '3' else 'not 3')\n",
    );
    replay(&folder, "print(3)", "keeps.py --checker check.py").exits(0);
    replay(&folder, "print(4)", "keeps.py --checker check.py")
        .exits(1)
        .says("The checker says: not 3");
}

#[test]
fn what_one_dialogue_leaves_behind_is_not_held_against_the_solution() {
    if !has("python3") {
        return;
    }
    let folder = guess();
    let count = "import os\nearlier = int(os.environ.get('CASES', 0))\nos.environ['CASES'] = str(earlier + 1)";
    let interactor = "print(earlier, flush=True)\nexit(input() != 'ok')";
    folder.write("counts.py", format!("{count}\n{interactor}\n"));
    folder.write("try.py", "print('ok' if int(input()) < 3 else 'surprised', flush=True)\n");
    let stress =
        "stress --generator gen.py --interactor counts.py try.py --explore off -j 1 --json";
    let report = folder.run(&format!("{stress} --cases 300")).exits(0).json();
    assert!(report["runs"][0]["warm"].as_u64() > Some(10), "{report}");
}

#[test]
fn a_hang_on_one_random_secret_is_not_refuted_by_another_secret() {
    if !has("python3") {
        return;
    }
    let folder = guess();
    folder.write("picks.py", "import random\nprint(random.randint(1, 100), flush=True)\ninput()\n");
    folder.write("try.py", "secret = input()\nwhile secret == '100': pass\nprint('ok')\n");
    let stress = "stress --generator gen.py --interactor picks.py try.py --explore off -j 1 --json";
    let failure = folder.run(&format!("{stress} --cases 5000 --time-limit 300ms")).failure();
    assert_eq!(failure["verdict"], "time-limit");
}
