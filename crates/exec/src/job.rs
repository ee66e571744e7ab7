//! What one run of a program is given.

use std::ffi::OsString;

#[derive(Clone, Debug, Default)]
pub struct Job<'a> {
    pub arguments: Vec<OsString>,
    pub input: &'a [u8],
    /// A generator's seed, or the number that chooses a mutant.
    pub seed: Option<u32>,
    /// The job runs cold, whatever the policy says.
    pub is_cold: bool,
    /// A bad end only drops the case, so it is repeated cold no more often than a good one.
    pub may_fail: bool,
}

impl<'a> Job<'a> {
    /// A job that has only standard input.
    pub fn with_input(input: &'a [u8]) -> Self {
        Self { input, ..Self::default() }
    }
}
