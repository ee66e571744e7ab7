//! Connects the shrink driver to the candidate: a smaller input is accepted if it fails in the same way.

use crate::evidence::{Evidence, Judgement};
use crate::problem::Problem;
use crate::profile::Profile;
use twinfall_core::policy::TimeLimit;
use twinfall_core::shrink::{Answer, Budget, Driver, Predicate, Shrinker, shrinker};

/// Judges an input, or gives `None` if it can judge no more. The second argument is the best evidence so far.
type Judge<'a> = dyn FnMut(&[u8], &Evidence) -> Option<Judgement> + 'a;

pub struct SameFailure<'a> {
    /// The failure on the driver's best input.
    pub best: Evidence,
    /// Evidence that fails this test is ignored. It is used to drop inputs that look invalid.
    pub is_credible: Box<dyn Fn(&Evidence) -> bool>,
    /// Whether a smaller case from the user's generator may replace `best` even if it has another
    /// verdict or crash site.
    pub allows_other_kinds: bool,
    judge: Box<Judge<'a>>,
}

impl SameFailure<'_> {
    /// Judges an input, and returns its evidence if `is_wanted(new, best)` holds.
    pub fn run(
        &mut self,
        input: &[u8],
        is_wanted: impl FnOnce(&Evidence, &Evidence) -> bool,
    ) -> Result<Evidence, Answer> {
        match (self.judge)(input, &self.best).ok_or(Answer::Stop)? {
            Judgement::Fail(it) if (self.is_credible)(&it) && is_wanted(&it, &self.best) => Ok(*it),
            Judgement::Invalid(_) => Err(Answer::Invalid),
            _ => Err(Answer::No),
        }
    }
}

impl Predicate for SameFailure<'_> {
    fn test(&mut self, input: &[u8]) -> Answer {
        // A certain failure must not be traded for a smaller suspect.
        let is_same = |it: &Evidence, best: &Evidence| {
            (it.is_like(best) || it.settles(best))
                && (it.doubts.is_empty() || !best.doubts.is_empty())
        };
        match self.run(input, is_same) {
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
    pub report: ShrinkReport,
}

/// What the passes have to say about the result.
#[derive(Default)]
pub struct ShrinkReport {
    /// The smallest failing case that the generator itself made, which is certainly valid.
    pub generated: Option<Evidence>,
    /// No generator made the best input, and no validator has accepted it.
    pub is_unvalidated: bool,
    /// Why the best input is slow, if shrinking has found a recipe for it.
    pub profile: Option<Profile>,
    pub remarks: Vec<String>,
    /// The budget ran out, or an interrupt came.
    pub is_cut_short: bool,
}

impl<'a> Shrinking<'a> {
    pub fn new(
        failure: Evidence,
        budget: Budget,
        judge: impl FnMut(&[u8], &Evidence) -> Option<Judgement> + 'a,
    ) -> Self {
        let start = failure.input.to_vec();
        let (is_credible, judge) = (Box::new(|_: &Evidence| true), Box::new(judge));
        let predicate =
            SameFailure { best: failure, is_credible, allows_other_kinds: false, judge };
        let (limits, report) = Default::default();
        Self { driver: Driver::new(start, budget, predicate), limits, report }
    }

    pub fn finish(self) -> (Evidence, ShrinkReport) {
        let is_cut_short = self.driver.is_spent() && self.report.profile.is_none();
        (self.driver.finish().best, ShrinkReport { is_cut_short, ..self.report })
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
            Evidence {
                site,
                ..Evidence::new(Verdict::RuntimeError, Check::Reference, input.into())
            }
        };
        let judge = |input: &[u8], _: &Evidence| Some(failure(input).into());
        let mut driver = Shrinking::new(failure(b"bab"), Budget::USUAL, judge).driver;
        assert_eq!(
            ["b", "abb", "ca"].map(|it| driver.try_input(it.as_bytes())),
            [false, true, true]
        );
        assert_eq!(*driver.finish().best.input, b"ca");
    }
}
