//! Measures how often a default run notices undefined behaviour that one input in 200 shows.
//!
//! `cargo bench --bench undefined -- [NAME...]` runs the bugs whose names contain one of the words.
//! It needs g++ with its sanitizers.

use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use tempfile::TempDir;

const SEEDS: u64 = 10;

/// Prints `n` from 1 to 200, and `n` numbers from 1 to 100.
const GENERATOR: &str = r#"#include <cstdio>
#include <cstdlib>
#include <random>
int main(int, char **words) {
    std::mt19937 random(atoi(words[1]));
    int n = random() % 200 + 1;
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", int(random() % 100 + 1), i < n ? ' ' : '\n');
}"#;

/// Prints the sum. `BUG` is replaced by code that goes wrong only when `n` is 200.
const SOLUTION: &str = r#"#include <bits/stdc++.h>
using namespace std;
int global[200];
volatile long long sink;
int main() {
    int n;
    cin >> n;
    vector<int> a(n);
    for (int &x : a) cin >> x;
    long long sum = accumulate(a.begin(), a.end(), 0LL);
    BUG
    cout << sum << "\n";
}"#;

const BUGS: [(&str, &str); 15] = [
    ("global-array", "for (int i = 1; i <= n; i++) global[i] = a[i - 1]; sink = global[n / 2];"),
    ("stack-array", "int b[200] = {}; b[n / 2] = 1; sink = b[n];"),
    ("heap-array", "int *b = new int[200](); b[n] = 1; sink = b[n];"),
    ("vector-index", "vector<int> b(200); sink = b[n];"),
    ("vector-capacity", "vector<int> b(200); b.reserve(400); sink = b[n];"),
    ("negative-index", "vector<int> b(200); sink = b.data()[199 - n];"),
    ("inner-dimension", "static int b[4][200]; b[1][n] = 1; sink = b[2][0];"),
    ("string-index", "string s(199, 'a'); sink = s[n];"),
    (
        "empty-stack",
        "stack<int> s; for (int i = n; i < 200; i++) s.push(i); s.push(0); s.pop(); sink = s.top();",
    ),
    ("dangling-reference", "vector<int> b(199); int &first = b[0]; b.resize(n); sink = first;"),
    ("erased-iterator", "set<int> s{200, 300}; auto it = s.begin(); s.erase(n); sink = *it;"),
    ("signed-overflow", "int product = n * 10737419; sink = product;"),
    ("wide-shift", "sink = 1 << (n * 32 / 200);"),
    (
        "unset-array",
        "int seen[4000]; for (int i = 0; i < 2000; i++) seen[i] = 0; sink = (long long)seen; if (seen[n * 10] < -9999) sum++;",
    ),
    (
        "unset-heap",
        "int *b = (int *)malloc(804); memset(b, 0, 800); sink = (long long)b; sum += b[n] != 0;",
    ),
];

/// Whether a default run reports a failure or a suspect, and the seconds to that. Such a run would
/// go on to its end after a suspect, so it is interrupted when its log tells of one.
fn notices(folder: &Path, seed: u64) -> Option<f64> {
    let corpus = TempDir::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_twinfall"));
    command.args([
        "stress",
        ".",
        "sol.cpp",
        "-v",
        "--json",
        "--seed",
        &seed.to_string(),
        "--corpus",
    ]);
    command.arg(corpus.path()).current_dir(folder).env("TWINFALL_CACHE", folder.join("cache"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut started, mut seconds) = (Instant::now(), None);
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        if line.contains(": testing sol.cpp") {
            started = Instant::now();
        } else if seconds.is_none() && (line.contains("twin fails") || line.contains(" pass ")) {
            seconds = Some(started.elapsed().as_secs_f64());
            Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
        }
    }
    let report: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let has_any = |key: &&str| !report[key].as_array().unwrap().is_empty();
    ["failures", "suspects"]
        .iter()
        .any(has_any)
        .then(|| seconds.unwrap_or(started.elapsed().as_secs_f64()))
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let folder = TempDir::new().unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("gen.cpp", GENERATOR);
    write("brute.cpp", &SOLUTION.replace("BUG", ""));
    println!(
        "| Bug | Seeds that notice it | Seconds, with the twin's build | Slowest without it |\n|---|--:|--:|--:|"
    );
    for (name, bug) in BUGS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            write("sol.cpp", &SOLUTION.replace("BUG", bug));
            let times: Vec<_> = (1..=SEEDS).map(|seed| notices(folder.path(), seed)).collect();
            let (found, first) = (times.iter().flatten().count(), times[0].unwrap_or(f64::NAN));
            let slowest = times[1..].iter().flatten().copied().fold(0.0, f64::max);
            println!("| {name} | {found} of {SEEDS} | {first:.1} | {slowest:.1} |");
        }
    }
}
