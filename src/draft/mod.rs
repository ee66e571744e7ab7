//! Has a language model draft the helpers that a problem lacks: a format, a checker, a brute force.
//!
//! `request` writes what the model is asked, and `reply` finds the drafts in its answer. `trial`
//! checks them on the samples, in a temporary folder. A [`Drafting`] joins these for one round after
//! another, and at the end saves the drafts that have passed. Getting a reply, and the user's consent
//! to running it, are left to the command.

mod reply;
mod request;
#[cfg(test)]
mod tests;
mod trial;

pub use reply::MAX_REPLY_BYTES;

use crate::corpus::staged;
use crate::draft_mark::marked;
use crate::spec::{ProblemSpec, file_name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use twinfall_core::error::{Error, Result, bail};

/// The parts are tried in this order, since each may need those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Part {
    #[strum(to_string = "format")]
    Format,
    #[strum(to_string = "checker")]
    Checker,
    #[strum(to_string = "brute force")]
    Brute,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub part: Part,
    /// The extension of its file, such as `py`.
    pub extension: &'static str,
    pub text: String,
}

impl Part {
    /// The words after the fence that starts its block in a reply.
    fn label(self) -> &'static str {
        match self {
            Self::Format => "format",
            Self::Checker => "python checker",
            Self::Brute => "python brute",
        }
    }
}

impl Draft {
    pub fn is_code(&self) -> bool {
        self.part != Part::Format
    }

    /// Where it is saved. `stress` finds it there.
    pub fn path_beside(&self, solution: &Path) -> PathBuf {
        let mut name = solution.file_stem().unwrap_or_default().to_owned();
        name.push(match self.part {
            Part::Format => ".",
            Part::Checker => "_checker.",
            Part::Brute => "_brute.",
        });
        name.push(self.extension);
        solution.with_file_name(name)
    }

    fn save(&self, path: &Path) -> Result<()> {
        let comment = if ["py", "format"].contains(&self.extension) { "#" } else { "//" };
        let file = staged(path, marked(&self.text, comment).as_bytes());
        let saved = file.and_then(|it| Ok(it.persist_noclobber(path)?));
        saved.map(drop).map_err(|cause| Error::io("write", path, cause))
    }
}

/// The parts that a problem lacks.
fn missing(spec: &ProblemSpec) -> Vec<Part> {
    // A statement that is wholly understood has become the format by now.
    let knows_inputs = spec.format_path.is_some()
        || spec.validator.is_some()
        || !spec.generators.is_empty()
        || !spec.single_generators.is_empty();
    let parts = [
        (!knows_inputs).then_some(Part::Format),
        spec.statement_with_any_answer().map(|_| Part::Checker),
        spec.reference.is_none().then_some(Part::Brute),
    ];
    parts.into_iter().flatten().collect()
}

/// The drafts for one solution's problem, over all rounds.
pub struct Drafting {
    spec: ProblemSpec,
    solution: PathBuf,
    pub wanted: Vec<Part>,
    first_request: String,
    /// The latest draft of each part.
    drafts: BTreeMap<Part, Draft>,
    /// What is wrong with each of those that has failed its trial.
    pub faults: BTreeMap<Part, String>,
    /// Why a block of the latest reply could not be read.
    pub misreadings: Vec<String>,
    /// What the user should know about the latest trial.
    pub warnings: Vec<String>,
}

impl Drafting {
    /// `None` if nothing is missing.
    pub fn new(spec: ProblemSpec, solution: &Path) -> Result<Option<Self>> {
        let stem = solution.file_stem().unwrap_or_default().display();
        let Some(statement) = &spec.statement else {
            bail!(
                "{} has no statement to draft from: save it beside it as {stem}.md, or give --statement",
                file_name(solution)
            );
        };
        let (name, wanted) = (statement.name(), missing(&spec));
        if spec.needs_interactor || spec.interactor.is_some() {
            bail!(
                "{name} is of an interactive problem, so no sample can check a draft: write {stem}_interactor.py yourself"
            );
        } else if wanted.is_empty() {
            return Ok(None);
        } else if !spec.samples.iter().any(|it| it.has_certain_answer()) {
            bail!(
                "{name} has no sample with an answer to check a draft on: save one as {stem}_1.in and {stem}_1.ans"
            );
        }
        let first_request = request::first(&spec, statement, &wanted)?;
        if request::holds_source_of(&first_request, solution) {
            bail!(
                "{name} holds the source of {}, whose mistake a model would copy: take it out",
                file_name(solution)
            );
        }
        let (solution, (drafts, faults, misreadings, warnings)) =
            (solution.into(), Default::default());
        Ok(Some(Self {
            spec,
            solution,
            wanted,
            first_request,
            drafts,
            faults,
            misreadings,
            warnings,
        }))
    }

    /// The first request or, after a reply, the one that sends its errors back.
    pub fn request(&self, is_first: bool) -> String {
        match is_first {
            true => self.first_request.clone(),
            false => request::again(&self.first_request, self.drafts.values(), &self.errors()),
        }
    }

    /// The drafts in a reply that are new and wanted, and the parts that it has but are not wanted.
    /// Nothing is run or kept.
    pub fn read(&mut self, reply: &str) -> Result<(Vec<Draft>, Vec<Part>)> {
        let (drafts, misreadings) = reply::read(reply);
        self.misreadings = misreadings;
        let (mut drafts, unwanted): (Vec<_>, Vec<_>) =
            drafts.into_iter().partition(|it| self.wanted.contains(&it.part));
        drafts.retain(|it| self.drafts.get(&it.part) != Some(it));
        for path in drafts.iter().map(|it| it.path_beside(&self.solution)) {
            if path.symlink_metadata().is_ok() {
                bail!("{} exists, and a draft overwrites nothing: move it away", path.display());
            }
        }
        Ok((drafts, unwanted.iter().map(|it| it.part).collect()))
    }

    /// Runs drafts that the user has agreed to on the samples, together with the earlier ones. After
    /// an error, none of them is kept.
    pub fn try_out(&mut self, new: Vec<Draft>) -> Result<()> {
        let mut drafts = self.drafts.clone();
        drafts.extend(new.into_iter().map(|it| (it.part, it)));
        let trial::Findings { faults, warnings } =
            trial::run(&self.spec, &self.solution, drafts.values())?;
        (self.drafts, self.faults, self.warnings) = (drafts, faults, warnings);
        Ok(())
    }

    /// The wanted parts that no reply has had.
    pub fn absent(&self) -> Vec<Part> {
        self.wanted.iter().copied().filter(|it| !self.drafts.contains_key(it)).collect()
    }

    /// What goes back to the model. It is empty once every wanted part has passed.
    pub fn errors(&self) -> Vec<String> {
        let absent = self.absent().into_iter().map(|part| {
            format!("the {part} is missing: it needs a fenced block marked `{}`", part.label())
        });
        let errors = Vec::from_iter(self.faults.values().cloned().chain(absent));
        if errors.is_empty() { errors } else { [self.misreadings.clone(), errors].concat() }
    }

    /// Saves the drafts that have passed, and returns their files.
    pub fn save(&self) -> Result<Vec<(Part, PathBuf)>> {
        let passed = self.drafts.values().filter(|it| !self.faults.contains_key(&it.part));
        let save = |draft: &Draft| {
            let path = draft.path_beside(&self.solution);
            draft.save(&path).map(|()| (draft.part, path))
        };
        passed.map(save).collect()
    }
}
