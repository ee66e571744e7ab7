//! A difference on which the reference cannot be trusted is a suspect, and the search goes on.

use super::guarded::GuardedWorker;
use super::{Finding, Summary};
use crate::harness::Harness;
use crate::verdict::Judgement;
use twinfall_core::error::{Result, tolerate};
use twinfall_core::policy::Policy;

/// Says whether a finding's case is new to the reference, and makes it a suspect if need be.
pub fn weigh(harness: &Harness, finding: &mut Finding) -> Result<()> {
    if let Some(novelty) = harness.problem.novelty(&finding.failure)? {
        finding.remarks.push(novelty.remark);
        finding.is_doubted = !novelty.is_trusted;
        finding.is_suspect |= finding.is_doubted;
    }
    Ok(())
}

/// Whether the hit that shrank to a suspect is a failure itself. Shrinking may have slipped from the
/// candidate's bug to the reference's.
pub fn still_fails(harness: &Harness, summary: &Summary, number: usize) -> Result<bool> {
    let Some((_, hit)) = summary.hits().nth(number) else { return Ok(false) };
    let (failure, mut worker) = (&hit.failure, GuardedWorker::new(harness));
    let again =
        worker.judge(&failure.input, failure.own_answer(), Policy::strict(failure.variables));
    Ok(tolerate(again)?.and_then(Judgement::failure).is_some())
}
