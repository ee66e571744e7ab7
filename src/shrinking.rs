//! Shrinks a failure: the driver, with the predicate that an input fails in the same way.

use crate::problem::Problem;
use crate::verdict::{Failure, Judgement};
use twinfall_core::policy::TimeLimit;
use twinfall_core::shrink::{Answer, Budget, Driver, Predicate, Shrinker, shrinker};

/// Judges an input, or gives `None` when it can judge no more. It is told the best failure so far.
type Judge<'a> = dyn FnMut(&[u8], &Failure) -> Option<Judgement> + 'a;

pub struct SameFailure<'a> {
    /// The failure on the driver's best input.
    pub best: Failure,
    /// A failure counts only if it passes this test too.
    pub is_credible: Box<dyn Fn(&Failure) -> bool>,
    /// A generator's smaller case may take the failure's place even if it fails in another way.
    pub allows_other_kinds: bool,
    judge: Box<Judge<'a>>,
}

impl SameFailure<'_> {
    /// Judges an input, and gives its failure if `is_wanted` accepts that beside the best one.
    pub fn run(
        &mut self,
        input: &[u8],
        is_wanted: impl FnOnce(&Failure, &Failure) -> bool,
    ) -> Result<Failure, Answer> {
        match (self.judge)(input, &self.best).ok_or(Answer::Stop)? {
            Judgement::Fail(it) if (self.is_credible)(&it) && is_wanted(&it, &self.best) => Ok(*it),
            Judgement::Invalid => Err(Answer::Invalid),
            _ => Err(Answer::No),
        }
    }
}

impl Predicate for SameFailure<'_> {
    fn test(&mut self, input: &[u8]) -> Answer {
        match self.run(input, Failure::is_like) {
            Ok(failure) => self.best = failure,
            Err(answer) => return answer,
        }
        Answer::Yes
    }
}

pub struct Shrinking<'a> {
    pub driver: Driver<SameFailure<'a>>,
    /// The time limit of each step.
    pub limits: TimeLimit,
    /// The smallest failing case that the generator itself made, which is valid for sure.
    pub generated: Option<Failure>,
    /// Only inference says that the best input is valid.
    pub is_inferred: bool,
    /// Sentences for the report.
    pub remarks: Vec<String>,
}

/// Where a [`Shrinking`] ended.
pub struct Shrunk {
    pub best: Failure,
    pub generated: Option<Failure>,
    pub is_inferred: bool,
    pub remarks: Vec<String>,
    /// The budget ran out, or an interrupt came.
    pub is_cut_short: bool,
}

impl<'a> Shrinking<'a> {
    pub fn new(
        failure: Failure,
        budget: Budget,
        judge: impl FnMut(&[u8], &Failure) -> Option<Judgement> + 'a,
    ) -> Self {
        let start = failure.input.to_vec();
        let (is_credible, judge) = (Box::new(|_: &Failure| true), Box::new(judge));
        let predicate =
            SameFailure { best: failure, is_credible, allows_other_kinds: false, judge };
        let (limits, generated, is_inferred, remarks) = Default::default();
        let driver = Driver::new(start, budget, predicate);
        Self { driver, limits, generated, is_inferred, remarks }
    }

    pub fn finish(self) -> Shrunk {
        let Self { driver, generated, is_inferred, remarks, .. } = self;
        let is_cut_short = driver.is_spent();
        Shrunk { best: driver.finish().best, generated, is_inferred, remarks, is_cut_short }
    }

    /// Runs `passes` on the best input, as a case of `problem`.
    pub fn with_cases<P: Problem>(
        &mut self,
        problem: &P,
        passes: impl FnOnce(&mut Shrinker<'_, P::Case>),
    ) {
        let Ok(Ok(best)) = str::from_utf8(self.driver.best()).map(|text| problem.read_case(text))
        else {
            return;
        };
        let write =
            |case: &P::Case| problem.is_valid(case).then(|| problem.write_case(case).into());
        passes(&mut shrinker(best, &mut self.driver, &write));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::{Check, Verdict};

    #[test]
    fn only_the_same_failure_is_kept() {
        let failure = |input: &[u8]| {
            let site = if input.contains(&b'a') { "here" } else { "elsewhere" }.into();
            Failure { site, ..Failure::new(Verdict::RuntimeError, Check::Reference, input.into()) }
        };
        let judge = |input: &[u8], _: &Failure| Some(failure(input).into());
        let mut driver = Shrinking::new(failure(b"bab"), Budget::USUAL, judge).driver;
        assert_eq!(
            ["b", "abb", "ca"].map(|it| driver.try_input(it.as_bytes())),
            [false, true, true]
        );
        assert_eq!(*driver.finish().best.input, b"ca");
    }
}
