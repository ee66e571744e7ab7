//! What workers and runners tell a campaign besides their results.

use crate::cost::Cost;
use crate::error::Error;
use parking_lot::Mutex;

const MAX_WARM_MISMATCHES: usize = 8;

#[derive(Debug, Default)]
pub struct Notices(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    warnings: Vec<String>,
    wants_redo: bool,
    blame: Option<Error>,
    cost: Cost,
    warm_mismatches: Vec<Vec<u8>>,
}

impl Notices {
    pub fn warn(&self, warning: String) {
        self.0.lock().warnings.push(warning);
    }

    /// Asks for the search to start again, because its passes so far cannot be trusted.
    pub fn redo(&self, reason: String) {
        self.warn(reason);
        self.0.lock().wants_redo = true;
    }

    /// Stores an error that lets the search go on, but keeps it from ending as a pass.
    pub fn blame_later(&self, error: Error) {
        self.0.lock().blame.get_or_insert(error);
    }

    /// Records the time and memory of one of the candidate's runs.
    pub fn note_cost(&self, cost: Cost) {
        self.0.lock().cost.raise_to(cost);
    }

    /// Records an input on which the candidate's warm and cold runs differ. The cause is often
    /// undefined behaviour, so the input is worth running in the sanitized build.
    pub fn note_warm_mismatch(&self, input: &[u8]) {
        let inputs = &mut self.0.lock().warm_mismatches;
        inputs.extend((inputs.len() < MAX_WARM_MISMATCHES).then(|| input.into()));
    }

    pub fn take_warm_mismatches(&self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.0.lock().warm_mismatches)
    }

    pub fn take_cost(&self) -> Cost {
        std::mem::take(&mut self.0.lock().cost)
    }

    pub fn wants_redo(&self) -> bool {
        self.0.lock().wants_redo
    }

    pub fn take_redo(&self) -> bool {
        std::mem::take(&mut self.0.lock().wants_redo)
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().warnings)
    }

    pub fn blame(&self) -> Option<Error> {
        self.0.lock().blame.clone()
    }
}
