//! Puts an own problem's explored cases together with one candidate.

use crate::executor::ProgramExecutor;
use crate::harness::{Explored, Explorer, Harness, Readiness, Stage};
use crate::own::{Exploration, OwnProblem};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use twinfall_core::error::Result;
use twinfall_core::notices::Notices;
use twinfall_exec::Program;

pub type NewExecutor =
    dyn Fn(&Arc<Program>, &Arc<Notices>) -> Result<ProgramExecutor> + Send + Sync;

pub struct OwnExplorer {
    pub problem: Arc<OwnProblem>,
    /// The harness of the user's cases.
    pub ordinary: Harness,
    pub program: Arc<Program>,
    pub new_executor: Arc<NewExecutor>,
    /// The stages so far, by their ends.
    pub stages: Mutex<BTreeMap<u64, Stage>>,
}

impl OwnExplorer {
    fn stage_of(&self, exploration: Arc<Exploration>, end: u64) -> Stage {
        // What the candidate does on an input that may not be valid must not change the ordinary search.
        let (program, notices) = match exploration.is_validated() {
            true => (Arc::clone(&self.program), Arc::clone(&self.ordinary.notices)),
            false => (Arc::new(self.program.independent_copy()), Arc::default()),
        };
        let (own, new_executor, for_workers) =
            (Arc::clone(&exploration), Arc::clone(&self.new_executor), Arc::clone(&notices));
        let new_worker = Arc::new(move || own.worker(new_executor(&program, &for_workers)?));
        let harness =
            Harness { problem: exploration.clone(), new_worker, notices, ..self.ordinary.clone() };
        Stage { harness, cases: exploration, end }
    }
}

impl Explorer for OwnExplorer {
    fn stage(&self, index: u64) -> Result<Readiness<Stage>> {
        let (learned, end) = match self.problem.learning.poll(index)? {
            Readiness::Ready(ready) => ready,
            Readiness::Learning => return Ok(Readiness::Learning),
            Readiness::Never => return Ok(Readiness::Never),
        };
        let mut stages = self.stages.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || self.stage_of(Arc::new(Exploration::new(&self.problem, &learned)), end);
        Ok(Readiness::Ready(stages.entry(end).or_insert_with(new).clone()))
    }

    fn pause(&self) {
        self.problem.learning.pause();
    }
}
