//! Inputs with several tests: those that affect each other, and the one that fails in a sample.

use crate::common::{Folder, has, lines, text};

const STRESS: &str = "stress C.py --seed 1 --cases 200";
const STATEMENT: &str = "## Input

The first line contains an integer $t$ ($1 \\le t \\le 20$), the number of test cases.
The first line of each test case contains an integer $n$ ($1 \\le n \\le 5$).
The second line contains $n$ integers $a_1, \\ldots, a_n$ ($0 \\le a_i \\le 9$).

## Output

For each test case, print its number and the greatest element.
";
/// It never resets `best`.
const LEAKING: &str = "best = 0
for test in range(int(input())):
    input()
    best = max(best, *map(int, input().split()))
    print(f'Case #{test + 1}: {best}')\n";
const SENTENCE: &str = "Test 2 prints `Case #1: 0` alone, and `Case #2: 1` after test 1.";

fn leaking() -> Option<Folder> {
    let folder = Folder::new();
    folder.write("C.py", LEAKING).write("C_1.in", lines("2/2/1 5/3/4 8 2"));
    folder.write("C_1.ans", lines("Case #1: 5/Case #2: 8"));
    has("python3").then_some(folder)
}

#[test]
fn a_leak_between_the_statements_tests_is_a_failure_until_it_is_mended() {
    let Some(folder) = leaking() else { return };
    let failure = folder.write("C.md", STATEMENT).run(&format!("{STRESS} --json")).failure();
    assert_eq!([&failure["input"], &failure["notes"][0]], ["2\n1\n1\n1\n0\n", SENTENCE]);
    assert_eq!(failure["contrasts"][0]["input"], "1\n1\n0\n");

    std::fs::remove_file(folder.path("C.md")).unwrap();
    folder.run("replay").exits(1).says(SENTENCE);
    folder.write("C.py", LEAKING.replace("max(best,", "max(0,")).run("replay").exits(0);
}

#[test]
fn without_a_statement_or_with_several_answers_a_leak_is_a_suspect() {
    let Some(folder) = leaking() else { return };
    folder.run(STRESS).exits(4).says("` after test 1.").says("not if they are queries");
    folder.run("replay").exits(4);

    let Some(folder) = leaking() else { return };
    folder.write("C.md", format!("{STATEMENT}If there are several answers, print any of them.\n"));
    folder.run(STRESS).exits(4).says(SENTENCE).says("Both outputs may be right");
}

#[test]
fn a_samples_failing_test_is_shown_alone_and_the_whole_sample_is_saved() {
    let Some(folder) = leaking() else { return };
    let sample = lines("4/2/1 5/3/4 8 2/2/-4 -2/1/9");
    folder.write("C.py", LEAKING.replace("max(best,", "max(0,")).write("C_1.in", &sample);
    folder.write("C_1.ans", lines("Case #1: 5/Case #2: 8/Case #3: -2/Case #4: 9"));
    let ran = folder.run(STRESS).exits(1).says("test 3 of 4 in C_1.in").says("Case #1: -2");
    assert!(ran.stdout.contains("-4 -2") && !ran.stdout.contains("4 8 2"), "{}", ran.stdout);

    let failure = folder.run("replay --json").failure();
    assert_eq!(folder.read(text(&failure["path"])), sample);
    assert_eq!(failure["excerpt"]["input"], "1\n2\n-4 -2\n");
}
