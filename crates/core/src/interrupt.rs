//! Cooperative cancellation. Long loops poll [`requested`], which turns true after Ctrl-C, or when
//! the thread's [`Context`] is cancelled or passes its deadline.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The conditions besides Ctrl-C under which one thread's work stops.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// Each stops the work as an interrupt would, while the rest of the process goes on.
    cancelled: Vec<Arc<AtomicBool>>,
    /// Every request to stop is ignored before this time.
    grace: Option<Instant>,
    /// The work is stopped at this time.
    deadline: Option<Instant>,
}

thread_local! {
    static CONTEXT: RefCell<Context> = RefCell::default();
}

impl Context {
    pub fn cancelled_by(flag: &Arc<AtomicBool>) -> Self {
        Self::default().also_cancelled_by(flag)
    }

    pub fn also_cancelled_by(mut self, flag: &Arc<AtomicBool>) -> Self {
        self.cancelled.push(Arc::clone(flag));
        self
    }

    /// This thread's context, for the threads that work on its behalf.
    pub fn current() -> Self {
        CONTEXT.with_borrow(Self::clone)
    }

    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = CONTEXT.replace(self);
        let result = work();
        CONTEXT.set(outer);
        result
    }
}

pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&REQUESTED)
}

pub fn requested() -> bool {
    CONTEXT.with_borrow(|Context { cancelled, grace, deadline }| {
        (REQUESTED.load(Relaxed)
            || cancelled.iter().any(|it| it.load(Relaxed))
            || deadline.is_some_and(|it| Instant::now() >= it))
            && grace.is_none_or(|end| Instant::now() >= end)
    })
}

/// Runs important work, ignoring requests to stop for its first 500 ms. Ctrl-C still takes effect
/// within a second.
pub fn with_grace_period<T>(work: impl FnOnce() -> T) -> T {
    let grace = Some(Instant::now() + Duration::from_millis(500));
    Context { grace, ..Context::current() }.run(work)
}

/// Runs work that is interrupted at a deadline, if there is one.
pub fn with_deadline<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    let context = Context::current();
    Context { deadline: context.deadline.into_iter().chain(deadline).min(), ..context }.run(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_context_stops_only_its_own_work() {
        Context::cancelled_by(&Arc::new(true.into())).run(|| {
            assert!(requested());
            assert!(!std::thread::spawn(requested).join().unwrap());
        });
        assert!(!requested());
    }

    #[test]
    fn the_earliest_deadline_counts() {
        let (past, future) =
            (Some(Instant::now()), Some(Instant::now() + Duration::from_secs(999)));
        assert!(
            with_deadline(past, || with_deadline(future, requested))
                && !with_deadline(future, requested)
        );
    }
}
