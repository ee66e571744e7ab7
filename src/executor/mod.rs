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
use crate::verdict::Failure;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_core::policy::Policy;
use twinfall_core::variables::Variables;

/// One thread's runs of a candidate.
pub trait Executor<C: Codec> {
    /// Runs one or more inputs from the start of `inputs`. `longest_answer` gives the bytes of the
    /// longest output that is expected, if all are known.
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

    /// Is told of a failure and its CPU time, and may add to its notes.
    fn note_failure(&mut self, _failure: &mut Failure, _cpu: Duration) {}

    /// Is told that a case which failed warm has passed in a fresh process.
    fn distrust_warm_runs(&mut self, _input: &[u8]) {}
}

/// What one run gave.
pub struct Observation<C: Codec> {
    pub end: End,
    pub output: Output<C>,
    /// How a run ended that did not finish, one sentence each.
    pub notes: Vec<String>,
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
    /// By an interactor.
    Rejected,
    /// It holds the panic's place, the signal or the exit status.
    Crashed(String),
    OverTime,
    OverMemory,
    OverOutput,
    /// A sanitized twin broke a limit or did not start, which says nothing about the candidate.
    Inconclusive,
}

impl<C: Codec> Observation<C> {
    pub fn new(end: End, output: Output<C>) -> Self {
        let (notes, stderr, cpu, is_warm, variables, is_dialogue) = Default::default();
        Self { end, output, notes, stderr, cpu, is_warm, variables, is_dialogue }
    }
}
