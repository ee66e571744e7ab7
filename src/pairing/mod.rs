//! A candidate together with its problem. Stages get their evaluators from a [`Pairing`].

mod build;
mod candidate;
mod grader;
mod least_limits;

pub use build::{Pairings, pair_solutions, pair_with_puzzle};
pub use candidate::CandidateArgs;
pub use grader::Grader;

use crate::corpus::CaseFile;
use crate::evaluator::{Evaluator, Solution};
use crate::evidence::{Doubt, DoubtKind, Evidence};
use crate::executors::ProgramExecutor;
use crate::guard::TICK;
use crate::oracles::Comparison;
use crate::own::{OwnProblem, Pending};
use crate::panel::Panel;
use crate::slow::Subject;
use crate::sources::aimed::Aims;
use crate::worker::Worker;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_core::interrupt;
use twinfall_core::notices::Notices;

/// Builds a worker from an executor, by adding the problem's source and oracle.
type Join = dyn Fn(ProgramExecutor) -> Result<Box<dyn Worker>> + Send + Sync;

#[derive(Clone)]
pub struct Pairing {
    pub evaluator: Evaluator,
    /// The candidate as a program. For a built-in engine, that is a child copy of twinfall.
    pub solution: Solution,
    /// `None` for a built-in puzzle.
    pub own: Option<Arc<OwnProblem>>,
    pub slow: Arc<Subject>,
    /// The problem's cases that run before a search.
    pub samples: Vec<CaseFile>,
    /// The problem marks the candidate as a wrong solution.
    pub is_rejected: bool,
    join: Arc<Join>,
    /// How a program's outputs are compared for a built-in puzzle.
    puzzle_comparison: Comparison,
    /// `None` for a built-in puzzle.
    panel: Option<Arc<Panel>>,
    /// `None` without a format.
    aims: Option<Arc<Aims>>,
    /// The pairings for explored cases, one for each learned format. The key is the index at which
    /// that format's cases end.
    explored: Arc<Mutex<BTreeMap<u64, Pairing>>>,
    /// The pairings for the drafts of the format that have been used, by their numbers.
    drafts: Arc<Mutex<BTreeMap<usize, Pairing>>>,
    /// The number of the draft whose cases this pairing makes. Their indices do not reproduce them.
    pub draft: Option<usize>,
}

impl Pairing {
    /// Evaluates another build of the candidate on the same cases.
    pub fn evaluator_of(&self, solution: &Solution, notices: &Arc<Notices>) -> Evaluator {
        let (join, solution, mut evaluator) =
            (self.join.clone(), solution.clone(), self.evaluator.clone());
        let notices = Arc::clone(notices);
        (evaluator.in_process, evaluator.notices) = (None, Arc::clone(&notices));
        evaluator.new_worker = Arc::new(move || join(solution.executor(&notices)?));
        evaluator
    }

    pub fn has_aimed_cases(&self) -> bool {
        self.aims.iter().any(|it| it.has_cases())
    }

    /// Evaluates the candidate on cases that are aimed within this pairing's format.
    pub fn aimed_evaluator(&self) -> Evaluator {
        let mut aimed = self.clone();
        if let Self { own: Some(own), panel: Some(panel), aims: Some(aims), .. } = self.clone() {
            aimed.join = Arc::new(move |executor| own.aimed_worker(&aims, executor, &panel));
        }
        aimed.evaluator_of(&self.solution, &self.evaluator.notices)
    }

    /// Evaluates the candidate's sanitized copy. Whatever it shows is a suspect.
    pub fn sanitized_evaluator(&self, copy: &Solution) -> Evaluator {
        let text = "The usual build passes this input, but the judge's build may not. Mend the error, or give --sanitize to count it as a failure.";
        self.evaluator_of(copy, &Arc::default())
            .doubting(move |_| Some(Doubt::new(DoubtKind::Sanitizer, text)))
    }

    /// Makes the evaluator treat a broken limit as only a suspect if the problem does not state
    /// that limit. It is meant for the cases that twinfall makes.
    pub fn doubting_limits(&self, evaluator: Evaluator) -> Evaluator {
        let has_generator =
            self.own.as_ref().is_some_and(|it| it.is_explored() && !it.spec.is_learned());
        let candidate = evaluator.candidate.clone();
        evaluator.doubting(move |it| {
            candidate.lacks_limit_for(it.verdict, has_generator).then(Doubt::unstated_limit)
        })
    }

    /// The pairing that makes the explored case with this index, and the first index that it does not make.
    /// Asking starts the learning of the format, and does not wait for it.
    pub fn explored(&self, index: u64) -> Result<Pending<(Self, u64)>> {
        let Some(own) = self.own.as_ref().filter(|it| it.is_explored()) else {
            return Ok(Pending::Never);
        };
        own.learning.poll(index)?.try_map(|(learned, end)| {
            let mut all = self.explored.lock();
            let new = || self.with_cases_of(own.exploring(&learned));
            Ok((all.entry(end).or_insert_with(new).clone(), end))
        })
    }

    /// Like [`Self::explored`], but while the format is being learned, a draft of it makes the cases.
    pub fn explored_or_draft(&self, index: u64) -> Result<Pending<(Self, u64)>> {
        let pending = self.explored(index)?;
        let draft = matches!(pending, Pending::NotYet).then(|| self.draft_pairing()).flatten();
        Ok(draft.map_or(pending, |it| Pending::Ready((it, u64::MAX))))
    }

    fn draft_pairing(&self) -> Option<Self> {
        let own = self.own.as_ref()?;
        let (learned, number) = own.learning.draft()?;
        let new = || Self { draft: Some(number), ..self.with_cases_of(own.exploring(&learned)) };
        Some(self.drafts.lock().entry(number).or_insert_with(new).clone())
    }

    /// Whether this pairing makes the cases of a draft, and a better format is known by now.
    pub fn is_outdated(&self) -> bool {
        self.own.as_ref().zip(self.draft).is_some_and(|(own, it)| own.learning.has_replaced(it))
    }

    fn with_cases_of(&self, explored: OwnProblem) -> Self {
        let own = Arc::new(explored);
        let (for_workers, for_doubts) = (Arc::clone(&own), Arc::clone(&own));
        let given = self.panel.as_ref().expect("an own problem has a panel");
        let mut panel = own.panel(given.candidate.clone());
        // A suspect on a guessed input may be dropped, so it must not hide one on a valid input.
        if !own.is_guessed() {
            panel.overlooked = Arc::clone(&given.overlooked);
        }
        let panel = Arc::new(panel);
        let arbiter = Arc::clone(&panel);
        let mut pairing = Self {
            own: Some(Arc::clone(&own)),
            panel: Some(Arc::clone(&panel)),
            aims: own.new_aims().map(Arc::new),
            join: Arc::new(move |executor| for_workers.worker(executor, &panel)),
            explored: Arc::default(),
            drafts: Arc::default(),
            ..self.clone()
        };
        let mut notices = Arc::clone(&self.evaluator.notices);
        // What the candidate does on an input that may be invalid must not turn off its warm runner elsewhere.
        if own.is_guessed() {
            (pairing.solution.program, notices) =
                (Arc::new(self.solution.program.independent_copy()), Arc::default());
        }
        let mut evaluator = pairing.evaluator_of(&pairing.solution, &notices);
        evaluator.problem = own;
        evaluator.arbiter = Some(arbiter);
        pairing.evaluator =
            self.doubting_limits(evaluator.doubting(move |it| for_doubts.doubt_about(it)));
        pairing
    }

    /// The pairing that can judge and shrink this evidence. For an explored case, it waits for the
    /// format, unless a draft may have made the case.
    pub fn for_evidence(&self, evidence: &Evidence) -> Result<Self> {
        while let Some(index) = evidence.explored {
            let pending = self.explored(index)?;
            let drafts = Vec::from_iter(self.drafts.lock().values().rev().cloned());
            if !drafts.is_empty() {
                let best = match &pending {
                    Pending::Ready((pairing, _)) => Some(pairing.clone()),
                    _ => self.draft_pairing(),
                };
                let fits = |it: &Self| it.own.iter().any(|it| it.may_make(&evidence.input));
                if let Some(pairing) = best.into_iter().chain(drafts).find(fits) {
                    return Ok(pairing);
                }
            }
            match pending {
                Pending::Ready((pairing, _)) => return Ok(pairing),
                Pending::NotYet if !interrupt::requested() => std::thread::sleep(TICK),
                _ => break,
            }
        }
        Ok(self.clone())
    }
}
