//! A problem and a candidate, as the pipeline sees them.
//!
//! Passing cases never leave a worker, so they keep their types. A case that does leave is text:
//! what is shrunk and confirmed is exactly what is saved.

use crate::corpus::{ProblemRecord, ProgramRecord};
use crate::error::{Error, Result};
use crate::explanation::Explanation;
use crate::shrink::Driver;
use crate::source::Source;
use crate::text::InputError;
use crate::verdict::{Failure, Judgement};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The problem's side of a matchup.
pub trait Subject: Send + Sync {
    fn name(&self) -> &str;

    fn generator_version(&self) -> String;

    fn situation_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// What a saved case must record to be judged again, if the name is not enough.
    fn record(&self) -> Option<ProblemRecord> {
        None
    }

    /// A user's file as the judge would give it, or why it is not a valid input.
    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError>;

    /// Offers smaller inputs to the driver until there is none left to try.
    fn shrink(&self, driver: &mut Driver<'_>);

    /// Finds the move at which things go wrong. `judge` runs the candidate on another input.
    fn explain(&self, _failure: &Failure, _judge: &mut Rejudge<'_>) -> Option<Explanation> {
        None
    }
}

pub type Rejudge<'a> = dyn FnMut(&[u8]) -> Option<Failure> + 'a;

/// One thread's means to make and judge cases.
pub trait Worker {
    /// Generates and judges one or more cases from the start of `indices`, in order.
    /// An error concerns the case after the last trial that was pushed.
    fn run(&mut self, source: &Source, indices: Range<u64>, trials: &mut Vec<Trial>) -> Result<()>;

    /// Generates a case without running the candidate.
    fn input(&mut self, source: &Source, index: u64) -> Result<Vec<u8>>;

    /// Judges a clean input. `answer` is the output that was saved with it.
    fn judge(&mut self, input: &[u8], answer: Option<&[u8]>, rigor: Rigor) -> Result<Judgement>;

    /// Makes [`Self::judge`] run Python with this hash seed.
    fn set_hash_seed(&mut self, _seed: u32) {}
}

/// How far a judgement must be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rigor {
    /// Like `Quick`, and a run that takes far longer than usual counts as over the time limit.
    Hasty,
    /// Like `Quick`, and a warm runner's wrong answer is believed. The end must be confirmed.
    Trusting,
    /// For a shrinking step.
    Quick,
    /// Like `Quick`, with more time: a case that only just misses the limit would pass on replay.
    Patient,
    /// Fit to report.
    Strict,
}

/// One judged case of a campaign.
#[derive(Clone, Debug)]
pub struct Trial {
    pub judgement: Judgement,
    pub situations: u64,
    /// `None` unless an outside program ran.
    pub is_warm: Option<bool>,
    /// A hash of the input, where a generator may repeat itself.
    pub digest: Option<u64>,
}

impl From<Judgement> for Trial {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, situations: 0, is_warm: None, digest: None }
    }
}

pub type NewWorker = dyn Fn() -> Result<Box<dyn Worker>> + Send + Sync;

#[derive(Clone)]
pub struct Matchup {
    pub subject: Arc<dyn Subject>,
    pub candidate: Candidate,
    pub new_worker: Arc<NewWorker>,
    /// Set when the candidate runs in this process, where only a watchdog can notice a hang.
    pub in_process: Option<InProcess>,
    pub notices: Arc<Notices>,
}

#[derive(Clone)]
pub struct InProcess {
    pub time_limit: Duration,
    /// Runs the same candidate in a child process, for after a hang or an abort.
    pub isolated: Option<Arc<NewWorker>>,
}

impl Matchup {
    /// The same matchup with the candidate in a child process, if there is such a thing.
    pub fn isolated(&self) -> Option<Self> {
        let new_worker = self.in_process.as_ref()?.isolated.clone()?;
        Some(Self { new_worker, in_process: None, ..self.clone() })
    }
}

/// Who is being tested.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Candidate {
    /// The name in reports and in the corpus: `fast`, `fault:NAME`, a file's name.
    pub name: String,
    /// The arguments that make `replay` run this candidate.
    pub replay_arguments: Vec<String>,
    /// Set for an outside program. A checkpoint has it in its origin.
    #[serde(skip)]
    pub record: Option<ProgramRecord>,
    /// Changes when the candidate's source does.
    pub digest: String,
}

/// What workers have to say besides their judgements.
#[derive(Debug, Default)]
pub struct Notices(Mutex<Said>);

#[derive(Debug, Default)]
struct Said {
    warnings: Vec<String>,
    wants_redo: bool,
    blame: Option<Error>,
}

impl Notices {
    fn lock(&self) -> MutexGuard<'_, Said> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn warn(&self, warning: String) {
        self.lock().warnings.push(warning);
    }

    /// The passes so far cannot be trusted, for the reason given.
    pub fn redo(&self, reason: String) {
        self.warn(reason);
        self.lock().wants_redo = true;
    }

    /// The run can go on, but it cannot end as a pass.
    pub fn blame_later(&self, error: Error) {
        self.lock().blame.get_or_insert(error);
    }

    pub fn wants_redo(&self) -> bool {
        self.lock().wants_redo
    }

    pub fn take_redo(&self) -> bool {
        std::mem::take(&mut self.lock().wants_redo)
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().warnings)
    }

    pub fn blame(&self) -> Option<Error> {
        self.lock().blame.clone()
    }
}
