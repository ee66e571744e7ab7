//! The request to stop. Whoever owns the process's signals sets it; long loops look at it.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// What stops one thread's work, and what does not.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Stops the work as an interrupt would, while the rest of the process goes on.
    cancelled: Option<Arc<AtomicBool>>,
    /// Until then, an interrupt is ignored.
    grace: Option<Instant>,
    /// Then the work is stopped as an interrupt would stop it.
    deadline: Option<Instant>,
}

thread_local! {
    static SCOPE: RefCell<Scope> = RefCell::default();
}

impl Scope {
    pub fn cancelled_by(flag: &Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(Arc::clone(flag)), ..Self::default() }
    }

    /// This thread's scope, for the threads that work on its behalf.
    pub fn current() -> Self {
        SCOPE.with_borrow(Self::clone)
    }

    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = SCOPE.replace(self);
        let result = work();
        SCOPE.set(outer);
        result
    }
}

pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&REQUESTED)
}

pub fn requested() -> bool {
    SCOPE.with_borrow(|Scope { cancelled, grace, deadline }| {
        (REQUESTED.load(Relaxed)
            || cancelled.as_ref().is_some_and(|it| it.load(Relaxed))
            || deadline.is_some_and(|it| Instant::now() >= it))
            && grace.is_none_or(|end| Instant::now() >= end)
    })
}

/// Gives work that should not be dropped half a second, so that an interrupt is still obeyed within one.
pub fn despite<T>(work: impl FnOnce() -> T) -> T {
    let grace = Some(Instant::now() + Duration::from_millis(500));
    Scope { grace, ..Scope::current() }.run(work)
}

/// Runs work that is interrupted at a deadline, if there is one.
pub fn until<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    let scope = Scope::current();
    Scope { deadline: scope.deadline.into_iter().chain(deadline).min(), ..scope }.run(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_scope_stops_its_own_work_alone() {
        Scope::cancelled_by(&Arc::new(true.into())).run(|| {
            assert!(requested());
            assert!(!std::thread::spawn(requested).join().unwrap());
        });
        assert!(!requested());
    }

    #[test]
    fn the_earliest_deadline_counts() {
        let (past, future) =
            (Some(Instant::now()), Some(Instant::now() + Duration::from_secs(999)));
        assert!(until(past, || until(future, requested)) && !until(future, requested));
    }
}
