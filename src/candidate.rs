//! A candidate that is a function in this process.

use crate::campaign::Source;
use crate::error::{Error, Party, Result};
use crate::guard;
use crate::matchup::{Rigor, Trial, Worker};
use crate::problem::{Problem, Relations};
use crate::text::{decode, same_lines};
use crate::verdict::{Check, Failure, Judgement, Verdict};
use std::ops::Range;
use std::sync::Arc;

pub type Solve<P> = Arc<dyn Fn(&<P as Problem>::Case) -> <P as Problem>::Output + Send + Sync>;
pub type Draw<P> = fn(&P, &Source, u64) -> <P as Problem>::Case;

/// Judges a function against a problem's reference.
pub struct Function<P: Problem> {
    pub problem: Arc<P>,
    pub draw: Draw<P>,
    pub solve: Solve<P>,
}

impl<P: Problem> Clone for Function<P> {
    fn clone(&self) -> Self {
        Self { problem: Arc::clone(&self.problem), draw: self.draw, solve: Arc::clone(&self.solve) }
    }
}

/// Runs the problem's own code, whose panic is never the candidate's failure.
pub fn trusted<P: Problem, T>(
    problem: &P,
    party: Party,
    case: &P::Case,
    work: impl FnOnce() -> T,
) -> Result<T> {
    guard::run(party, work)
        .map_err(|panic| Error::blame(party, panic, Some(problem.write_case(case).as_bytes())))
}

pub fn generated<T>(work: impl FnOnce() -> T) -> Result<T> {
    guard::run(Party::Generator, work).map_err(|panic| Error::blame(Party::Generator, panic, None))
}

/// Reads back a clean input, or gives `None` if the problem does not allow it.
pub fn read_valid<P: Problem>(problem: &P, input: &[u8]) -> Result<Option<P::Case>> {
    let read = || {
        let case = problem.read_case(str::from_utf8(input).ok()?).ok()?;
        problem.is_valid(&case).then_some(case)
    };
    guard::run(Party::Validator, read)
        .map_err(|panic| Error::blame(Party::Validator, panic, Some(input)))
}

/// Requires that the reference gives the answer that was saved with a case.
pub fn check_saved_answer(input: &[u8], expected: &str, saved: &[u8]) -> Result<()> {
    if decode(saved).is_ok_and(|saved| same_lines(expected.as_bytes(), saved.as_bytes())) {
        return Ok(());
    }
    let what = "does not give the answer in the case's .out file: one of the two is wrong";
    Err(Error::blame(Party::Reference, what, Some(input)))
}

impl<P: Problem> Function<P> {
    pub fn judge_case(&self, case: &P::Case) -> Result<Judgement> {
        let problem = &*self.problem;
        let reference = || problem.can_afford(case).then(|| problem.reference(case));
        let expected = trusted(problem, Party::Reference, case, reference)?;
        let failure = |verdict, actual: Option<&P::Output>| {
            let check = if expected.is_some() { Check::Reference } else { Check::Relation };
            let write = |output| problem.write_output(output).into_bytes();
            Failure {
                expected: expected.as_ref().map(write),
                actual: actual.map(write).unwrap_or_default(),
                ..Failure::new(verdict, check, problem.write_case(case).into_bytes())
            }
        };
        let judge = || {
            let actual = (self.solve)(case);
            let wrong = || failure(Verdict::WrongAnswer, Some(&actual));
            match &expected {
                Some(expected) if *expected == actual => Judgement::Pass(Check::Reference),
                Some(_) => wrong().into(),
                None => match problem.check_relations(case, &actual, &*self.solve) {
                    Relations::Hold => Judgement::Pass(Check::Relation),
                    Relations::Unknown => Judgement::Unjudged,
                    Relations::Broken(relation) => {
                        let notes = vec![format!("This does not hold: {relation}.")];
                        Failure { notes, ..wrong() }.into()
                    }
                },
            }
        };
        Ok(guard::run(Party::Candidate, judge).unwrap_or_else(|panic| {
            if panic.out_of_steps {
                let notes = vec!["It went over its limit of steps.".into()];
                return Failure { notes, ..failure(Verdict::TimeLimit, None) }.into();
            }
            let notes = vec![format!("It {panic}")];
            Failure { notes, site: panic.site, ..failure(Verdict::RuntimeError, None) }.into()
        }))
    }

    /// Judges a case that has a saved answer, which stands in where the reference is too slow.
    fn judge_saved(&self, case: &P::Case, input: &[u8], saved: &[u8]) -> Result<Judgement> {
        let problem = &*self.problem;
        if problem.can_afford(case) {
            let expected = trusted(problem, Party::Reference, case, || problem.reference(case))?;
            check_saved_answer(input, &problem.write_output(&expected), saved)?;
            return self.judge_case(case);
        }
        let saved = decode(saved).map_or(saved.to_vec(), |saved| saved.as_bytes().to_vec());
        match guard::run(Party::Candidate, || problem.write_output(&(self.solve)(case))) {
            Ok(actual) if same_lines(&saved, actual.as_bytes()) => {
                Ok(Judgement::Pass(Check::SavedAnswer))
            }
            Ok(actual) => {
                let failure =
                    Failure::new(Verdict::WrongAnswer, Check::SavedAnswer, input.to_vec());
                Ok(Failure { expected: Some(saved), actual: actual.into(), ..failure }.into())
            }
            Err(_) => self.judge_case(case),
        }
    }
}

impl<P: Problem> Worker for Function<P> {
    // A function gains nothing from batches, and one case at a time stays in the cache.
    fn run(&mut self, source: &Source, indices: Range<u64>, trials: &mut Vec<Trial>) -> Result<()> {
        let problem = &*self.problem;
        let case = generated(|| (self.draw)(problem, source, indices.start))?;
        let survey = || problem.is_valid(&case).then(|| problem.situations(&case));
        trials.push(match trusted(problem, Party::Validator, &case, survey)? {
            Some(situations) => Trial { judgement: self.judge_case(&case)?, situations },
            None => Judgement::Invalid.into(),
        });
        Ok(())
    }

    fn input(&mut self, source: &Source, index: u64) -> Result<Vec<u8>> {
        generated(|| self.problem.write_case(&(self.draw)(&self.problem, source, index)).into())
    }

    fn judge(&mut self, input: &[u8], answer: Option<&[u8]>, _: Rigor) -> Result<Judgement> {
        match (read_valid(&*self.problem, input)?, answer) {
            (None, _) => Ok(Judgement::Invalid),
            (Some(case), None) => self.judge_case(&case),
            (Some(case), Some(saved)) => self.judge_saved(&case, input, saved),
        }
    }
}
