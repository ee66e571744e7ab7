//! Runs whose results are never reported, such as a mutant's. Most of them are meant to fail, so
//! none is repeated cold, and none counts against the warm runner.

use super::Runner;
use crate::warm::{BatchError, Level};
use crate::{End, Job, Limits, Run};
use std::time::Duration;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::variables::Variables;

/// A new process also has to start its runtime and import its modules.
const TIME_TO_START: Duration = Duration::from_secs(2);

impl Runner {
    /// Runs a job warm if the program can. A run that ends its warm runner counts as killed.
    pub fn run_unconfirmed(
        &mut self,
        job: &Job<'_>,
        limits: Limits,
        variables: Variables,
    ) -> Result<Run> {
        let variables = variables.for_reader(self.program.variables());
        let time = limits.time + TIME_TO_START;
        let when_new = Limits { time, with_sleep: limits.with_sleep + TIME_TO_START, ..limits };
        self.policy = Policy { variables, ..Policy::new(when_new, Start::Cold) };
        self.level = self.program.level();
        if self.level == Level::Cold {
            return self.run_cold(job);
        }
        let server = self.server.take().filter(|it| it.suits(self.level, variables));
        let limits = if server.is_some() { limits } else { when_new };
        let end = match self.run_batch(server, std::slice::from_ref(job), limits) {
            _ if interrupt::requested() => return Err(Error::Interrupted),
            Ok(mut runs) => return Ok(runs.swap_remove(0)),
            Err(BatchError::CannotReset | BatchError::LeftFiles) => return self.run_cold(job),
            Err(BatchError::OverLimit | BatchError::Stuck(_)) => End::OverTime,
            Err(_) => End::Signalled(libc::SIGKILL),
        };
        Ok(Run { end, ..Run::warm(0, Vec::new()) })
    }
}
