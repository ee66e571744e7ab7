//! Work on a thread of its own, which is cancelled when nobody wants its result any more.

use crate::guard::STACK_BYTES;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt::Context;

/// Dropping it interrupts the work, as Ctrl-C would, and waits for the thread to end.
pub struct Background {
    thread: Option<JoinHandle<()>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Background {
    pub fn start(work: impl FnOnce() + Send + 'static) -> Result<Self> {
        let is_cancelled = Arc::default();
        let scope = Context::cancelled_by(&is_cancelled);
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || scope.run(work));
        let thread = Some(thread.map_err(|cause| Error::machine("start a thread", cause))?);
        Ok(Self { thread, is_cancelled })
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Relaxed);
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
    }
}
