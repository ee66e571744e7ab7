//! Oracles that are asked whether a candidate that seems to have gone wrong may be right after all.

use super::checked_build::CheckedBuild;
use super::widened::WidenedBuild;
use crate::evidence::Opinion;
use crate::formatted::Formatted;
use crate::lazy_build::LazyBuild;
use crate::verdict::Verdict;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_exec::{Limits, Program};

/// The candidate, and the other ways in which its source can be run.
#[derive(Clone)]
pub struct Accused {
    /// `None` for a command.
    pub path: Option<PathBuf>,
    pub program: Arc<Program>,
    pub limits: Limits,
    pub has_stated_time_limit: bool,
    pub has_stated_memory_limit: bool,
    /// `None` unless it is C or C++, and the user has not turned sanitizers off.
    pub checked: Option<Arc<CheckedBuild>>,
    /// The candidate under PyPy. `None` unless it is Python, and neither the user nor the judge has
    /// chosen its interpreter.
    pub under_pypy: Option<Arc<LazyBuild>>,
    /// The candidate with wider numbers. `None` unless it is one file of C, C++, Java or Python.
    pub widened: Option<Arc<WidenedBuild>>,
}

/// A run on which the candidate seems to have gone wrong.
pub struct Dispute<'a> {
    pub candidate: &'a Accused,
    /// The format that the input is read with, if there is one.
    pub format: Option<&'a Formatted>,
    pub verdict: Verdict,
    pub input: &'a [u8],
    /// `None` if nothing knows the answer.
    pub answer: Option<&'a [u8]>,
    pub output: &'a [u8],
}

impl Dispute<'_> {
    /// The answer, if the dispute is about an output that differs from it.
    pub fn missed_answer(&self) -> Option<&[u8]> {
        self.answer.filter(|_| self.verdict == Verdict::WrongAnswer)
    }
}

pub trait SecondOpinion: Send + Sync {
    /// `None` leaves the question to the next oracle. If none has an opinion, the candidate is wrong.
    fn opinion(&self, dispute: &Dispute<'_>) -> Result<Option<Opinion>>;

    /// Builds what [`Self::opinion`] will need. It is called on another thread while a case is shrunk.
    fn prepare(&self) {}
}
