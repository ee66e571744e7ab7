//! Catches a panic with its place, and keeps it off the terminal.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// The payload with which a planted fault says that it would have run for too long.
pub struct OutOfSteps;

#[derive(Clone, Debug, Default)]
pub struct Panic {
    /// File, line and column.
    pub site: String,
    pub message: String,
    pub out_of_steps: bool,
}

impl Panic {
    /// Unwinds again, so that [`catch`] gives the same panic.
    pub fn resume(&self) -> ! {
        SITE.set(self.site.clone());
        panic::resume_unwind(Box::new(self.message.clone()))
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "panicked at {}: {}", self.site, self.message)
    }
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static SITE: Cell<String> = const { Cell::new(String::new()) };
}

#[inline]
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(was_catching);
    result.map_err(|payload| {
        let message = payload.downcast_ref::<&str>().map(|message| message.to_string());
        let message = message.or_else(|| payload.downcast_ref::<String>().cloned());
        let out_of_steps = payload.is::<OutOfSteps>();
        Panic { site: SITE.take(), message: message.unwrap_or_default(), out_of_steps }
    })
}

/// Installs a panic hook that records where a guarded call panicked, since only a hook is told the
/// place. Other panics still go to the earlier hook.
fn install_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| match info.location() {
        Some(location) if CATCHING.get() => SITE.set(location.to_string()),
        _ => earlier(info),
    }));
}
