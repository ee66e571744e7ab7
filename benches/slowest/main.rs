//! Measures how well `twinfall slowest` finds the one shape on which a program is slow.
//!
//! `cargo bench --bench slowest -- [NAME...]` runs the problems whose name contains one of the words.
//! It needs g++, python3 and a JDK. `SEEDS=1` is quicker. `WITH=random` runs the format's cases of
//! size `max` in its place, and `WITH=twins` the fast programs, beside a thread that keeps a core busy.

use serde::Deserialize;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use tempfile::TempDir;

const GROWTH_TOLERANCE: f64 = 0.3;

#[derive(Deserialize)]
struct Problems {
    problem: Vec<Problem>,
}

#[derive(Deserialize)]
struct Problem {
    name: String,
    growth: f64,
    line: u32,
}

struct Run {
    is_broken: bool,
    /// Of the whole command, with its builds and its report.
    seconds: f64,
    growth: Option<f64>,
    line: Option<u32>,
}

fn in_benchmark(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/slowest").join(path)
}

fn run(folder: &Path, with: &str, seed: u64) -> Run {
    let (scratch, started) = (TempDir::new().unwrap(), Instant::now());
    let stem = if with == "twins" { "fast" } else { "slow" };
    let mut files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let program = files.find(|it| it.file_stem().unwrap().eq_ignore_ascii_case(stem)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_twinfall"));
    command.args(match with {
        "random" => {
            &["stress", "--size", "max", "--explore", "off", "--no-sanitize", "--time", "60s"][..]
        }
        _ => &["slowest"],
    });
    command.args([
        "--format",
        "input.format",
        "--time-limit",
        "2s",
        "--json",
        "--seed",
        &seed.to_string(),
    ]);
    // Unless the judge's interpreter is named, a time-out that PyPy avoids is only a suspect.
    if program.extension().is_some_and(|it| it == "py") {
        command.args(["--language", "python"]);
    }
    command.arg(program).arg("--corpus").arg(scratch.path()).current_dir(folder);
    let output = command
        .env("TWINFALL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
        .output()
        .unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1 | 4)), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    Run {
        is_broken: report["failures"]
            .get(0)
            .is_some_and(|it| with == "twins" || it["verdict"] == "time-limit"),
        seconds: if with == "random" {
            report["seconds"].as_f64().unwrap()
        } else {
            started.elapsed().as_secs_f64()
        },
        growth: report["slowest"]["growth"].as_f64(),
        line: report["slowest"]["where"]
            .as_str()
            .and_then(|it| it.rsplit(':').next()?.parse().ok()),
    }
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let seeds = std::env::var("SEEDS").map_or(3, |it| it.parse().unwrap());
    let with = std::env::var("WITH").unwrap_or_default();
    assert!(["", "random", "twins"].contains(&&*with), "WITH is random or twins");
    if with == "twins" {
        std::thread::spawn(|| (0..u64::MAX).for_each(|it| _ = std::hint::black_box(it)));
    }
    let text = fs::read_to_string(in_benchmark("problems.toml")).unwrap();
    let mut problems = toml::from_str::<Problems>(&text).unwrap().problem;
    problems.retain(|it| wanted.is_empty() || wanted.iter().any(|word| it.name.contains(word)));
    let (mut broken, mut grown, mut placed) = (0, 0, 0);
    println!(
        "| Problem | Seeds over the limit | Most seconds | Growth | True growth | Lines | True line |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for Problem { name, growth, line } in &problems {
        let runs = Vec::from_iter(
            (1..=seeds).map(|seed| run(&in_benchmark("problems").join(name), &with, seed)),
        );
        let each = |of: &dyn Fn(&Run) -> Option<String>| {
            Vec::from_iter(runs.iter().map(|it| of(it).unwrap_or("-".into()))).join(" ")
        };
        let (count, seconds) = (
            runs.iter().filter(|it| it.is_broken).count(),
            runs.iter().map(|it| it.seconds).fold(0.0, f64::max),
        );
        let (growths, lines) = (
            each(&|it| Some(format!("{:.2}", it.growth?))),
            each(&|it| Some(it.line?.to_string())),
        );
        println!(
            "| {name} | {count} of {seeds} | {seconds:.0} | {growths} | {growth} | {lines} | {line} |"
        );
        broken += usize::from(count == runs.len() || (with == "twins" && count > 0));
        grown += usize::from(
            runs.iter()
                .all(|it| it.growth.is_some_and(|it| (it - growth).abs() <= GROWTH_TOLERANCE)),
        );
        placed += usize::from(runs.iter().all(|it| it.line == Some(*line)));
    }
    match &*with {
        "twins" => println!("\nOf {}, {broken} are blamed.", problems.len()),
        _ => println!(
            "\nOf {}, every seed breaks {broken}, gives the growth of {grown}, and the line of {placed}.",
            problems.len()
        ),
    }
}
