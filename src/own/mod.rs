//! A user's own problem with its helpers built: it makes cases, judges them, and learns their format.

mod build;
mod drafted;
mod exploring;
mod learn;
mod learning;
mod peers;
mod samples;
mod shrink;
mod stated;
mod trial;
mod work_ahead;

pub use build::{BuildSettings, KeptHelpers};
pub use exploring::Largest;
pub use learning::{Pending, STILL_LEARNING};
pub use work_ahead::WorkAhead;

use crate::codec::{Input, Plain};
use crate::corpus::ProblemRecord;
use crate::cross::{CrossChecking, CrossChecks, Peer, Setting};
use crate::evaluator::{AnyProblem, DraftDoubt};
use crate::evidence::{Doubt, Evidence};
use crate::executors::{Interaction, ProgramExecutor};
use crate::formatted::Formatted;
use crate::oracles::checked_build::CheckedBuild;
use crate::oracles::format::{FormatJudges, FormatOracle};
use crate::oracles::function::uses_answer;
use crate::oracles::judges::Judges;
use crate::oracles::programs::ProgramOracle;
use crate::oracles::second_opinion::{Accused, SecondOpinion};
use crate::oracles::{Assessment, Oracle};
use crate::panel::{Overlooking, Panel};
use crate::shrinking::Shrinking;
use crate::sources::aimed::{AimedSource, Aims};
use crate::sources::explored::{ExploredCases, ExploredSource};
use crate::sources::format::{self, FormatCases, FormatSource};
use crate::sources::generators::Generators;
use crate::sources::mix::{IdleMixes, Timer};
use crate::sources::{BlankSource, GeneratorSource, Seeding, Source};
use crate::spec::{ProblemSpec, path_of};
use crate::statement::Statement;
use crate::verdict::{Check, Verdict};
use crate::worker::{Worker, worker};
use drafted::Drafted;
use learn::Learned;
use learning::Learning;
use samples::{Answered, Gathered};
use std::sync::{Arc, OnceLock};
use twinfall_core::error::{Error, Result, usage};
use twinfall_core::policy::Policy;
use twinfall_core::text::{InputError, clean_plain, short_hash};
use twinfall_core::variables::Variables;

/// Clones share their programs and all that is learned about them.
#[derive(Clone)]
pub struct OwnProblem {
    pub spec: Arc<ProblemSpec>,
    pub judges: Arc<Judges>,
    /// The interactor and its helpers. `None` unless the problem is interactive.
    pub interaction: Option<Arc<Interaction>>,
    pub learning: Arc<Learning>,
    drafted: Arc<Drafted>,
    generators: Arc<Generators>,
    generators_digest: Option<String>,
    /// The numbers in the programs' sources, which a format's cases aim at.
    constants: Vec<i64>,
    /// The cases of the written format, if the problem has one.
    written: Option<Arc<FormatCases>>,
    /// The learned format and its cases, in a clone that makes explored cases instead of the
    /// user's.
    explored: Option<(Arc<Learned>, Arc<ExploredCases>)>,
    format_judges: Arc<FormatJudges>,
    /// What each kind of the format's cases has cost.
    mixes: Arc<IdleMixes>,
    /// `None` unless the reference is C or C++.
    checked_reference: Option<Arc<CheckedBuild>>,
    peers: Arc<[Peer]>,
    second_opinions: Vec<Arc<dyn SecondOpinion>>,
    /// The generators' outputs that shrinking learns from.
    samples: Arc<OnceLock<Result<Gathered<Vec<u8>>>>>,
    /// Some valid inputs, each with the reference's answer.
    answered: Arc<OnceLock<Result<Gathered<Answered>>>>,
}

impl OwnProblem {
    /// The second opinions on a candidate, which overlook nothing so far.
    pub fn panel(&self, candidate: Accused) -> Panel {
        let (opinions, format) = (self.second_opinions.clone(), self.format().cloned());
        let stated =
            || Formatted::of_statement(self.spec.usable_statement()?, &self.spec.rules).ok();
        let setting = Setting {
            spec: Arc::clone(&self.spec),
            judges: Arc::clone(&self.judges),
            candidate: candidate.clone(),
            peers: Arc::clone(&self.peers),
            format: format.clone().or_else(|| stated().map(Arc::new)),
            is_format_sure: (format.is_some() && !self.is_guessed())
                || self.spec.usable_statement().is_some_and(Statement::is_sure),
        };
        let cross_checks = Arc::new(CrossChecks::new(setting));
        Panel { opinions, candidate, format, overlooked: Arc::default(), cross_checks }
    }

    /// A worker that judges single inputs as a judge would, with no second opinion.
    pub fn plain_worker(&self, executor: ProgramExecutor) -> Result<Box<dyn Worker>> {
        Ok(worker(&Arc::new(Plain), BlankSource, ProgramOracle::new(&self.judges)?, executor))
    }

    /// Chooses the source and the oracle.
    pub fn worker(&self, executor: ProgramExecutor, panel: &Arc<Panel>) -> Result<Box<dyn Worker>> {
        let generated = GeneratorSource::new(&self.generators);
        let executor = executor.overlooking(&panel.overlooked);
        let Some(format) = self.format() else {
            let oracle = with_panel(ProgramOracle::new(&self.judges)?, panel, &executor);
            return Ok(match self.spec.needs_no_input {
                true => worker(&Arc::new(Plain), BlankSource, oracle, executor),
                false => worker(&Arc::new(Plain), generated, oracle, executor),
            });
        };
        let oracle = with_panel(FormatOracle::new(&self.format_judges, format)?, panel, &executor);
        let timer = Timer::new(&self.mixes, executor.program());
        Ok(match (&self.explored, self.format_cases()) {
            (Some((_, cases)), _) => {
                worker(format, ExploredSource::new(cases, timer), oracle, executor)
            }
            (None, Some(cases)) => {
                worker(format, FormatSource::new(cases, timer), oracle, executor)
            }
            (None, None) => worker(format, generated, oracle, executor),
        })
    }

    /// The start of one candidate's aimed cases. `None` without a format.
    pub fn new_aims(&self) -> Option<Aims> {
        let explored = self.explored.as_ref().map(|it| &it.1);
        Some(Aims::new(self.format()?, explored, &self.format_judges))
    }

    /// Like [`Self::worker`], with aimed cases.
    pub fn aimed_worker(
        &self,
        aims: &Arc<Aims>,
        executor: ProgramExecutor,
        panel: &Arc<Panel>,
    ) -> Result<Box<dyn Worker>> {
        let executor = executor.overlooking(&panel.overlooked);
        let oracle = FormatOracle::new(&self.format_judges, &aims.formatted)?;
        let oracle = with_panel(oracle, panel, &executor);
        Ok(worker(&aims.formatted, AimedSource::new(aims)?, oracle, executor))
    }

    pub fn constants(&self) -> &[i64] {
        &self.constants
    }

    /// The format that its cases are read with, learned or written.
    fn format(&self) -> Option<&Arc<Formatted>> {
        let learned = self.explored.as_ref().map(|(it, _)| &it.material.formatted);
        learned.or(self.spec.format.as_ref())
    }

    /// The written format's cases, if the main stage runs those because there is no generator.
    fn format_cases(&self) -> Option<&Arc<FormatCases>> {
        self.written.as_ref().filter(|_| self.spec.is_made_by_format())
    }

    /// The input that a campaign's main stage has at an index.
    pub fn input(&self, seeding: &Seeding, index: u64) -> Result<Vec<u8>> {
        let missing = || usage!("there is no case {index}");
        if let Some(cases) = self.format_cases() {
            return Ok(cases.case(seeding, index)?.text);
        } else if self.spec.needs_no_input {
            return Ok(Vec::new());
        } else if self.spec.is_learned() {
            let learned = self.learning.finish(index)?.ok_or_else(|| self.lacks_layout())?;
            let case = ExploredCases::new(&learned.material).case(seeding, index);
            return Ok(case.ok_or_else(missing)?.text);
        }
        let mut source = GeneratorSource::new(&self.generators);
        let offer = source.make(&Plain, seeding, index..index + 1).swap_remove(0)?;
        offer.map(|it| it.case).map_err(|_| self.judges.notices.blame().unwrap_or_else(missing))
    }

    /// The text of the format that the problem's inputs and programs suggest.
    pub fn learn_format(&self) -> Result<String> {
        let learned = self.learning.finish(u64::MAX)?;
        learned.and_then(|it| it.text.clone()).ok_or_else(|| self.lacks_layout())
    }

    fn lacks_layout(&self) -> Error {
        let which =
            if self.judges.validators.is_empty() { "" } else { " that its validator accepts" };
        usage!(
            "no layout fits the inputs of {}{which}: write the format yourself, or give its statement with --statement",
            self.spec.name
        )
    }

    /// What the validator and the reference say of a clean input.
    pub fn assess(&self, input: Vec<u8>) -> Result<Assessment<Plain>> {
        let (input, policy) = (Input::new(input, None), Policy::strict(Variables::default()));
        ProgramOracle::new(&self.judges)?.assess(&Plain, &[&input], policy)?.swap_remove(0)
    }

    pub fn is_valid(&self, input: &[u8]) -> Result<bool> {
        Ok(self.judges.validators.is_empty()
            || ProgramOracle::new(&self.judges)?.is_valid(input)? == Some(true))
    }
}

/// The oracle with what the panel adds: the cross-checks, and passing over listed suspects.
fn with_panel<O>(
    oracle: O,
    panel: &Arc<Panel>,
    executor: &ProgramExecutor,
) -> CrossChecking<Overlooking<O>> {
    let oracle = Overlooking { oracle, panel: Arc::clone(panel) };
    CrossChecking::new(oracle, &panel.cross_checks, &panel.overlooked, executor)
}

impl AnyProblem for OwnProblem {
    fn name(&self) -> &str {
        &self.spec.name
    }

    fn generator_version(&self) -> String {
        match self.format_cases() {
            Some(cases) => format!("{}-{}", cases.formatted.digest, format::VERSION),
            None => self.generators.version(),
        }
    }

    fn record(&self) -> Option<ProblemRecord> {
        let (Judges { reference, validators, checkers, .. }, record) =
            (&*self.judges, self.spec.record());
        let interactor = self.interaction.as_ref().map(|it| &it.interactor);
        let checkers = self.interaction.as_ref().map_or(checkers, |it| &it.checkers);
        let checker =
            checkers.programs.iter().map(|it| it.digest.clone()).reduce(|all, it| all + &it);
        let format = self.spec.format.as_ref().map_or("", |it| &it.digest);
        let fingerprint = match interactor.or(reference.as_ref()) {
            // Any accepted solution may be a judge's reference, and the saved cases are for them all.
            _ if record.package.is_some() => {
                short_hash(format!("{:?}{:?}", validators.digest(), record.groups).as_bytes())
            }
            Some(judge) => judge.digest.clone(),
            // Saved cases are found by their fingerprint, so it must not follow `format::VERSION`.
            None if self.spec.is_made_by_format() => format!("{format}-2"),
            None => self.generators.version(),
        };
        let generators = self.generators.seeded.iter().chain(&self.generators.singles);
        let programs = validators.programs().iter().chain(&checkers.programs).chain(reference);
        let programs = programs.chain(interactor).chain(generators.map(|it| &it.program));
        let modules = String::from_iter(programs.map(|it| it.modules_digest.as_str()));
        let checker = checker.or(self.spec.compares_first_words.then(|| "--any-answer".into()));
        let peers = String::from_iter(self.peers.iter().map(|it| it.program.digest.as_str()));
        let helpers = format!("{:?}{format}{modules}{peers}", [validators.digest(), checker]);
        Some(ProblemRecord {
            fingerprint,
            helpers_digest: short_hash(helpers.as_bytes()),
            validator: record.validator.clone().filter(|_| validators.are_sure()),
            generators_digest: self.generators_digest.clone(),
            ..record
        })
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        self.spec.format.as_ref().map_or_else(|| clean_plain(raw), |it| it.format.clean(raw))
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        let has_answers = self.judges.can_check_any_input();
        let Evidence { verdict, check, .. } = shrinking.driver.predicate.best;
        if (verdict, check) == (Verdict::WrongAnswer, Check::SavedAnswer) && !has_answers {
            // No smaller input has a known answer.
            return Ok(());
        }
        shrink::shrink(self, shrinking)
    }

    fn stated_doubt(&self, evidence: &Evidence) -> Option<Doubt> {
        let doubt = self.statement_in_doubt(&evidence.input)?.doubt(evidence.verdict);
        Some(self.letting_search_go_on(doubt, evidence.verdict))
    }

    fn draft_doubt(&self, evidence: &Evidence) -> Option<DraftDoubt> {
        self.drafted.doubt(evidence)
    }

    fn reach(&self) -> Option<String> {
        if self.spec.reference.is_none() && path_of(&self.spec.checker).is_some_and(uses_answer) {
            return Some(format!(
                "Every output was checked by {}. But there is no reference, so outside the samples its `answer` was the output itself. To find a wrong NO, or a value that is not the best, give --reference.",
                self.judges.checkers.name()
            ));
        }
        // A guessed case that the reference does not answer is dropped as invalid, so such cases do
        // not show how large an input the reference can answer.
        let format = self.format().filter(|_| !self.is_guessed())?;
        self.format_judges.experience.lock().reach.describe(&format.format)
    }

    fn obstacle(&self) -> Option<Error> {
        self.format_judges.obstacle(true)
    }

    fn bound(&self, finished: u64) -> Option<String> {
        let is_complete = self.format_judges.has_compared_all();
        let caveat = if is_complete { "" } else { ", some only for crashes and limits" };
        Some(self.written.as_ref()?.bound(finished)? + caveat)
    }
}
