//! The oracle of a problem in this process: its reference, a fast engine, a saved answer or its relations.

use super::{Assessment, Comparison, Expectation, Grade, Oracle};
use crate::codec::{Batch, Input, Output, Solve};
use crate::guard;
use crate::problem::{Problem, Relations};
use crate::verdict::Check;
use std::cell::Cell;
use twinfall_core::error::{Error, Party, Result};
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{decode, same_lines};

pub struct Reference<P: Problem> {
    /// The situations that a case meets, or `None` if it is not valid.
    pub survey: fn(&P, &P::Case) -> Option<u64>,
    pub fast: Option<FastEngine<P>>,
    /// How two outputs are compared when one of them is text, such as a program's output.
    pub comparison: Comparison,
}

/// A trusted fast engine, which answers the cases that the reference cannot afford.
pub struct FastEngine<P: Problem> {
    pub solve: Solve<P>,
    /// The fast engine answers every case, even one that the reference can afford. The reference
    /// then runs only to confirm a failure before it is reported.
    pub answers_all: bool,
}

/// Runs the problem's own code, whose panic is never the candidate's failure.
fn run_helper<P: Problem, T>(
    problem: &P,
    party: Party,
    case: &P::Case,
    work: impl FnOnce() -> T,
) -> Result<T> {
    guard::run(party, work).map_err(|panic| blame(problem, party, case, panic))
}

fn blame<P: Problem>(
    problem: &P,
    party: Party,
    case: &P::Case,
    what: impl std::fmt::Display,
) -> Error {
    Error::blame(party, what, Some(problem.write_case(case).as_bytes()))
}

impl<P: Problem> Default for Reference<P> {
    fn default() -> Self {
        let survey = |problem: &P, case: &P::Case| problem.is_valid(case).then_some(0);
        Self { survey, fast: None, comparison: Comparison::Lines }
    }
}

impl<P: Problem> Reference<P> {
    /// What is expected of a case that is known to be valid.
    pub fn expect(&self, problem: &P, input: &Input<P>, policy: Policy) -> Result<Expectation<P>> {
        let Input { case, answer: saved, .. } = input;
        let first = self.fast.as_ref().filter(|fast| fast.answers_all);
        let solve = || {
            let wants_reference = first.is_none() || policy.start == Start::Alone;
            let reference =
                (wants_reference && problem.can_afford(case)).then(|| problem.reference(case));
            let stand_in = self.fast.as_ref().filter(|_| reference.is_none() && saved.is_none());
            (reference, first.or(stand_in).map(|fast| (fast.solve)(case)))
        };
        let (check, known) = match run_helper(problem, Party::Reference, case, solve)? {
            (Some(reference), Some(fast)) if reference != fast => {
                let what = "and the fast engine disagree, which is a bug in twinfall";
                return Err(blame(problem, Party::Reference, case, what));
            }
            (Some(reference), _) => (Check::Reference, Some(reference)),
            (None, Some(fast)) => (Check::FastEngine, Some(fast)),
            (None, None) => (Check::Relation, None),
        };
        let saved = saved.as_deref().map(decode).transpose();
        let saved = saved.map_err(|error| Error::in_file("the case's .out file", error))?;
        let (check, output) = match (known, saved) {
            (None, Some(saved)) => {
                (Check::SavedAnswer, Some(Output::Text(saved.as_bytes().into())))
            }
            (Some(known), Some(saved))
                if !same_lines(problem.write_output(&known).as_bytes(), saved.as_bytes()) =>
            {
                let what =
                    "does not give the answer in the case's .out file: one of the two is wrong";
                return Err(blame(problem, Party::Reference, case, what));
            }
            (known, _) => (check, known.map(Output::Typed)),
        };
        Ok(Expectation { output, check, situations: 0 })
    }
}

impl<P: Problem> Oracle<P> for Reference<P> {
    fn assess(
        &mut self,
        problem: &P,
        inputs: &[&Input<P>],
        policy: Policy,
    ) -> Result<Batch<Result<Assessment<P>>>> {
        let assess = |input: &&Input<P>| {
            // Only a search counts situations, and a survey can cost as much as the reference.
            let survey = if input.index.is_some() { self.survey } else { Self::default().survey };
            let survey = || survey(problem, &input.case);
            let situations = run_helper(problem, Party::Validator, &input.case, survey)?;
            let Some(situations) = situations else {
                return Ok(Assessment::Invalid(String::new()));
            };
            Ok(Assessment::Valid(Expectation {
                situations,
                ..self.expect(problem, input, policy)?
            }))
        };
        Ok(inputs.iter().map(assess).collect())
    }

    fn grade(
        &mut self,
        problem: &P,
        case: &P::Case,
        expectation: &Expectation<P>,
        output: &Output<P>,
        candidate: Option<&Solve<P>>,
        _: Policy,
    ) -> Result<Grade> {
        let is_right = match (&expectation.output, output, candidate) {
            (Some(Output::Typed(expected)), Output::Typed(actual), _) => {
                run_helper(problem, Party::Checker, case, || expected == actual)?
            }
            (Some(expected), ..) => {
                self.comparison.accepts(None, &expected.text(problem), &output.text(problem))
            }
            (None, Output::Typed(actual), Some(solve)) => {
                return relate(problem, case, actual, solve);
            }
            (None, ..) => return Ok(Grade::Unknown),
        };
        Ok(if is_right { Grade::Right } else { Grade::Wrong(Vec::new()) })
    }
}

/// Checks the problem's relations. A panic in them is blamed on the reference, unless it comes from a call of the candidate.
fn relate<P: Problem>(
    problem: &P,
    case: &P::Case,
    actual: &P::Output,
    solve: &Solve<P>,
) -> Result<Grade> {
    let panicked = Cell::new(None);
    let candidate = |related: &P::Case| {
        guard::run(Party::Candidate, || solve(related)).unwrap_or_else(|panic| {
            panicked.set(Some(panic));
            std::panic::resume_unwind(Box::new(()))
        })
    };
    let check = || problem.check_relations(case, actual, &candidate);
    let relations = run_helper(problem, Party::Reference, case, check);
    if let Some(panic) = panicked.take() {
        return Ok(Grade::Panicked(panic));
    }
    Ok(match relations? {
        Relations::Hold => Grade::Right,
        Relations::Unknown => Grade::Unknown,
        Relations::Broken(relation) => {
            Grade::Wrong(vec![format!("This does not hold: {relation}.")])
        }
    })
}
