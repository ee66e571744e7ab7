//! A difference on which the reference cannot be trusted is a suspect, and the search goes on.

use super::minimize::judge_afresh;
use super::{Finding, Summary};
use crate::harness::Harness;
use twinfall_core::error::Result;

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
    Ok(judge_afresh(harness, &hit.failure)?.is_some())
}
