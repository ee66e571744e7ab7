//! Judges a fuzzer's cases, and ends the process with a report when one fails.

use super::encoding;
use crate::evidence::{Evidence, Judgement};
use crate::executors::Function;
use crate::judge::judge_call;
use crate::puzzles::builtin::{oracle, solver};
use crate::puzzles::{Engine, Puzzle};

/// A case or an output is cut after this many bytes. A case that libFuzzer stores as text fits.
const SHOWN_BYTES: usize = 4096;

/// A puzzle's reference and its fast engine, or the fault that `TWINFALL_FAULT` names.
pub struct Target<P: Puzzle> {
    puzzle: P,
    function: Function<P>,
    is_fault: bool,
}

impl<P: Puzzle> Target<P> {
    pub fn new(puzzle: P) -> Self {
        let fault = fault();
        let engine = fault.as_deref().map_or(Engine::Fast, Engine::Fault);
        let solve = solver(&puzzle, engine).unwrap_or_else(|error| {
            eprintln!("error: TWINFALL_FAULT: {error}");
            std::process::exit(2)
        });
        Self { puzzle, function: Function(solve), is_fault: fault.is_some() }
    }

    /// Judges the case that `bytes` stand for, and returns the situations that it meets, or `None`
    /// if they stand for no valid case. `before_engines` is called when only the engines are left
    /// to run.
    pub fn run(&self, bytes: &[u8], before_engines: impl FnOnce()) -> Option<u64> {
        let puzzle = &self.puzzle;
        let case = encoding::read(puzzle, bytes)
            .inspect_err(|error| {
                eprintln!("warning: skipped a file that is no {} case: {error}", puzzle.name())
            })
            .ok()?;
        let situations = puzzle.survey(&case)?;
        before_engines();
        match judge_call(puzzle, oracle(puzzle, self.is_fault), &self.function, case) {
            Ok(Judgement::Fail(failure)) => crash(puzzle.name(), &describe(&failure)),
            Ok(_) => Some(situations),
            Err(error) => {
                crash(puzzle.name(), &format!("{error}\n\nInput\n{}", show(puzzle, bytes)))
            }
        }
    }
}

/// The case that `bytes` stand for, for a person to read.
pub fn show<P: Puzzle>(puzzle: &P, bytes: &[u8]) -> String {
    match encoding::read(puzzle, bytes) {
        Ok(case) => cut(puzzle.write_case(&case).as_bytes()),
        Err(error) => format!("no valid case: {error}"),
    }
}

fn cut(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(text[..text.len().min(SHOWN_BYTES)].trim_ascii_end());
    if text.len() > SHOWN_BYTES {
        format!("{start}... ({} bytes)", text.len())
    } else {
        start.into()
    }
}

fn describe(failure: &Evidence) -> String {
    let mut report = failure.verdict.to_string();
    report.extend(failure.notes.iter().map(|note| format!("\n{note}")));
    if let Some(expected) = failure.expected.as_ref().filter(|it| it.len() > SHOWN_BYTES) {
        let same = expected.iter().zip(&failure.actual).take_while(|(a, b)| a == b);
        let line = 1 + same.filter(|&(&byte, _)| byte == b'\n').count();
        report += &format!("\nThe outputs first differ on line {line}.");
    }
    let parts = [
        ("Input", Some(&*failure.input)),
        ("Expected", failure.expected.as_ref()),
        ("Actual", Some(&failure.actual).filter(|it| !it.is_empty())),
    ];
    let part = |(title, text): (_, Option<&Vec<u8>>)| Some(format!("\n\n{title}\n{}", cut(text?)));
    report.extend(parts.into_iter().filter_map(part));
    report
}

fn fault() -> Option<String> {
    std::env::var("TWINFALL_FAULT").ok().filter(|name| !name.is_empty())
}

fn crash(puzzle: &str, report: &str) -> ! {
    let fault = fault().map_or(String::new(), |name| format!(" --fault {name}"));
    eprintln!("\n{puzzle}: {report}\n");
    eprintln!("To minimize and save the crash file that libFuzzer names below:");
    eprintln!("    twinfall shrink {puzzle} FILE --artifact{fault}\n");
    std::process::abort()
}
