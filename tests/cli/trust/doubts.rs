//! A difference is a failure only if the evidence says that the solution is the one that is wrong.

use crate::common::{Folder, has, text};
use serde_json::Value;

/// A folder with these files. In their texts, `|` is a line break.
fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, content)| _ = folder.write(name, content.replace('|', "\n")));
    folder
}

fn stress(folder: &Folder, arguments: &str, status: i32) -> Value {
    let command = format!("stress {arguments} --seed 1 --cases 40 -j 1 --json --corpus c{status}");
    folder.run(&command).exits(status).json()
}

/// The first suspect's only doubt must be of this kind, and have these words.
fn assert_doubt(report: &Value, kind: &str, words: &str) {
    let doubts = report["suspects"][0]["doubts"].as_array().unwrap();
    assert!(doubts.len() == 1 && doubts[0]["kind"] == kind, "{report:#}");
    assert!(text(&doubts[0]["text"]).contains(words), "{report:#}");
}

#[test]
fn a_brute_force_is_believed_on_small_numbers_unless_it_prints_its_own_infinity() {
    if !has("python3") {
        return;
    }
    let folder = folder(&[
        ("input.format", "N|1 <= N <= 10^4"),
        ("sol.py", "print(int(input()) ** 2)"),
        ("brute.py", "print(min(10**6, int(input()) ** 2))"),
    ]);
    assert_doubt(&stress(&folder, "sol.py", 4), "reference", "a constant in its own source");
    folder.run("replay c4").exits(4);
    // The search goes on after the suspect, and a certain bug is not shrunk into it.
    folder.write("sol.py", "n = int(input())\nprint(n * n + (n % 7 == 5))");
    stress(&folder, "sol.py", 1);
}

#[test]
fn on_large_numbers_a_failure_needs_an_accepted_reference_or_a_sign() {
    if !has("python3") {
        return;
    }
    let wrong = "n = int(input())|print(n + (n > 50000))";
    let folder = folder(&[
        ("input.format", "N|1 <= N <= 10^12"),
        ("sol.py", wrong),
        ("brute.py", "print(input())"),
    ]);
    assert_doubt(&stress(&folder, "sol.py", 4), "reference", "numbers above 10^4");
    folder.write("p/also.py", "print(int(input()))").write("p/sol.py", wrong.replace('|', "\n"));
    folder.write("p/brute.py", "print(input())").write("p/input.format", "N\n1 <= N <= 10^12");
    assert!(stress(&folder, "p p/sol.py", 1).to_string().contains("give the same answer"));
    folder.write("my_correct.py", "print(input())");
    stress(&folder, "sol.py --reference my_correct.py", 1);
    folder.write("sol.py", "print((int(input()) + 2**31) % 2**32 - 2**31)");
    assert!(stress(&folder, "sol.py", 1).to_string().contains("integer overflow"));
}

#[test]
fn an_overflow_is_named_with_its_line() {
    if !has("python3") || !has("gcc") {
        return;
    }
    let folder = folder(&[
        ("input.format", "N|1 <= N <= 10^9"),
        (
            "sol.c",
            "#include <stdio.h>|int main() { int n; scanf(\"%d\", &n);|int p = n * n;|printf(\"%d\", p / 7); }",
        ),
        ("brute.py", "print(int(input()) ** 2 // 7)"),
    ]);
    assert!(stress(&folder, "sol.c", 1).to_string().contains("integer overflow at sol.c:3"));
}

#[test]
fn real_answers_pass_are_doubted_or_fail_by_the_size_of_the_difference() {
    if !has("python3") {
        return;
    }
    let folder = folder(&[
        ("input.format", "N|1 <= N <= 99"),
        ("1.in", "3|"),
        ("1.out", "1.0000000|"),
        ("brute.py", "print(int(input()) / 3)"),
        ("sol.py", "print('%.12f' % (int(input()) / 3))"),
    ]);
    stress(&folder, "sol.py", 0);
    folder.write("sol.py", "print('%.5f' % (int(input()) / 3))");
    assert_doubt(&stress(&folder, "sol.py", 4), "answer", "--tolerance");
    folder.run("replay c4").exits(4);
    folder.run("replay c4 --tolerance 1e-4").exits(0);
    folder.write("sol.py", "print('%.2f' % (int(input()) / 3))");
    stress(&folder, "sol.py", 1);
    // The saved case names its sample, so `replay` too knows that the answers are real numbers.
    folder.write("sol.py", "print('%.12f' % (int(input()) / 3))");
    folder.run("replay c1").exits(0);
}

#[test]
fn another_order_is_doubted_if_the_reference_misses_the_sample_in_the_same_way() {
    if !has("python3") {
        return;
    }
    let folder = folder(&[
        ("input.format", "N|3 <= N <= 99"),
        ("1.in", "9|"),
        ("1.out", "4 5|"),
        ("brute.py", "print(1, int(input()) - 1)"),
        ("sol.py", "n = int(input())|print(n // 2, n - n // 2)"),
    ]);
    assert_doubt(&stress(&folder, "sol.py", 4), "answer", "prints `1 8` for `4 5`");
    let ran = folder.run("stress sol.py --compare lines --corpus other").exits(3);
    ran.says("prints `1 8`").says("is `4 5`");
}

#[test]
fn a_slow_accepted_reference_makes_a_suspect_and_a_wrong_answer_is_still_found() {
    if !has("python3") {
        return;
    }
    let slow = "n = int(input())|while n == 1: pass|";
    let folder = folder(&[
        ("gen.py", "import sys|print(int(sys.argv[1]) % 5 + 2)"),
        ("1.in", "1|"),
        ("1.out", "1|"),
        ("correct.py", &format!("{slow}print(n)")),
        ("sol.py", &format!("{slow}print(n + (n == 4))")),
    ]);
    let limits = "--time-limit 300ms --reference-time-limit 300ms --language python --explore off";
    let report = stress(&folder, &format!("sol.py {limits}"), 1);
    assert_doubt(&report, "limit", "correct.py is as slow");
    assert_eq!(report["failures"][0]["verdict"], "wrong-answer");

    folder.write("quick.py", "print(input())");
    let report = stress(&folder, &format!("sol.py {limits} --reference quick.py"), 1);
    let verdicts = [0, 1].map(|at| text(&report["failures"][at]["verdict"]));
    assert_eq!(verdicts, ["wrong-answer", "time-limit"]);
}

#[test]
fn a_solution_that_is_quick_enough_under_pypy_is_a_suspect() {
    if !has("python3") || !has("pypy3") {
        return;
    }
    let solution = "import sys|while sys.implementation.name == 'cpython': pass|print(1)";
    let folder = folder(&[("1.in", "1|"), ("1.out", "1|"), ("sol.py", solution)]);
    let report = stress(&folder, "sol.py --time-limit 500ms --explore off", 4);
    assert_doubt(&report, "limit", "--language pypy");
}

#[test]
fn a_negative_remainder_or_a_silent_answer_points_at_its_program() {
    if !has("python3") {
        return;
    }
    let right = "print(int(input()) ** 2 % 999983)";
    let wraps =
        "n = int(input())|print(n * n % 999983 - 999983 * (n > 46340) - 20000 * (n > 46340))";
    let folder = folder(&[
        ("input.format", "N|1 <= N <= 10^9"),
        ("1.in", "3|"),
        ("1.ans", "9|"),
        ("sol.py", wraps),
        ("brute.py", right),
    ]);
    let notes = stress(&folder, "sol.py", 1)["failures"][0]["notes"].to_string();
    assert!(notes.contains("as after an integer overflow"), "{notes}");
    folder
        .write("sol.py", right)
        .write("brute.py", "n = int(input())\nif n > 1: print(n * n % 999983)");
    assert_doubt(&stress(&folder, "sol.py", 4), "reference", "prints nothing");
}

#[test]
fn a_crash_on_an_empty_sample_is_a_suspect_and_a_wrong_answer_a_failure() {
    if !has("python3") {
        return;
    }
    let folder = folder(&[("C.py", "print(input())"), ("C_1.in", ""), ("C_1.ans", "7|")]);
    assert_doubt(&stress(&folder, "C.py --explore off", 4), "input", "is empty");
    folder.write("C.py", "print(8)");
    stress(&folder, "C.py --explore off", 1);
}
