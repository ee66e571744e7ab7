//! A problem and a candidate, as a campaign sees them.

use crate::corpus::{CaseFile, ProblemRecord, ProgramRecord};
use crate::explanation::Explanation;
use crate::profile::{Profile, Slowest};
use crate::shrinking::Shrinking;
use crate::source::Seeding;
use crate::verdict::{Failure, Novelty, Verdict};
use crate::worker::Worker;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::cost::Cost;
use twinfall_core::error::{Error, Result};
use twinfall_core::notices::Notices;
use twinfall_core::text::InputError;

/// A puzzle, a library user's problem or an own problem, with the type of its cases hidden.
pub trait AnyProblem: Send + Sync {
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
    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()>;

    /// Says so if a failure rests on the reference's answer to a case that it was not written for.
    fn novelty(&self, _failure: &Failure) -> Result<Option<Novelty>> {
        Ok(None)
    }

    /// While it is wary, a difference on which the reference cannot be trusted is no failure.
    fn set_wary(&self, _is_wary: bool) {}

    /// How far answers were compared, where that depends on what the reference can afford.
    fn reach(&self) -> Option<String> {
        None
    }

    /// Why a search has shown nothing, if a helper let no case through.
    fn obstacle(&self) -> Option<Error> {
        None
    }

    /// What an exhaustive search has covered completely when the first `finished` indices have been tried.
    fn bound(&self, _finished: u64) -> Option<String> {
        None
    }

    /// Finds the move at which things go wrong. `judge` runs the candidate on another input.
    fn explain(&self, _failure: &Failure, _judge: &mut Rejudge<'_>) -> Option<Explanation> {
        None
    }
}

pub type Rejudge<'a> = dyn FnMut(&[u8]) -> Option<Failure> + 'a;

pub type NewWorker = dyn Fn() -> Result<Box<dyn Worker>> + Send + Sync;

#[derive(Clone)]
pub struct Harness {
    pub problem: Arc<dyn AnyProblem>,
    pub candidate: Candidate,
    pub new_worker: Arc<NewWorker>,
    /// Set when the candidate runs in this process, where only a watchdog can notice a hang.
    pub in_process: Option<InProcess>,
    pub notices: Arc<Notices>,
    /// Set for a candidate that can be built with sanitizers, which takes seconds.
    pub build_twins: Option<Arc<BuildTwins>>,
    /// Set for a problem to which twinfall can add cases of its own.
    pub explorer: Option<Arc<dyn Explorer>>,
    /// Set for a candidate that can be timed in a process of its own.
    pub slow_search: Option<Arc<dyn SlowSearch>>,
}

/// The index among explored cases that stands for any input of a search for slow ones.
pub const RECIPE_INDEX: u64 = 1 << 40;

/// Searches for the input on which the candidate is slowest.
pub trait SlowSearch: Send + Sync {
    /// Whether a written format or a validator vouches for the inputs of recipes.
    fn has_sure_recipes(&self) -> bool;

    /// `progress` is told how many inputs have been tried.
    fn search(&self, effort: &Effort, progress: &mut dyn FnMut(u64)) -> Result<SlowFind>;

    /// A time-limit failure that is no larger than this one, and that a recipe explains.
    fn shrink(&self, failure: &Failure) -> Result<Option<(Failure, Profile)>>;
}

pub struct Effort {
    pub seeding: Seeding,
    /// Searches with one seed try different recipes in different streams.
    pub stream: u64,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub jobs: usize,
    /// It only tries recipes, builds nothing, and explains nothing.
    pub is_brief: bool,
}

/// What a search for slow inputs has come to.
#[derive(Default)]
pub struct SlowFind {
    pub trials: u64,
    pub seconds: f64,
    /// The most that any input took at its full size.
    pub cost: Cost,
    /// The worst input, with its index among the source's cases or among the explored ones.
    pub input: Vec<u8>,
    pub index: Option<u64>,
    pub explored: Option<u64>,
    /// Set if it may not be valid: the lines of format that rule it out, and a sentence that says so.
    pub assumption: Option<(String, String)>,
    pub failure: Option<Failure>,
    pub slowest: Option<Slowest>,
    pub warning: Option<&'static str>,
}

/// Gives the harnesses of the cases that twinfall adds to a user's. Their format is learned meanwhile.
pub trait Explorer: Send + Sync {
    /// The stage that an explored case belongs to. Asking for it sets learning going.
    fn stage(&self, index: u64) -> Result<Readiness<Stage>>;

    /// Ends learning for now. What the validator has answered is kept.
    fn pause(&self);
}

#[derive(Clone)]
pub enum Readiness<T> {
    Learning,
    /// No format fits the problem's inputs.
    Never,
    Ready(T),
}

/// The explored cases that one format makes.
#[derive(Clone)]
pub struct Stage {
    pub harness: Harness,
    pub cases: Arc<dyn Explored>,
    /// The first index of the next stage.
    pub end: u64,
}

pub trait Explored: Send + Sync {
    /// The text of the format, if it was learned.
    fn learned_format(&self) -> Option<&str>;

    /// Whether a validator or a written format vouches for each case.
    fn is_validated(&self) -> bool;

    /// Whether the reference behaves on a failure's input as it does on valid ones.
    fn is_credible(&self, failure: &Failure) -> Result<bool>;

    /// The lines of format that would rule an input out, since it goes beyond the samples.
    fn assumption(&self, input: &[u8]) -> String;

    /// Makes fewer cases of the kind that has this index or, if that `is_settled`, none.
    fn give_up(&self, index: u64, is_settled: bool);
}

pub type BuildTwins = dyn Fn() -> Result<Twins> + Send + Sync;

/// The harnesses of a candidate's sanitized build.
#[derive(Clone)]
pub struct Twins {
    pub strict: Harness,
    /// It lets overflows pass, so that one which is meant does not hide all other bugs.
    pub lenient: Harness,
    /// Whether the lenient one gets past a failure at this site.
    pub is_overflow: fn(&str) -> bool,
}

#[derive(Clone)]
pub struct InProcess {
    pub time_limit: Duration,
    /// Runs the same candidate in a child process, for after a hang or an abort.
    pub isolated: Option<Arc<NewWorker>>,
}

impl Harness {
    /// The same harness with the candidate in a child process, if there is such a thing.
    pub fn isolated(&self) -> Option<Self> {
        let new_worker = self.in_process.as_ref()?.isolated.clone()?;
        Some(Self { new_worker, in_process: None, ..self.clone() })
    }
}

/// What is tested.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    /// The name in reports and in the corpus: `fast`, `fault:NAME`, a file's name.
    pub name: String,
    /// The arguments that make `replay` run this candidate.
    pub replay_arguments: Vec<String>,
    /// The limits as the problem states them, where its site gives this candidate others.
    pub stated_limits: Option<Vec<String>>,
    /// Such as `C++17`, for a source that does not compile under the default standard.
    pub older_standard: Option<String>,
    /// Set for an outside program.
    pub record: Option<ProgramRecord>,
    /// Changes when the candidate's source does.
    pub digest: String,
    /// The problem's folder marks it as a wrong solution.
    pub is_rejected: bool,
    /// It is one of the accepted solutions that the time limit was derived from. A slower test would raise that limit.
    pub has_set_time_limit: bool,
    /// Set once it has been through the problem's tests: those that a search still starts with.
    pub first_cases: Option<Vec<CaseFile>>,
}

impl Candidate {
    /// Whether a verdict on an explored case is about a limit that twinfall chose, since nobody had stated one.
    /// Without a generator its default limits count, as all cases are then explored ones.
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
