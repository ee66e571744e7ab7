//! Runs a candidate on inputs of a problem, and gives the evidence.
//!
//! Stages, shrinking, explaining and the audit all run candidates through an [`Evaluator`]. A search
//! gives each thread a [`Worker`], and single inputs go through a [`Session`].

mod problem;
#[cfg(feature = "cli")]
mod program;
mod session;

#[cfg(feature = "cli")]
pub use problem::DraftDoubt;
pub use problem::{AnyProblem, Rejudge};
#[cfg(feature = "cli")]
pub use program::{Measurement, Probe, Solution};
pub use session::Session;

use crate::corpus::ProgramRecord;
use crate::evidence::{Arbiter, Doubt, Evidence, Judgement};
use crate::shrinking::Shrinking;
use crate::verdict::Verdict;
use crate::worker::Worker;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::notices::Notices;
use twinfall_core::policy::Policy;

pub type NewWorker = dyn Fn() -> Result<Box<dyn Worker>> + Send + Sync;
pub type ShrinkPass = dyn Fn(&mut Shrinking<'_>) -> Result<()> + Send + Sync;
type FindDoubt = dyn Fn(&Evidence) -> Option<Doubt> + Send + Sync;

#[derive(Clone)]
pub struct Evaluator {
    pub problem: Arc<dyn AnyProblem>,
    pub candidate: Candidate,
    pub new_worker: Arc<NewWorker>,
    /// The settings for a candidate that runs in this process, where only a watchdog can notice a
    /// hang. `None` for a program.
    pub in_process: Option<InProcess>,
    pub notices: Arc<Notices>,
    /// Passes that must run the candidate themselves. They come before the problem's own passes.
    pub shrink_passes: Vec<Arc<ShrinkPass>>,
    /// `None` if every verdict is certain, as for a built-in puzzle.
    pub arbiter: Option<Arc<dyn Arbiter>>,
    doubt_finders: Vec<Arc<FindDoubt>>,
}

#[derive(Clone)]
pub struct InProcess {
    pub time_limit: Duration,
    /// Runs the same candidate in a child process, for use after a hang or an abort.
    pub isolated: Option<Arc<NewWorker>>,
}

impl Evaluator {
    pub fn new(
        problem: Arc<dyn AnyProblem>,
        candidate: Candidate,
        new_worker: impl Fn() -> Result<Box<dyn Worker>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            problem,
            candidate,
            new_worker: Arc::new(new_worker),
            in_process: None,
            notices: Arc::default(),
            shrink_passes: Vec::new(),
            arbiter: None,
            doubt_finders: Vec::new(),
        }
    }

    /// From now on `find` is asked about all evidence, both as it is found and while it is shrunk.
    pub fn doubting(
        mut self,
        find: impl Fn(&Evidence) -> Option<Doubt> + Send + Sync + 'static,
    ) -> Self {
        self.doubt_finders.push(Arc::new(find));
        self
    }

    pub fn add_doubts(&self, evidence: &mut Evidence) {
        for find in &self.doubt_finders {
            if let Some(doubt) = find(evidence) {
                evidence.add_doubt(doubt);
            }
        }
    }

    /// A copy of this evaluator that runs the candidate in a child process, if the candidate can
    /// run in one.
    pub fn isolated(&self) -> Option<Self> {
        let new_worker = self.in_process.as_ref()?.isolated.clone()?;
        Some(Self { new_worker, in_process: None, ..self.clone() })
    }

    /// Runs the input of earlier evidence in a cold process. `None` unless the candidate goes wrong.
    pub fn rerun(&self, earlier: &Evidence) -> Result<Option<Evidence>> {
        let policy = Policy::strict(earlier.variables);
        let judgement = Session::new(self).judge(&earlier.input, earlier.saved_answer(), policy);
        let evidence = ok_unless_fatal(judgement)?.and_then(Judgement::evidence);
        Ok(evidence.map(|it| it.with_source_of(earlier)))
    }
}

/// What reports and saved cases say about the candidate.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    /// The name in reports and in the corpus: `fast`, `fault:NAME`, or a file's name.
    pub name: String,
    /// The arguments that make `replay` run this candidate.
    pub replay_arguments: Vec<String>,
    /// The limits as the problem states them, if its judge gives this language other limits.
    pub stated_limits: Option<Vec<String>>,
    /// Such as `C++17`, for a source that does not compile under the default standard.
    pub older_standard: Option<String>,
    /// How the candidate was built and run. `None` unless it is an outside program.
    pub record: Option<ProgramRecord>,
    /// Changes when the candidate's source does.
    pub digest: String,
    /// The time limit was derived from this solution's own time, so a slower test would only raise the limit.
    pub has_set_time_limit: bool,
}

impl Candidate {
    /// Whether a verdict on a case that twinfall made is about a limit that the problem does not state.
    /// If the problem has no generator, twinfall makes every case, and its default limits count as stated.
    pub fn lacks_limit_for(&self, verdict: Verdict, has_generator: bool) -> bool {
        self.record.as_ref().is_some_and(|record| match verdict {
            Verdict::TimeLimit if self.has_set_time_limit => true,
            _ if !has_generator => false,
            Verdict::TimeLimit => record.time_limit_ms.is_none(),
            Verdict::MemoryLimit => record.memory_limit_mib.is_none(),
            other => other == Verdict::OutputLimit,
        })
    }
}
