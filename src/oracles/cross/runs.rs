//! The further runs that one thread makes for the cross-checks.

use crate::codec::{Input, Plain};
use crate::executors::{End, Executor, ProgramExecutor};
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_core::policy::{Policy, TimeLimit};
use twinfall_exec::{Limits, Program};

pub struct Runs {
    candidate: Arc<Program>,
    limits: Limits,
    policy: Policy,
    /// One for each program that has been run, so that it stays warm.
    executors: Vec<ProgramExecutor>,
}

impl Runs {
    pub fn new(candidate: &Arc<Program>, limits: Limits) -> Self {
        let (policy, executors) = Default::default();
        Self { candidate: Arc::clone(candidate), limits, policy, executors }
    }

    /// Makes the next runs warm or cold like the run that is being checked, with its variables.
    pub(super) fn follow(&mut self, policy: Policy) {
        self.policy = Policy { limits: TimeLimit::Stated, ..policy };
    }

    /// The candidate's output on another input. `None` if it crashes or breaks a limit.
    pub fn candidate(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        self.output(&Arc::clone(&self.candidate), input)
    }

    /// A program's output, within the candidate's limits. `None` if it crashes or breaks one.
    pub fn output(&mut self, program: &Arc<Program>, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let known = self.executors.iter().position(|it| Arc::ptr_eq(it.program(), program));
        if known.is_none() {
            self.executors.push(ProgramExecutor::new(program, self.limits, &Arc::default())?);
        }
        let at = known.unwrap_or(self.executors.len() - 1);
        let input = Input::new(input.into(), None);
        let run = self.executors[at].run(&Plain, &[&input], &|| None, self.policy)?.swap_remove(0);
        Ok((run.end == End::Finished).then(|| run.output.text(&Plain).into_owned()))
    }
}
