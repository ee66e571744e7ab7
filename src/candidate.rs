//! A candidate that is a function in this process.

use crate::error::{Error, Party, Result};
use crate::guard::{self, Panic};
use crate::matchup::{Rigor, Trial, Worker};
use crate::problem::{Problem, Relations};
use crate::source::Source;
use crate::text::{decode, same_lines};
use crate::verdict::{Check, Failure, Judgement, Verdict};
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

pub type Solve<P> = Arc<dyn Fn(&<P as Problem>::Case) -> <P as Problem>::Output + Send + Sync>;
pub type Draw<P> = fn(&P, &Source, u64) -> <P as Problem>::Case;

/// Judges a function against a problem's reference.
pub struct Function<P: Problem> {
    pub problem: Arc<P>,
    pub draw: Draw<P>,
    /// The situations that a case meets, or `None` if it is not valid.
    pub survey: fn(&P, &P::Case) -> Option<u64>,
    pub solve: Solve<P>,
    /// A trusted fast engine, for the cases that the reference cannot afford.
    pub stand_in: Option<Solve<P>>,
}

impl<P: Problem> Clone for Function<P> {
    fn clone(&self) -> Self {
        Self {
            problem: self.problem.clone(),
            solve: self.solve.clone(),
            stand_in: self.stand_in.clone(),
            ..*self
        }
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
        let oracle = || match (problem.can_afford(case), &self.stand_in) {
            (true, _) => (Check::Reference, Some(problem.reference(case))),
            (false, Some(fast)) => (Check::FastEngine, Some(fast(case))),
            (false, None) => (Check::Relation, None),
        };
        let (check, expected) = trusted(problem, Party::Reference, case, oracle)?;
        let failure = |verdict, actual: Option<&P::Output>, notes| {
            // A wrong output may be too broken to write.
            let write = |output| {
                guard::run(Party::Checker, || problem.write_output(output))
                    .unwrap_or_else(|panic| format!("(writing it {panic})"))
                    .into_bytes()
            };
            let (expected, actual) =
                (expected.as_ref().map(write), actual.map(write).unwrap_or_default());
            Failure {
                expected,
                actual,
                notes,
                ..Failure::new(verdict, check, problem.write_case(case).into())
            }
        };
        let crash = |panic: Panic| match panic.out_of_steps {
            true => {
                failure(Verdict::TimeLimit, None, vec!["It went over its limit of steps.".into()])
            }
            false => Failure {
                site: panic.site.clone(),
                ..failure(Verdict::RuntimeError, None, vec![format!("It {panic}")])
            },
        };
        let actual = match guard::run(Party::Candidate, || (self.solve)(case)) {
            Ok(actual) => actual,
            Err(panic) => return Ok(crash(panic).into()),
        };
        let wrong = |notes| failure(Verdict::WrongAnswer, Some(&actual), notes).into();
        Ok(match &expected {
            Some(expected) if trusted(problem, Party::Checker, case, || *expected == actual)? => {
                Judgement::Pass(check)
            }
            Some(_) => wrong(Vec::new()),
            None => match self.relate(case, &actual)? {
                Ok(Relations::Hold) => Judgement::Pass(check),
                Ok(Relations::Unknown) => Judgement::Unjudged,
                Ok(Relations::Broken(relation)) => {
                    wrong(vec![format!("This does not hold: {relation}.")])
                }
                Err(panic) => crash(panic).into(),
            },
        })
    }

    /// The relations are the problem's code and the calls that they make are the candidate's.
    /// The inner error is the candidate's panic.
    fn relate(&self, case: &P::Case, actual: &P::Output) -> Result<Result<Relations, Panic>> {
        let crashed = Cell::new(None);
        let candidate = |related: &P::Case| {
            guard::run(Party::Candidate, || (self.solve)(related)).unwrap_or_else(|panic| {
                crashed.set(Some(panic));
                std::panic::resume_unwind(Box::new(()))
            })
        };
        let check = || self.problem.check_relations(case, actual, &candidate);
        let relations = trusted(&*self.problem, Party::Reference, case, check);
        crashed.take().map_or(relations.map(Ok), |panic| Ok(Err(panic)))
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
        let survey = || (self.survey)(problem, &case);
        trials.push(match trusted(problem, Party::Validator, &case, survey)? {
            Some(situations) => Trial { situations, ..self.judge_case(&case)?.into() },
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
