//! Checks an output when nothing knows the right answer: there is no reference, or the case is too
//! large for it.
//!
//! Each [`CrossCheck`] holds the output against something else that is at hand, such as the samples'
//! answers or the solution's own output on a related input. They are part of the oracle, so the
//! search, shrinking and `replay` all use them.

mod builds;
mod form;
mod peers;
mod runs;
mod symmetries;
pub mod tests_apart;

pub use peers::Peer;
pub use runs::Runs;

use crate::codec::{Batch, Codec, Input, Output, Solve};
use crate::evidence::{Cause, Overlooked};
use crate::executors::ProgramExecutor;
use crate::formatted::Formatted;
use crate::oracles::judges::Judges;
use crate::oracles::second_opinion::Accused;
use crate::oracles::{Assessment, Expectation, Grade, Objection, Oracle};
use crate::paths::real;
use crate::spec::ProblemSpec;
use crate::verdict::Check;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_core::policy::{Policy, Start, TimeLimit};

/// One way to check an output without its answer. All threads share it.
pub trait CrossCheck: Send + Sync {
    /// `None` if nothing is wrong with the output, or if this check cannot tell.
    ///
    /// If it objects to a case of a search, it must object to the same case outside a search too.
    /// Otherwise the warm runner would be blamed for the difference.
    fn inspect(&self, case: &Answered<'_>, runs: &mut Runs) -> Result<Option<Objection>>;

    /// Whether it can object with no doubt. Such a check goes on after a suspect has been listed.
    fn can_be_certain(&self) -> bool {
        false
    }

    /// Whether it still has something to say about an output that a checker has accepted.
    fn heeds_checker(&self) -> bool {
        false
    }
}

/// An input, and the output with which the candidate ended cleanly on it.
pub struct Answered<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    /// This is one of a search's many cases, so a check may skip it or do only a part of its work.
    /// Otherwise it is being confirmed, shrunk or replayed.
    pub is_searched: bool,
}

/// What the checks of one candidate are made from.
pub struct Setting {
    pub spec: Arc<ProblemSpec>,
    pub judges: Arc<Judges>,
    pub candidate: Accused,
    /// The solutions that are not known to be right. The candidate may be one of them.
    pub peers: Arc<[Peer]>,
    /// The written, stated or learned format, if there is one.
    pub format: Option<Arc<Formatted>>,
    /// Every input that the format accepts is valid.
    pub is_format_sure: bool,
}

impl Setting {
    /// The format is written or stated. A learned one is not at hand when a case is replayed.
    fn is_format_saved(&self) -> bool {
        self.spec.format.is_some() || self.spec.usable_statement().is_some()
    }

    fn other_solutions(&self) -> Vec<&Peer> {
        let own = self.candidate.path.as_deref().map(real);
        self.peers.iter().filter(|it| Some(real(&it.path)) != own).collect()
    }
}

type NewCheck = fn(&Arc<Setting>) -> Option<Box<dyn CrossCheck>>;

/// The checks, with the surest first. Making one must be quick, since most runs never ask it.
const CHECKS: &[NewCheck] =
    &[form::new, tests_apart::new, peers::new, builds::new, symmetries::new];

/// The checks that apply to one candidate.
pub struct CrossChecks {
    pub setting: Arc<Setting>,
    checks: Vec<Box<dyn CrossCheck>>,
}

impl CrossChecks {
    pub fn new(setting: Setting) -> Self {
        let setting = Arc::new(setting);
        Self { checks: CHECKS.iter().filter_map(|new| new(&setting)).collect(), setting }
    }

    /// The checks for an output that `judge` has accepted without an answer.
    fn after(&self, judge: Check) -> impl Iterator<Item = &dyn CrossCheck> {
        let all = self.checks.iter().map(Box::as_ref);
        all.filter(move |it| {
            judge == Check::Limits || (judge == Check::Checker && it.heeds_checker())
        })
    }
}

/// An oracle that asks the cross-checks about each output for which it has no answer itself.
pub struct CrossChecking<O> {
    oracle: O,
    checks: Arc<CrossChecks>,
    overlooked: Arc<Overlooked>,
    /// `None` if the candidate is a sanitized copy, whose outputs the ordinary build has given too.
    runs: Option<Runs>,
}

impl<O> CrossChecking<O> {
    pub fn new(
        oracle: O,
        checks: &Arc<CrossChecks>,
        overlooked: &Arc<Overlooked>,
        executor: &ProgramExecutor,
    ) -> Self {
        let runs = (!executor.is_sanitized_copy())
            .then(|| Runs::new(executor.program(), checks.setting.candidate.limits));
        Self { oracle, checks: Arc::clone(checks), overlooked: Arc::clone(overlooked), runs }
    }

    fn has_checks_for<C: Codec>(&self, expectation: &Expectation<C>) -> bool {
        expectation.output.is_none() && self.checks.after(expectation.check).next().is_some()
    }

    fn objection(
        &mut self,
        input: &[u8],
        output: &[u8],
        judge: Check,
        policy: Policy,
    ) -> Result<Grade> {
        let Some(runs) = &mut self.runs else { return Ok(Grade::Right) };
        runs.follow(policy);
        let is_searched = (policy.limits, policy.start) == (TimeLimit::Stated, Start::Checked)
            && !policy.is_given;
        let case = Answered { input, output, is_searched };
        // One such suspect is enough for a report.
        let wants_certainty = is_searched && self.overlooked.has(Cause::Relation);
        let mut doubted = None;
        for check in self.checks.after(judge) {
            let has_suspect = wants_certainty || doubted.is_some();
            if has_suspect && !check.can_be_certain() {
                continue;
            }
            match check.inspect(&case, runs)?.map(Box::new) {
                Some(it) if it.doubt.is_none() => return Ok(Grade::Objected(it)),
                objection if !has_suspect => doubted = objection,
                _ => {}
            }
        }
        Ok(doubted.map_or(Grade::Right, Grade::Objected))
    }
}

impl<C: Codec, O: Oracle<C>> Oracle<C> for CrossChecking<O> {
    fn assess(
        &mut self,
        codec: &C,
        inputs: &[&Input<C>],
        policy: Policy,
    ) -> Result<Batch<Result<Assessment<C>>>> {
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
        match self.oracle.grade(codec, case, expectation, output, candidate, policy)? {
            Grade::Right if self.has_checks_for(expectation) && !policy.needs_no_answer => self
                .objection(&codec.case_text(case), &output.text(codec), expectation.check, policy),
            grade => Ok(grade),
        }
    }

    fn may_run_warm(&self) -> bool {
        self.oracle.may_run_warm()
    }
}
