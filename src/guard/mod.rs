//! Surviving code in this process that panics, hangs or aborts.

mod panics;
mod watchdog;

#[cfg(feature = "puzzles")]
pub use panics::OutOfSteps;
pub use panics::Panic;
#[cfg(feature = "cli")]
pub use watchdog::report_abort;
pub use watchdog::{PARTIES, Stuck, TICK, TRUSTED_LIMIT, Watch, Watched};

use twinfall_core::error::{Error, Party};

/// The stack of each thread that runs a candidate: that of a main thread on Linux.
pub const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on behalf of `party`, in view of this thread's watchdog, and catches its panic.
#[inline]
pub fn run<T>(party: Party, work: impl FnOnce() -> T) -> Result<T, Panic> {
    let outer = watchdog::show(Some(party));
    let result = panics::catch(work);
    watchdog::show(outer);
    result
}

/// Runs a generator's work, and blames it for a panic.
pub fn generated<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    run(Party::Generator, work).map_err(|panic| Error::blame(Party::Generator, panic, None))
}
