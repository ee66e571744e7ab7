//! Builds the helpers that a [`ProblemSpec`] names, several at a time: one that uses testlib takes seconds.

use super::OwnProblem;
use super::drafted::Drafted;
use super::learn::Learner;
use super::learning::Learning;
use super::samples::read_answered;
use crate::corpus::digest_of;
use crate::executors::Interaction;
use crate::lazy_build::LazyBuild;
use crate::oracles::Comparison;
use crate::oracles::any_answer::AnyAnswer;
use crate::oracles::checked_build::CheckedBuild;
use crate::oracles::checker::{Checkers, Convention};
use crate::oracles::format::FormatJudges;
use crate::oracles::function::{Function, Role};
use crate::oracles::judges::{Judges, Sample};
use crate::oracles::kattis::DefaultValidator;
use crate::oracles::limits::FairLimits;
use crate::oracles::other_answers::{self, OtherAnswers};
use crate::oracles::reals::most_decimals;
use crate::oracles::second_opinion::SecondOpinion;
use crate::oracles::test_reader::TestReader;
use crate::oracles::validators::Validators;
use crate::oracles::vote::{Vote, Voters};
use crate::oracles::who_is_wrong::{WhoIsWrong, is_named_correct};
use crate::paths::real;
use crate::sources::format::FormatCases;
use crate::sources::generators::{Generator, Generators};
use crate::spec::{Helper, ProblemSpec, Provenance, file_name, path_of, reads_of};
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result, bail, ok_unless_fatal};
use twinfall_core::notices::Notices;
use twinfall_core::text::{clean_plain, read_file};
use twinfall_exec::{BuildOptions, Limits, Program};
use twinfall_format::{Read, constants_in};

const DEFAULT_REFERENCE_TIME_LIMIT: Duration = Duration::from_secs(10);
const HELPER_MEMORY_LIMIT: u64 = 4 << 30;

/// What the command decides about the helpers, rather than the problem.
#[derive(Clone, Default)]
pub struct BuildSettings {
    /// Every run gets a cold process.
    pub is_cold: bool,
    /// The folders of headers that the candidate's flags name. Helpers often use the same library.
    pub include_folders: Vec<PathBuf>,
    /// The numbers in the programs' sources, such as an array's size, which some of a format's
    /// cases aim at.
    pub constants: Vec<i64>,
    /// The names into which the solution reads its input. A learned format takes them.
    pub reads: Vec<Read>,
    pub kept_helpers: Option<Arc<KeptHelpers>>,
}

impl BuildSettings {
    /// Settings that give every run a cold process. They suit a command that runs each helper only
    /// a few times, where starting a warm runner would cost more than it saves.
    pub fn cold() -> Self {
        Self { is_cold: true, ..Self::default() }
    }

    /// Takes the constants from the sources of these solutions and of the reference. Several
    /// solutions share one learned format, so the reads are taken only if there is just one.
    pub fn aimed_at<'a>(
        self,
        solutions: impl Iterator<Item = &'a Path>,
        spec: &'a ProblemSpec,
    ) -> Self {
        let solutions = Vec::from_iter(solutions);
        let reads = solutions.iter().exactly_one().ok().map(|it| reads_of(it));
        // An executable is no text, and a file that cannot be read is reported when it is built.
        let paths = solutions.into_iter().chain(path_of(&spec.reference));
        let text = paths.filter_map(|it| std::fs::read_to_string(it).ok()).join("\n");
        Self { constants: constants_in(&text), reads: reads.unwrap_or_default(), ..self }
    }
}

/// Under `--watch`, helpers and their warm runners are kept from one search to the next.
#[derive(Debug, Default)]
pub struct KeptHelpers(Mutex<BTreeMap<PathBuf, Arc<Program>>>);

impl KeptHelpers {
    /// Returns the earlier program at this path if it has not changed. Otherwise it keeps the new one.
    fn reuse_or_keep(&self, path: &Path, program: Arc<Program>) -> Arc<Program> {
        let mut all = self.0.lock();
        let is_unchanged =
            |it: &Arc<Program>| it.identity() == program.identity() && it.dependencies().is_some();
        let kept = all.remove(path).filter(is_unchanged).unwrap_or(program);
        Arc::clone(all.entry(path.into()).or_insert(kept))
    }
}

fn texts_of(samples: &[Sample]) -> Vec<[&[u8]; 2]> {
    samples.iter().map(|it| [&it.input[..], &it.answer]).collect()
}

struct Builder<'a> {
    spec: &'a ProblemSpec,
    settings: &'a BuildSettings,
    options: BuildOptions,
    limits: Limits,
    notices: Arc<Notices>,
}

impl Builder<'_> {
    fn build(&self, path: &Path, options: &BuildOptions) -> Result<Arc<Program>> {
        let program = Arc::new(twinfall_exec::build(path, options)?);
        program.remark.iter().for_each(|remark| self.notices.warn(remark.clone()));
        Ok(self.settings.kept_helpers.iter().fold(program, |it, kept| kept.reuse_or_keep(path, it)))
    }

    fn build_each(&self, paths: &[PathBuf], is_generator: bool) -> Vec<Result<Arc<Program>>> {
        let options = BuildOptions { is_generator, ..self.options.clone() };
        let build = |path: &PathBuf| self.build(path, &self.spec.helper_options(path, &options)?);
        paths.par_iter().with_max_len(1).map(build).collect()
    }

    fn checker_arguments(&self) -> Vec<String> {
        let groups = self.spec.groups_to_search();
        groups.last().map(|it| it.checker_arguments.clone()).unwrap_or_default()
    }

    fn any_answer(&self, samples: &[Sample], reference: Option<&Program>) -> AnyAnswer {
        let source = reference.map_or("", Program::source);
        AnyAnswer::new(self.test_reader(samples), &texts_of(samples), source)
    }

    fn test_reader(&self, samples: &[Sample]) -> TestReader {
        // Only the layout is needed, so even a format that cannot make cases is worth a try.
        let stated = || self.spec.statement.as_ref()?.format.clone();
        let format = self.spec.format.as_ref().map(|it| it.whole.to_string()).or_else(stated);
        TestReader::new(format.as_deref(), &texts_of(samples))
    }

    /// Builds a checker or an interactor.
    fn checkers(
        &self,
        helper: &Option<Helper>,
        role: Role,
        samples: &[Sample],
    ) -> Result<Checkers> {
        let Some(helper) = helper else { return Ok(Checkers::default()) };
        if helper.provenance == Provenance::User && role.is_function(&helper.path) {
            if role == Role::Interactor && self.spec.checker.is_some() {
                let name = file_name(&helper.path);
                bail!(
                    "{name} is a function, which writes no file for a checker: move the checks into it"
                );
            }
            let options = BuildOptions { is_function: true, ..self.options.clone() };
            let tests = Arc::new(self.test_reader(samples));
            let convention = Convention::Function(Function { role, tests });
            return Ok(Checkers {
                programs: vec![self.build(&helper.path, &options)?],
                convention,
            });
        }
        let programs = self.build_each(&helper.programs, false).into_iter().try_collect()?;
        let convention = match &helper.convention {
            Convention::Kattis(call) => {
                Convention::Kattis(call.with_arguments(self.checker_arguments()))
            }
            other => other.clone(),
        };
        Ok(Checkers { programs, convention })
    }

    /// A judge's problem goes on without a validator that does not build. The user's own must build.
    fn validators(&self) -> Result<Validators> {
        let Some(helper) = &self.spec.validator else { return Ok(Validators::default()) };
        let mut built = self.build_each(&helper.programs, false);
        if helper.provenance == Provenance::User {
            return Ok(Validators::one(built.swap_remove(0)?));
        }
        let (mut paths, mut programs) = (Vec::new(), Vec::new());
        for (path, program) in helper.programs.iter().zip(built) {
            if let Err(Error::Usage(cause)) = &program {
                self.notices.warn(format!("an input validator is left out, so cases that twinfall makes can only be suspects: {cause}"));
            } else {
                programs.push(program?);
                paths.push(path);
            }
        }
        let groups = self.spec.groups_to_search().into_iter();
        let arguments = groups
            .map(|group| paths.iter().map(|&it| group.validator_arguments[it].clone()).collect());
        let mut validators = Validators::of_kattis(programs, arguments.collect());
        validators.is_incomplete = paths.len() < helper.programs.len() || self.spec.lacks_validator;
        Ok(validators)
    }

    fn generators(&self) -> Result<Generators> {
        let ProblemSpec { generators, single_generators, argument_lists, .. } = self.spec;
        let built = self.build_each(&[&generators[..], single_generators].concat(), true);
        let built = built.into_iter().collect::<Result<Vec<_>>>()?;
        let (seeded, singles) = built.split_at(generators.len());
        let lists = if argument_lists.is_empty() { &[Vec::new()][..] } else { argument_lists };
        let with_each_list =
            |program| lists.iter().map(move |list| Generator::new(program, list.clone(), None));
        let single = |(path, program): (&PathBuf, _)| {
            let mut answer = path.clone().into_os_string();
            answer.push(".out");
            let answer = ok_unless_fatal(read_file(answer.as_ref()))?;
            let answer = answer.map(|raw| clean_plain(&raw).unwrap_or(raw));
            Ok(Generator::new(program, Vec::new(), answer))
        };
        Ok(Generators {
            singles: single_generators.iter().zip(singles).map(single).collect::<Result<_>>()?,
            seeded: seeded.iter().flat_map(with_each_list).collect(),
            limits: self.limits,
            allows_blank: self.spec.validator.is_some(),
            notices: Arc::clone(&self.notices),
        })
    }

    fn reference(&self) -> Result<Option<Arc<Program>>> {
        let build = |path| self.build(path, &self.spec.solution_options(path, &self.options)?);
        path_of(&self.spec.reference).map(build).transpose()
    }

    fn is_reference_accepted(&self) -> bool {
        path_of(&self.spec.reference).is_some_and(|it| self.is_accepted(it))
    }

    fn is_accepted(&self, path: &Path) -> bool {
        let solution =
            self.spec.solution_at(path).filter(|_| self.spec.provenance == Provenance::Judge);
        is_named_correct(&file_name(path)) || solution.is_some_and(|it| it.claim.is_accepted())
    }

    /// A solution that is built when it is first needed. `None` if its options cannot be read.
    fn lazy(&self, path: &Path, options: &BuildOptions) -> Option<LazyBuild> {
        Some(LazyBuild::new(path.into(), self.spec.solution_options(path, options).ok()?))
    }

    fn checked_reference(&self, judges: &Judges) -> Option<Arc<CheckedBuild>> {
        let standard = judges.reference.as_ref().filter(|it| it.can_be_sanitized)?.standard.clone();
        let path = path_of(&self.spec.reference)?;
        let options = self.spec.solution_options(path, &self.options).ok()?;
        let build =
            LazyBuild::new(path.into(), BuildOptions { sanitize: true, standard, ..options });
        Some(Arc::new(CheckedBuild::new(Arc::new(build), self.limits, &judges.samples)))
    }

    /// The oracles that are asked whether the candidate may be right, in order. A new one is added here.
    fn second_opinions(
        &self,
        judges: &Arc<Judges>,
        checked: Option<Arc<CheckedBuild>>,
    ) -> Vec<Arc<dyn SecondOpinion>> {
        let (spec, reference) = (self.spec, path_of(&self.spec.reference));
        let accepted = spec.other_accepted.iter().filter_map(|it| self.lazy(it, &self.options));
        let others = spec
            .solutions
            .iter()
            .filter(|it| !it.claim.is_rejected() && Some(real(&it.path)) != reference.map(real));
        let others = others.map(|it| &it.path).chain(&spec.peers).unique_by(|it| real(it));
        let others = Voters(others.filter_map(|it| self.lazy(it, &self.options)).collect());
        // A helper may run unoptimized, so the reference is timed in a build of its own.
        let as_solution = BuildOptions { is_helper: false, ..self.options.clone() };
        let timed = reference
            .or(spec.other_accepted.first().map(|it| &**it))
            .filter(|it| self.is_accepted(it))
            .and_then(|it| self.lazy(it, &as_solution));
        vec![
            Arc::new(OtherAnswers::new(judges)),
            Arc::new(Vote { judges: Arc::clone(judges), accepted: Voters(accepted.collect()) }),
            Arc::new(WhoIsWrong { judges: Arc::clone(judges), checked, others }),
            Arc::new(FairLimits { judges: Arc::clone(judges), accepted: timed }),
        ]
    }
}

impl OwnProblem {
    /// Like [`Self::build`], for work that can use any accepted solution or do without one. The
    /// first that builds is the reference.
    pub fn build_with_any_reference(spec: &ProblemSpec, settings: &BuildSettings) -> Result<Self> {
        match Self::build(spec, settings) {
            Err(Error::Usage(_)) if spec.reference.is_some() => {
                let next = spec.clone().with_accepted(&spec.other_accepted);
                Self::build_with_any_reference(&next, settings)
            }
            built => built,
        }
    }

    /// Builds the helpers and tries them. One that is not for this problem is left out.
    pub fn build(spec: &ProblemSpec, settings: &BuildSettings) -> Result<Self> {
        let untried = Self::build_untried(spec, settings)?;
        let Some((spec, warning)) = untried.try_helpers()? else { return Ok(untried) };
        Self::build(&spec, settings).inspect(|it| it.judges.notices.warn(warning))
    }

    fn build_untried(spec: &ProblemSpec, settings: &BuildSettings) -> Result<Self> {
        let options = BuildOptions {
            is_cold: settings.is_cold,
            is_helper: true,
            include_folders: settings.include_folders.clone(),
            memory: HELPER_MEMORY_LIMIT,
            ..BuildOptions::default()
        };
        let time = spec.reference_time_limit.unwrap_or(DEFAULT_REFERENCE_TIME_LIMIT);
        let mut limits = Limits::new(time, HELPER_MEMORY_LIMIT).within(time);
        limits.output = limits.output.max(spec.output_limit.unwrap_or(0));
        let builder = Builder { spec, settings, options, limits, notices: Arc::default() };
        let samples: Arc<[_]> = read_answered(&spec.samples)?.into();
        let checker = || builder.checkers(&spec.checker, Role::Checker, &samples);
        let interactor = || builder.checkers(&spec.interactor, Role::Interactor, &samples);
        let ((generators, validators), (reference, (checkers, interactors))) = rayon::join(
            || rayon::join(|| builder.generators(), || builder.validators()),
            || rayon::join(|| builder.reference(), || rayon::join(checker, interactor)),
        );
        let (generators, validators, mut checkers, Checkers { programs, convention }) =
            (Arc::new(generators?), validators?, checkers?, interactors?);
        let mut reference = reference?;
        // An interactor's verdict needs no answer, so the oracle is left with only the validators.
        let interaction = programs.into_iter().next().map(|interactor| {
            let (reference, checkers) = (reference.take(), std::mem::take(&mut checkers));
            Arc::new(Interaction {
                problem: spec.name.clone(),
                interactor,
                convention,
                reference,
                checkers,
                limits,
            })
        });
        let uses_flags = spec.has_comparison_flags
            && spec.compare == Comparison::Kattis
            && spec.checker.is_none()
            && interaction.is_none();
        let flags = if uses_flags { builder.checker_arguments() } else { Vec::new() };
        let drafted = Arc::new(Drafted::of(spec)?);
        let judges = Arc::new(Judges {
            problem: spec.name.clone(),
            is_reference_accepted: builder.is_reference_accepted(),
            has_unique_answers: spec.has_unique_answers || spec.checker.is_some(),
            any_answer: spec.statement.as_ref().and_then(other_answers::stated),
            by_first_words: (spec.compares_first_words)
                .then(|| Arc::new(builder.any_answer(&samples, reference.as_deref()))),
            sample_decimals: most_decimals(samples.iter().map(|it| &it.answer[..])),
            samples,
            reference,
            validators,
            checkers,
            comparison: spec.compare,
            default_validator: DefaultValidator::new(&flags)?,
            tolerance: spec.tolerance,
            limits,
            notices: Arc::clone(&builder.notices),
            shares_time: generators.seeded.len() > 1,
            ..Judges::default()
        });
        let checked_reference = builder.checked_reference(&judges);
        let second_opinions = builder.second_opinions(&judges, checked_reference.clone());
        let peers = super::peers::build(spec, &builder.options, &judges)?;
        let provenance = spec.reference.as_ref().map(|it| it.provenance);
        let format_judges = FormatJudges {
            programs: Arc::clone(&judges),
            has_stated_limit: spec.reference_time_limit.is_some(),
            drops_crashes: drafted.has_format()
                || (provenance == Some(Provenance::Judge) && !spec.tests_accepted_solution),
            ..FormatJudges::default()
        };
        let (spec, constants, makers) =
            (Arc::new(spec.clone()), settings.constants.clone(), spec.case_makers());
        let written =
            spec.format.as_ref().map(|it| FormatCases::new(it, constants.clone(), &judges.notices));
        let learner = Learner {
            spec: Arc::clone(&spec),
            generators: Arc::clone(&generators),
            judges: Arc::clone(&judges),
            constants: constants.clone(),
            reads: settings.reads.clone(),
        };
        Ok(Self {
            drafted,
            spec,
            judges,
            interaction,
            learning: Arc::new(Learning::new(learner)),
            generators,
            generators_digest: (!makers.is_empty()).then(|| digest_of(&makers)),
            constants,
            written: written.map(Arc::new),
            explored: None,
            format_judges: Arc::new(format_judges),
            mixes: Arc::default(),
            checked_reference,
            peers,
            second_opinions,
            samples: Arc::default(),
            answered: Arc::default(),
        })
    }
}
