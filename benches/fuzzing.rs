//! Measures the fuzz targets, and prints Markdown tables. It needs cargo-fuzz.
//!
//! `cargo bench --bench fuzzing -- [rates] [faults]` prints the named tables, or both.
//! It fails if a figure misses its target.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

const PUZZLES: [&str; 4] = ["tetris", "mineral", "mineral2", "ball"];
const RATE_SECONDS: u32 = 4;
const LEAST_SHARE: f64 = 0.1;
const SEEDS: usize = 5;
const MOST_SECONDS: u32 = 60;
const MOST_MEDIAN_SECONDS: f64 = 2.0;

/// The faults that no case of medium size can show.
const NEED_A_LARGE_CASE: [&str; 9] = [
    "byte-score",
    "column-64",
    "height-100",
    "game-65",
    "deep-recursion",
    "word-boundary",
    "byte-coordinates",
    "turn-count-16",
    "cell-by-cell",
];

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |table| words.is_empty() || words.iter().any(|word| word == table);
    let mut build = Command::new("cargo");
    build.args(["fuzz", "build", "--sanitizer", "none"]).current_dir(fuzz_folder());
    assert!(build.status().unwrap().success());
    let is_met = (!is_wanted("rates") || rates()) & (!is_wanted("faults") || faults());
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn fuzz_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn twinfall(arguments: &str) -> String {
    // CI names the release binary that it has, since a benchmark's dependencies would make cargo build another.
    let twinfall = std::env::var_os("TWINFALL").unwrap_or(env!("CARGO_BIN_EXE_twinfall").into());
    let output = Command::new(twinfall).args(arguments.split(' ')).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

struct Fuzzed {
    log: String,
    seconds: f64,
}

/// Runs the binary that `cargo fuzz run` would. Its only flags are the seed and when to stop.
fn fuzz(target: &str, fault: &str, has_corpus: bool, seed: usize, seconds: u32) -> Fuzzed {
    let folder = tempfile::tempdir().unwrap();
    // Earlier runs have left their own finds beside the committed seeds.
    for file in entries(&fuzz_folder().join("corpus").join(target)).filter(|_| has_corpus) {
        let name = file.file_name().unwrap().to_str().unwrap();
        if name.starts_with("seed-") {
            std::fs::copy(&file, folder.path().join(name)).unwrap();
        }
    }
    let mut builds =
        entries(&fuzz_folder().join("target")).map(|it| it.join("release").join(target));
    let mut command = Command::new(builds.find(|binary| binary.exists()).unwrap());
    command.args([".".into(), format!("-seed={seed}"), format!("-max_total_time={seconds}")]);
    let started = Instant::now();
    let output = command.current_dir(&folder).env("TWINFALL_FAULT", fault).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr).into();
    Fuzzed { log, seconds: started.elapsed().as_secs_f64() }
}

fn rates() -> bool {
    println!("| Target | Cases a second | Campaign | Share | Campaign of `--size small` | Share |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut is_met = true;
    for puzzle in PUZZLES {
        let Fuzzed { log, seconds } = fuzz(puzzle, "", true, 1, RATE_SECONDS);
        let runs = log.lines().find_map(|line| line.strip_prefix("Done ")?.split(' ').next());
        let rate = runs.expect(&log).parse::<f64>().unwrap() / seconds;
        let [mixed, small] = ["mixed", "small"].map(|size| {
            let options = format!("--size {size} --seed 1 --jobs 1 --time {RATE_SECONDS}s --json");
            let report = twinfall(&format!("stress {puzzle} {options}"));
            let report: serde_json::Value = serde_json::from_str(&report).unwrap();
            report["cases"].as_f64().unwrap() / report["seconds"].as_f64().unwrap()
        });
        let beside = |campaign: f64| format!("{campaign:.0} | {:.0}%", 100.0 * rate / campaign);
        println!("| `{puzzle}` | {rate:.0} | {} | {} |", beside(mixed), beside(small));
        is_met &= rate >= LEAST_SHARE * mixed.max(small);
    }
    is_met
}

fn faults() -> bool {
    println!(
        "| Target | Fault | Committed seeds: median | slowest | Empty corpus: median | slowest |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    let mut is_met = true;
    for line in twinfall("faults --list").lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let (puzzle, fault) = (words[0], words[1]);
        let target =
            [puzzle, if NEED_A_LARGE_CASE.contains(&fault) { "-large" } else { "" }].concat();
        let [seeded, empty] = [true, false].map(|has_corpus| {
            let hunt = |seed| {
                let Fuzzed { log, seconds } = fuzz(&target, fault, has_corpus, seed, MOST_SECONDS);
                if log.contains(&format!("--fault {fault}")) { seconds } else { f64::INFINITY }
            };
            let mut times: Vec<_> = (1..=SEEDS).map(hunt).collect();
            times.sort_by(f64::total_cmp);
            let (median, slowest) = (times[SEEDS / 2], times[SEEDS - 1]);
            is_met &= median < MOST_MEDIAN_SECONDS && slowest < MOST_SECONDS.into();
            format!("{median:.2} | {slowest:.2}")
        });
        println!("| `{target}` | `{fault}` | {seeded} | {empty} |");
    }
    is_met
}
