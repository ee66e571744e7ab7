//! `stress` with the built-in engines and the planted faults.

use crate::common::{Folder, PUZZLES, Ran, signal, text};
use std::io::{BufRead, BufReader};

#[test]
fn a_clean_campaign_meets_every_situation_and_names_its_checks() {
    let folder = Folder::new();
    let report = folder.run("stress all --seed 1 --cases 12000 --json").exits(0).json();
    assert_eq!((text(&report["problem"]), text(&report["seed"])), ("all", "1"));
    assert_eq!(report["cases"], 48000);
    for (run, puzzle) in report["runs"].as_array().unwrap().iter().zip(PUZZLES) {
        assert_eq!(run["problem"], puzzle);
        assert_eq!(run["checks"]["relation"].is_u64(), puzzle == "ball");
        let situations = run["situations"].as_object().unwrap();
        assert!(situations.len() > 20 && situations.values().all(|count| count != 0), "{run}");
    }
    assert!(!folder.path("corpus").exists());
    let ran = folder.run("stress ball --seed 1 --cases 50 --size small").exits(0);
    ran.says("passes 50 cases of ball (seed 1)").says("Never met: fall of 16");
}

#[test]
fn one_seed_gives_the_lowest_failure_whatever_the_jobs() {
    let folder = Folder::new();
    let stress = |more: &str| {
        folder.run(&format!("stress mineral --fault first-obstacle --seed 3 --json {more}"))
    };
    let failure = stress("--cases 99999 --jobs 1").failure();
    for jobs in [2, 7] {
        assert_eq!(stress(&format!("--cases 99999 --jobs {jobs}")).failure(), failure);
    }
    let index = failure["index"].as_u64().unwrap();
    assert_eq!(stress(&format!("--cases {index} --jobs 3")).exits(0).json()["cases"], index);
    let original = folder.run(&format!("gen mineral --seed 3 --index {index}")).stdout;
    assert_eq!(failure["original_bytes"], original.len());
}

/// The sizes are the smallest known.
#[test]
fn faults_go_the_whole_way() {
    let faults = [
        ("tetris", "over-after-clear", "wrong-answer", 20),
        ("tetris", "adjacent-only", "wrong-answer", 26),
        ("tetris", "starts-inside", "wrong-answer", 20),
        ("tetris", "short-sky", "runtime-error", 20),
        ("tetris", "column-64", "wrong-answer", 119),
        ("mineral2", "lowest-cell-only", "wrong-answer", 50),
        ("mineral", "first-obstacle", "wrong-answer", 56),
        ("mineral", "start-not-floor", "runtime-error", 11),
        ("mineral", "no-floor", "time-limit", 12),
        ("ball", "erased-when-still", "wrong-answer", 8),
        ("ball", "negative-modulo", "runtime-error", 16),
        ("ball", "word-boundary", "wrong-answer", 4297),
    ];
    let folder = Folder::new();
    for (puzzle, fault, verdict, bytes) in faults {
        let failure = folder
            .run(&format!("stress {puzzle} --fault {fault} --seed 1 --cases 99999 --json"))
            .failure();
        assert_eq!(
            (text(&failure["verdict"]), text(&failure["input"]).len()),
            (verdict, bytes),
            "{fault}"
        );
        let path = text(&failure["path"]);
        assert_eq!(folder.read(path), failure["input"]);
        assert_eq!(folder.read(&path.replace(".in", ".out")), failure["expected"]);
        assert_eq!(
            folder.run(&format!("replay {path} --fault {fault} --json")).failure()["verdict"],
            verdict
        );
    }
    folder.run("replay").exits(0);
}

#[test]
fn the_report_explains_the_first_wrong_move() {
    let ran = Folder::new().run("stress mineral --fault falls-once --seed 1 --cases 999").exits(1);
    let ran = ran
        .says("FAIL  the planted fault falls-once gives a wrong answer on mineral\n")
        .says("\nInput    Expected    Yours\n")
        .says(".in --fault falls-once\n");
    let ran = ran.says(
        "first differ after throw 2, from the right at height 1\n  before    expected  actual",
    );
    assert!(!ran.stdout.contains('\x1b'));
}

#[test]
fn a_hang_or_an_abort_is_a_saved_failure() {
    for (drill, verdict) in
        [("hang", "time-limit"), ("abort", "runtime-error"), ("overflow", "runtime-error")]
    {
        let folder = Folder::new();
        let limit = if drill == "hang" { "200ms" } else { "60s" };
        let candidate = format!("--fault drill-{drill} --time-limit {limit} --json");
        let failure = folder
            .run(&format!("stress ball --seed 1 --size small --cases 999 {candidate}"))
            .failure();
        assert_eq!(
            (text(&failure["verdict"]), text(&failure["input"])),
            (verdict, "1 3\nL\nD\nD\nD\n")
        );
        assert_eq!(folder.run(&format!("replay {candidate}")).failure()["verdict"], verdict);
        assert!(folder.list(".tmp").is_empty());
    }
}

#[test]
fn exhaustive_counts_valid_cases_and_finds_the_smallest() {
    let folder = Folder::new();
    let report = folder.run("stress mineral --exhaustive --cases 20000 --json").exits(0).json();
    assert_eq!(report["cases"], 20000);
    assert!(text(&report["runs"][0]["bound"]).starts_with("every cave up to 3×3"), "{report}");
    let failure = folder.run("stress mineral --exhaustive --fault diagonals --json").failure();
    assert_eq!(failure["original_bytes"], 14);
}

#[test]
fn an_interrupt_ends_with_the_count_so_far() {
    let folder = Folder::new();
    let mut child = folder.start("stress all --time 1h --json");
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    stderr.read_line(&mut String::new()).unwrap();
    signal(&child, "INT");
    let report = Ran::from(child.wait_with_output().unwrap()).exits(130).json();
    assert_eq!(report["runs"][0]["error"], "interrupted");
}

#[test]
fn faults_prints_a_score_beside_noise() {
    let ran = Folder::new().run("faults mineral2 --fault lowest-cell-only --seeds 2 --cases 5000 --size small --noise --json");
    let fault = &ran.exits(0).json()["faults"][0];
    assert_eq!(
        [&fault["seeds"], &fault["found"], &fault["bytes"], &fault["noise"]["found"]],
        [2, 2, 50, 0]
    );
}
