//! A broken helper is never the solution's fault, and never a pass.

use super::*;

fn in_a_thread(code: &str) -> String {
    format!("import sys, threading\ndef main():\n    {code}\nthreading.Thread(target=main).start()")
}

#[test]
fn a_crash_in_a_helpers_thread_is_that_helpers_fault() {
    if !has("python3") {
        return;
    }
    let reference = in_a_thread("print([0, 2, 4, 6][int(input())])");
    // Neither prints anything from 4 up, so they would agree.
    let folder = problem(&[("brute.py", &reference), ("sol.py", &reference)]);
    folder.run(STRESS).exits(3).says("brute.py crashed in a thread").says("IndexError");
    let long_traceback = format!("def a(): b()\ndef b(): a()\n{}", in_a_thread("a()"));
    problem(&[("brute.py", &long_traceback)]).run(STRESS).exits(3).says("RecursionError");
    problem(&[("checker.py", &in_a_thread("[][0]"))]).run(STRESS).exits(3).says("the checker");
}

#[test]
fn assertions_are_on_in_a_java_checker() {
    let checker = r#"import java.nio.file.*;
        class Checker { public static void main(String[] a) throws Exception {
            assert Files.readString(Path.of(a[1])).equals(Files.readString(Path.of(a[2]))); } }"#;
    if has("javac") && has("python3") {
        let folder = one_case("2\n", &[("Checker.java", checker), ("a.py", WRONG)]);
        folder
            .run("replay 1.in --program a.py --checker Checker.java")
            .exits(1)
            .says("gives a wrong answer");
    }
}

#[test]
fn only_full_marks_pass() {
    if !has("python3") {
        return;
    }
    let checker = |right, wrong| {
        format!(
            "import sys\nis_right = open(sys.argv[2]).read() == open(sys.argv[3]).read()
message, status = {right} if is_right else {wrong}\nprint(message, file=sys.stderr)\nsys.exit(status)"
        )
    };
    // It is wrong on one input of nine, so a warm checker has to notice.
    let wrong = "n = int(input())\nprint(2 * n + (n == 1))";
    for checker in [
        checker("('ok', 0)", "('partially correct (0) no', 0)"),
        checker("('points 100', 7)", "('points 99.5', 7)"),
    ] {
        let folder = problem(&[("checker.py", &checker)]);
        folder.run(&format!("{STRESS} --explore off")).exits(0);
        let failure = folder.write("sol.py", wrong).run(&STRESS.replace("12", "99")).failure();
        assert_eq!(failure["verdict"], "wrong-answer");
    }
}

#[test]
fn commands_must_lead_from_the_source() {
    for (setting, command) in
        [("build = 'cc a.c -o {binary}'", "`build`"), ("run = 'true'", "`run`")]
    {
        let settings = format!("[languages.c]\n{setting}");
        let folder = one_case("1", &[("a.c", "int main() {}"), ("twinfall.toml", &settings)]);
        folder.run("replay 1.in --program a.c").exits(2).says(command).says("lacks {source}");
    }
}

#[test]
fn a_source_that_its_tools_cannot_read_is_refused_with_its_encoding() {
    if !has("python3") {
        return;
    }
    let folder = one_case("1", &[]);
    let replay = |name: &str, source: &[u8]| {
        folder.write(name, source).run(&format!("replay 1.in --program {name}"))
    };
    assert_eq!(
        replay("a.c", b"\xFF\xFEi\0n\0t\0").exits(2).says("UTF-16").stderr.lines().count(),
        1
    );
    replay("a.py", b"print(1)\n# \xC3\xD6").exits(2).says("code page").says("line 2");
    replay("a.py", b"# coding: cp949\nprint(1)\n# \xC3\xD6").exits(0);
}

#[test]
fn the_seed_goes_before_a_switch_that_would_swallow_it() {
    let generator = r#"// It reads its options as with testlib.h: opt<bool>("even")
        #include <stdio.h>
        int main(int n, char **words) { if (words[n - 1][0] != '-') return 1; printf("%.1s\n", words[n - 2]); }"#;
    if has("gcc") && has("python3") {
        let folder = problem(&[("other/gen.c", generator)]);
        folder.run(&format!("{STRESS} --generator other/gen.c --generator-args --even")).exits(0);
    }
}

#[test]
fn a_blank_input_is_legal_where_the_validator_says_so() {
    if !has("python3") {
        return;
    }
    let folder =
        problem(&[("gen.py", "print()"), ("brute.py", "print(0)"), ("sol.py", "print(0)")]);
    folder.run(STRESS).exits(3).says("printed nothing");
    assert_eq!(folder.write("validator.py", "").run(STRESS).exits(0).json()["cases"], 12);
    folder.write("validator.py", "exit(1)").run(STRESS).exits(3).says("the validator rejects");
}

#[test]
fn a_sleeping_helper_is_given_up_at_its_limit_and_named() {
    if !has("python3") {
        return;
    }
    for name in ["gen.py", "brute.py"] {
        let folder = problem(&[(name, "import time\ntime.sleep(600)")]);
        let ran = folder.run("stress . sol.py --time 100ms --reference-time-limit 200ms").exits(3);
        assert!(
            ran.stderr.lines().any(|line| line.starts_with("error") && line.contains(name)),
            "{ran:?}"
        );
    }
}
