//! Surviving code in this process that panics, hangs or aborts.

mod panics;
mod referee;
mod watchdog;

pub use panics::{OutOfSteps, Panic};
pub use referee::Referee;
pub use watchdog::{Stuck, TICK, Watch, Watched, report_abort};

use crate::error::Party;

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
