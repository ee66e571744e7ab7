//! Shrinks and weighs a failure whose format is sure: written, or learned from a validator.

use crate::shrinking::Shrinking;
use std::time::Duration;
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
