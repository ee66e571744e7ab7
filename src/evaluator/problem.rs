//! What the engine needs to know about a problem, whatever the type of its cases.

use crate::corpus::ProblemRecord;
use crate::evidence::{Doubt, Evidence};
use crate::explanation::Explanation;
use crate::shrinking::Shrinking;
use twinfall_core::error::{Error, Result};
use twinfall_core::text::InputError;

/// Runs the candidate on another input.
pub type Rejudge<'a> = dyn FnMut(&[u8]) -> Option<Evidence> + 'a;

/// The doubt about evidence that rests on a drafted helper.
pub struct DraftDoubt {
    pub doubt: Doubt,
    /// Only a drafted format says that the input is valid.
    pub is_about_input: bool,
}

/// A built-in puzzle, a library user's problem, or a problem whose helpers are programs.
pub trait AnyProblem: Send + Sync {
    fn name(&self) -> &str;

    fn generator_version(&self) -> String;

    fn situation_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// What a saved case must record to be judged again, if the problem's name is not enough.
    fn record(&self) -> Option<ProblemRecord> {
        None
    }

    /// A user's file as a judge would give it to a solution, or the reason why it is not a valid input.
    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError>;

    /// Offers smaller inputs to the driver until there is none left to try.
    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()>;

    /// What the statement leaves in doubt about an input that twinfall made and saved.
    fn stated_doubt(&self, _evidence: &Evidence) -> Option<Doubt> {
        None
    }

    /// `None` unless the evidence rests on a drafted helper.
    fn draft_doubt(&self, _evidence: &Evidence) -> Option<DraftDoubt> {
        None
    }

    /// Says up to which sizes answers were compared, if the reference could not afford all cases.
    fn reach(&self) -> Option<String> {
        None
    }

    /// The error to report if the validator has rejected every case, or the reference has answered
    /// none.
    fn obstacle(&self) -> Option<Error> {
        None
    }

    /// What an exhaustive search has covered completely once the first `finished` indices are tried.
    fn bound(&self, _finished: u64) -> Option<String> {
        None
    }

    /// Finds the move at which a wrong answer begins.
    fn explain(&self, _evidence: &Evidence, _judge: &mut Rejudge<'_>) -> Option<Explanation> {
        None
    }
}
