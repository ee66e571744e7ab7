//! One round of screening, in which each thread runs some mutants.

use super::clues::{Scored, Trial};
use super::effort::ByEffort;
use super::screening::Screening;
use super::subject::Subject;
use super::suite::{Suite, Test};
use crate::mutation::{Build, Mutable, MutantRunner};
use parking_lot::Mutex;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;
use twinfall_mutants::{Mutant, Selector};

/// Once a mutant is flawless, the round goes on for this long, to find its rivals on other lines.
const TIME_FOR_RIVALS: ByEffort<Duration> =
    ByEffort { cheap: Duration::from_millis(100), thorough: Duration::from_millis(1200) };

pub struct Round<'a> {
    subject: &'a Subject<'a>,
    mutable: &'a Mutable,
    suite: &'a Suite,
    hard_tests: Mutex<Vec<&'a Test>>,
    results: Mutex<Results>,
}

#[derive(Default)]
pub struct Results {
    pub scored: Vec<Scored>,
    /// The mutants that were not run, because a fix is in sight.
    pub put_off: Vec<Mutant>,
    /// The line and the chance of each flawless mutant.
    flawless: Vec<(usize, f64)>,
    first_flawless: Option<Instant>,
}

impl<'a> Round<'a> {
    pub fn new(subject: &'a Subject<'a>, mutable: &'a Mutable, suite: &'a Suite) -> Self {
        let hard_tests = Mutex::new(suite.hard_tests().collect());
        Self { subject, mutable, suite, hard_tests, results: Mutex::default() }
    }

    pub fn results(&self) -> Results {
        std::mem::take(&mut self.results.lock())
    }

    /// Builds some mutants as one program, or a single one that fits no schema, and runs them.
    pub fn build_and_screen(&'a self, mutants: &[&Mutant]) -> Result<()> {
        let build = match mutants {
            [] => None,
            [only] if self.puts_off(only) => None,
            [only] if !only.fits_schema => self.mutable.build_alone(only)?,
            _ => self.mutable.build_together(mutants)?,
        };
        let Some(build) = build else { return Ok(()) };
        self.screen(&build, build.selectors.iter().map(|&(at, selector)| (mutants[at], selector)))
    }

    pub fn screen<'m>(
        &'a self,
        build: &Build,
        mutants: impl Iterator<Item = (&'m Mutant, Selector)>,
    ) -> Result<()> {
        let Self { subject, mutable, suite, hard_tests, .. } = self;
        let runner = MutantRunner::new(mutable, build, subject.evidence.variables)?;
        let mut screening =
            Screening { mutable, suite, hard_tests, runner, grader: subject.pairing.grader()? };
        for (mutant, selector) in mutants.filter(|it| !self.puts_off(it.0)) {
            if interrupt::requested() {
                return Err(Error::Interrupted);
            }
            let score = screening.score(mutant, selector)?;
            let results = &mut *self.results.lock();
            // Without a reference, many mutants pass the few samples, and none can become a fix.
            if score.is_flawless && subject.knows_answers() {
                results.flawless.push((mutant.line, mutant.chance));
                results.first_flawless.get_or_insert_with(Instant::now);
            }
            results.scored.push(Scored { mutant: mutant.clone(), score, trial: Trial::Untried });
        }
        Ok(())
    }

    /// Puts a mutant off if a likelier one is flawless: on its own line or, once the time for rivals
    /// is over, on any line.
    fn puts_off(&self, mutant: &Mutant) -> bool {
        let (results, time) =
            (&mut *self.results.lock(), self.subject.effort.choose(TIME_FOR_RIVALS));
        let is_over = results.first_flawless.is_some_and(|it| it.elapsed() > time);
        let beats = |&(line, chance): &(usize, f64)| {
            chance >= mutant.chance && (is_over || line == mutant.line)
        };
        let puts_off = results.flawless.iter().any(beats);
        results.put_off.extend(puts_off.then(|| mutant.clone()));
        puts_off
    }
}
