//! Warm runners: a program works as in a new process, or falls back and says so.
//!
//! The problem is to add two numbers.

#![cfg(target_os = "linux")]

mod java;
mod native;
mod python;
mod trust;

use crate::common::{Folder, Ran, has, text};
use std::ops::RangeInclusive;

const CASES: u64 = 48;
/// At least the first two cases also run cold.
const WARM_CASES: RangeInclusive<u64> = 1..=CASES - 2;
const FORK: &str = "a fork for each case";
const FRESH: &str = "a fresh process for each case";

const C_HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n";
const GENERATOR: &str = r#"int main(int n, char **words) {
    srand(atoi(words[1])); int a = rand() % 1000; printf("%d %d\n", a, rand() % 1000); }"#;
const SUM: &str = r#"int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";

fn problem() -> Folder {
    let folder = Folder::new();
    folder
        .write("gen.c", [C_HEADERS, GENERATOR].concat())
        .write("ref.c", [C_HEADERS, SUM].concat());
    folder
}

fn stress(folder: &Folder, programs: &str) -> Ran {
    // The long limit keeps a loaded machine from looking like a slow program.
    folder.run(&format!(
        "stress {programs} --cases {CASES} --seed 1 -j 1 --time-limit 20s --no-sanitize --json"
    ))
}

fn test(name: &str, source: &str) -> Ran {
    let headers = if name.contains(".c") { C_HEADERS } else { "" };
    let folder = problem();
    folder.write(name, format!("{headers}{source}\n"));
    stress(&folder, &format!("--generator gen.c --reference ref.c {name}"))
}

/// Where each notice says that the cases are redone.
fn moves(ran: &Ran) -> Vec<&str> {
    ran.stderr
        .lines()
        .filter_map(|line| Some(line.split_once("; redoing its cases with ")?.1))
        .collect()
}

/// Requires a pass with these moves to safer runners, and returns how many cases ran warm.
#[track_caller]
fn passes(ran: Ran, expected_moves: &[&str]) -> u64 {
    let ran = ran.exits(0);
    assert_eq!(moves(&ran), expected_moves, "{}", ran.stderr);
    let [warm, cold] = ["warm", "cold"].map(|key| ran.json()["runs"][0][key].as_u64().unwrap());
    assert_eq!(warm + cold, CASES);
    warm
}

#[track_caller]
fn stays_warm(name: &str, source: &str) {
    assert!(WARM_CASES.contains(&passes(test(name, source), &[])), "{source}");
}

#[track_caller]
fn forks(name: &str, source: &str) {
    // The forks' first spot checks may have come before the cases were redone.
    assert!(passes(test(name, source), &[FORK]) > 0, "{source}");
}
