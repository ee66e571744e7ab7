//! Measures how well a format alone finds and shrinks bugs that a small uniform generator misses.
//!
//! `cargo bench --bench formats -- [NAME...]` runs the bugs whose problem or name contains one of the
//! words. It needs g++ and python3. `SEEDS=1` is quicker. In place of the format, `WITH=generator`
//! gives the generator alone, and `WITH=validator` lets twinfall explore beside it. `WITH=samples` gives
//! two samples and a validator in Python, with an empty cache. For one core, use `taskset -c 0`.

use serde::Deserialize;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use tempfile::TempDir;

#[derive(Deserialize)]
struct Bugs {
    bug: Vec<Bug>,
}

#[derive(Deserialize)]
struct Bug {
    problem: String,
    name: String,
    from: String,
    to: String,
    smallest: Option<String>,
    smallest_bytes: Option<usize>,
}

struct Found {
    bytes: usize,
    seconds_to_find: f64,
    seconds: f64,
}

fn in_benchmark(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/formats").join(path)
}

/// Writes the generator's first two cases into a folder.
fn write_samples(problem: &Path, folder: &Path) {
    for seed in ["1", "2"] {
        let made = Command::new("python3").arg(problem.join("gen.py")).arg(seed).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        fs::write(folder.join(seed).with_extension("in"), made.stdout).unwrap();
    }
}

/// A default run, with the brute force as its reference. A suspect does not count.
fn hunt(problem: &Path, solution: &Path, seed: u64) -> Option<Found> {
    let [corpus, samples, empty_cache] = [(); 3].map(|()| TempDir::new().unwrap());
    let with = std::env::var("WITH");
    write_samples(problem, samples.path());
    let (from_samples, started) = (
        ["--validator", "validator.py", "--samples", samples.path().to_str().unwrap()],
        Instant::now(),
    );
    let brute = ["brute.cpp", "brute.py", "correct.cpp"]
        .map(|it| problem.join(it))
        .into_iter()
        .find(|it| it.exists());
    let mut command = Command::new(env!("CARGO_BIN_EXE_twinfall"));
    command.args(["stress", "--json", "--seed", &seed.to_string()]).arg(solution);
    command.current_dir(problem).args(match with.as_deref() {
        Ok("generator") => &["--generator", "gen.py", "--explore", "off"][..],
        // Beside a generator, only a stated limit counts.
        Ok("validator") => &[
            "--generator",
            "gen.py",
            "--validator",
            "validator.cpp",
            "--time-limit",
            "2s",
            "--memory-limit",
            "512M",
        ],
        Ok("samples") => &from_samples,
        Ok(other) => panic!("WITH is generator, validator or samples, not {other}"),
        Err(_) => &["--format", "input.format"],
    });
    command.arg("--reference").arg(brute.unwrap()).arg("--corpus").arg(corpus.path());
    // Each run must learn for itself.
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let _ = fs::remove_dir_all(cache.join("learned"));
    let cache = if with.as_deref() == Ok("samples") { empty_cache.path() } else { &cache };
    let output = command.env("TWINFALL_CACHE", cache).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1 | 4)), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    Some(Found {
        bytes: report["failures"].get(0)?["input"].as_str()?.len(),
        seconds_to_find: report["seconds"].as_f64()?,
        seconds: started.elapsed().as_secs_f64(),
    })
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let seeds = std::env::var("SEEDS").map_or(5, |it| it.parse().unwrap());
    let mut bugs = toml::from_str::<Bugs>(&fs::read_to_string(in_benchmark("bugs.toml")).unwrap())
        .unwrap()
        .bug;
    bugs.retain(|bug| {
        wanted.is_empty()
            || wanted.iter().any(|it| bug.problem.contains(it) || bug.name.contains(it))
    });
    let scratch = TempDir::new().unwrap();
    let solution = scratch.path().join("wrong.cpp");
    let (mut always_found, mut always_small) = (0, 0);
    println!(
        "| Problem | Bug | Seeds | Most seconds to find | In all | Smallest known | Largest result |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for Bug { problem, name, from, to, smallest, smallest_bytes } in &bugs {
        let folder = in_benchmark("problems").join(problem);
        let correct = fs::read_to_string(folder.join("solution.cpp")).unwrap();
        assert_eq!(correct.matches(from).count(), 1, "{name}");
        fs::write(&solution, correct.replace(from, to)).unwrap();
        let found: Vec<_> = (1..=seeds).filter_map(|seed| hunt(&folder, &solution, seed)).collect();
        let most = |of: fn(&Found) -> f64| found.iter().map(of).fold(0.0, f64::max);
        let (least, bytes) = (
            smallest.as_ref().map(String::len).or(*smallest_bytes).unwrap(),
            most(|it| it.bytes as f64),
        );
        always_found += usize::from(found.len() as u64 == seeds);
        always_small += usize::from(found.len() as u64 == seeds && bytes <= 1.5 * least as f64);
        let (to_find, in_all) = (most(|it| it.seconds_to_find), most(|it| it.seconds));
        println!(
            "| {problem} | {name} | {} of {seeds} | {to_find:.1} | {in_all:.1} | {least} | {bytes} |",
            found.len()
        );
    }
    println!(
        "\nOf {}, every seed finds {always_found}, and shrinks {always_small} to within 1.5× the smallest.",
        bugs.len()
    );
}
