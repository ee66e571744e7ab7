//! Asks the second opinions about one candidate, and lets a search pass over what they have already doubted.
//!
//! Once a suspect is listed, more cases with the same cause would tell the user nothing. If each of
//! them ended the turn and were shrunk, the search would never get to a certain failure.

use crate::codec::{Batch, Codec, Input, Output, Solve};
use crate::cross::{CrossChecks, tests_apart};
use crate::evidence::{Arbiter, Cause, Evidence, FailingTest, Opinion, Overlooked};
use crate::formatted::Formatted;
use crate::oracles::second_opinion::{Accused, Dispute, SecondOpinion};
use crate::oracles::{Assessment, Expectation, Grade, Oracle};
use crate::verdict::{Check, Verdict};
use std::sync::Arc;
use std::time::Instant;
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::{Policy, Start};

#[derive(Clone)]
pub struct Panel {
    /// The oracles, in the order in which they are asked.
    pub opinions: Vec<Arc<dyn SecondOpinion>>,
    pub candidate: Accused,
    pub format: Option<Arc<Formatted>>,
    pub overlooked: Arc<Overlooked>,
    pub cross_checks: Arc<CrossChecks>,
}

impl Panel {
    fn ask(
        &self,
        verdict: Verdict,
        input: &[u8],
        answer: Option<&[u8]>,
        output: &[u8],
    ) -> Result<Option<Opinion>> {
        let (candidate, format) = (&self.candidate, self.format.as_deref());
        let dispute = Dispute { candidate, format, verdict, input, answer, output };
        self.opinions.iter().find_map(|it| it.opinion(&dispute).transpose()).transpose()
    }
}

impl Arbiter for Panel {
    fn opinion(&self, evidence: &Evidence) -> Result<Option<Opinion>> {
        // A dialogue cannot be compared with an answer, or run again without its interactor.
        // A cross-check has no answer either, and brings its own doubt.
        if [Check::Interactor, Check::Relation].contains(&evidence.check) {
            return Ok(None);
        }
        let Evidence { verdict, input, expected, actual, .. } = evidence;
        match self.ask(*verdict, input, expected.as_deref(), actual) {
            Err(Error::Interrupted) => Ok(Some(Opinion::Doubted(
                Cause::Reference,
                "The run was interrupted before twinfall could check which program is wrong."
                    .into(),
            ))),
            opinion => opinion,
        }
    }

    fn prepare(&self) {
        self.opinions.iter().for_each(|it| it.prepare());
    }

    fn failing_test(&self, evidence: &Evidence) -> Result<Option<FailingTest>> {
        tests_apart::failing_test(&self.cross_checks.setting, evidence)
    }

    fn overlooked(&self) -> &Overlooked {
        &self.overlooked
    }
}

/// An oracle that does not report a wrong output whose cause of doubt is overlooked.
pub struct Overlooking<O> {
    pub oracle: O,
    pub panel: Arc<Panel>,
}

impl<C: Codec, O: Oracle<C>> Oracle<C> for Overlooking<O> {
    fn assess(
        &mut self,
        codec: &C,
        inputs: &[&Input<C>],
        mut policy: Policy,
    ) -> Result<Batch<Result<Assessment<C>>>> {
        // The candidate now gets little time for a case, so the reference is hurried as it is when a
        // search is about to end.
        if policy.start == Start::Checked && self.panel.overlooked.has(Cause::Time) {
            policy.deadline = Some(Instant::now());
        }
        self.oracle.assess(codec, inputs, policy)
    }

    fn grade(
        &mut self,
        codec: &C,
        case: &C::Case,
        expectation: &Expectation<C>,
        output: &Output<C>,
        candidate: Option<&Solve<C>>,
        policy: Policy,
    ) -> Result<Grade> {
        let grade = self.oracle.grade(codec, case, expectation, output, candidate, policy);
        let (panel, overlooked) = (&self.panel, &self.panel.overlooked);
        let cause = || {
            let answer = expectation.output.as_ref().map(|it| it.text(codec));
            let (input, output) = (codec.case_text(case), output.text(codec));
            let opinion = panel.ask(Verdict::WrongAnswer, &input, answer.as_deref(), &output)?;
            Ok::<_, Error>(opinion.and_then(|it| it.cause()))
        };
        let is_overlooked = match &grade {
            Ok(Grade::Wrong(_)) if !overlooked.is_empty() => {
                cause()?.is_some_and(|it| overlooked.has(it))
            }
            // A checker gives up when an output is better than the answer, which may be the reference's overflow.
            Err(Error::Blame(_)) => panel.format.is_some() && cause()? == Some(Cause::Reference),
            _ => false,
        };
        if is_overlooked { Ok(Grade::Doubtful) } else { grade }
    }

    fn may_run_warm(&self) -> bool {
        self.oracle.may_run_warm()
    }
}
