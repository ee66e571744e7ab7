//! A helper is tried before it is believed.

use super::{Folder, WRONG, has, problem, text};

const STRESS: &str = "stress sol.py --seed 1 --cases 12 -j 1 --explore off";
const READS: &str =
    "import sys\ngiven, out, answer = (open(it).read().split() for it in sys.argv[1:])\n";

#[test]
fn a_checker_that_accepts_nonsense_gives_no_pass() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("sol.py", WRONG), ("checker.py", "print('all rounds done')")]);
    folder.run(STRESS).exits(1).says("checker.py is left out");
    folder.run(&format!("{STRESS} --checker checker.py")).exits(3).says("accepts any output");
    folder.write(
        "checker.py",
        format!("{READS}print('same' if int(out[0]) == int(answer[0]) else 'differs')"),
    );
    folder.run(STRESS).exits(3).says("although it prints `differs`");
}

#[test]
fn without_a_reference_a_checkers_crash_is_its_own_and_its_need_for_an_answer_is_named() {
    if !has("python3") {
        return;
    }
    let folder = problem(&[("checker.py", &format!("{READS}sys.exit(out != answer)"))]);
    std::fs::remove_file(folder.path("brute.py")).unwrap();
    folder.run(STRESS).exits(2).says("checker.py needs the right answer");
    folder.write("checker.py", format!("{READS}sys.exit(outt != given)"));
    folder.run(STRESS).exits(3).says("NameError");
}

#[test]
fn a_generator_for_another_problem_is_left_out() {
    if !has("python3") {
        return;
    }
    let start = "import sys\nn = int(sys.argv[1]) % 6 + 2\nprint(n)\n";
    let folder = problem(&[
        ("gen.py", &format!("{start}print(*range(n))")),
        ("gen_falling.py", &format!("{start}print(*range(n, 0, -1))")),
        ("gen_grid.py", &format!("{start}for _ in range(n): print('#' * n)")),
        ("sol.py", "input()\nprint(sum(map(int, input().split())))"),
        ("brute.py", "input()\nprint(eval(input().replace(' ', '+')))"),
    ]);
    let ran = folder.run(STRESS).exits(0).says("gen_grid.py is left out");
    assert!(!ran.stderr.contains("gen_falling.py is left out"), "{}", ran.stderr);
}

#[test]
fn an_interactors_score_must_reach_the_references_also_in_a_warm_run() {
    if !has("python3") {
        return;
    }
    let interactor = |ending: &str| {
        format!(
            "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nis_right = int(input()) == 2 * n\n{ending}"
        )
    };
    let rare = "n = int(input())\nprint(2 * n + (n == 7))";
    let points = interactor("print('points', 5 + is_right, file=sys.stderr)\nsys.exit(7)");
    let folder = problem(&[("sol.py", rare), ("interactor.py", &points)]);
    folder.run(STRESS).exits(1).says("5 points, and the reference 6");
    folder.write(
        "interactor.py",
        interactor("if not is_right: print('partially correct (0)', file=sys.stderr)"),
    );
    folder.run(&format!("{STRESS} --corpus other")).exits(1);
}

#[test]
fn an_interactor_that_picks_its_own_secret_needs_no_input() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    let interactor = "import random, sys\nn = random.randrange(12)\nprint(n, flush=True)\nsys.exit(int(input()) != n)";
    folder.write("interactor.py", interactor).write("sol.py", "print(int(input()) or 1)");
    let failure = folder.run("stress sol.py --cases 400 --json").failure();
    assert_eq!(text(&failure["verdict"]), "wrong-answer");
    folder.run("replay").exits(1);
    folder.write("sol.py", "print(input())");
    folder.run("stress sol.py --cases 20 --corpus other").exits(0);
}

#[test]
fn a_checker_that_looks_only_at_the_form_of_an_output_gives_no_pass() {
    if !has("python3") {
        return;
    }
    let checker = format!("{READS}sys.exit(len(out) != len(answer) or not out[0].isdigit())");
    let folder = problem(&[("sol.py", WRONG), ("checker.py", &checker)]);
    folder.run(STRESS).exits(1).says("checker.py is left out");
}

#[test]
fn a_packages_output_validator_must_reject_something() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("p/problem.yaml", "validation: custom\nlimits:\n  memory_limit: 64\n");
    folder.write("p/data/sample/1.in", "3\n").write("p/data/sample/1.ans", "6\n");
    folder.write("p/submissions/accepted/zero.py", "print(0)");
    folder.write("p/output_validators/any.py", "import sys\nsys.exit(42)");
    let ran = folder.run("audit p --cases 1").exits(3).says("any.py accepts any output");
    ran.says("`memory_limit` in problem.yaml is ignored");
}

#[test]
fn a_helper_that_refuses_in_words_but_exits_with_0_gives_no_wrong_verdict() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("C.py", "print(int(input()))").write("C_brute.py", "print(abs(int(input())))");
    folder.write("C.format", "N\n-3 <= N <= 3");
    folder.write("C_validator.py", "print('INVALID' if int(input()) < 0 else 'OK')");
    folder.write("minus.in", "-2\n");
    folder.run("replay minus.in --program C.py --reference C_brute.py").exits(1);
    let replay = "replay minus.in --program C.py --reference C_brute.py --validator C_validator.py";
    assert!(!folder.run(replay).says("INVALID").stdout.contains("FAIL"));

    let interactor = "import sys\nprint(1, flush=True)\ninput()\nprint('WA', file=sys.stderr)";
    folder.write("talk/D.py", "input()\nprint(0)").write("talk/D_interactor.py", interactor);
    folder.run("stress talk/D.py --cases 2").exits(3).says("says `WA`, but exits with 0");
}
