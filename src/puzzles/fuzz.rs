//! The bodies of the cargo-fuzz targets. They only detect: libFuzzer's panic hook aborts, so
//! shrinking is left to `shrink --artifact`.

use super::builtin::FuzzJudge;
use super::{Engine, all, find};
use crate::guard::{TICK, Watch};
use crate::verdict::Judgement;
use std::sync::OnceLock;
use std::time::Duration;

/// Generous, since a fuzzing build is slow. libFuzzer's own limit is 20 minutes.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// Compares a puzzle's reference with its fast engine, or with the fault in `TWINFALL_FAULT`.
pub fn compare(puzzle: &str, bytes: &[u8]) {
    static JUDGE: OnceLock<Box<FuzzJudge>> = OnceLock::new();
    let report = match JUDGE.get_or_init(|| start(puzzle))(bytes) {
        Ok(Judgement::Fail(failure)) => format!("{}. {}", failure.verdict, failure.notes.join(" ")),
        Ok(_) => return,
        Err(error) => error.to_string(),
    };
    crash(puzzle, &report);
}

fn fault() -> Option<String> {
    std::env::var("TWINFALL_FAULT").ok().filter(|name| !name.is_empty())
}

fn start(name: &str) -> Box<FuzzJudge> {
    let fault = fault();
    let puzzle = find(name).expect("each target names a puzzle");
    let judge = puzzle.fuzz_judge(fault.as_deref().map_or(Engine::Fast, Engine::Fault));
    let judge = judge.unwrap_or_else(|error| {
        eprintln!("error: TWINFALL_FAULT: {error}");
        std::process::exit(2)
    });
    let (mut watch, name) = (Watch::new(TIME_LIMIT), name.to_string());
    watch.watched.attach();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(4 * TICK);
            if let Some(stuck) = watch.check() {
                crash(&name, &stuck.blame(None).to_string());
            }
        }
    });
    judge
}

fn crash(puzzle: &str, report: &str) -> ! {
    let fault = fault().map_or(String::new(), |name| format!(" --fault {name}"));
    eprintln!("\n{puzzle}: {report}");
    eprintln!("To minimize and save the crash file that libFuzzer names below:");
    eprintln!("    twinfall shrink {puzzle} FILE --artifact{fault}\n");
    std::process::abort()
}

/// Feeds raw bytes to every parser. What is accepted must print and read back as itself, and
/// `solve`, which checks validity its own way, must accept and refuse the same inputs.
pub fn parse(bytes: &[u8]) {
    for puzzle in all() {
        let solve = |bytes, engine| puzzle.solve(bytes, engine).expect("it is not a fault");
        let (clean, answer) = (puzzle.clean(bytes), solve(bytes, Engine::Fast));
        assert_eq!(clean.as_ref().err(), answer.as_ref().err(), "{}", puzzle.name());
        if let Ok(clean) = &clean {
            assert_eq!(puzzle.clean(clean).as_ref(), Ok(clean), "{}", puzzle.name());
            if puzzle.is_affordable(clean) {
                assert_eq!(answer, solve(clean, Engine::Reference), "{}", puzzle.name());
            }
        }
    }
}
