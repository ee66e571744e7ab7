//! Finds out why a warm batch gave no result: one of its jobs, or the warm runner itself.

use super::checks::FAILS;
use super::{MAX_BATCH_TIME, Runner, is_clean};
use crate::warm::BatchError;
use crate::{End, Job, Run};
use std::time::{Duration, Instant};
use twinfall_core::error::Result;

/// A helper that may fail is believed to be over its time limit without a cold run, if the limit
/// is at most this. Such a limit only guards the search's time, and need not be exact.
const MAX_ROUGH_LIMIT: Duration = Duration::from_millis(600);

pub fn warm_time_out() -> Run {
    Run { end: End::OverTime, ..Run::warm(0, Vec::new()) }
}

impl Runner {
    /// Gives runs for one or more of the batch's first jobs.
    pub(super) fn after_failed_batch(
        &mut self,
        jobs: &[Job<'_>],
        error: BatchError,
    ) -> Result<Vec<Run>> {
        match (error, jobs) {
            (BatchError::Stuck(at), _) if self.may_believe_time_out() => {
                self.run_before_time_out(&jobs[..at])
            }
            (_, [job]) => self.rerun_failed_batch(job, error),
            _ => self.run_singly(jobs, error),
        }
    }

    /// A cold run must have shown once that the program's time-outs are not its warm runner's.
    fn may_believe_time_out(&self) -> bool {
        self.history.has_confirmed_time_out && self.policy.limits.time <= MAX_ROUGH_LIMIT
    }

    /// Runs again the jobs of a batch that came before one that timed out, and adds that time-out.
    fn run_before_time_out(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let mut runs = if jobs.is_empty() { Vec::new() } else { self.run_checked(jobs)? };
        runs.extend((runs.len() == jobs.len()).then(warm_time_out));
        Ok(runs)
    }

    /// Runs the jobs of a failed batch one by one, to find the one that caused the failure.
    fn run_singly(&mut self, jobs: &[Job<'_>], error: BatchError) -> Result<Vec<Run>> {
        let (level, started, mut runs) = (self.level, Instant::now(), Vec::new());
        for job in jobs {
            runs.extend(self.run_checked(std::slice::from_ref(job))?);
            let has_failed = runs.last().is_some_and(|run| !is_clean(job, run));
            if has_failed || self.level != level || started.elapsed() > MAX_BATCH_TIME {
                return Ok(runs);
            }
        }
        // No job fails by itself, so the cause was state that earlier cases had left behind.
        if !matches!(
            error,
            BatchError::OverLimit
                | BatchError::Stuck(_)
                | BatchError::Withdrawn
                | BatchError::Overruled
        ) {
            self.fall_back(FAILS);
        }
        Ok(runs)
    }

    /// Repeats in a fresh process a job whose warm batch failed although it held only that job. If
    /// the job now passes and `error` points to the warm runner, the program's cases are isolated
    /// more strictly from now on.
    fn rerun_failed_batch(&mut self, job: &Job<'_>, error: BatchError) -> Result<Vec<Run>> {
        let started = Instant::now();
        let cold = self.run_cold(job)?;
        let what = match error {
            BatchError::Broken => Some("ended the runner, though it ends well in a fresh process"),
            BatchError::CannotReset => {
                Some("started a thread or a process that the runner cannot undo")
            }
            BatchError::LeftFiles => Some("left a file that the next case would see"),
            // A warm run gets less time, so a slow case proves nothing here.
            BatchError::OverLimit | BatchError::Stuck(_)
                if started.elapsed() < self.warm_limits().time / 4 =>
            {
                Some("broke a limit that it keeps in a fresh process")
            }
            BatchError::OverLimit
            | BatchError::Stuck(_)
            | BatchError::Withdrawn
            | BatchError::Overruled => None,
        };
        self.history.has_confirmed_time_out |= cold.end.is_time_out();
        if let (Some(what), End::Exited(0)) = (what, cold.end) {
            self.fall_back_on_input(job.input, what);
        }
        Ok(vec![cold])
    }
}
