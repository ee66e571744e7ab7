//! Where a saved case came from.

use crate::oracles::Comparison;
use crate::paths::real;
use crate::sources::{Method, Sizes};
use crate::statement::Statement;
use crate::verdict::Verdict;
use std::path::{Path, PathBuf};
use twinfall_core::variables::Variables;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub format: u32,
    /// `None` when it was not the candidate that failed.
    pub verdict: Option<Verdict>,
    pub candidate: String,
    /// A string, because TOML's integers are signed.
    pub seed: Option<String>,
    pub index: Option<u64>,
    pub size: Option<Sizes>,
    pub method: Option<Method>,
    pub generator_version: String,
    pub variables: Variables,
    /// Shrinking made the input, and no validator has seen it.
    pub inferred: bool,
    /// The case was saved as a suspect, not as a failure.
    pub suspect: bool,
    /// The input's index among the explored cases, which twinfall makes itself. `None` for any
    /// other input.
    pub explored: Option<u64>,
    /// The format rules that would make the input invalid if the statement promised them. Only a
    /// suspect whose input may be invalid has them.
    pub assumption: Option<String>,
    /// A hash of the answer that was saved.
    pub answer_digest: Option<String>,
    pub program: Option<ProgramRecord>,
    /// The helpers that judged the case. `None` for a puzzle or a library test.
    pub problem: Option<ProblemRecord>,
}

/// How an outside candidate was built and run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProgramRecord {
    /// The file or, with `command`, the folder that the command was typed in.
    pub path: PathBuf,
    pub command: Option<String>,
    pub language: Option<String>,
    /// The words of `--flags`, and the folder that they were typed in.
    pub flags: Vec<String>,
    pub flags_folder: Option<PathBuf>,
    pub sanitize: bool,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mib: Option<u64>,
}

/// What judges a user's own problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProblemRecord {
    pub reference: Option<PathBuf>,
    /// A hash of the reference's source or, without one, of the generators'.
    pub fingerprint: String,
    /// A hash of the validator's and the checker's sources, and of the format.
    pub helpers_digest: String,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// The solutions that the candidate was compared with.
    pub peers: Vec<PathBuf>,
    /// A Kattis package. Its validators are then named by their folders.
    pub package: Option<PathBuf>,
    /// The package's groups of tests that the case may belong to. Empty if it may belong to any.
    pub groups: Vec<String>,
    /// The written format's file, or the statement's if its format stands for a written one.
    pub format: Option<PathBuf>,
    pub statement: Option<Statement>,
    /// The rules of `--where`. They choose among the valid cases, and judge none.
    pub rules: Vec<String>,
    pub compare: Comparison,
    pub tolerance: Option<f64>,
    /// The problem's input file and output file, as `--io` takes them.
    pub named_files: Option<String>,
    /// The user gave `--compare lines`, so an output that differs in any way is wrong.
    pub has_unique_answers: bool,
    /// The user gave `--any-answer`.
    pub compares_first_words: bool,
    /// The paths of a few samples, each followed by that of its answer. They show what the problem's
    /// answers look like, such as real numbers.
    pub samples: Vec<PathBuf>,
    /// The generators' paths or, if there is no generator, the format's path. They judge nothing,
    /// but show whether a changed reference is still for the same problem.
    pub generators: Vec<PathBuf>,
    pub generators_digest: Option<String>,
}

impl ProblemRecord {
    /// Whether a validator or a format says which inputs are valid.
    pub fn validates(&self) -> bool {
        self.validator.is_some() || self.format.is_some()
    }

    pub fn is_made_by_format(&self) -> bool {
        self.format.is_some() && self.generators.iter().eq(&self.format)
    }
}

/// A hash of the files' contents. A file that cannot be read counts as empty. Deleting a
/// draft's mark changes nothing, so the cases that were saved with the draft stay the problem's.
#[cfg(feature = "cli")]
pub fn digest_of(files: &[PathBuf]) -> String {
    let read = |file| crate::draft_mark::unmarked(&std::fs::read(file).unwrap_or_default());
    let contents = files.iter().flat_map(read);
    twinfall_core::text::short_hash(&contents.collect::<Vec<_>>())
}

impl Origin {
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let helpers = self.problem.iter_mut().flat_map(|it| {
            let ProblemRecord {
                reference, validator, checker, interactor, package, format, ..
            } = it;
            let single = [reference, validator, checker, interactor, package, format];
            let statement = it.statement.iter_mut();
            let statement = statement.flat_map(|it| it.own_format.iter_mut().chain([&mut it.path]));
            let lists = it.generators.iter_mut().chain(&mut it.samples).chain(&mut it.peers);
            single.into_iter().flatten().chain(lists).chain(statement)
        });
        let program = self.program.iter_mut();
        helpers.chain(program.flat_map(|it| it.flags_folder.iter_mut().chain([&mut it.path])))
    }

    /// A copy whose paths are relative to `folder`, so that they stay valid when the corpus and the
    /// programs are moved together.
    pub fn seen_from(&self, folder: &Path) -> Self {
        let mut origin = self.clone();
        origin.paths().for_each(|path| *path = relative(path, folder));
        origin
    }

    /// The reverse of [`Self::seen_from`].
    pub fn resolved_in(mut self, folder: &Path) -> Self {
        self.paths().for_each(|path| *path = real(&folder.join(&path)));
        self
    }

    /// Whether two cases of own problems belong to one problem. A reference that was edited is taken
    /// for the same one if its generators are unchanged.
    #[cfg(feature = "cli")]
    pub fn is_of_same_problem(&self, other: &Self) -> bool {
        self.problem.as_ref().zip(other.problem.as_ref()).is_some_and(|(a, b)| {
            a.fingerprint == b.fingerprint
                || (a.reference == b.reference && self.generator_version == other.generator_version)
        })
    }

    /// What tells this origin from the others of its case.
    pub(super) fn key(&self) -> String {
        let path = self.program.as_ref().map(|program| program.path.to_string_lossy());
        let fingerprint = self.problem.as_ref().map(|problem| problem.fingerprint.as_str());
        let flags = [self.inferred.then_some("inferred"), self.suspect.then_some("suspect")];
        let parts = [Some(self.candidate.as_str()), path.as_deref(), fingerprint];
        Vec::from_iter(parts.into_iter().chain(flags).flatten()).join("\n")
    }
}

fn relative(path: &Path, folder: &Path) -> PathBuf {
    let (path, folder) = (real(path), folder.canonicalize().unwrap_or_else(|_| real(folder)));
    pathdiff::diff_paths(&path, folder).unwrap_or(path)
}
