//! Weighs a failure whose format is sure: written, or learned from a validator.

use crate::formatted::Formatted;
use crate::oracle::sparing::Sparing;
use crate::verdict::{Failure, Novelty, Verdict};
use twinfall_core::error::{Error, Result};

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
