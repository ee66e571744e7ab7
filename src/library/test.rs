//! One comparison, with its budget and its folders.

use super::adapter::{Adapted, Adapter, Textual};
use super::child::{self, ChildWorker, Launch, NoteFailure, Role};
use super::source::UserGenerator;
use super::{Failure, Passed};
use crate::codec::Solve;
use crate::corpus::{Corpus, list_folder};
use crate::engine::{Campaign, Event, Finding, Hit, Plan, Reporter, Summary, Tally};
use crate::evaluator::{Candidate, Evaluator, InProcess};
use crate::evidence::Judgement;
use crate::executors::Function;
use crate::guard::generated;
use crate::judge::judge_call;
use crate::oracles::Reference;
use crate::problem::Problem;
use crate::sources::{Seeding, Sizes, fresh_seed};
use crate::stages::Seeded;
use crate::worker::{Worker, worker};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal, usage};
use twinfall_core::notices::Notices;
use twinfall_core::policy::Policy;
use twinfall_core::variables::Variables;

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The limit is generous because tests are often built without optimization and share their cores.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

type FromBytes<T> = Box<dyn Fn(&[u8]) -> Result<T> + Send + Sync>;

/// A candidate and its reference, ready to run in a `#[test]` or in a fuzz target.
///
/// The variables `TWINFALL_SEED`, `TWINFALL_CASES` and `TWINFALL_SECONDS` win over what is set
/// here.
#[must_use = "a test does nothing until it is run"]
pub struct Test {
    evaluator: Evaluator,
    saves_choices: bool,
    fuzz_input: FromBytes<Vec<u8>>,
    fuzz_judge: FromBytes<Judgement>,
    note_failure: Arc<NoteFailure>,
    labels: Vec<String>,
    /// Labels, each with the least share that it must have.
    required: Vec<(String, f64)>,
    is_isolated: bool,
    seed: Option<u64>,
    cases: Option<u64>,
    time: Option<Duration>,
    jobs: Option<usize>,
    folder: PathBuf,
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
        let (labels, for_failures) = (adapter.labels(), Arc::clone(&adapter));
        let adapted = Arc::new(Adapted { adapter, problem, name, notices: Arc::clone(&notices) });
        let [for_workers, for_input, for_judge] = [(); 3].map(|()| Arc::clone(&adapted));
        let function = Function(Arc::clone(&solve));
        let new_worker = move || {
            let Adapted { adapter, problem, .. } = &*for_workers;
            let source = UserGenerator(Arc::clone(adapter));
            let oracle = Reference { survey: A::survey, ..Reference::default() };
            Ok(worker(problem, source, oracle, Function(Arc::clone(&solve))))
        };
        let candidate = Candidate { name: "function".into(), ..Candidate::default() };
        let mut evaluator = Evaluator::new(adapted, candidate, new_worker);
        evaluator.in_process = Some(InProcess { time_limit: DEFAULT_TIME_LIMIT, isolated: None });
        evaluator.notices = notices;
        Self {
            evaluator,
            saves_choices: A::SAVES_CHOICES,
            fuzz_input: Box::new(move |bytes| {
                generated(|| {
                    for_input.adapter.note_crash(bytes);
                    for_input.problem.write_case(&for_input.adapter.fuzz_case(bytes)).into()
                })
            }),
            fuzz_judge: Box::new(move |bytes| {
                let (case, problem) = (for_judge.adapter.fuzz_case(bytes), &*for_judge.problem);
                if !problem.is_valid(&case) {
                    return Ok(Judgement::Invalid(None));
                }
                judge_call(problem, Reference::default(), &function, case)
            }),
            note_failure: Arc::new(move |seeding, index| for_failures.note_failure(seeding, index)),
            labels,
            required: Vec::new(),
            is_isolated: false,
            seed: None,
            cases: None,
            time: None,
            jobs: None,
            folder: std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| ".".into()).into(),
        }
    }

    /// Sets the seed. The same seed gives the same cases and the same failure. By default each run
    /// has a fresh one.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Stops after this many cases, instead of after the default of one second. Cases that turn out
    /// not to be valid count too.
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

    /// How long one call of the candidate may take before it is a hang. The default is ten seconds.
    ///
    /// A thread cannot be stopped, so a hang is only shrunk if the test is [`isolated`](Self::isolated).
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.evaluator.in_process = Some(InProcess { time_limit: limit, isolated: None });
        self
    }

    /// Runs the cases in child processes, so that an abort, a stack overflow or a hang is shrunk
    /// and reported like a panic.
    ///
    /// Each child runs the same `#[test]` again, up to this test's [`run`](Self::run), and passes
    /// over the tests before it. What the closures change in a child stays there.
    pub fn isolated(self) -> Self {
        Self { is_isolated: true, ..self }
    }

    /// Fails a search in which less than this share of the cases, from 0 to 1, has a
    /// [label](crate::Cases::label). With a share of 0, one case must have it.
    ///
    /// # Panics
    /// If there is no such label, or the share is out of range.
    #[track_caller]
    pub fn require(mut self, label: &str, share: f64) -> Self {
        let labels = &self.labels;
        assert!(labels.iter().any(|it| it == label), "{label:?} is none of the labels {labels:?}");
        assert!((0.0..=1.0).contains(&share), "a share lies from 0 to 1, and {share} does not");
        self.required.push((label.into(), share));
        self
    }

    /// The folder that holds `corpus/` and `fuzz/artifacts/`. The default is the package's root.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().into(), ..self }
    }

    /// Runs the saved cases, then what cargo-fuzz has left, then a search. It prints the labels' shares,
    /// which `cargo test -- --nocapture` shows.
    ///
    /// # Panics
    /// If a case fails. The message shows the minimal case and how to repeat the search.
    #[track_caller]
    pub fn run(&self) {
        match self.try_run() {
            Ok(passed) if passed.labels.is_empty() => {}
            Ok(passed) => println!("{}: {passed}", self.evaluator.problem.name()),
            Err(failure) => panic!("{failure}"),
        }
    }

    /// Like [`run`](Self::run), but returns the failure.
    pub fn try_run(&self) -> Result<Passed, Failure> {
        let unusable = |error: Error| Failure::without_case(error.to_string());
        let role = Role::next(self.evaluator.problem.name());
        match role.is_wanted() {
            Some(true) => child::serve(&self.evaluator),
            Some(false) => return Ok(Passed::new(&Tally::default(), &self.labels)),
            None => {}
        }
        let check =
            |summary: &Summary| Failure::of(summary, self.saves_choices.into()).map_or(Ok(()), Err);
        let (mut plan, corpus) =
            (self.plan().map_err(unusable)?, Corpus::new(self.folder.join("corpus")));
        let evaluator = &self.evaluator_for(&role, &mut plan).map_err(unusable)?;

        // Saved answers are ignored and the reference is asked again, because an output's `Debug`
        // text may change for many reasons.
        let mut saved = corpus.cases(evaluator.problem.name()).map_err(unusable)?;
        saved.iter_mut().for_each(|case| case.answer = None);
        if !saved.is_empty() {
            let mut summary = Campaign::new(evaluator, None, &mut Warnings).replay(&saved);
            let usage = summary.error.take_if(|it| matches!(it, Error::Usage(_)));
            if let Some(Error::Usage(message)) = usage {
                Warnings.warn(&message);
            }
            check(&summary)?;
        }
        for path in self.artifacts().map_err(unusable)? {
            let bytes =
                std::fs::read(&path).map_err(|cause| unusable(Error::io("read", &path, cause)))?;
            let input = (self.fuzz_input)(&bytes).map_err(unusable)?;
            let policy = Policy::strict(Variables::default());
            let summary =
                Campaign::new(evaluator, Some(&corpus), &mut Warnings).shrink_input(&input, policy);
            if summary.tally.invalid + summary.tally.unjudged == 0 {
                check(&summary)?;
            }
        }
        let stages = vec![Box::new(Seeded(plan.clone())) as _];
        let summary = Campaign::new(evaluator, Some(&corpus), &mut Warnings).run(stages, &plan);
        check(&summary)?;
        let Tally { cases, unjudged, invalid, .. } = summary.tally;
        if unjudged > cases {
            let cure = "see can_afford and check_relations";
            let warning =
                format!("{}: nothing could judge {unjudged} of the cases: {cure}", summary.problem);
            Warnings.warn(&warning);
        }
        if invalid > cases {
            let (name, all) = (&summary.problem, invalid + cases);
            let warning = format!(
                "{name}: {invalid} of {all} cases were rejected as not valid: let the generator build valid ones"
            );
            Warnings.warn(&warning);
        }
        let passed = Passed::new(&summary.tally, &self.labels);
        for (name, least) in &self.required {
            let mut own = passed.labels.iter().filter(|it| it.name == *name);
            if own.any(|it| it.cases == 0 || it.share < *least) {
                let (problem, seed) = (&summary.problem, plan.seeding.seed);
                let wanted =
                    if *least > 0.0 { format!("{:.2}%", 100.0 * least) } else { "one".into() };
                return Err(Failure::without_case(format!(
                    "{problem}: too few cases have the label {name:?}, which {wanted} must have\n{passed}\nTo repeat the search, set TWINFALL_SEED={seed}."
                )));
            }
        }
        Ok(passed)
    }

    /// The evaluator for this test. An isolated test gets one that uses child processes, and the
    /// time that a child takes to start is added to the plan's time.
    fn evaluator_for(&self, role: &Role, plan: &mut Plan) -> Result<Evaluator> {
        let in_process = self.evaluator.in_process.as_ref().filter(|_| self.is_isolated);
        let Some(InProcess { time_limit, .. }) = in_process else {
            return Ok(self.evaluator.clone());
        };
        let launch = Arc::new(Launch::new(role, *time_limit)?);
        let start = launch.time_to_start()?;
        plan.time = plan.time.map(|it| it.saturating_add(start));
        let (local, note_failure) =
            (Arc::clone(&self.evaluator.new_worker), Arc::clone(&self.note_failure));
        let mut evaluator = self.evaluator.clone();
        evaluator.in_process = None;
        evaluator.new_worker = Arc::new(move || {
            Ok(Box::new(ChildWorker::new(&launch, local()?, &note_failure)) as Box<dyn Worker>)
        });
        Ok(evaluator)
    }

    /// The body of a cargo-fuzz target: `fuzz_target!(|bytes: &[u8]| my_test().fuzz(bytes));`
    ///
    /// # Panics
    /// If the case that the bytes stand for fails. The message shows that case, and
    /// [`run`](Self::run) later shrinks the crash file.
    pub fn fuzz(&self, bytes: &[u8]) {
        let summary = match (self.fuzz_judge)(bytes) {
            Ok(Judgement::Fail(failure)) => {
                let finding = Finding::unshrunk(Hit::new(*failure, None));
                Summary { failures: vec![finding], ..Summary::new(&self.evaluator) }
            }
            Ok(_) => return,
            Err(error) => Summary { error: Some(error), ..Summary::new(&self.evaluator) },
        };
        if let Some(failure) = Failure::of(&summary, self.saves_choices.into()) {
            panic!("{failure}\nRun its test to shrink and save the case.");
        }
    }

    /// The crash files of the cargo-fuzz target with this test's name or, if there is none, of
    /// every target.
    fn artifacts(&self) -> Result<Vec<PathBuf>> {
        let root = self.folder.join("fuzz/artifacts");
        // Targets are named with `_` where tests often have `-`.
        let name = self.evaluator.problem.name();
        let named = [name.into(), name.replace('-', "_")].map(|it| root.join(it));
        let own = named.into_iter().find(|it| it.is_dir());
        let list =
            |folder: &Path| ok_unless_fatal(list_folder(folder)).map(Option::unwrap_or_default);
        let mut files = Vec::new();
        for target in own.map_or_else(|| list(&root), |own| Ok(vec![own]))? {
            files.extend(list(&target)?.into_iter().filter(|it| it.is_file()));
        }
        Ok(files)
    }

    fn plan(&self) -> Result<Plan> {
        let seed = variable("TWINFALL_SEED")?.or(self.seed).unwrap_or_else(fresh_seed);
        let (mut cases, mut time) =
            (variable("TWINFALL_CASES")?, variable("TWINFALL_SECONDS")?.map(Duration::from_secs));
        if cases.is_none() && time.is_none() {
            cases = self.cases;
            time = self.time.or(cases.is_none().then_some(DEFAULT_TIME));
        }
        let plan = Plan::new(Seeding::new(seed, Sizes::Mixed));
        Ok(Plan { cases, time, jobs: self.jobs.unwrap_or(plan.jobs), ..plan })
    }
}

fn variable(name: &str) -> Result<Option<u64>> {
    let text = std::env::var(name).ok().filter(|text| !text.is_empty());
    let invalid = |text| usage!("{name} must be a whole number, not {text:?}");
    text.map(|text| text.parse().map_err(|_| invalid(text))).transpose()
}

struct Warnings;

impl Reporter for Warnings {
    fn report(&mut self, event: &Event<'_>) {
        if let Event::Warning(message) = event {
            // Write to stderr directly: `cargo test` hides what a passing test prints with
            // `eprintln!`.
            let line = format!("twinfall: warning: {message}\n");
            let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
        }
    }
}
