//! Learns a problem's format in the background, once for all of its solutions.
//!
//! Asking a validator takes a while. A search that counts its cases waits for that, so that an index
//! always gives the same case. A search that is timed goes on with *drafts*: first the guess from the
//! samples, and then the format as far as it is known.

use super::learn::{Learned, Learner};
use crate::background::Background;
use parking_lot::Mutex;
use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};

/// Learning a format by running the validator on trial inputs is slow. So if there is a validator,
/// the explored cases below this index come from a format that is guessed from the samples alone.
const EARLY_CASES: u64 = 128;
/// A search keeps a draft for at least this long, since each change restarts its programs.
const MIN_DRAFT_TIME: Duration = Duration::from_millis(500);

pub const STILL_LEARNING: &str = "the time ran out while the format was being learned: run this again to go on from there, or give more --time";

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
struct Drafts {
    all: Vec<Arc<Learned>>,
    /// The position of the draft that searches use, and since when they do.
    current: Option<(usize, Instant)>,
}

#[derive(Default)]
struct Results {
    drafts: Mutex<Drafts>,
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
        let count = Cell::new(0);
        let add_draft = |draft: Option<Learned>| {
            let (draft, mut drafts) = (draft.map(Arc::new), self.drafts.lock());
            let _ = self.early.set(draft.clone());
            count.set(count.get() + usize::from(draft.is_some()));
            // After a pause, learning goes through its earlier drafts again.
            if count.get() > drafts.all.len() {
                drafts.all.extend(draft);
            }
        };
        let learned = learner.learn(&add_draft);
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

    /// The draft that a timed search uses while [`Self::poll`] has no format, and its number.
    pub fn draft(&self) -> Option<(Arc<Learned>, usize)> {
        let mut drafts = self.results.drafts.lock();
        let newest = drafts.all.len().checked_sub(1)?;
        let is_kept =
            |&(at, since): &(usize, Instant)| at == newest || since.elapsed() < MIN_DRAFT_TIME;
        let (at, since) = drafts.current.filter(is_kept).unwrap_or((newest, Instant::now()));
        drafts.current = Some((at, since));
        Some((Arc::clone(&drafts.all[at]), at))
    }

    /// Whether there is a better format than the draft with this number.
    pub fn has_replaced(&self, draft: usize) -> bool {
        self.results.last.get().is_some() || self.draft().is_some_and(|it| it.1 != draft)
    }

    /// The text of the format that the validator's answers have given so far.
    pub fn text_so_far(&self) -> Option<String> {
        let last = self.results.last.get().cloned().and_then(Result::ok).flatten();
        last.or_else(|| Some(self.draft()?.0)).filter(|it| it.guess.is_none())?.text.clone()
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
