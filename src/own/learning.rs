//! Learns a problem's format in the background, once for all of its solutions.

use super::learn::{Learned, Learner};
use crate::background::Background;
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use twinfall_core::error::{Error, Result};

/// Learning a format by running the validator on trial inputs is slow. So if there is a validator,
/// the explored cases below this index come from a format that is guessed from the samples alone.
const EARLY_CASES: u64 = 128;

/// A value that is available only once the format is learned, such as the maker of explored cases.
pub enum Pending<T> {
    NotYet,
    /// No format fits the problem's inputs.
    Never,
    Ready(T),
}

impl<T> Pending<T> {
    pub fn try_map<U>(self, change: impl FnOnce(T) -> Result<U>) -> Result<Pending<U>> {
        Ok(match self {
            Self::NotYet => Pending::NotYet,
            Self::Never => Pending::Never,
            Self::Ready(value) => Pending::Ready(change(value)?),
        })
    }
}

#[derive(Default)]
struct Results {
    early: OnceLock<Option<Arc<Learned>>>,
    last: OnceLock<Result<Option<Arc<Learned>>>>,
}

pub struct Learning {
    learner: Arc<Learner>,
    results: Arc<Results>,
    thread: Mutex<Option<Background>>,
}

impl Results {
    fn fill(&self, learner: &Learner) {
        let learned = learner.learn(&|early| drop(self.early.set(early.map(Arc::new))));
        if !matches!(learned, Err(Error::Interrupted)) {
            let _ = self.last.set(learned.map(|it| it.map(Arc::new)));
        }
    }

    fn at(&self, index: u64) -> Result<Pending<(Arc<Learned>, u64)>> {
        // The early result is set before the last one. Read in this order, the last is never seen without it.
        let last = self.last.get();
        Ok(match (self.early.get(), last) {
            (Some(Some(early)), _) if index < EARLY_CASES => {
                Pending::Ready((Arc::clone(early), EARLY_CASES))
            }
            (_, Some(last)) => {
                last.clone()?.map_or(Pending::Never, |it| Pending::Ready((it, u64::MAX)))
            }
            _ => Pending::NotYet,
        })
    }
}

impl Learning {
    pub fn new(learner: Learner) -> Self {
        Self { learner: Arc::new(learner), results: Arc::default(), thread: Mutex::new(None) }
    }

    /// The learned format for the explored case with this index, and the first index that uses
    /// another format (`u64::MAX` if none does). The call starts the learning in the background,
    /// and does not wait for it.
    pub fn poll(&self, index: u64) -> Result<Pending<(Arc<Learned>, u64)>> {
        let mut thread = self.thread.lock();
        thread.take_if(|it| it.is_finished());
        let pending = self.results.at(index)?;
        if thread.is_none() && matches!(pending, Pending::NotYet) {
            let (learner, results) = (Arc::clone(&self.learner), Arc::clone(&self.results));
            *thread = Some(Background::start(move || results.fill(&learner))?);
        }
        Ok(pending)
    }

    /// Like [`Self::poll`], but it learns on this thread and waits. `None` if no format fits.
    pub fn finish(&self, index: u64) -> Result<Option<Arc<Learned>>> {
        if self.results.last.get().is_none() {
            self.results.fill(&self.learner);
        }
        match self.results.at(index)? {
            Pending::Ready((learned, _)) => Ok(Some(learned)),
            Pending::Never => Ok(None),
            Pending::NotYet => Err(Error::Interrupted),
        }
    }

    /// Stops learning until the next poll. What the validator has answered is kept in the cache.
    pub fn pause(&self) {
        self.thread.lock().take();
    }
}
