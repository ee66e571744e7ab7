//! Builds the programs of a set-up, and joins them to a problem.

use super::OwnProblem;
use super::learn::Learner;
use super::learning::Learning;
use super::setup::Setup;
use crate::corpus::digest_of;
use crate::executor::Interaction;
use crate::oracle::Comparison;
use crate::oracle::checker::{Checkers, Convention};
use crate::oracle::kattis::DefaultValidator;
use crate::oracle::programs::Programs;
use crate::oracle::sparing::Sparing;
use crate::oracle::trust::Trust;
use crate::oracle::validators::Validators;
use crate::oracle::witnesses::Witnesses;
use crate::source::format::FormatCases;
use crate::source::generators::{Generator, Generators};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::notices::Notices;
use twinfall_core::text::{clean_plain, read_file};
use twinfall_exec::{BuildOptions, Limits, Program};

const DEFAULT_REFERENCE_TIME: Duration = Duration::from_secs(10);
const HELPER_MEMORY: u64 = 4 << 30;

/// Helpers that outlast one search, with their warm runners and all that is known of them.
#[derive(Debug, Default)]
pub struct KeptHelpers(Mutex<BTreeMap<PathBuf, (String, Arc<Program>)>>);

impl KeptHelpers {
    /// The earlier program at this path, unless it has changed.
    fn or_keep(&self, path: &Path, program: Arc<Program>) -> Arc<Program> {
        let Some(identity) = program.identity() else { return program };
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (identity, program) =
            all.remove(path).filter(|it| it.0 == identity).unwrap_or((identity, program));
        all.insert(path.into(), (identity, Arc::clone(&program)));
        program
    }
}

/// Builds several programs at a time: one that uses testlib takes seconds.
struct Builder<'a> {
    setup: &'a Setup,
    options: BuildOptions,
    limits: Limits,
    notices: Arc<Notices>,
}

impl Builder<'_> {
    fn build(&self, path: &Path, options: &BuildOptions) -> Result<Arc<Program>> {
        let program = twinfall_exec::build(path, options)?;
        program.remark.iter().for_each(|remark| self.notices.warn(remark.clone()));
        Ok(self
            .setup
            .kept_helpers
            .iter()
            .fold(Arc::new(program), |it, kept| kept.or_keep(path, it)))
    }

    /// A helper that the user has named is no part of a package.
    fn options_for(&self, path: &Path) -> Result<BuildOptions> {
        match self.setup.package {
            Some(_) => Ok(self.options.clone()),
            None => self.setup.options_for(path, &self.options),
        }
    }

    /// Each program that a judge's path stands for.
    fn judges(&self, path: &Path) -> Vec<(PathBuf, Result<Arc<Program>>)> {
        let Some((package, paths)) = self.setup.packaged(path) else {
            return vec![(
                path.into(),
                self.options_for(path).and_then(|it| self.build(path, &it)),
            )];
        };
        let build =
            |path: &PathBuf| self.build(path, &package.validator_options(path, &self.options)?);
        paths.par_iter().with_max_len(1).map(|path| (path.clone(), build(path))).collect()
    }

    /// The arguments of the package's output validator.
    fn checker_arguments(&self) -> Vec<String> {
        let groups =
            self.setup.package.iter().flat_map(|it| it.groups_named(&self.setup.judges.groups));
        groups.last().map(|it| it.checker_arguments.clone()).unwrap_or_default()
    }

    fn checkers(&self, path: Option<&Path>) -> Result<Checkers> {
        let Some(path) = path else { return Ok(Checkers::default()) };
        let programs = self.judges(path).into_iter().map(|it| it.1).collect::<Result<_>>()?;
        let convention = self
            .setup
            .packaged(path)
            .map_or(Convention::Testlib, |_| Convention::Kattis(self.checker_arguments()));
        Ok(Checkers { programs, convention })
    }

    /// A package goes on without a validator that does not build.
    fn validators(&self) -> Result<Validators> {
        let Some(path) = &self.setup.judges.validator else { return Ok(Validators::default()) };
        let mut built = self.judges(path);
        let Some((package, all)) = self.setup.packaged(path) else {
            return Ok(Validators::one(built.swap_remove(0).1?));
        };
        let (mut paths, mut programs) = (Vec::new(), Vec::new());
        for (path, program) in built {
            match program {
                Ok(program) => {
 paths.push(path);
 programs.push(program);
 }
                Err(Error::Usage(cause)) => self.notices.warn(format!(
                    "an input validator is left out, so cases that twinfall makes can only be suspects: {}",
                    cause.lines().next().unwrap_or_default()
                )),
                Err(error) => return Err(error),
            }
        }
        let groups = package.groups_named(&self.setup.judges.groups).into_iter();
        let groups =
            groups.map(|group| paths.iter().map(|it| group.arguments_for(it)).collect()).collect();
        let mut validators = Validators::of_package(programs, groups);
        validators.is_incomplete = paths.len() < all.len();
        Ok(validators)
    }

    fn generators(&self) -> Result<Generators> {
        let Setup { generators, singles, argument_lists, judges, .. } = self.setup;
        let build = |path: &PathBuf| {
            self.build(path, &BuildOptions { is_generator: true, ..self.options_for(path)? })
        };
        let built =
            generators.par_iter().chain(singles).with_max_len(1).map(build).collect::<Vec<_>>();
        let built = built.into_iter().collect::<Result<Vec<_>>>()?;
        let (of_many, of_one) = built.split_at(generators.len());
        let lists = if argument_lists.is_empty() { &[Vec::new()][..] } else { argument_lists };
        let with_each_list =
            |program| lists.iter().map(move |list| Generator::new(program, list.clone(), None));
        let single = |(path, program): (&PathBuf, _)| {
            let mut answer = path.clone().into_os_string();
            answer.push(".out");
            let answer = ok_unless_fatal(read_file(answer.as_ref()))?;
            Ok(Generator::new(
                program,
                Vec::new(),
                answer.map(|raw| clean_plain(&raw).unwrap_or(raw)),
            ))
        };
        Ok(Generators {
            singles: singles.iter().zip(of_one).map(single).collect::<Result<_>>()?,
            seeded: of_many.iter().flat_map(with_each_list).collect(),
            limits: self.limits,
            allows_blank: judges.validator.is_some(),
            notices: Arc::clone(&self.notices),
        })
    }

    fn reference(&self) -> Result<Option<(Arc<Program>, Trust)>> {
        let Some(path) = &self.setup.judges.reference else { return Ok(None) };
        let options = self.setup.options_for(path, &self.options)?;
        let program = self.build(path, &options)?;
        let submission = self.setup.package.as_ref().and_then(|it| it.submission(path));
        let is_accepted = program.name.to_lowercase().starts_with("correct")
            || submission.is_some_and(|it| it.claim.is_accepted());
        let trust = Trust::new(&program, path.clone(), options, self.limits, is_accepted);
        Ok(Some((program, trust)))
    }

    fn witnesses(&self) -> Witnesses {
        let source = |path: &PathBuf| {
            Some((path.clone(), self.setup.options_for(path, &self.options).ok()?))
        };
        Witnesses::new(self.setup.witnesses.iter().filter_map(source))
    }
}

impl Setup {
    pub fn build(&self, is_cold: bool) -> Result<OwnProblem> {
        let options = BuildOptions {
            is_cold,
            is_helper: true,
            include_folders: self.include_folders.clone(),
            memory: HELPER_MEMORY,
            ..BuildOptions::default()
        };
        let time = self.reference_time_limit.unwrap_or(DEFAULT_REFERENCE_TIME);
        let limits = Limits::new(time, HELPER_MEMORY).within(time);
        let (builder, judges) =
            (Builder { setup: self, options, limits, notices: Arc::default() }, &self.judges);
        let ((generators, validators), (reference, (checkers, interactors))) = rayon::join(
            || rayon::join(|| builder.generators(), || builder.validators()),
            || {
                let [checker, interactor] = [&judges.checker, &judges.interactor]
                    .map(|path| || builder.checkers(path.as_deref()));
                rayon::join(|| builder.reference(), || rayon::join(checker, interactor))
            },
        );
        let (generators, validators, mut checkers, interactors) =
            (Arc::new(generators?), validators?, checkers?, interactors?);
        let (mut reference, mut trust) = reference?.unzip();
        // An interactor's verdict needs no answer, so the oracle is left with the validators alone.
        let interaction = interactors.programs.into_iter().next().map(|interactor| {
            trust = None;
            let (reference, checkers) = (reference.take(), std::mem::take(&mut checkers));
            Arc::new(Interaction {
                interactor,
                convention: interactors.convention,
                reference,
                checkers,
                limits,
            })
        });
        let has_default_validator = judges.compare == Comparison::Kattis
            && judges.checker.is_none()
            && interaction.is_none()
            && self.package.as_ref().is_some_and(|it| it.output_validators.is_none());
        let flags = if has_default_validator { builder.checker_arguments() } else { Vec::new() };
        let programs = Arc::new(Programs {
            problem: self.name.clone(),
            reference,
            validators,
            checkers,
            comparison: judges.compare,
            default_validator: DefaultValidator::new(&flags)?,
            tolerance: judges.tolerance,
            limits,
            notices: Arc::clone(&builder.notices),
            shares_time: generators.seeded.len() > 1,
            ..Programs::default()
        });
        let mut oracle = Sparing::new(
            &programs,
            trust,
            Arc::new(builder.witnesses()),
            self.reference_time_limit.is_some(),
        );
        oracle.drops_crashes = self.package.is_some() && !self.has_given_reference;
        let cases = self
            .formatted
            .as_ref()
            .map(|it| FormatCases::new(it, self.constants.clone(), &builder.notices));
        let learner = Learner {
            setup: self.clone(),
            generators: Arc::clone(&generators),
            programs: Arc::clone(&programs),
        };
        let makers = self.makers();
        Ok(OwnProblem {
            setup: self.clone(),
            generators,
            generators_digest: (!makers.is_empty()).then(|| digest_of(&makers)),
            programs,
            interaction,
            written: cases.map(Arc::new),
            oracle: Arc::new(oracle),
            learning: Learning::new(learner),
            samples: OnceLock::new(),
            answered: OnceLock::new(),
        })
    }
}
