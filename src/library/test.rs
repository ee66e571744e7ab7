//! One comparison, with its budget and its folders.

use super::Failure;
use super::subject::{Adapted, Adapter, Textual};
use super::worker::Noting;
use crate::campaign::{self, Event, Finding, Hit, Pipeline, Plan, Reporter, Summary, Tally};
use crate::candidate::{Function, Solve, generated};
use crate::corpus::{Corpus, Stored, list_folder};
use crate::error::{Error, Result};
use crate::matchup::{Candidate, InProcess, Matchup, Notices};
use crate::problem::Problem;
use crate::source::{Sizes, Source, fresh_seed};
use crate::verdict::Judgement;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Tests are often built without optimization, and share their cores.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

type FromBytes<T> = Box<dyn Fn(&[u8]) -> Result<T> + Send + Sync>;

/// A candidate and its reference, ready to run in a `#[test]` or in a fuzz target.
///
/// The variables `TWINFALL_SEED`, `TWINFALL_CASES` and `TWINFALL_SECONDS` win over what is set here.
#[must_use = "a test does nothing until it is run"]
pub struct Test {
    matchup: Matchup,
    saves_choices: bool,
    fuzz_input: FromBytes<Vec<u8>>,
    fuzz_judge: FromBytes<Judgement>,
    seed: Option<u64>,
    cases: Option<u64>,
    time: Option<Duration>,
    jobs: Option<usize>,
    folder: PathBuf,
}

/// What a [`Test`] that passed has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Passed {
    /// How many cases the search judged.
    pub cases: u64,
}

impl Test {
    /// Tests `candidate` against a problem's reference. Its cases are saved as the problem's text.
    pub fn new<P: Problem>(
        problem: P,
        candidate: impl Fn(&P::Case) -> P::Output + Send + Sync + 'static,
    ) -> Self {
        Self::from_adapter(Arc::new(Textual::new(problem)), Arc::new(candidate))
    }

    pub(super) fn from_adapter<A: Adapter>(adapter: Arc<A>, solve: Solve<A::Problem>) -> Self {
        let (problem, notices) = (adapter.problem(), Arc::<Notices>::default());
        let name = problem.name().replace(|it: char| !it.is_alphanumeric() && it != '-', "_");
        let subject = Arc::new(Adapted {
            adapter,
            problem: Arc::clone(&problem),
            name,
            notices: Arc::clone(&notices),
        });
        let function = Function {
            problem,
            draw: |problem, source, index| source.generate(problem, index),
            survey: |problem, case| problem.is_valid(case).then_some(0),
            solve,
            stand_in: None,
        };
        let worker = Noting { function, adapter: Arc::clone(&subject.adapter) };
        let [for_input, for_judge] = [worker.clone(), worker.clone()];
        Self {
            matchup: Matchup {
                subject,
                candidate: Candidate { name: "function".into(), ..Candidate::default() },
                new_worker: Arc::new(move || Ok(Box::new(worker.clone()))),
                in_process: Some(InProcess { time_limit: DEFAULT_TIME_LIMIT, isolated: None }),
                notices,
            },
            saves_choices: A::SAVES_CHOICES,
            fuzz_input: Box::new(move |bytes| {
                generated(|| {
                    for_input.adapter.note_crash(bytes);
                    for_input
                        .function
                        .problem
                        .write_case(&for_input.adapter.fuzz_case(bytes))
                        .into()
                })
            }),
            fuzz_judge: Box::new(move |bytes| {
                let (case, function) = (for_judge.adapter.fuzz_case(bytes), &for_judge.function);
                if function.problem.is_valid(&case) {
                    function.judge_case(&case)
                } else {
                    Ok(Judgement::Invalid)
                }
            }),
            seed: None,
            cases: None,
            time: None,
            jobs: None,
            folder: std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| ".".into()).into(),
        }
    }

    /// The same seed gives the same cases and the same failure. By default each run has a fresh one.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Stops after this many cases, in place of the default second. Those that turn out not to be
    /// valid count too.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Stops after this long. The default is one second, unless [`cases`](Self::cases) is set.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// The number of threads. By default there is one for each core.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: Some(jobs.max(1)), ..self }
    }

    /// When one call of the candidate counts as a hang. The default is ten seconds.
    ///
    /// A thread cannot be stopped, so a hang is reported and saved without shrinking.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.matchup.in_process = Some(InProcess { time_limit: limit, isolated: None });
        self
    }

    /// The folder that holds `corpus/` and `fuzz/artifacts/`. The default is the package's root.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().into(), ..self }
    }

    /// Runs the saved cases, then what cargo-fuzz has left, then a search.
    ///
    /// # Panics
    /// With the minimal case and how to repeat it, if one fails.
    #[track_caller]
    pub fn run(&self) {
        if let Err(failure) = self.try_run() {
            panic!("{failure}");
        }
    }

    /// Like [`run`](Self::run), but returns the failure.
    pub fn try_run(&self) -> Result<Passed, Failure> {
        let unusable = |error: Error| Failure::without_case(error.to_string());
        let check =
            |summary: &Summary| Failure::of(summary, self.saves_choices.into()).map_or(Ok(()), Err);
        let (matchup, plan, corpus) = (
            &self.matchup,
            self.plan().map_err(unusable)?,
            Corpus::new(self.folder.join("corpus")),
        );

        // The reference has the last word: a `Debug` text may change for many reasons.
        let saved = corpus.cases(matchup.subject.name()).map_err(unusable)?;
        let saved: Vec<_> = saved.into_iter().map(|case| Stored { answer: None, ..case }).collect();
        if !saved.is_empty() {
            let mut summary = campaign::replay(matchup, &saved, &mut Warnings);
            if let Some(Error::Usage(message)) =
                summary.error.take_if(|it| matches!(it, Error::Usage(_)))
            {
                Warnings.report(&Event::Warning(message));
            }
            check(&summary)?;
        }
        for path in self.artifacts() {
            let bytes = std::fs::read(&path)
                .map_err(|cause| unusable(Error::file("read", &path, cause)))?;
            let summary = campaign::shrink(
                matchup,
                &(self.fuzz_input)(&bytes).map_err(unusable)?,
                None,
                &corpus,
                &mut Warnings,
            );
            if summary.tally.invalid + summary.tally.unjudged == 0 {
                check(&summary)?;
            }
        }
        let pipeline =
            Pipeline { matchup, corpus: &corpus, reporter: &mut Warnings, checkpoint: None };
        let summary = pipeline.stress(Summary::new(matchup, Some(plan.source)), &[], &plan);
        check(&summary)?;
        let Tally { cases, unjudged, .. } = summary.tally;
        if unjudged > cases {
            let cure = "see can_afford and check_relations";
            let warning =
                format!("{}: nothing could judge {unjudged} of the cases: {cure}", summary.problem);
            Warnings.report(&Event::Warning(warning));
        }
        Ok(Passed { cases })
    }

    /// The body of a cargo-fuzz target: `fuzz_target!(|bytes: &[u8]| my_test().fuzz(bytes));`
    ///
    /// # Panics
    /// With the case that the bytes stand for, if it fails. [`run`](Self::run) then shrinks the crash file.
    pub fn fuzz(&self, bytes: &[u8]) {
        let summary = match (self.fuzz_judge)(bytes) {
            Ok(Judgement::Fail(failure)) => {
                let finding = Finding::unshrunk(Hit { index: None, failure: *failure });
                Summary { findings: vec![finding], ..Summary::new(&self.matchup, None) }
            }
            Ok(_) => return,
            Err(error) => Summary { error: Some(error), ..Summary::new(&self.matchup, None) },
        };
        if let Some(failure) = Failure::of(&summary, self.saves_choices.into()) {
            panic!("{failure}\nRun its test to shrink and save the case.");
        }
    }

    /// The crash files of the target with this test's name or, if there is none, of every target.
    fn artifacts(&self) -> Vec<PathBuf> {
        let root = self.folder.join("fuzz/artifacts");
        // Targets are named with `_` where tests often have `-`.
        let name = self.matchup.subject.name();
        let own = [name.into(), name.replace('-', "_")]
            .map(|it| root.join(it))
            .into_iter()
            .find(|it| it.is_dir());
        let targets = own.map_or_else(|| list_folder(&root).unwrap_or_default(), |own| vec![own]);
        targets
            .iter()
            .flat_map(|target| list_folder(target).unwrap_or_default())
            .filter(|it| it.is_file())
            .collect()
    }

    fn plan(&self) -> Result<Plan> {
        let seed = variable("TWINFALL_SEED")?.or(self.seed).unwrap_or_else(fresh_seed);
        let (cases, time) = match (
            variable("TWINFALL_CASES")?,
            variable("TWINFALL_SECONDS")?.map(Duration::from_secs),
        ) {
            (None, None) => {
                (self.cases, self.time.or(self.cases.is_none().then_some(DEFAULT_TIME)))
            }
            given => given,
        };
        let plan = Plan::new(Source::new(seed, Sizes::Mixed));
        Ok(Plan { cases, time, jobs: self.jobs.unwrap_or(plan.jobs), ..plan })
    }
}

fn variable(name: &str) -> Result<Option<u64>> {
    let text = std::env::var(name).ok().filter(|text| !text.is_empty());
    text.map(|text| {
        text.parse()
            .map_err(|_| Error::usage(format!("{name} must be a whole number, not {text:?}")))
    })
    .transpose()
}

struct Warnings;

impl Reporter for Warnings {
    fn report(&mut self, event: &Event<'_>) {
        if let Event::Warning(message) = event {
            // Past the test harness, which hides what a passing test prints.
            let _ = std::io::Write::write_all(
                &mut std::io::stderr(),
                format!("twinfall: warning: {message}\n").as_bytes(),
            );
        }
    }
}
