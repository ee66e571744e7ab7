//! The request to stop. Whoever owns the process's signals sets it; long loops look at it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&REQUESTED)
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Runs short work that must not be dropped. Only a new request stops it.
pub fn despite<T>(work: impl FnOnce() -> T) -> T {
    let was_requested = REQUESTED.swap(false, Ordering::Relaxed);
    let result = work();
    REQUESTED.fetch_or(was_requested, Ordering::Relaxed);
    result
}
