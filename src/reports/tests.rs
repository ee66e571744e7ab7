//! A snapshot of each kind of report, on a terminal of 80 by 24. After a change of wording, run the
//! tests with `INSTA_UPDATE=always` and read the difference.

use super::run::describe;
use super::screen::Screen;
use crate::corpus::{ProblemRecord, ProgramRecord};
use crate::engine::{Finding, Hit, Summary, Tally, stage_names};
use crate::evidence::{Doubt, DoubtKind, Evidence};
use crate::explanation::Explanation;
use crate::profile::{Growth, Profile, Slowest, Unit};
use crate::puzzles::{self, Engine};
use crate::sources::{Method, Seeding, Sizes};
use crate::verdict::{Check, Verdict};
use insta::assert_snapshot;
use std::time::Duration;
use twinfall_core::cost::Cost;
use twinfall_core::error::Error;

const TERMINAL: Screen = Screen { is_terminal: true, ..Screen::PIPE };
/// The rows of the notes that a run prints first, such as which files it took.
const MESSAGE_ROWS: usize = 3;
const PRIVATE_WORDS: [&str; 6] = ["warm", "cold", "explored", "recipe", "candidate", "campaign"];

fn render(summary: &Summary, screen: Screen) -> String {
    let text = describe(summary, screen, MESSAGE_ROWS).concat();
    console::strip_ansi_codes(&text).into()
}

/// The default report, which must fit the screen, on a terminal and in a pipe.
#[track_caller]
fn screen(summary: &Summary) -> String {
    let [text, piped] = [TERMINAL, Screen::PIPE].map(|it| render(summary, it));
    assert!(MESSAGE_ROWS + TERMINAL.rows_of(&text) + 2 <= 24, "too long:\n{text}");
    assert!(MESSAGE_ROWS + TERMINAL.rows_of(&piped) <= 24, "too long:\n{piped}");
    assert_eq!(text.lines().next(), piped.lines().next());
    assert!(!PRIVATE_WORDS.iter().any(|it| text.contains(it)), "{text}");
    text
}

fn tally(cases: u64, check: Check) -> Tally {
    Tally { next: cases, cases, checks: [(check, cases)].into(), ..Tally::default() }
}

/// A search of 1,200 cases against a puzzle's engine.
fn puzzle(engine: &str) -> Summary {
    let mineral = puzzles::find("mineral").unwrap();
    let mut summary = Summary::new(&mineral.evaluator(Engine::Fast, Duration::MAX).unwrap());
    summary.candidate.name = engine.into();
    summary.set_seeding(Seeding::new(7, Sizes::Mixed));
    summary.situation_names = ["a miss", "a fall", "a hook"].map(String::from).into();
    summary.tally = Tally { situations: vec![900, 40], ..tally(1200, Check::Reference) };
    summary
}

/// A search of 1,200 cases against a contestant's solution, after two samples.
fn contest() -> Summary {
    let mut summary = Summary { problem: "round-C".into(), ..puzzle("C.cpp") };
    summary.situation_names.clear();
    summary.candidate.replay_arguments = vec!["--program".into(), "C.cpp".into()];
    summary.origin.program = Some(ProgramRecord::default());
    summary.origin.problem =
        Some(ProblemRecord { reference: Some("C_brute.py".into()), ..ProblemRecord::default() });
    (summary.tally.warm, summary.tally.cold, summary.seconds) = (1156, 44, 10.0);
    summary.tally.cost = Cost { input_bytes: 48_000, seconds: 0.031, memory: 5 << 20 };
    *summary.tally_of_mut(stage_names::FILES) = tally(2, Check::Reference);
    summary
}

fn finding(verdict: Verdict, [input, expected, actual]: [&str; 3]) -> Finding {
    let evidence = Evidence {
        expected: Some(expected.into()).filter(|_| !expected.is_empty()),
        actual: actual.into(),
        ..Evidence::new(verdict, Check::Reference, input.into())
    };
    let path = Some(format!("corpus/round-C/{:012x}.in", input.len()).into());
    let found = Finding::unshrunk(Hit::new(evidence, Some(41)));
    Finding { path, original_bytes: 512, shrink_calls: 90, ..found }
}

fn wrong_answer() -> Finding {
    finding(Verdict::WrongAnswer, ["1 1\n-1\n", "-1\n", "0\n"])
}

fn crash() -> Finding {
    let mut crash = finding(Verdict::RuntimeError, ["2 1\n0 0\n", "0\n", ""]);
    crash.evidence.notes = vec!["It was killed by SIGFPE.".into(), "Where: C.cpp:9".into()];
    crash
}

fn doubted(mut finding: Finding, kind: DoubtKind, text: &str) -> Finding {
    finding.evidence.add_doubt(Doubt::new(kind, text));
    finding
}

fn with(mut summary: Summary, findings: impl IntoIterator<Item = Finding>) -> Summary {
    findings.into_iter().for_each(|it| summary.add(it));
    summary
}

fn numbered(count: usize, prefix: &str) -> String {
    (1..=count).map(|it| format!("{prefix}{it}\n")).collect()
}

fn slowest(seconds: f64) -> Summary {
    let points = (1..=7).map(|it| (f64::from(1000 << it), f64::from(10_000 << (2 * it)))).collect();
    let growth =
        Growth { name: "N".into(), others: vec![], exponent: 2.0, unit: Unit::Steps, points };
    let mut summary = contest();
    summary.set_seeding(Seeding { seed: 7, sizes: Sizes::Max, method: Method::Slowest });
    (summary.tally, summary.other_tallies) = (tally(60, Check::Limits), [].into());
    summary.slowest = Some(Slowest {
        cost: Cost { input_bytes: 900_000, seconds, memory: 9 << 20 },
        is_cut_off: seconds > 2.0,
        time_limit: 2.0,
        memory_limit: 256 << 20,
        peak_memory: 9 << 20,
        is_inferred: false,
        profile: Profile {
            recipe: "A is sorted".into(),
            specimen: Some("4\n1 2 3 4\n".into()),
            growth: Some(growth),
            hottest: Some("C.cpp:12".into()),
        },
        path: Some("corpus/round-C/0000000dbba0.in".into()),
    });
    summary
}

#[test]
fn failures() {
    assert_snapshot!("wrong_answer", screen(&with(contest(), [wrong_answer()])));

    let mut noisy = crash();
    noisy.evidence.stderr = numbered(99, "debug ").into();
    assert_snapshot!("crash_with_standard_error", screen(&with(contest(), [noisy])));

    let (input, answer) = (numbered(300, "2 1 "), numbered(300, ""));
    let long = finding(Verdict::WrongAnswer, [&input, &answer, &answer.replace("\n200", "\n-1")]);
    assert_snapshot!("long_case", screen(&with(contest(), [long])));

    let mut talk = finding(Verdict::WrongAnswer, ["2 2\n", "", "< 2\n> 1\n< >\n> 1\n"]);
    talk.evidence.check = Check::Interactor;
    talk.evidence.notes.push("The interactor says: too many guesses".into());
    assert_snapshot!("dialogue", screen(&with(contest(), [talk])));
}

#[test]
fn a_suspects_heading_names_each_doubt() {
    let heading = |finding, kinds: &[DoubtKind]| {
        let suspect = kinds.iter().fold(finding, |it, &kind| doubted(it, kind, "Why."));
        render(&with(contest(), [suspect]), Screen::PIPE).lines().next().unwrap().to_string()
    };
    let headings = [
        heading(wrong_answer(), &[DoubtKind::Input]),
        heading(wrong_answer(), &[DoubtKind::Reference]),
        heading(wrong_answer(), &[DoubtKind::Answer]),
        heading(wrong_answer(), &[DoubtKind::Input, DoubtKind::Reference]),
        heading(finding(Verdict::TimeLimit, ["9\n", "", ""]), &[DoubtKind::Limit]),
        heading(crash(), &[DoubtKind::Sanitizer]),
    ];
    assert_snapshot!("suspect_headings", headings.join("\n"));
}

#[test]
fn several_findings_share_one_screen() {
    let text = "No sample shows that N may be 1. If the statement forbids it, add --where '2 <= N'. If it allows it, --explore trust makes this a failure.";
    let mut first = finding(Verdict::WrongAnswer, [&numbered(30, "1 "), "-1\n", "0\n"]);
    first.evidence.stderr = numbered(99, "debug ").into();
    let suspects = [first, wrong_answer(), crash()].map(|it| doubted(it, DoubtKind::Input, text));
    assert_snapshot!("three_suspects", screen(&with(contest(), suspects)));

    let findings = [doubted(crash(), DoubtKind::Input, text), wrong_answer()];
    assert_snapshot!("failure_and_suspect", screen(&with(contest(), findings.clone())));
    let detailed = Screen { is_detailed: true, ..TERMINAL };
    assert_snapshot!("verbose", render(&with(contest(), findings), detailed));

    let case = |lines| finding(Verdict::WrongAnswer, [&numbered(lines, ""), "1\n", "0\n"]);
    let replay = Summary { seeding: None, ..contest() };
    assert_snapshot!("replay", screen(&with(replay, (1..=6).rev().map(case))));
}

#[test]
fn a_case_that_is_not_saved_is_shown_whole() {
    let input = numbered(99, "");
    let lost = Finding { path: None, ..finding(Verdict::RuntimeError, [&input, "", ""]) };
    assert!(render(&with(contest(), [lost]), TERMINAL).contains(&input));
}

#[test]
fn runs_that_found_nothing() {
    let mut pass = contest();
    for stage in [stage_names::EXPLORED, stage_names::SANITIZED] {
        *pass.tally_of_mut(stage) = tally(300, Check::Reference);
    }
    assert_snapshot!("pass", screen(&pass));

    let mut weak = Summary { is_learned: true, ..contest() };
    weak.tally.checks = [(Check::Reference, 1100), (Check::Limits, 100)].into();
    weak.tally.unjudged = 5;
    assert_snapshot!("pass_with_gaps", screen(&weak));

    let files = Summary { tally: Tally::default(), is_complete: true, ..contest() };
    assert_snapshot!("pass_without_search", screen(&files));

    let mut unchecked = Summary { other_tallies: [].into(), ..contest() };
    unchecked.tally.checks = [(Check::Limits, 1200)].into();
    assert_snapshot!("unchecked", screen(&unchecked));

    let stopped = |error| screen(&Summary { error: Some(error), ..contest() });
    assert_snapshot!("stopped", stopped(Error::Interrupted) + &stopped(Error::usage("no room")));
}

#[test]
fn slowest_inputs() {
    assert_snapshot!("slowest_within_the_limit", screen(&slowest(0.8)));
    let mut slow = finding(Verdict::TimeLimit, [&numbered(9999, ""), "", ""]);
    slow.evidence.notes.push("It went over the time limit of 2s (--time-limit).".into());
    assert_snapshot!("slowest_over_the_limit", screen(&with(slowest(3.0), [slow])));
}

#[test]
fn built_in_puzzles() {
    assert_snapshot!("puzzle_pass", screen(&puzzle("fast")));
    let [before, expected, actual] = ["xx\nx.\n", "..\n.x\n", ".x\n..\n"];
    let mut wrong = finding(Verdict::WrongAnswer, ["2 2\nxx\nx.\n1\n1\n", expected, actual]);
    wrong.path = Some("corpus/mineral/00000000000e.in".into());
    wrong.explanation = Some(Explanation {
        culprit: "throw 1, from the left at height 1".into(),
        is_first: true,
        before: before.into(),
        focus: None,
        expected: expected.into(),
        actual: actual.into(),
        frames: Vec::new(),
        moves_left_out: 0,
    });
    assert_snapshot!("puzzle_failure", screen(&with(puzzle("fault:floats"), [wrong])));
}
