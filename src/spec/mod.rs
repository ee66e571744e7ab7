//! The description of a problem whose helpers are programs: its files, its tests and its limits.
//!
//! Every loader makes a [`ProblemSpec`], and the code that uses one does not know which loader it
//! came from. Nothing here builds or runs a program.

pub mod claim;
mod groups;
pub mod scoring;
mod statement;

pub use groups::{Group, HelperTest, HelperTestKind, Test};
pub use statement::{StatementFile, Taken, reads_of};

use crate::corpus::{CaseFile, ProblemRecord};
use crate::formatted::Formatted;
use crate::oracles::Comparison;
use crate::oracles::checker::Convention;
use crate::paths::real;
use crate::statement::Statement;
use claim::Claim;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result, usage};
use twinfall_exec::{BuildOptions, NamedFiles};

/// How many samples are read to see what the problem's answers look like. A saved case names as many.
pub const MAX_ANSWERED_SAMPLES: usize = 6;

#[derive(Clone, Default)]
pub struct ProblemSpec {
    pub name: String,
    /// Who wrote its tests, limits and solutions. A judge's tests run before any search, byte for byte.
    pub provenance: Provenance,
    /// The folder from which a saved case loads the spec again, if naming its helpers is not enough.
    pub folder_to_reload: Option<PathBuf>,
    /// The solution beside which the problem's files were found, as `C_gen.py` is found beside
    /// `C.cpp`. `None` if they were loaded in another way.
    pub found_beside: Option<PathBuf>,
    pub conventions: Option<Arc<dyn Conventions>>,

    pub generators: Vec<PathBuf>,
    /// Each generator runs with each of these. `{seed}` stands for the seed, which otherwise comes last.
    pub argument_lists: Vec<Vec<String>>,
    /// Generators that take no seed, and make one case each.
    pub single_generators: Vec<PathBuf>,
    /// The interactor picks its own secret, so every case is an empty input.
    pub needs_no_input: bool,
    /// The written format's file, or the statement's if its format stands for a written one.
    pub format_path: Option<PathBuf>,
    /// The file in which the loader would find a written format, whether it exists or not.
    pub format_to_save: Option<PathBuf>,
    /// The rules of `--where`.
    pub rules: Vec<String>,
    /// The format at `format_path` with those rules, once the command line has been applied.
    pub format: Option<Arc<Formatted>>,
    /// twinfall adds cases of its own, from a format that it learns if none is written.
    pub explores: bool,

    /// The files that may be the statement, the likeliest first.
    pub statement_files: Vec<StatementFile>,
    /// What the statement says, once the command line has been applied.
    pub statement: Option<Statement>,
    pub taken_from_statement: Vec<Taken>,
    /// The statement says that the problem is interactive.
    pub needs_interactor: bool,

    pub reference: Option<Helper>,
    /// The accepted solutions besides the reference, which vote when a candidate differs from it.
    pub other_accepted: Vec<PathBuf>,
    /// The solutions that a candidate is compared with where no answer is known. None is known to be right.
    pub peers: Vec<PathBuf>,
    /// The peers that the user has named. The others were found in a folder, or recorded with a case.
    pub given_peers: Vec<PathBuf>,
    pub validator: Option<Helper>,
    pub checker: Option<Helper>,
    /// The user has named the checker. It was not just found by its file's name.
    pub is_checker_given: bool,
    pub interactor: Option<Helper>,
    /// The files that solutions may use in place of standard input and output.
    pub named_files: NamedFiles,
    pub compare: Comparison,
    pub tolerance: Option<f64>,
    /// The judge or the user has said that no other output is right than those that `compare` accepts.
    pub has_unique_answers: bool,
    /// The user has given `--any-answer`, so only the first word of each test is compared.
    pub compares_first_words: bool,
    /// A group's `checker_arguments` are flags for [`Comparison::Kattis`], since the judge has no checker.
    pub has_comparison_flags: bool,
    /// Many answers are right, so outputs cannot just be compared.
    pub needs_checker: bool,

    /// The inputs that run before a search, and that a format is learned from.
    pub samples: Vec<CaseFile>,
    /// A judge's tests, in the order in which it runs them, and their groups.
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
    /// The names of the groups that a search stays within. If there is none, it may use any secret group.
    pub searched_groups: Vec<String>,
    /// Some of the judge's tests cannot be run, so a verdict that no other test gives may be theirs.
    pub lacks_tests: bool,
    /// One of the judge's input validators does not build, and has been taken out of `validator`.
    pub lacks_validator: bool,
    /// The candidate is one of the judge's accepted solutions, so it also runs on the cases that crash the reference.
    pub tests_accepted_solution: bool,
    /// The cases that the problem has for testing its own validators.
    pub helper_tests: Vec<HelperTest>,
    /// `None` unless the problem is scored, and twinfall can compute the score.
    pub scoring: Option<Arc<scoring::Scoring>>,
    pub solutions: Vec<SolutionSpec>,

    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// The tool or the file that those two limits were taken from, if the user may not expect them.
    pub source_of_limits: Option<&'static str>,
    /// In bytes.
    pub output_limit: Option<usize>,
    pub reference_time_limit: Option<Duration>,
    /// The time that the judge allows a validator for one of its tests.
    pub validation_time_limit: Option<Duration>,
    pub time_margins: Option<TimeMargins>,
    /// The errors in files that the loader has done without. An audit goes on, but does not pass.
    pub broken_files: Vec<Error>,
    /// Other files that the spec was read from, which `--watch` looks at.
    pub settings_files: Vec<PathBuf>,
    /// What the problem has that twinfall does without, one sentence each.
    pub left_out: Vec<String>,
    /// What the loader is unsure of.
    pub warnings: Vec<String>,
}

/// The factors by which a judge wants its solutions to stay clear of the time limit.
#[derive(Clone, Copy, Debug)]
pub struct TimeMargins {
    /// The limit is at least this many times what a solution takes that must not time out.
    pub below: f64,
    /// A solution that must time out takes at least this many times the limit.
    pub above: f64,
}

/// Where a part of a problem came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Provenance {
    #[default]
    User,
    /// The part came from a judge, as in a Kattis package, so it has been through a contest.
    Judge,
}

#[derive(Clone, Debug)]
pub struct Helper {
    /// The file, or the folder of a judge's programs, by which saved cases name it.
    pub path: PathBuf,
    /// A judge may have several validators or checkers, and all must accept.
    pub programs: Vec<PathBuf>,
    pub convention: Convention,
    pub provenance: Provenance,
}

impl Helper {
    pub fn of_user(path: impl Into<PathBuf>) -> Self {
        let (path, (convention, provenance)) = (path.into(), Default::default());
        Self { programs: vec![path.clone()], path, convention, provenance }
    }
}

#[derive(Clone, Debug)]
pub struct SolutionSpec {
    pub path: PathBuf,
    /// The solution's name in reports. If several folders hold solutions, it includes the folder.
    pub name: String,
    pub claim: Claim,
}

impl SolutionSpec {
    pub fn plain(path: PathBuf, is_rejected: bool) -> Self {
        Self { name: file_name(&path), path, claim: Claim::plain(is_rejected) }
    }
}

/// How a judge builds and limits programs, where that differs from twinfall's defaults.
pub trait Conventions: Send + Sync {
    /// `options`, with the language and the further files that a solution gets.
    fn solution_options(&self, solution: &Path, options: &BuildOptions) -> Result<BuildOptions>;

    /// Like [`Self::solution_options`], for a generator, a validator, a checker or an interactor.
    fn helper_options(&self, helper: &Path, options: &BuildOptions) -> Result<BuildOptions> {
        self.solution_options(helper, options)
    }

    /// A statement's text with the problem's constants filled in. `None` if it can have none.
    fn with_constants(&self, _text: &str) -> Option<String> {
        None
    }

    /// The time and memory limits of a solution, if each language has its own.
    fn limits(&self, _language: &str, _spec: &ProblemSpec) -> Option<(Duration, u64)> {
        None
    }

    /// The time limit of a problem that states none, given the slowest accepted run.
    fn derived_time_limit(&self, _seconds: f64) -> Option<Duration> {
        None
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn path_of(helper: &Option<Helper>) -> Option<&Path> {
    helper.as_ref().map(|it| &*it.path)
}

impl ProblemSpec {
    /// An empty spec, named after the folder that holds its files.
    pub fn in_folder(folder: &Path) -> Self {
        let folder = folder.canonicalize().unwrap_or_else(|_| real(folder));
        let name = folder.file_name().map_or("problem".into(), |it| it.to_string_lossy().into());
        Self { name, ..Self::default() }
    }

    /// Puts the helpers that `given` names in the place of its own.
    pub fn with_helpers(mut self, given: &ProblemRecord) -> Self {
        for (own, given) in [
            (&mut self.reference, &given.reference),
            (&mut self.validator, &given.validator),
            (&mut self.checker, &given.checker),
            (&mut self.interactor, &given.interactor),
        ] {
            let is_other = |path: &&Path| path_of(own).map(real) != Some(real(path));
            if let Some(path) = given.as_deref().filter(is_other) {
                *own = Some(Helper::of_user(path));
            }
        }
        self.format_path = given.format.clone().or(self.format_path);
        self
    }

    /// What a saved case records of it, apart from the digests of its programs.
    pub fn record(&self) -> ProblemRecord {
        let path = |helper| path_of(helper).map(PathBuf::from);
        // A package is read again, with its samples.
        let samples = self.samples.iter().filter(|_| self.folder_to_reload.is_none());
        let samples = samples.filter_map(|it| Some([it.input.clone(), it.answer.clone()?]));
        ProblemRecord {
            reference: path(&self.reference),
            validator: path(&self.validator),
            checker: path(&self.checker),
            interactor: path(&self.interactor),
            peers: self.peers.clone(),
            package: self.folder_to_reload.clone(),
            groups: self.searched_groups.clone(),
            format: self.format_path.clone(),
            statement: self.statement.clone(),
            rules: self.rules.clone(),
            compare: self.compare,
            tolerance: self.tolerance,
            named_files: (!self.named_files.is_empty()).then(|| self.named_files.to_string()),
            generators: self.case_makers(),
            has_unique_answers: self.has_unique_answers && self.compare == Comparison::Lines,
            compares_first_words: self.compares_first_words,
            samples: samples.take(MAX_ANSWERED_SAMPLES).flatten().collect(),
            ..ProblemRecord::default()
        }
    }

    /// The first of these solutions becomes the reference, and the others vote on its answers.
    pub fn with_accepted(self, accepted: &[PathBuf]) -> Self {
        let helper = |path| Helper { provenance: Provenance::Judge, ..Helper::of_user(path) };
        let other_accepted = accepted.iter().skip(1).cloned().collect();
        Self { reference: accepted.first().map(helper), other_accepted, ..self }
    }

    pub fn without_generators(self) -> Self {
        Self { generators: Vec::new(), single_generators: Vec::new(), ..self }
    }

    pub fn has_cases(&self) -> bool {
        self.indices() > 0 || !self.samples.is_empty() || self.is_learned()
    }

    /// Whether the written format makes the cases. If the user has a generator, it does not, and is
    /// only used to validate and shrink.
    pub fn is_made_by_format(&self) -> bool {
        self.format.is_some() && self.generators.is_empty() && self.single_generators.is_empty()
    }

    /// Whether all its cases are explored ones, from a format that is learned or read from the statement.
    pub fn is_learned(&self) -> bool {
        let has_model = !self.samples.is_empty() || self.usable_statement().is_some();
        self.explores && self.indices() == 0 && has_model
    }

    /// The generators, or the format, that make an endless supply of cases.
    pub fn case_makers(&self) -> Vec<PathBuf> {
        let format = self.format_path.iter().filter(|_| self.is_made_by_format());
        self.generators.iter().chain(format).cloned().collect()
    }

    /// How many cases its generators or its format can make.
    pub fn indices(&self) -> u64 {
        if self.case_makers().is_empty() && !self.needs_no_input {
            self.single_generators.len() as u64
        } else {
            u64::MAX
        }
    }

    /// The paths of its helpers and of its format.
    pub fn helper_files(&self) -> impl Iterator<Item = &PathBuf> {
        let helpers = [&self.reference, &self.validator, &self.checker, &self.interactor];
        let helpers = helpers.into_iter().flatten().map(|it| &it.path);
        let generators = self.generators.iter().chain(&self.single_generators);
        generators.chain(helpers).chain(&self.format_path)
    }

    pub fn lacks_solution(&self) -> Error {
        usage!("{} lacks a solution to test: name a PROGRAM", self.name)
    }

    pub fn solution_at(&self, path: &Path) -> Option<&SolutionSpec> {
        self.solutions.iter().find(|it| real(&it.path) == real(path))
    }

    pub fn solution_options(&self, path: &Path, options: &BuildOptions) -> Result<BuildOptions> {
        let conventions = self.conventions.as_ref();
        let options = self.with_named_files(options.clone());
        conventions.map_or(Ok(options.clone()), |it| it.solution_options(path, &options))
    }

    /// `options`, with the files that a solution may use in place of standard input and output.
    pub fn with_named_files(&self, options: BuildOptions) -> BuildOptions {
        if self.interactor.is_some() {
            return options;
        }
        // The judges that twinfall knows use the standard streams, so opening a file there is a bug.
        let is_judge_known = self.conventions.is_some() || self.provenance == Provenance::Judge;
        let named_files = self.named_files.clone();
        BuildOptions { named_files, takes_files_from_source: !is_judge_known, ..options }
    }

    pub fn helper_options(&self, path: &Path, options: &BuildOptions) -> Result<BuildOptions> {
        self.conventions.as_ref().map_or(Ok(options.clone()), |it| it.helper_options(path, options))
    }

    /// `None` unless each language has limits of its own.
    pub fn limits_for(&self, language: &str) -> Option<(Duration, u64)> {
        self.conventions.as_ref()?.limits(language, self)
    }

    /// The start of the helpers' names, such as `C` for `C_gen.py`. `None` unless the problem's
    /// files were found beside a solution.
    pub fn stem_of_helpers(&self) -> Option<String> {
        Some(self.found_beside.as_ref()?.file_stem()?.to_string_lossy().into())
    }
}
