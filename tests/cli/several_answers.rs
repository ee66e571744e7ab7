//! Problems with several right answers: `--any-answer`, and checkers and interactors that are one function.

use crate::common::{Folder, Ran, has, text};

const SEARCH: &str = "--seed 1 --cases 60 --jobs 1 --explore off";

/// The example, with Python solutions: `C_right.py` prints other pairs than the brute force,
/// `C_twice.py` may take a card twice, and `C_no.py` overlooks the pairs of equal cards.
fn pair() -> Folder {
    let folder = Folder::new();
    let brute = folder.copy("examples/first-steps/pair", ".").read("C_brute.py");
    folder.write("C_right.py", brute.replace("pairs[0]", "pairs[-1][::-1]"));
    folder.write("C_twice.py", brute.replace("range(j)", "range(j + 1)"));
    folder.write("C_no.py", brute.replace("== x]", "== x and a[i] != a[j]]"));
    folder
}

#[test]
fn a_function_judges_with_or_without_a_reference_and_its_cases_replay() {
    if !has("python3") {
        return;
    }
    let folder = pair();
    folder.run(&format!("stress C_right.py {SEARCH}")).exits(0);
    let line = "C_checker.py, line 6: assert verdict == answer.word()";
    folder.run(&format!("stress C_no.py {SEARCH}")).exits(1).says(line);
    std::fs::remove_file(folder.path("C.md")).unwrap();
    folder.run("replay").exits(1).says(line);

    let folder = pair();
    std::fs::remove_file(folder.path("C_brute.py")).unwrap();
    folder.run(&format!("stress C_no.py {SEARCH}")).exits(0).says("there is no reference");
    folder.run(&format!("stress C_twice.py {SEARCH}")).exits(1).says("line 9: assert i != j");
}

#[test]
fn a_function_is_tried_before_it_is_believed() {
    if !has("python3") {
        return;
    }
    let folder = pair();
    for (body, message) in [
        ("out.word()", "rejects the answer of sample 1 of C.md"),
        ("while not out.at_end(): out.word()", "accepts any output"),
        ("case.B", "`case` has no B\n  C_checker.py, line 2: case.B"),
    ] {
        folder.write("C_checker.py", format!("def check(case, out, answer):\n    {body}\n"));
        folder.run(&format!("stress C_right.py {SEARCH}")).exits(3).says(message);
    }
}

#[test]
fn any_answer_compares_only_the_verdicts_and_is_saved_with_the_case() {
    if !has("python3") {
        return;
    }
    let folder = pair();
    let stress = |solution| folder.run(&format!("stress {solution} --any-answer {SEARCH}"));
    stress("C_right.py").exits(0).says("Only each test's YES, NO or first number was compared");
    stress("C_no.py").exits(1).says("starts with NO, and its answer with YES");
    folder.run("replay").exits(1);
    folder.write("C_no.py", folder.read("C_right.py")).run("replay").exits(0);
}

fn talk(folder: &Folder, solution: &str) -> Ran {
    folder.write("try.py", solution);
    folder
        .run("replay 1.in --format input.format --interactor interactor.py --program try.py --json")
}

#[test]
fn an_interactor_counts_the_queries_of_each_test() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.copy("examples/first-steps/guess-function", ".").write("1.in", "2\n20 10\n20 10\n");
    folder.write("input.format", "T\nrepeat T:\n  N X\n1 <= T <= 9\n1 <= X <= N <= 20\n");
    let count_up = |first: u32, end: &str| {
        format!(
            "for _ in range(int(input())):\n  input()\n  for x in [1] * {first} + list(range(2, 11)):\n    print(x, flush=True); input()\n{end}"
        )
    };
    talk(&folder, &count_up(1, "import sys; sys.stdin.read()")).exits(0);
    for (solution, verdict, note) in [
        (count_up(2, ""), "wrong-answer", "in test 1 of 2, query 11 is over the limit of 10"),
        (count_up(1, "print(7)"), "wrong-answer", "the output goes on with `7`"),
        (count_up(1, "exit(1)"), "runtime-error", "exit status 1"),
        ("print('?')".into(), "wrong-answer", "has `?` on line 1, where an integer should be"),
        ("pass".into(), "wrong-answer", "the output ends where an integer should be"),
    ] {
        let failure = talk(&folder, &solution).failure();
        assert_eq!(text(&failure["verdict"]), verdict, "{solution}");
        assert!(failure["notes"].to_string().contains(note), "{failure}");
    }
    for (body, message) in
        [("1 // 0", "interactor.py, line 2: 1 // 0"), ("pass", "without reading")]
    {
        folder.write("interactor.py", format!("def interact(case, out, judge):\n    {body}\n"));
        talk(&folder, "print(1)").exits(3).says(message);
    }
}

#[test]
fn solutions_are_compared_through_a_checker_that_needs_an_answer() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    let splits = |first: &str| format!("n = int(input())\nprint('YES', {first}, n - {first})");
    folder.write("input.format", "N\n2 <= N <= 9\n");
    folder.write("ann.py", splits("1")).write("ben.py", splits("(n - 1)"));
    folder.write("cat.py", "n = int(input())\nprint('NO' if n == 3 else f'YES 1 {n - 1}')");
    folder.write(
        "checker.py",
        "def check(case, out, answer):
    verdict = out.word()
    assert verdict == answer.word()
    assert verdict == 'NO' or out.int(1) + out.int(1) == case.N",
    );
    let report = folder.run("stress . --cases 30 --seed 1 --json").exits(4).json();
    let [suspect] = &report["suspects"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&suspect["candidate"], &suspect["input"]], ["cat.py", "3\n"]);
}
