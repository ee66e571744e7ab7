//! Overflows and rounding errors that show with no reference, beside the same source with wider numbers.

use crate::common::{Folder, has, text};
use serde_json::Value;

const SUM_IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int sum = 0;
    long long value;
    while (scanf("%lld", &value) == 1) sum += value;
    printf("%d\n", sum);
}"#;

#[track_caller]
fn only_suspect(folder: &Folder, command: &str) -> Value {
    let report = folder.run(&format!("{command} --json")).exits(4).json();
    let [suspect] = &report["suspects"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(suspect["doubts"][0]["kind"], "relation");
    suspect.clone()
}

/// A folder with a program, and an input that has no answer.
fn with_input(name: &str, source: &str, input: &str) -> Folder {
    let folder = Folder::new();
    folder.write(name, source).write("case.in", input).write("input.format", "N\n1 <= N <= 10^18");
    folder
}

fn replay(name: &str) -> String {
    format!("replay case.in --problem . --program {name}")
}

/// The outputs of the program and of its widened build, which must differ.
#[track_caller]
fn both_outputs(name: &str, source: &str, input: &str) -> [String; 2] {
    let suspect = only_suspect(&with_input(name, source, input), &replay(name));
    [&suspect["actual"], &suspect["contrasts"][0]["output"]].map(|it| text(it).into())
}

#[test]
fn a_search_finds_a_sum_that_does_not_fit_and_the_case_replays_until_it_is_mended() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::new();
    folder.write("C.c", SUM_IN_C).write("C.format", "A B C\n1 <= A, B, C <= 10^9\n");
    let suspect = only_suspect(&folder, "stress C.c --seed 1 --time 60s --no-sanitize");
    let note = "With 64-bit integers in place of int, it prints 2147483648 instead of -2147483648.";
    assert_eq!(suspect["notes"][0], note);
    assert_eq!(only_suspect(&folder, "replay")["notes"][0], note);
    folder.write("C.c", SUM_IN_C.replace("int sum", "long long sum").replace("%d", "%lld"));
    folder.run("replay").exits(0);
}

#[test]
fn java_computes_with_long_and_keeps_int_where_the_type_has_a_meaning() {
    if !has("javac") {
        return;
    }
    let source = include_str!("../solutions/widened/Main.java");
    let [own, wide] = both_outputs("C.java", source, "2000000000\n");
    let same = "[0] found 34 int\na 15 30\n";
    assert!(own.ends_with(same), "{own}");
    assert_eq!(wide, format!("4000000000000000000 4000000000 999997263\n{same}"));
}

#[test]
fn python_divides_and_takes_roots_exactly_and_leaves_other_types_alone() {
    if !has("python3") {
        return;
    }
    let source = "import math
from fractions import Fraction
n = int(input())
half = n
half /= 2
print(int(half), math.floor(math.sqrt(n)), int(n ** 0.5), int(float('0.29') * 100), int(n % 1e9))
print(Fraction(1, 3) / 2, 1 / 4, 1 / 3 * 3 == 1, round(5 / 2), int(2 ** 0.5 * 8 ** 0.5 / 4))
print(len({1 / 2, 2 / 4, 0.5}), -7 / 2 // 1, math.log(1) / 2, min(float('inf'), 1.5))";
    let [own, exact] = both_outputs("C.py", source, "999999999999999999\n");
    let same = "1/6 0.25 True 2 1\n1 -4.0 0.0 1.5\n";
    assert_eq!(own, format!("500000000000000000 1000000000 1000000000 28 0\n{same}"));
    assert_eq!(exact, format!("499999999999999999 999999999 999999999 29 999999999\n{same}"));
}

#[test]
fn a_hash_that_overflows_a_random_program_and_a_build_that_fails_a_sample_are_not_suspected() {
    if !has("gcc") || !has("python3") {
        return;
    }
    let program = |body: &str| {
        format!("#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); {body} }}")
    };
    let hash = program("volatile int a = n * 1000003, b = 1000003 * n; printf(\"%d\", a == b);");
    with_input("C.c", &hash, "1000000\n").run(&replay("C.c")).exits(0);
    let random = "import random\nprint(random.randrange(10**9), 1 / 2)";
    with_input("C.py", random, "1000000\n").run(&replay("C.py")).exits(0);

    let wraps =
        with_input("C.c", &program("int low = n * 4096LL; printf(\"%d\", low);"), "3145729\n");
    only_suspect(&wraps, &replay("C.c"));
    wraps.write("test/1.in", "1048577\n").write("test/1.out", "4096\n");
    wraps.run(&replay("C.c")).exits(0);
}
