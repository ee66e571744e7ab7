//! The further runs that one thread makes for the cross-checks.

use crate::codec::{Input, Plain};
use crate::executors::{End, Executor, ProgramExecutor};
use std::sync::Arc;
use std::time::Instant;
use twinfall_core::error::Result;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_exec::{Limits, Program};

pub struct Runs {
    candidate: Arc<Program>,
    limits: Limits,
    policy: Policy,
    is_shrinking: bool,
    /// One for each program that has been run, so that it stays warm.
    executors: Vec<ProgramExecutor>,
}

impl Runs {
    pub fn new(candidate: &Arc<Program>, limits: Limits) -> Self {
        let (policy, is_shrinking, executors) = Default::default();
        Self { candidate: Arc::clone(candidate), limits, policy, is_shrinking, executors }
    }

    /// Makes the next runs warm or cold like the run that is being checked, with its variables.
    pub(super) fn follow(&mut self, policy: Policy) {
        self.policy = Policy { limits: TimeLimit::Stated, ..policy };
        self.is_shrinking = policy.limits == TimeLimit::Step;
    }

    /// Whether the case that is being checked is a step of shrinking.
    pub fn is_shrinking(&self) -> bool {
        self.is_shrinking
    }

    pub fn is_search_over(&self) -> bool {
        self.policy.deadline.is_some_and(|it| it < Instant::now())
    }

    /// Like [`Self::candidate`], but warm even if the case is run cold. It is for the many runs
    /// that no report shows.
    pub fn candidate_warm(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let start = std::mem::replace(&mut self.policy.start, Start::Checked);
        let output = self.candidate(input);
        self.policy.start = start;
        output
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
