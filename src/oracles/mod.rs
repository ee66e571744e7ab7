//! Oracles say whether an input is valid, what is expected, and whether an output will do.

#[cfg(feature = "cli")]
pub mod any_answer;
#[cfg(feature = "cli")]
pub mod checked_build;
#[cfg(feature = "cli")]
pub mod checker;
mod comparison;
#[cfg(feature = "cli")]
pub mod format;
#[cfg(feature = "cli")]
pub mod function;
#[cfg(feature = "cli")]
pub mod judges;
#[cfg(feature = "cli")]
pub mod kattis;
#[cfg(feature = "cli")]
pub mod limits;
#[cfg(feature = "cli")]
pub mod notation;
#[cfg(feature = "cli")]
pub mod other_answers;
#[cfg(feature = "cli")]
pub mod overflow;
#[cfg(feature = "cli")]
pub mod programs;
#[cfg(feature = "cli")]
mod rare_answers;
#[cfg(feature = "cli")]
mod reach;
#[cfg(feature = "cli")]
pub mod reals;
mod reference;
#[cfg(feature = "cli")]
pub mod second_opinion;
#[cfg(feature = "cli")]
pub mod test_reader;
#[cfg(feature = "cli")]
pub mod validators;
#[cfg(feature = "cli")]
pub mod vote;
#[cfg(feature = "cli")]
pub mod who_is_wrong;
#[cfg(feature = "cli")]
pub mod widened;
#[cfg(feature = "cli")]
pub mod witness;

pub use comparison::Comparison;
#[cfg(feature = "puzzles")]
pub use reference::FastEngine;
pub use reference::Reference;

use crate::codec::{Batch, Codec, Input, Output, Solve};
use crate::evidence::Contrast;
use crate::guard::Panic;
use crate::verdict::Check;
use twinfall_core::error::Result;
use twinfall_core::policy::Policy;

/// One thread's oracle.
pub trait Oracle<C: Codec> {
    /// Assesses a prefix of `inputs`, and at least the first. An error within the batch concerns only its own input.
    fn assess(
        &mut self,
        codec: &C,
        inputs: &[&Input<C>],
        policy: Policy,
    ) -> Result<Batch<Result<Assessment<C>>>>;

    /// `candidate` is set if the candidate is a function, which may then be asked about related cases.
    fn grade(
        &mut self,
        codec: &C,
        case: &C::Case,
        expectation: &Expectation<C>,
        output: &Output<C>,
        candidate: Option<&Solve<C>>,
        policy: Policy,
    ) -> Result<Grade>;

    /// Whether its helpers may run warm. If so, they run again in cold processes before a failure counts.
    fn may_run_warm(&self) -> bool {
        false
    }
}

/// What an oracle says about an input before the candidate runs.
pub enum Assessment<C: Codec> {
    Valid(Expectation<C>),
    /// The input is not valid. The string is the validator's objection, and may be empty.
    Invalid(String),
    /// The reference did not answer in time.
    Unanswered,
}

pub struct Expectation<C: Codec> {
    /// `None` when nothing knows the answer.
    pub output: Option<Output<C>>,
    pub check: Check,
    /// The situations that the case meets, one bit for each.
    pub situations: u64,
}

impl<C: Codec> Expectation<C> {
    /// Any output will do, so only crashes and limits count.
    pub const ONLY_LIMITS: Self = Self { output: None, check: Check::Limits, situations: 0 };

    pub fn bytes(&self, codec: &C) -> Option<usize> {
        self.output.as_ref().map(|output| output.text(codec).len())
    }
}

/// What an oracle says about an output.
pub enum Grade {
    Right,
    /// The output is wrong. The strings are remarks for the report, such as the checker's message.
    Wrong(Vec<String>),
    /// Nothing knows the answer, but a cross-check speaks against the output.
    Objected(Box<Objection>),
    /// Nothing can tell whether it is right.
    Unknown,
    /// The output differs from the answer in a way that a listed suspect shows already.
    Doubtful,
    /// The candidate panicked on a related case.
    Panicked(Panic),
}

/// What a cross-check has against an output.
#[derive(Debug)]
pub struct Objection {
    /// Names what is broken, such as a symmetry. Shrinking keeps to the cases that break the same.
    pub site: String,
    /// What was seen, one sentence each.
    pub notes: Vec<String>,
    /// Why the output may be right after all, and what would settle it. `None` makes a failure.
    pub doubt: Option<String>,
    pub contrasts: Vec<Contrast>,
}
