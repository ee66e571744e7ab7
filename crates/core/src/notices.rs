//! What workers and runners tell a campaign besides their results.

use crate::cost::Cost;
use crate::error::Error;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MOST_LEADS: usize = 8;

#[derive(Debug, Default)]
pub struct Notices(Mutex<Said>);

#[derive(Debug, Default)]
struct Said {
    warnings: Vec<String>,
    wants_redo: bool,
    blame: Option<Error>,
    cost: Cost,
    leads: Vec<Vec<u8>>,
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

    /// Is told what a candidate's run took.
    pub fn note_cost(&self, cost: Cost) {
        self.lock().cost.raise_to(cost);
    }

    /// Is told of an input on which a warm and a fresh run of a candidate differ. That is often
    /// undefined behaviour, so it is worth a sanitized run.
    pub fn note_lead(&self, input: &[u8]) {
        let leads = &mut self.lock().leads;
        leads.extend((leads.len() < MOST_LEADS).then(|| input.into()));
    }

    pub fn take_leads(&self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.lock().leads)
    }

    pub fn take_cost(&self) -> Cost {
        std::mem::take(&mut self.lock().cost)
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
