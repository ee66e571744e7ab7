//! The part of a problem's description that concerns its statement.

use super::ProblemSpec;
use crate::formatted::Formatted;
use crate::statement::Statement;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Result, bail};
use twinfall_format::{Read, reads_in};

/// A file whose name says that it may be the statement.
#[derive(Clone, Debug)]
pub struct StatementFile {
    pub path: PathBuf,
    /// It may be another problem's. This is the name that would show it to be the solution's.
    pub may_be_anothers: Option<String>,
}

/// A setting that came from the statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taken {
    TimeLimit,
    MemoryLimit,
    Tolerance,
    AnyCase,
    NamedFiles,
}

/// The places at which a solution reads its input. An executable has none.
pub fn reads_of(solution: &Path) -> Vec<Read> {
    let source = std::fs::read_to_string(solution).ok();
    let language = solution.extension().and_then(|it| it.to_str());
    source.zip(language).map(|(source, language)| reads_in(&source, language)).unwrap_or_default()
}

impl ProblemSpec {
    /// Whether the statement's format stands for a written one.
    pub fn is_format_stated(&self) -> bool {
        self.statement.as_ref().is_some_and(|it| self.format_path.as_ref() == Some(&it.path))
    }

    /// The statement, if cases can be made from its format, and the user has written no other.
    pub fn usable_statement(&self) -> Option<&Statement> {
        let is_replaced = self.format_path.is_some() && !self.is_format_stated();
        self.statement.as_ref().filter(|it| it.is_usable && !is_replaced)
    }

    /// Reads the format at `format_path`, with the rules of `--where`.
    pub fn read_format(&self) -> Result<Option<Formatted>> {
        let read = |path: &PathBuf| match self.usable_statement() {
            Some(statement) => Formatted::of_statement(statement, &self.rules),
            None => Formatted::read(path, &self.rules),
        };
        self.format_path.as_ref().map(read).transpose()
    }

    /// Lets the statement's format stand for a written one, for a command that has no other use for
    /// the generators. Leftovers are then the caller's to report.
    pub fn use_stated_format(&mut self) -> Result<()> {
        if let Some(statement) = self.usable_statement() {
            self.format_path = Some(statement.path.clone());
            self.format = self.read_format()?.map(Into::into);
        }
        Ok(())
    }

    /// The statement, if it allows several answers and nothing can tell the right ones.
    pub fn statement_with_any_answer(&self) -> Option<&Statement> {
        let can_tell = self.has_unique_answers
            || self.compares_first_words
            || self.checker.is_some()
            || self.interactor.is_some();
        self.statement.as_ref().filter(|it| it.any_answer.is_some() && !can_tell)
    }

    /// Without its interactor, a right solution to an interactive problem would seem to go wrong.
    pub fn require_interactor(&self) -> Result<()> {
        let lacks_interactor = self.needs_interactor && self.interactor.is_none();
        if let Some(statement) = self.statement.as_ref().filter(|_| lacks_interactor) {
            let name = statement.name();
            let beside =
                self.stem_of_helpers().map(|it| format!("put {it}_interactor.py beside it or "));
            bail!(
                "{name} says that the problem is interactive, so a solution needs an interactor to talk to. A Python file with `def interact(case, out, judge)` will do: {}give --interactor. If it is not interactive, take that sentence out of {name}",
                beside.unwrap_or_default()
            );
        }
        Ok(())
    }
}
