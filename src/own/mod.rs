//! A user's own problem: a generator or a format, and perhaps a reference, a validator and a checker.

mod beside;
mod build;
mod exploration;
mod folder;
mod head_start;
mod journal;
mod kept;
mod largest;
mod learn;
mod learning;
mod packaged;
mod samples;
mod setup;
mod shrink;
mod site;
mod within;

pub use beside::Given;
pub use build::KeptHelpers;
pub use exploration::Exploration;
pub use folder::is_problem_folder;
pub use head_start::HeadStart;
pub use largest::Largest;
pub use setup::{Setup, Solution};

use crate::codec::{Input, Plain};
use crate::corpus::ProblemRecord;
use crate::executor::{Interaction, ProgramExecutor};
use crate::harness::AnyProblem;
use crate::oracle::programs::{ProgramOracle, Programs};
use crate::oracle::sparing::{Sparing, SparingOracle};
use crate::oracle::{Oracle, Ruling};
use crate::shrinking::Shrinking;
use crate::source::explored::ExploredCases;
use crate::source::format::{self, FormatCases, FormatSource};
use crate::source::generators::Generators;
use crate::source::{Seeding, Source, Turns};
use crate::verdict::{Check, Failure, Novelty, Verdict};
use crate::worker::{Worker, worker};
use learning::Learning;
use samples::{Answered, Gathered};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::Policy;
use twinfall_core::text::{InputError, clean_plain, short_hash};
use twinfall_core::variables::Variables;
use twinfall_format::Starts;

/// A set-up whose programs are built.
pub struct OwnProblem {
    setup: Setup,
    generators: Arc<Generators>,
    generators_digest: Option<String>,
    pub programs: Arc<Programs>,
    /// Set for an interactive problem.
    pub interaction: Option<Arc<Interaction>>,
    /// Set if there is a written format.
    written: Option<Arc<FormatCases>>,
    /// Judges the cases of a format.
    oracle: Arc<Sparing>,
    pub learning: Learning,
    /// What the generators make, drawn once for all solutions.
    samples: OnceLock<Result<Gathered<Vec<u8>>>>,
    /// Some valid inputs, each with the reference's answer.
    answered: OnceLock<Result<Gathered<Answered>>>,
}

impl OwnProblem {
    /// This is where an own problem gets its source and its oracle.
    pub fn worker(&self, executor: ProgramExecutor) -> Result<Box<dyn Worker>> {
        let (turns, executor) =
            (Turns::new(&self.generators), executor.with(self.interaction.as_ref())?);
        let Some(written) = &self.written else {
            return Ok(worker(
                &Arc::new(Plain),
                turns,
                ProgramOracle::new(&self.programs)?,
                executor,
            ));
        };
        let codec = &written.formatted;
        let oracle = SparingOracle::new(&self.oracle, codec)?;
        Ok(match self.setup.is_made_by_format() {
            true => worker(codec, FormatSource::new(written), oracle, executor),
            false => worker(codec, turns, oracle, executor),
        })
    }

    /// Whether twinfall adds cases of its own to those that the problem has.
    pub fn is_explored(&self) -> bool {
        self.setup.explores && !self.setup.is_made_by_format()
    }

    /// The input that a campaign has at an index.
    pub fn input(&self, seeding: &Seeding, index: u64) -> Result<Vec<u8>> {
        if let Some(written) = self.written.as_ref().filter(|_| self.setup.is_made_by_format()) {
            return Ok(written.case(seeding, index)?.text);
        }
        if self.setup.is_learned() {
            let learned = self.learning.finish(index)?.ok_or_else(|| self.lacks_layout())?;
            let case = ExploredCases::new(&learned.material).case(seeding, index);
            return case
                .map(|it| it.text)
                .ok_or_else(|| Error::usage(format!("there is no case {index}")));
        }
        let offer =
            Turns::new(&self.generators).make(&Plain, seeding, index..index + 1).swap_remove(0)?;
        let failed = || {
            self.programs
                .notices
                .blame()
                .unwrap_or(Error::usage(format!("there is no case {index}")))
        };
        offer.map(|input| input.case).map_err(|_| failed())
    }

    /// The text of the format that the problem's inputs and programs suggest.
    pub fn learned_format(&self) -> Result<String> {
        let learned = self.learning.finish(u64::MAX)?;
        learned.and_then(|it| it.text.clone()).ok_or_else(|| self.lacks_layout())
    }

    fn lacks_layout(&self) -> Error {
        let which =
            if self.programs.validators.is_empty() { "" } else { " that its validator accepts" };
        Error::usage(format!(
            "no layout fits the inputs of {}{which}: write the format yourself, or translate the statement with `twinfall format --statement`",
            self.setup.name
        ))
    }

    /// What the validator and the reference say of a clean input.
    pub fn rule(&self, input: Vec<u8>) -> Result<Ruling<Plain>> {
        let (input, policy) = (Input::new(input, None), Policy::strict(Variables::default()));
        ProgramOracle::new(&self.programs)?.rule(&Plain, &[&input], policy)?.swap_remove(0)
    }
}

impl AnyProblem for OwnProblem {
    fn name(&self) -> &str {
        &self.setup.name
    }

    fn generator_version(&self) -> String {
        match self.written.as_ref().filter(|_| self.setup.is_made_by_format()) {
            Some(written) => format!("{}-{}", written.formatted.digest, format::VERSION),
            None => self.generators.version(),
        }
    }

    fn record(&self) -> Option<ProblemRecord> {
        let (Programs { reference, validators, checkers, .. }, judges) =
            (&*self.programs, &self.setup.judges);
        let interactor = self.interaction.as_ref().map(|it| &it.interactor);
        let checkers = self.interaction.as_ref().map_or(checkers, |it| &it.checkers);
        let checker =
            checkers.programs.iter().map(|it| it.digest.clone()).reduce(|all, it| all + &it);
        let helpers = [validators.digest(), checker];
        let format = self.written.as_ref().map_or("", |it| &it.formatted.digest);
        let fingerprint = match interactor.or(reference.as_ref()) {
            // Any accepted solution may be a package's reference, and its cases are for them all.
            _ if judges.package.is_some() => {
                short_hash(format!("{:?}{:?}", validators.digest(), judges.groups).as_bytes())
            }
            Some(judge) => judge.digest.clone(),
            None => self.generator_version(),
        };
        Some(ProblemRecord {
            fingerprint,
            helpers_digest: short_hash(format!("{helpers:?}{format}").as_bytes()),
            validator: judges.validator.clone().filter(|_| validators.are_sure()),
            generators: self.setup.makers(),
            generators_digest: self.generators_digest.clone(),
            ..self.setup.judges.clone()
        })
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        self.written.as_ref().map_or_else(|| clean_plain(raw), |it| it.formatted.format.clean(raw))
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        let has_answers =
            self.programs.reference.is_some() || !self.programs.checkers.programs.is_empty();
        let Failure { verdict, check, .. } = shrinking.driver.predicate.best;
        if (verdict, check) == (Verdict::WrongAnswer, Check::SavedAnswer) && !has_answers {
            // No smaller input has a known answer.
            return Ok(());
        }
        let Some(it) = &self.written else { return shrink::shrink_by_samples(self, shrinking) };
        let validity = shrink::known(&it.formatted.format, &it.constants, shrinking);
        self.shrink_within(validity, &Starts::NONE, shrinking)
    }

    fn novelty(&self, failure: &Failure) -> Result<Option<Novelty>> {
        self.written
            .as_ref()
            .map_or(Ok(None), |it| within::novelty(&self.oracle, &it.formatted, failure))
    }

    fn set_wary(&self, is_wary: bool) {
        self.oracle.is_wary.store(is_wary, Relaxed);
    }

    fn reach(&self) -> Option<String> {
        self.written.as_ref().and_then(|it| self.oracle.describe_reach(&it.formatted))
    }

    fn obstacle(&self) -> Option<Error> {
        self.oracle.obstacle(true)
    }

    fn bound(&self, finished: u64) -> Option<String> {
        let written = self.written.as_ref()?;
        let caveat =
            if self.oracle.has_compared_all() { "" } else { ", some only for crashes and limits" };
        Some(written.bound(finished)? + caveat)
    }
}
