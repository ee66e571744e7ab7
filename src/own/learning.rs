//! Lets learning go on beside a search, once for all of a problem's solutions.

use super::learn::{Learned, Learner};
use crate::guard::STACK_BYTES;
use crate::harness::Readiness;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt::Context;

/// While a validator is still being asked, so many cases are made from what the samples suggest.
const EARLY_CASES: u64 = 128;

#[derive(Default)]
struct Results {
    early: OnceLock<Option<Arc<Learned>>>,
    last: OnceLock<Result<Option<Arc<Learned>>>>,
}

pub struct Learning {
    learner: Arc<Learner>,
    results: Arc<Results>,
    /// With the flag that stops it.
    thread: Mutex<Option<(JoinHandle<()>, Arc<AtomicBool>)>>,
}

impl Results {
    fn fill(&self, learner: &Learner) {
        let learned = learner.learn(&|early| drop(self.early.set(early.map(Arc::new))));
        if !matches!(learned, Err(Error::Interrupted)) {
            let _ = self.last.set(learned.map(|it| it.map(Arc::new)));
        }
    }

    /// With the first index that is made from something else.
    fn at(&self, index: u64) -> Result<Readiness<(Arc<Learned>, u64)>> {
        // Learning ends after it has given its early result, so this order sees both or only that.
        let last = self.last.get();
        Ok(match (self.early.get(), last) {
            (Some(Some(early)), _) if index < EARLY_CASES => {
                Readiness::Ready((Arc::clone(early), EARLY_CASES))
            }
            (_, Some(last)) => {
                last.clone()?.map_or(Readiness::Never, |it| Readiness::Ready((it, u64::MAX)))
            }
            _ => Readiness::Learning,
        })
    }
}

impl Learning {
    pub fn new(learner: Learner) -> Self {
        Self { learner: Arc::new(learner), results: Arc::default(), thread: Mutex::new(None) }
    }

    /// What the explored case with this index is made from. It sets learning going, and does not wait.
    pub fn poll(&self, index: u64) -> Result<Readiness<(Arc<Learned>, u64)>> {
        let (readiness, mut running) =
            (self.results.at(index)?, self.thread.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((thread, _)) = running.take_if(|it| it.0.is_finished()) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        } else if running.is_none() && matches!(readiness, Readiness::Learning) {
            let (learner, results, flag) =
                (Arc::clone(&self.learner), Arc::clone(&self.results), Arc::default());
            let scope = Context::cancelled_by(&flag);
            let thread = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn(move || scope.run(|| results.fill(&learner)));
            *running =
                Some((thread.map_err(|cause| Error::machine("start a thread", cause))?, flag));
        }
        Ok(readiness)
    }

    /// The same, learned on this thread. `None` if no format fits.
    pub fn finish(&self, index: u64) -> Result<Option<Arc<Learned>>> {
        if self.results.last.get().is_none() {
            self.results.fill(&self.learner);
        }
        match self.results.at(index)? {
            Readiness::Ready((learned, _)) => Ok(Some(learned)),
            Readiness::Never => Ok(None),
            Readiness::Learning => Err(Error::Interrupted),
        }
    }

    pub fn pause(&self) {
        if let Some((thread, flag)) =
            self.thread.lock().unwrap_or_else(PoisonError::into_inner).take()
        {
            flag.store(true, Relaxed);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }
}

impl Drop for Learning {
    fn drop(&mut self) {
        self.pause();
    }
}
