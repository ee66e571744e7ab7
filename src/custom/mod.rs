//! A user's own problem: a generator, and perhaps a reference, a validator and a checker.

mod answers;
mod examiner;
mod folder;
mod generators;
mod setup;
mod shrink;
mod structure;

pub use folder::is_problem_folder;
pub use setup::{Setup, Solution};

use crate::corpus::{ProblemRecord, Stored, short_hash};
use crate::error::Result;
use crate::matchup::{Notices, Subject};
use crate::program::{End, Limits, Program, Run, Runner};
use crate::shrink::Driver;
use crate::text::{InputError, decode};
use generators::Generator;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub use examiner::CustomExaminer;

/// The reference is suspected of printing nothing at all after this many empty answers.
const EMPTY_ANSWERS: u64 = 5;

/// A set-up whose programs are built.
pub struct Custom {
    setup: Setup,
    generators: Vec<Generator>,
    /// The generators without a seed, which make the first cases.
    singles: Vec<Generator>,
    reference: Option<Arc<Program>>,
    validator: Option<Arc<Program>>,
    checker: Option<Arc<Program>>,
    /// For each of these programs.
    limits: Limits,
    pub notices: Arc<Notices>,
    /// How many answers in a row have been empty; far too many once one has not.
    empty_answers: AtomicU64,
    /// What the generators make, drawn once for all solutions.
    samples: OnceLock<Vec<Vec<u8>>>,
    /// Some valid inputs, each with the reference's answer.
    answered: OnceLock<Vec<(Vec<u8>, Vec<u8>)>>,
}

impl Custom {
    fn runner(&self, program: &Arc<Program>) -> Result<Runner> {
        Runner::new(program, self.limits, &self.notices)
    }

    /// How many cases there are to generate.
    pub fn indices(&self) -> u64 {
        if self.generators.is_empty() { self.singles.len() as u64 } else { u64::MAX }
    }

    pub fn fixed_cases(&self) -> &[Stored] {
        &self.setup.fixed
    }

    fn watch_for_silence(&self, answer: &Run) {
        if !answer.stdout.trim_ascii().is_empty() {
            self.empty_answers.fetch_max(EMPTY_ANSWERS + 1, Relaxed);
        } else if answer.end == End::Exited(0)
            && self.empty_answers.fetch_add(1, Relaxed) + 1 == EMPTY_ANSWERS
        {
            let name = self.reference.as_ref().map_or("", |program| &program.name);
            self.notices.warn(format!(
                "the reference {name} has printed nothing so far: its output is always empty, or goes to a file"
            ));
        }
    }

    /// Whether the reference is known to print something, or has had its warning.
    fn has_answered(&self) -> bool {
        self.empty_answers.load(Relaxed) >= EMPTY_ANSWERS
    }

    fn fingerprint(&self) -> String {
        self.reference
            .as_ref()
            .map_or_else(|| self.generator_version(), |reference| reference.digest.clone())
    }
}

impl Subject for Custom {
    fn name(&self) -> &str {
        &self.setup.name
    }

    fn generator_version(&self) -> String {
        let identity = |it: &Generator| format!("{} {:?}\n", it.program.digest, it.arguments);
        short_hash(
            self.singles
                .iter()
                .chain(&self.generators)
                .map(identity)
                .collect::<String>()
                .as_bytes(),
        )
    }

    fn record(&self) -> Option<ProblemRecord> {
        let helpers = [&self.validator, &self.checker].map(|it| it.as_ref().map(|it| &it.digest));
        let helpers_digest = short_hash(format!("{helpers:?}").as_bytes());
        Some(ProblemRecord {
            fingerprint: self.fingerprint(),
            helpers_digest,
            ..self.setup.judges.clone()
        })
    }

    // Only the user's programs know what is valid. Text from Windows is brought into the form
    // that a judge gives, and anything else stays as it is.
    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        let is_marked = [&b"\xEF\xBB\xBF"[..], b"\xFF\xFE", b"\xFE\xFF"]
            .iter()
            .any(|mark| raw.starts_with(mark));
        let is_from_windows = is_marked || (raw.is_ascii() && raw.contains(&b'\r'));
        let mut input =
            if is_from_windows { decode(raw)?.as_bytes().to_vec() } else { raw.to_vec() };
        if input.last().is_some_and(|&last| last != b'\n') {
            input.push(b'\n');
        }
        Ok(input)
    }

    fn shrink(&self, driver: &mut Driver<'_>) {
        shrink::shrink(self, driver);
    }
}
