//! The runs of a helper that need not be made again.
//!
//! Starting an interpreter costs as much as hundreds of warm cases, and one failure is confirmed
//! several times. So a fresh run stands for all later ones once another run has agreed with it.
//! A run that was made *ahead*, while the candidate was still compiled, stands for the next one.

use crate::{End, Job, Run};
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

const LARGEST_RUN: usize = 256 << 10;
const MOST_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
pub struct Memo(Mutex<Runs>);

#[derive(Debug, Default)]
struct Runs {
    known: HashMap<blake3::Hash, Known>,
    bytes: usize,
    is_ahead: bool,
}

#[derive(Debug)]
struct Known {
    run: Run,
    /// The value of [`crate::Program::doubt`] before the run.
    doubt: u8,
    is_confirmed: bool,
    is_unclaimed: bool,
}

/// `None` if an argument may name a file, as a checker's do.
fn key(job: &Job<'_>) -> Option<blake3::Hash> {
    let is_known =
        job.input.len() <= LARGEST_RUN && (job.arguments.is_empty() || job.seed.is_some());
    let call = is_known.then(|| format!("{:?} {:?}\n", job.seed, job.arguments))?;
    Some(blake3::Hasher::new().update(call.as_bytes()).update(job.input).finalize())
}

impl Memo {
    fn lock(&self) -> MutexGuard<'_, Runs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_ahead(&self, is_ahead: bool) {
        let mut runs = self.lock();
        runs.is_ahead = is_ahead;
        if is_ahead {
            runs.known.retain(|_, it| !it.run.is_warm);
        }
    }

    /// A run that can stand for a new one of this job, if `fits` accepts it.
    pub fn claim(&self, job: &Job<'_>, doubt: u8, fits: impl Fn(&Run) -> bool) -> Option<Run> {
        let mut runs = Some(self.lock()).filter(|it| !it.known.is_empty())?;
        let is_ahead = runs.is_ahead;
        let known =
            runs.known.get_mut(&key(job)?).filter(|it| it.doubt == doubt && fits(&it.run))?;
        let was_unclaimed = known.is_unclaimed;
        known.is_unclaimed &= is_ahead;
        (known.is_confirmed || was_unclaimed).then(|| known.run.clone())
    }

    /// Is told of a single run. A warm one that is not noted here may have `agreed` with it.
    pub fn note(&self, job: &Job<'_>, run: &Run, doubt: u8, has_agreed: bool) {
        self.lock().note(job, run, doubt, has_agreed);
    }

    /// A search's cases are only noted when they are made ahead.
    pub fn note_batch(&self, jobs: &[Job<'_>], batch: &[Run], doubt: u8) {
        let mut runs = self.lock();
        if runs.is_ahead {
            jobs.iter().zip(batch).for_each(|(job, run)| runs.note(job, run, doubt, false));
        }
    }
}

impl Runs {
    fn note(&mut self, job: &Job<'_>, run: &Run, doubt: u8, has_agreed: bool) {
        let bytes = run.stdout.len() + run.stderr.len();
        let Some(key) = key(job) else { return };
        let earlier = self.known.remove(&key);
        if run.end != End::Exited(0) || bytes > LARGEST_RUN {
            return;
        }
        self.bytes += size_of::<Known>() + bytes;
        if self.bytes > MOST_BYTES {
            (self.known, self.bytes) = Default::default();
        }
        let has_agreed = earlier.map_or(has_agreed, |it| it.run.stdout == run.stdout);
        let (is_confirmed, is_unclaimed) = (has_agreed && !run.is_warm, self.is_ahead);
        self.known.insert(key, Known { run: run.clone(), doubt, is_confirmed, is_unclaimed });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fresh(output: &str) -> Run {
        Run { is_warm: false, ..Run::warm(0, output.into()) }
    }

    #[test]
    fn a_fresh_run_stands_only_when_another_has_agreed() {
        let (memo, job) = (Memo::default(), Job::default());
        let stands_after = |output| {
            memo.note(&job, &fresh(output), 0, false);
            memo.claim(&job, 0, |_| true).is_some()
        };
        assert_eq!(["a", "b", "b"].map(stands_after), [false, false, true]);
        assert!(memo.claim(&Job { input: b"1", ..job.clone() }, 0, |_| true).is_none());
    }

    #[test]
    fn a_run_made_ahead_stands_once_and_while_its_runner_is_trusted() {
        let (memo, jobs) = (Memo::default(), [Job::default()]);
        memo.set_ahead(true);
        memo.note_batch(&jobs, &[Run::warm(0, "a".into())], 0);
        memo.set_ahead(false);
        let stands = |doubt| memo.claim(&jobs[0], doubt, |_| true).is_some();
        assert_eq!([1, 0, 0].map(stands), [false, true, false]);
    }
}
