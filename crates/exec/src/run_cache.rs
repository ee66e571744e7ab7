//! Caches a helper's runs, so that the same job need not run again.
//!
//! Starting an interpreter costs as much as hundreds of warm cases, and one failure is confirmed
//! several times. So a cold run is reused once a second run has given the same output. A run that
//! was prefetched, while the candidate was still compiling, is reused once.

use crate::{End, Job, Run};
use parking_lot::Mutex;
use std::collections::HashMap;

const MAX_RUN_BYTES: usize = 256 << 10;
const MAX_TOTAL_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
pub struct RunCache(Mutex<Runs>);

#[derive(Debug, Default)]
struct Runs {
    entries: HashMap<blake3::Hash, Entry>,
    bytes: usize,
    is_prefetching: bool,
}

#[derive(Debug)]
struct Entry {
    run: Run,
    /// The program's [`warm_epoch`](crate::Program::warm_epoch) before the run.
    epoch: u8,
    is_confirmed: bool,
    is_unused_prefetch: bool,
}

/// The hash under which a job's run is cached. `None` if it cannot be cached: its input is large,
/// or an argument may name a file, as a checker's arguments do.
fn key(job: &Job<'_>) -> Option<blake3::Hash> {
    let is_cacheable =
        job.input.len() <= MAX_RUN_BYTES && (job.arguments.is_empty() || job.seed.is_some());
    let call = is_cacheable.then(|| format!("{:?} {:?}\n", job.seed, job.arguments))?;
    Some(blake3::Hasher::new().update(call.as_bytes()).update(job.input).finalize())
}

impl RunCache {
    pub fn set_prefetching(&self, is_prefetching: bool) {
        let mut runs = self.0.lock();
        runs.is_prefetching = is_prefetching;
        if is_prefetching {
            runs.entries.retain(|_, it| !it.run.is_warm);
        }
    }

    /// A cached run of this job that may be reused, if `fits` accepts it.
    pub fn reuse(&self, job: &Job<'_>, epoch: u8, fits: impl Fn(&Run) -> bool) -> Option<Run> {
        let mut runs = Some(self.0.lock()).filter(|it| !it.entries.is_empty())?;
        let is_prefetching = runs.is_prefetching;
        let entry =
            runs.entries.get_mut(&key(job)?).filter(|it| it.epoch == epoch && fits(&it.run))?;
        let was_unused = entry.is_unused_prefetch;
        entry.is_unused_prefetch &= is_prefetching;
        (entry.is_confirmed || was_unused).then(|| entry.run.clone())
    }

    /// Stores one run. `has_agreed` says that a warm run outside this cache gave the same output.
    pub fn store(&self, job: &Job<'_>, run: &Run, epoch: u8, has_agreed: bool) {
        self.0.lock().store(job, run, epoch, has_agreed);
    }

    /// Stores a batch of a search's cases, but only while prefetching.
    pub fn store_batch(&self, jobs: &[Job<'_>], batch: &[Run], epoch: u8) {
        let mut runs = self.0.lock();
        if runs.is_prefetching {
            jobs.iter().zip(batch).for_each(|(job, run)| runs.store(job, run, epoch, false));
        }
    }
}

impl Runs {
    fn store(&mut self, job: &Job<'_>, run: &Run, epoch: u8, has_agreed: bool) {
        let bytes = run.stdout.len() + run.stderr.len();
        let Some(key) = key(job) else { return };
        let earlier = self.entries.remove(&key);
        if run.end != End::Exited(0) || bytes > MAX_RUN_BYTES {
            return;
        }
        self.bytes += size_of::<Entry>() + bytes;
        if self.bytes > MAX_TOTAL_BYTES {
            (self.entries, self.bytes) = Default::default();
        }
        let has_agreed = earlier.map_or(has_agreed, |it| it.run.stdout == run.stdout);
        let (is_confirmed, is_unused_prefetch) = (has_agreed && !run.is_warm, self.is_prefetching);
        self.entries
            .insert(key, Entry { run: run.clone(), epoch, is_confirmed, is_unused_prefetch });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cold(output: &str) -> Run {
        Run { is_warm: false, ..Run::warm(0, output.into()) }
    }

    #[test]
    fn a_cold_run_is_reused_only_when_another_has_agreed() {
        let (run_cache, job) = (RunCache::default(), Job::default());
        let is_reused_after = |output| {
            run_cache.store(&job, &cold(output), 0, false);
            run_cache.reuse(&job, 0, |_| true).is_some()
        };
        assert_eq!(["a", "b", "b"].map(is_reused_after), [false, false, true]);
        assert!(run_cache.reuse(&Job { input: b"1", ..job.clone() }, 0, |_| true).is_none());
    }

    #[test]
    fn a_prefetched_run_is_reused_once_and_only_in_its_epoch() {
        let (run_cache, jobs) = (RunCache::default(), [Job::default()]);
        run_cache.set_prefetching(true);
        run_cache.store_batch(&jobs, &[Run::warm(0, "a".into())], 0);
        run_cache.set_prefetching(false);
        let is_reused = |epoch| run_cache.reuse(&jobs[0], epoch, |_| true).is_some();
        assert_eq!([1, 0, 0].map(is_reused), [false, true, false]);
    }
}
