//! Shrinks and weighs a failure whose format is sure: written, or learned from a validator.

use crate::formatted::Formatted;
use crate::oracle::sparing::Sparing;
use crate::shrinking::Shrinking;
use crate::verdict::{Failure, Novelty, Verdict};
use std::time::Duration;
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::TimeLimit;
use twinfall_core::shrink::READABLE_BYTES;
use twinfall_format::Format;

/// Each step that keeps a time-limit failure takes seconds, and a few of them find its size.
const TIME_FOR_SIZES: Duration = Duration::from_secs(10);

pub fn shrink_within(format: &Format, constants: &[i64], shrinking: &mut Shrinking<'_>) {
    if shrinking.limits == TimeLimit::Long && shrinking.driver.best().len() > READABLE_BYTES {
        shrinking.driver.extend(TIME_FOR_SIZES);
        return format.shrink_sizes(&mut shrinking.driver);
    }
    if shrinking.driver.best().len() > READABLE_BYTES {
        // A large case is slow to edit, and its failure often shows on a small one too.
        super::shrink::failing_samples(shrinking, &format.small_cases(constants));
    }
    format.shrink(&mut shrinking.driver, constants);
}

pub fn novelty(
    oracle: &Sparing,
    formatted: &Formatted,
    failure: &Failure,
) -> Result<Option<Novelty>> {
    let (Verdict::WrongAnswer, Some(answer), Ok(case)) =
        (failure.verdict, &failure.expected, formatted.case(failure.input.to_vec()))
    else {
        return Ok(None);
    };
    match oracle.novelty(&formatted.format, &case, answer, &failure.actual) {
        Err(Error::Interrupted) => {
            let remark = "The case is new to the reference, and an interrupt came before that could be checked on it.";
            Ok(Some(Novelty { is_trusted: false, remark: remark.into() }))
        }
        novelty => novelty,
    }
}
