//! Executors run a candidate under a policy, and say what happened. They give no verdict.

mod function;
#[cfg(feature = "cli")]
mod interactor;
#[cfg(feature = "cli")]
mod program;

pub use function::Function;
#[cfg(feature = "cli")]
pub use interactor::Interaction;
#[cfg(feature = "cli")]
pub use program::ProgramExecutor;

use crate::codec::{Batch, Codec, Input, Output, Solve};
use crate::evidence::Evidence;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_core::policy::Policy;
use twinfall_core::variables::Variables;

/// One thread's runs of a candidate.
pub trait Executor<C: Codec> {
    /// Runs a prefix of `inputs`, and at least the first. `longest_answer` gives the length of the longest
    /// expected output, from which the output limit is set.
    fn run(
        &mut self,
        codec: &C,
        inputs: &[&Input<C>],
        longest_answer: &dyn Fn() -> Option<usize>,
        policy: Policy,
    ) -> Result<Batch<Observation<C>>>;

    /// The candidate, if it is a function in this process.
    fn function(&self) -> Option<&Solve<C>> {
        None
    }

    /// Called when the candidate has gone wrong, with the CPU time of that run. It may add notes.
    fn note_failure(&mut self, _failure: &mut Evidence, _cpu: Duration) {}

    /// Whether a warm run's failure stands even if a cold run passes.
    fn are_warm_failures_real(&self) -> bool {
        false
    }

    /// Called when a case that failed in a warm run has passed in a cold one.
    fn distrust_warm_runs(&mut self, _input: &[u8]) {}
}

/// What one run gave.
pub struct Observation<C: Codec> {
    pub end: End,
    pub output: Output<C>,
    /// How a run ended that did not finish, one sentence each.
    pub notes: Vec<String>,
    /// The program crashed without saying at which line of its source.
    pub lacks_crash_line: bool,
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    /// `None` for a call in this process.
    pub is_warm: Option<bool>,
    /// The variables that twinfall set and that this candidate reads.
    pub variables: Variables,
    /// The output is a dialogue, which its interactor has judged.
    pub is_dialogue: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    Finished,
    /// The interactor rejected the dialogue.
    Rejected,
    /// The candidate crashed. The string is the panic's place, the signal or the exit status.
    Crashed(String),
    OverTime,
    OverMemory,
    OverOutput,
    /// The run says nothing new about the candidate, as when its sanitized build breaks a limit.
    Inconclusive,
}

impl<C: Codec> Observation<C> {
    pub fn new(end: End, output: Output<C>) -> Self {
        let (notes, lacks_crash_line, stderr, cpu, is_warm, variables, is_dialogue) =
            Default::default();
        Self { end, output, notes, lacks_crash_line, stderr, cpu, is_warm, variables, is_dialogue }
    }
}
