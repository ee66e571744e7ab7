//! How much time and how many threads a diagnosis may take.

use crate::guard::STACK_BYTES;
use std::thread;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt::Context;

/// `stress` promises its diagnosis within a second, and stopping the programs takes a moment too.
const CHEAP_TIME: Duration = Duration::from_millis(850);
/// Each thread builds mutants of its own, and more builds at once only slow each other down.
const MAX_JOBS: usize = 8;

#[derive(Clone)]
pub struct Effort {
    pub deadline: Instant,
    /// The user has asked why. Otherwise only a near input and a line that stands out are sought.
    pub is_thorough: bool,
    pub jobs: usize,
}

/// A limit that has one value for `stress`, and another for `why`.
pub struct ByEffort<T> {
    pub cheap: T,
    pub thorough: T,
}

impl Effort {
    pub fn cheap(jobs: usize) -> Self {
        Self { is_thorough: false, ..Self::thorough(Instant::now() + CHEAP_TIME, jobs) }
    }

    pub fn thorough(deadline: Instant, jobs: usize) -> Self {
        Self { deadline, is_thorough: true, jobs: jobs.min(MAX_JOBS) }
    }

    pub(super) fn for_further_finding(&self) -> Self {
        let cheap = Self::cheap(self.jobs);
        Self { deadline: cheap.deadline.min(self.deadline), ..cheap }
    }

    pub(super) fn choose<T>(&self, ByEffort { cheap, thorough }: ByEffort<T>) -> T {
        if self.is_thorough { thorough } else { cheap }
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// The end of a step that takes `usual`, or `share` of the time that is left if that is less.
    pub(super) fn end_of_step(&self, usual: Duration, share: f64) -> Instant {
        Instant::now() + usual.min(self.time_left().mul_f64(share))
    }

    /// Runs `work` on each thread, with the thread's number.
    pub(super) fn on_all_threads(&self, work: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
        on_threads(self.jobs, work)
    }
}

fn on_threads(count: usize, work: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
    if count <= 1 {
        return work(0);
    }
    let (last, others) = beside(|| work(count - 1), || on_threads(count - 1, work))?;
    // A fault of the machine must not be hidden by another thread's deadline.
    if matches!(last, Err(Error::Machine(_))) { last } else { others.and(last) }
}

/// Runs `other` on a new thread, which stops when this one has to, and `own` on this one.
pub fn beside<A: Send, B>(
    other: impl FnOnce() -> A + Send,
    own: impl FnOnce() -> B,
) -> Result<(A, B)> {
    let context = Context::current();
    thread::scope(|threads| {
        let thread = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(threads, || context.run(other));
        let thread = thread.map_err(|cause| Error::machine("start a thread", cause))?;
        let own = own();
        Ok((thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), own))
    })
}
