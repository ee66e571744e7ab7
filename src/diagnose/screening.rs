//! Runs one mutant on as few tests as show how good it is.
//!
//! Most mutants mend no failing test, and are done after two runs. One that mends some goes on,
//! with passing and failing tests in turn, until it has clearly gone wrong.

use super::suite::{Suite, Test};
use crate::mutation::{Mutable, MutantRunner};
use crate::pairing::Grader;
use itertools::Itertools;
use parking_lot::Mutex;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_mutants::{Mutant, Selector};

/// A mutant that mends none of this many failing tests is given up.
const FIRST_FAILING: usize = 2;
/// The most failing and passing tests that a mutant gets, unless it goes wrong on none of them.
const MAX_FAILING: usize = 12;
const MAX_PASSING: usize = 24;
/// A mutant is given up once it has broken this many passing tests, and a third of those it has run.
const MAX_BROKEN: usize = 2;
/// How long a mutant that has passed all those gets for the other tests.
const TIME_FOR_ALL_TESTS: Duration = Duration::from_millis(300);

/// What a mutant has done on the tests that reach it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub failing: usize,
    pub mended: usize,
    pub passing: usize,
    pub broken: usize,
    /// It gives another output than the original on a failing test, though perhaps a wrong one.
    pub changes_output: bool,
    /// It has passed every test that it ran, and no failing test is out of its reach.
    pub is_flawless: bool,
}

/// One thread's screening of the mutants in one build.
pub struct Screening<'a> {
    pub mutable: &'a Mutable,
    pub suite: &'a Suite,
    /// The tests on which a mutant has gone wrong that had passed many others. They come first for
    /// the next such mutant, which is often a variant of that one.
    pub hard_tests: &'a Mutex<Vec<&'a Test>>,
    pub runner: MutantRunner,
    pub grader: Grader,
}

impl<'a> Screening<'a> {
    /// Runs a test and counts the result. Returns whether the mutant passes.
    fn run(&mut self, selector: Selector, test: &Test, score: &mut Score) -> Result<bool> {
        let (budget, time) = self.suite.allowance(test, self.mutable);
        let Test { case, original } = test;
        let output = self.runner.output(selector, &case.input, budget, time)?;
        let passes = match &output {
            None => false,
            _ if output == original.output => !case.fails,
            Some(output) => self.grader.accepts(&case.input, case.answer.as_deref(), output)?,
        };
        if case.fails {
            (score.failing, score.mended) = (score.failing + 1, score.mended + usize::from(passes));
            score.changes_output |= output.is_some() && output != original.output;
        } else {
            (score.passing, score.broken) =
                (score.passing + 1, score.broken + usize::from(!passes));
        }
        // No fix is held to a test that may not be valid.
        score.is_flawless &= passes || case.may_be_invalid;
        Ok(passes)
    }

    pub fn score(&mut self, mutant: &Mutant, selector: Selector) -> Result<Score> {
        let (suite, site) = (self.suite, &self.mutable.source.sites[mutant.site]);
        // A declaration, or a change of the flow around a site, may matter to any test.
        let is_local = site.role.runs() && site.span.start <= mutant.span.start;
        let reaches = |it: &&Test| !is_local || it.original.trace.reaches(mutant.site);
        let (mut failing, mut passing) =
            (suite.failing.iter().filter(reaches), suite.passing.iter().filter(reaches));
        let is_flawless = suite.failing.iter().all(|it| reaches(&it) || it.case.may_be_invalid);
        let mut score = Score { is_flawless, ..Score::default() };
        for test in failing.by_ref().take(FIRST_FAILING) {
            if self.run(selector, test, &mut score)? {
                break;
            }
        }
        if score.mended == 0 {
            return Ok(Score { is_flawless: false, ..score });
        }
        let pairs = passing.by_ref().take(MAX_PASSING).chunks(2);
        let singles = failing.by_ref().take(MAX_FAILING - score.failing).map(|it| vec![it]);
        for test in pairs.into_iter().map(Vec::from_iter).interleave(singles).flatten() {
            self.run(selector, test, &mut score)?;
            let breaks_much = score.broken >= MAX_BROKEN && 3 * score.broken >= score.passing;
            if breaks_much || (score.failing >= 6 && 4 * score.mended < score.failing) {
                return Ok(Score { is_flawless: false, ..score });
            }
        }
        drop(pairs);
        let (hard_tests, started) = (self.hard_tests.lock().clone(), Instant::now());
        let others =
            failing.interleave(passing).take_while(|_| started.elapsed() < TIME_FOR_ALL_TESTS);
        for test in hard_tests.iter().copied().chain(others) {
            if !score.is_flawless {
                break;
            }
            self.run(selector, test, &mut score)?;
            if !score.is_flawless && !hard_tests.iter().any(|it| std::ptr::eq(*it, test)) {
                self.hard_tests.lock().push(test);
            }
        }
        Ok(score)
    }
}
