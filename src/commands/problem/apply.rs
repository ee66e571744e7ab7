//! Lays the options over a problem that a loader has found.

use super::{Learning, ProblemArgs};
use crate::commands::input::Input;
use crate::corpus::CaseFile;
use crate::formatted::Formatted;
use crate::loaders::{self, statement};
use crate::oracles::Comparison;
use crate::oracles::function::{Role, WRITE_CHECKER, uses_answer};
use crate::paths::real;
use crate::spec::{Helper, ProblemSpec, Provenance, file_name, path_of};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use twinfall_core::error::{Error, Result, bail};

impl ProblemArgs {
    /// `spec`, with whatever these options give in place of its own.
    pub fn apply(&self, spec: ProblemSpec) -> Result<ProblemSpec> {
        let mut spec = spec.with_helpers(&self.given());
        if !self.generator.is_empty() {
            (spec.generators, spec.single_generators) = (self.generator.clone(), Vec::new());
        }
        spec.argument_lists = self.generator_args.iter().map(|words| words.0.clone()).collect();
        spec.reference_time_limit = self.reference_time_limit;
        add_samples(&mut spec, &self.samples)?;
        spec.explores = self.learning != Learning::Never;
        if let Some(reference) = &self.reference {
            (spec.reference, spec.other_accepted) = (Some(Helper::of_user(reference)), Vec::new());
        }
        spec.rules = self.rules.clone();
        spec.format_path.take_if(|_| self.learning == Learning::Always);
        if self.learning == Learning::Always && !self.rules.is_empty() {
            bail!("--where is for a search: add its line to the printed format");
        }
        Formatted::check_rules(&self.rules)?;
        spec.compare = match self.compare.unwrap_or(spec.compare) {
            Comparison::Kattis if self.tolerance.is_some() => Comparison::Tokens,
            comparison => comparison,
        };
        spec.tolerance = self.tolerance.or(spec.tolerance);
        spec.has_unique_answers |= spec.conventions.is_some()
            || self.compare == Some(Comparison::Lines)
            || !matches!(
                spec.compare,
                Comparison::Lines | Comparison::Tokens | Comparison::Caseless
            );
        if let Some(named_files) = &self.io {
            if spec.interactor.is_some() {
                bail!("an interactive solution uses standard input and output: leave out --io");
            }
            spec.named_files = named_files.clone();
        }
        self.apply_any_answer(&mut spec)?;
        self.add_statement(&mut spec)?;
        spec.format = spec.read_format()?.map(Arc::new);
        let has_format = spec.format.is_some() || spec.usable_statement().is_some();
        if !has_format && !self.rules.is_empty() && !spec.explores {
            bail!("--where adds a rule to a format: give --format too");
        }
        spec.is_checker_given = self.checker.is_some();
        spec.needs_no_input =
            !spec.has_cases() && path_of(&spec.interactor).is_some_and(picks_its_own_secret);
        spec.explores &= !spec.needs_no_input;
        if spec.compare == Comparison::Exact && spec.tolerance.is_some() {
            bail!("--tolerance does not go with --compare exact");
        }
        if spec.needs_checker
            && !self.needs_no_answers
            && spec.interactor.is_none()
            && spec.checker.is_none()
            && spec.tolerance.is_none()
            && self.compare.is_none()
            && !spec.compares_first_words
        {
            let name = spec.name;
            let cures = format!(
                "{WRITE_CHECKER}, or give --any-answer, --tolerance, or --compare lines to compare anyway"
            );
            bail!("{name} has many right answers (isSpecialJudge) and lacks a checker: {cures}");
        }
        let judges = [&spec.validator, &spec.checker, &spec.interactor].into_iter().flatten();
        let helpers = spec.generators.iter().chain(judges.map(|it| &it.path));
        let helpers = helpers.map(|it| real(it)).collect_vec();
        spec.solutions.retain(|solution| !helpers.contains(&real(&solution.path)));
        self.add_peers(&mut spec);
        Ok(spec)
    }

    /// Adds the solutions of `--with`. If nothing else can judge a folder's solutions, they are
    /// compared with each other too.
    fn add_peers(&self, spec: &mut ProblemSpec) {
        let checker = spec.checker.as_ref();
        let sole_checker = checker.filter(|it| spec.reference.is_none() && !uses_answer(&it.path));
        let judge = spec.interactor.as_ref().or(sole_checker);
        if let Some(judge) = judge.filter(|_| !self.peers.is_empty()) {
            spec.left_out
                .push(format!("--with, since {} judges every output", file_name(&judge.path)));
        }
        if judge.is_some() || self.needs_no_answers {
            return spec.peers.clear();
        }
        spec.peers.extend(self.peers.iter().cloned());
        spec.given_peers = self.peers.clone();
        if spec.reference.is_none()
            && spec.provenance == Provenance::User
            && spec.solutions.len() > 1
        {
            let unmarked = spec.solutions.iter().filter(|it| !it.claim.is_rejected());
            spec.peers.extend(unmarked.map(|it| it.path.clone()));
        }
        spec.peers = spec.peers.iter().unique_by(|it| real(it)).cloned().collect();
    }

    /// The option replaces a checker that was found or recorded, and `--checker` replaces it in turn.
    fn apply_any_answer(&self, spec: &mut ProblemSpec) -> Result<()> {
        if self.any_answer && spec.interactor.is_some() {
            bail!("an interactor judges the solution by itself: leave out --any-answer");
        } else if self.any_answer {
            let checker = spec.checker.take();
            // It must not be taken for a solution now.
            spec.solutions.retain(|it| path_of(&checker).map(real) != Some(real(&it.path)));
        }
        let is_recorded = spec.compares_first_words && self.compare != Some(Comparison::Lines);
        spec.compares_first_words = (is_recorded || self.any_answer) && spec.checker.is_none();
        Ok(())
    }

    fn add_statement(&self, spec: &mut ProblemSpec) -> Result<()> {
        let path = self.statement.as_deref();
        if path == Some("-".as_ref()) && self.learning != Learning::Always {
            bail!("only `twinfall format` reads a statement from standard input: name its file");
        }
        let input = path.map(|it| Input::read(Some(it))).transpose()?;
        let given = path.zip(input.as_ref().map(|it| &it.bytes[..]));
        statement::add(spec, &statement::Request { given, solution: self.solution.as_deref() })
    }
}

/// Whether an interactor's source shows no sign of reading the input file, which is its first argument.
fn picks_its_own_secret(interactor: &Path) -> bool {
    if let Some(uses_case) = Role::Interactor.uses_case(interactor) {
        return !uses_case;
    }
    let signs = ["argv[1", "= sys.argv", "process.argv", "args[0]", "Args[1]", "args()", "inf."];
    std::fs::read_to_string(interactor)
        .is_ok_and(|source| !signs.iter().any(|it| source.contains(it)))
}

/// Adds the cases that `--samples` names.
fn add_samples(spec: &mut ProblemSpec, paths: &[PathBuf]) -> Result<()> {
    for path in paths {
        let before = spec.samples.len();
        match path.metadata().map_err(|cause| Error::io("read", path, cause))?.is_dir() {
            true => loaders::tests_folder::add(spec, path)?,
            false => spec.samples.push(CaseFile::open(path)?),
        }
        if spec.samples.len() == before {
            bail!("there is no sample (*.in, or Polygon's 01) in {}", path.display());
        }
    }
    Ok(())
}
