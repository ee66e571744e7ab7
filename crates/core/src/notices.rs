//! What workers and runners tell a campaign besides their results.

use crate::error::Error;
use std::sync::{Mutex, MutexGuard, PoisonError};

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
