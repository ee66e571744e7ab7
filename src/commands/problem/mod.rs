//! The options that name a problem.

mod apply;

use super::options;
use crate::corpus::ProblemRecord;
use crate::loaders;
use crate::oracles::Comparison;
use crate::own::{BuildSettings, OwnProblem};
use crate::paths::real;
use crate::puzzles::{self, Builtin};
use crate::reports;
use crate::spec::{ProblemSpec, Provenance};
use crate::values::{self, Words};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result, bail};
use twinfall_exec::NamedFiles;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Your own problem")]
pub struct ProblemArgs {
    /// A few lines that say what an input is, in place of a generator
    #[arg(long, value_name = "FILE")]
    format: Option<PathBuf>,
    /// The problem's statement, as text, Markdown, LaTeX or HTML [default: C.md and the like, beside C.cpp]
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// One more rule for the format, written or learned, such as 'N <= 10'; may be repeated
    #[arg(long = "where", value_name = "RULE", allow_hyphen_values = true)]
    rules: Vec<String>,
    /// A folder of cases with their answers, or one input; may be repeated
    #[arg(long, value_name = "PATH")]
    samples: Vec<PathBuf>,
    /// A program that prints one input; may be repeated
    #[arg(long, value_name = "FILE")]
    generator: Vec<PathBuf>,
    /// Its arguments, such as '10 {seed}'; may be repeated [default: the seed]
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true, value_parser = values::words)]
    generator_args: Vec<Words>,
    /// A correct solution, however slow [default: only the checks that need no answer]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Another solution to compare with, which is not known to be right; may be repeated
    #[arg(long = "with", value_name = "FILE")]
    peers: Vec<PathBuf>,
    /// A program that reads an input and exits with 0 if it is valid
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Judges an output: a Python file with `def check(case, out, answer)`, or a testlib program
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Talks to the solution: a Python file with `def interact(case, out, judge)`, or a testlib program
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// The files that the solution reads and writes, such as sum.in,sum.out [default: from its source]
    #[arg(long, value_name = "IN[,OUT]")]
    io: Option<NamedFiles>,
    /// Skip a case on which the reference takes longer [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    reference_time_limit: Option<Duration>,
    /// How outputs are compared [default: lines]
    #[arg(long, value_enum)]
    pub compare: Option<Comparison>,
    /// Several outputs may be right: compare only each test's YES, NO or first number
    #[arg(long, conflicts_with_all = ["checker", "interactor"])]
    any_answer: bool,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "E", value_parser = tolerance)]
    tolerance: Option<f64>,
    #[arg(skip)]
    learning: Learning,
    /// The command compares no outputs, so it needs no checker.
    #[arg(skip)]
    needs_no_answers: bool,
    /// The solution that is tested. If it has no problem of its own, its statement may lie beside it.
    #[arg(skip)]
    solution: Option<PathBuf>,
}

/// Whether a command learns a format.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Learning {
    #[default]
    Never,
    /// Unless the problem has a written one.
    IfNeeded,
    /// A folder's own format is ignored, since that may be the very file that is being written.
    Always,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    number.ok_or("expected a number of 0 or more, such as 1e-6")
}

pub enum Target {
    Puzzles(Vec<Arc<dyn Builtin>>),
    Own(Box<ProblemSpec>),
}

impl Target {
    pub fn announce(&self) {
        if let Self::Own(spec) = self {
            announce(spec);
        }
    }
}

fn announce(spec: &ProblemSpec) {
    loaders::describe_taken(spec).iter().for_each(|it| reports::note(it));
    spec.warnings.iter().for_each(|it| reports::warn(it));
    spec.left_out.iter().for_each(|it| reports::warn(&format!("left out: {it}")));
}

/// Builds the helpers for a command that runs no search. Of a judge's accepted solutions, the first
/// that builds is the reference.
pub fn build_helpers(spec: &ProblemSpec, settings: &BuildSettings) -> Result<OwnProblem> {
    let problem = match spec.reference.as_ref().map(|it| it.provenance) {
        Some(Provenance::Judge) => OwnProblem::build_with_any_reference(spec, settings)?,
        _ => OwnProblem::build(spec, settings)?,
    };
    problem.judges.notices.take_warnings().iter().for_each(|it| reports::warn(it));
    Ok(problem)
}

impl ProblemArgs {
    pub fn with(&self, learning: Learning) -> Self {
        Self { learning, ..self.clone() }
    }

    pub fn for_solution(&self, solution: Option<&Path>) -> Self {
        Self { solution: solution.map(PathBuf::from), ..self.clone() }
    }

    pub fn with_statement(&self, statement: &Path) -> Self {
        Self { statement: Some(statement.into()), ..self.clone() }
    }

    pub fn has_statement(&self) -> bool {
        self.statement.is_some()
    }

    /// Whether the options describe a problem by themselves, so that PROBLEM is left out.
    pub fn stands_alone(&self) -> bool {
        self.first_file().is_some()
    }

    /// The file whose folder gives the problem its name.
    fn first_file(&self) -> Option<&PathBuf> {
        let files = self.generator.iter().chain(&self.reference).chain(&self.format);
        files.chain(&self.samples).chain(&self.statement).next()
    }

    /// The options that decide how a case is judged, as they were given.
    pub fn arguments(&self) -> Vec<String> {
        let files = [
            ("--reference", &self.reference),
            ("--validator", &self.validator),
            ("--checker", &self.checker),
            ("--interactor", &self.interactor),
            ("--format", &self.format),
            ("--statement", &self.statement),
        ];
        let files = files.map(|(flag, path)| (flag, path.as_deref().map(values::argument)));
        let compare = ("--compare", self.compare.map(|it| format!("{it:?}").to_lowercase()));
        let tolerance = ("--tolerance", self.tolerance.map(|it| it.to_string()));
        let io = ("--io", self.io.as_ref().map(NamedFiles::to_string));
        let given = files.into_iter().chain([compare, tolerance, io]);
        let given = given.chain(self.peers.iter().map(|it| ("--with", Some(values::argument(it)))));
        let given = given.filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
        given.chain(self.any_answer.then(|| "--any-answer".into())).collect()
    }

    /// Splits `[PROBLEM] [FILE]`.
    pub fn split<'a>(&self, words: [Option<&'a Path>; 2]) -> (Option<&'a Path>, Option<&'a Path>) {
        let is_problem = |word: &Path| {
            word.is_dir() || (!word.exists() && word.to_str().is_some_and(is_builtin))
        };
        let has_files = self.stands_alone() || self.validator.is_some();
        match words {
            [Some(only), None] if has_files && !is_problem(only) => (None, Some(only)),
            [problem, file] => (problem, file),
        }
    }

    /// The problem of a command that takes only one, and compares no outputs.
    pub fn one_target(&self, problem: Option<&Path>) -> Result<Target> {
        match self.without_answers().target(problem)? {
            Target::Puzzles(all) if all.len() > 1 => bail!("name one puzzle in place of `all`"),
            target => Ok(target),
        }
    }

    pub fn without_answers(&self) -> Self {
        Self { needs_no_answers: true, ..self.clone() }
    }

    pub fn needs_answers(&self) -> bool {
        !self.needs_no_answers
    }

    /// The helpers and the format that the options name.
    fn given(&self) -> ProblemRecord {
        let Self { reference, validator, checker, interactor, format, .. } = self.clone();
        ProblemRecord { reference, validator, checker, interactor, format, ..Default::default() }
    }

    pub fn reference(&self) -> Option<&Path> {
        self.reference.as_deref()
    }

    /// Warns of a tolerance of 1 or more. That lets nearly any number pass, and is most likely a
    /// typo such as `1e6` for `1e-6`.
    pub fn warn_of_tolerance(&self) {
        if let Some(tolerance) = self.tolerance.filter(|&it| it >= 1.0) {
            let likely = if tolerance >= 10.0 {
                format!("{:.0e}", 1.0 / tolerance)
            } else {
                format!("1e-{tolerance:.0}")
            };
            reports::warn(&format!(
                "--tolerance {tolerance:e} accepts almost any number: did you mean {likely}?"
            ));
        }
    }

    /// Whether no option says where cases come from, so that they are looked for beside a solution.
    pub fn lacks_cases(&self) -> bool {
        self.generator.is_empty() && self.format.is_none() && self.samples.is_empty()
    }

    /// The files that the options name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let judges =
            [&self.format, &self.reference, &self.validator, &self.checker, &self.interactor];
        let cases = self.generator.iter().chain(&self.samples).chain(&self.statement);
        judges.into_iter().flatten().chain(cases).chain(&self.peers)
    }

    /// The problem, after saying what was found for it and what is left out.
    pub fn target(&self, problem: Option<&Path>) -> Result<Target> {
        self.find(problem).inspect(Target::announce)
    }

    /// The problem of the files beside a solution, with what the options add. It says what was found.
    pub fn beside(&self, solution: &Path) -> Result<ProblemSpec> {
        let loaded = solution.is_file().then(|| loaders::load(solution, &self.given()));
        let Some(spec) = loaded.transpose()?.flatten() else {
            bail!("{:?} is no file: name a solution, such as C.cpp", solution.display());
        };
        self.apply(spec).inspect(announce)
    }

    pub fn find(&self, problem: Option<&Path>) -> Result<Target> {
        if let Some(name) = problem.and_then(Path::to_str).filter(|name| is_builtin(name)) {
            if self.files().next().is_some() || !self.rules.is_empty() {
                bail!(
                    "{name} has its own generator and reference: leave the name out to use yours"
                );
            } else if self.io.is_some() {
                bail!("{name} uses standard input and output: leave out --io");
            } else if self.any_answer {
                bail!("{name} has just one right answer: leave out --any-answer");
            }
            return Ok(Target::Puzzles(options::puzzle_or_all(name)?));
        }
        let is_archive =
            |path: &Path| path.extension().is_some_and(|it| it == "zip" || it == "kpp");
        let spec = match (problem, self.first_file().or(self.validator.as_ref())) {
            (Some(path), _) if !path.is_dir() && is_archive(path) => {
                bail!("{} is an archive: unpack it, and name the folder", path.display());
            }
            (Some(path), _) if path.is_dir() || self.lacks_cases() => {
                loaders::load(path, &self.given())?.ok_or_else(|| no_such_problem(path))?
            }
            (Some(path), _) => return Err(no_such_problem(path)),
            (None, Some(file)) => {
                let mut spec = ProblemSpec::in_folder(&real(file).with_file_name(""));
                if let Some(solution) = &self.solution {
                    let helpers = Vec::from_iter(self.files().cloned());
                    spec.statement_files = loaders::find_statement(solution, &helpers)?;
                }
                spec
            }
            (None, None) => bail!(
                "name a solution or a problem, or give --statement, --samples, --format or --generator; see --help"
            ),
        };
        Ok(Target::Own(Box::new(self.apply(spec)?)))
    }
}

fn no_such_problem(path: &Path) -> Error {
    let choices = "a solution's file, tetris, mineral, mineral2, ball, all, a problem's folder, --format or --generator";
    Error::usage(match path.extension().is_some() && !path.exists() {
        true => format!("there is no file or folder {:?}", path.display()),
        false => format!("there is no puzzle or folder {:?}: give {choices}", path.display()),
    })
}

fn is_builtin(name: &str) -> bool {
    name == "all" || puzzles::find(name).is_some()
}
