//! Oracles that are asked who is wrong when a candidate's output differs from the reference's answer.

use crate::evidence::Opinion;
use crate::formatted::Formatted;
use twinfall_core::error::Result;
use twinfall_format::{Case, Maxima};

/// A case that the reference may not have been written for, and the two outputs.
pub struct Dispute<'a> {
    pub format: &'a Formatted,
    pub case: &'a Case,
    /// The greatest values in the user's own cases, which the reference was written for.
    pub given: &'a Maxima,
    pub answer: &'a [u8],
    pub output: &'a [u8],
}

pub trait SecondOpinion: Send + Sync {
    /// `None` leaves the question to the next oracle. If none has an opinion, the reference is believed.
    fn opinion(&self, dispute: &Dispute<'_>) -> Result<Option<Opinion>>;
}
