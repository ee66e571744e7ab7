//! What `stress`, `slowest` and `audit` share: their options, and running one campaign for each candidate.

use super::options::{self, SearchArgs};
use super::out::{OutFolder, State};
use super::problem::{Learning, ProblemArgs, Target};
use super::results::{ResultArgs, ResultWriter};
use crate::corpus::{CaseFile, Corpus};
use crate::diagnose::{Effort, diagnose};
use crate::engine::{Campaign, Event, Plan, Reporter, Shard, Summary};
use crate::evidence::Explore;
use crate::pairing::{CandidateArgs, Pairing};
use crate::sources::{Method, Seeding, Sizes, fresh_seed};
use crate::spec::{ProblemSpec, Provenance};
use crate::statement::{Statement, case_name};
use crate::{puzzles, reports, stages};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result, bail, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::text::read_file;

const SLOWEST_TIME: Duration = Duration::from_secs(60);
/// The shares of `why`'s time for which it searches: in all, and after it has a suspect.
const SHARE_OF_SEARCH: f64 = 2.0 / 3.0;
const SHARE_AFTER_SUSPECT: f64 = 0.07;
/// No diagnosis needs this long. It keeps a huge `--time` from overflowing the clock.
const MAX_DIAGNOSIS_TIME: Duration = Duration::from_secs(86_400);

#[derive(clap::Args)]
pub struct Args {
    /// A solution with its helpers beside it, a folder, tetris, mineral, mineral2, ball, or all; left out with --statement, --samples, --format or --generator
    problem: Option<PathBuf>,
    /// The solution to test [default: the fast engine, or every solution in the folder]
    #[arg(id = "solution", value_name = "PROGRAM")]
    program: Option<PathBuf>,
    /// The same seed gives the same cases [default: the one in --out, else a fresh one]
    #[arg(long, value_name = "S", help_heading = "Search")]
    seed: Option<u64>,
    /// Run again whenever one of the problem's files changes, until Ctrl-C
    #[arg(long, help_heading = "Search", conflicts_with_all = ["json", "out", "shard"])]
    pub watch: bool,
    /// Try every valid case, smallest first, until the budget ends or Ctrl-C
    #[arg(long, help_heading = "Search")]
    exhaustive: bool,
    /// Whether twinfall adds cases of its own, from a format that it learns
    #[arg(long, value_enum, value_name = "HOW", default_value_t = Explore::Auto, help_heading = "Search")]
    explore: Explore,
    /// Go on after a failure, and report one minimized case for each distinct one
    #[arg(long, help_heading = "Search")]
    keep_going: bool,
    /// Run part K of N of the search that --seed and --cases describe
    #[arg(long, value_name = "K/N", value_parser = options::shard, help_heading = "Search")]
    #[arg(requires_all = ["seed", "cases"], conflicts_with = "exhaustive")]
    pub shard: Option<Shard>,
    /// Keep a checkpoint and the results in this folder; the same command goes on from there
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub candidate: CandidateArgs,
    #[command(flatten)]
    pub own: ProblemArgs,
    #[command(flatten)]
    pub results: ResultArgs,
}

/// How much a command does to say why a candidate goes wrong.
#[derive(Clone, Copy)]
pub enum Diagnosing {
    Never,
    Cheap,
    /// Until each candidate's run has taken this long in all.
    Thorough(Duration),
}

impl Diagnosing {
    /// `None` if the findings of a campaign that began at `started` get no diagnosis.
    fn effort(self, pairing: &Pairing, plan: &Plan, started: Instant) -> Option<Effort> {
        // A puzzle's own engines are explained by their moves, and a shard's case may not be the search's first.
        let is_wanted =
            pairing.evaluator.in_process.is_none() && !pairing.is_rejected && plan.shard.is_none();
        match self {
            Self::Cheap if is_wanted => Some(Effort::cheap(plan.jobs)),
            Self::Never | Self::Cheap => None,
            // Shrinking may have taken all the time.
            Self::Thorough(time) => {
                let left = time.saturating_sub(started.elapsed()).max(time / 3);
                Some(Effort::thorough(Instant::now() + left.min(MAX_DIAGNOSIS_TIME), plan.jobs))
            }
        }
    }
}

/// The `--out` folder and its checkpoint, if there are any, and the search's seed.
pub struct Resumable {
    out: Option<OutFolder>,
    pub stored: Option<State>,
    pub seed: u64,
}

impl Args {
    pub fn jobs(&self) -> usize {
        self.search.jobs()
    }

    fn explores(&self) -> bool {
        self.explore != Explore::Off && !self.exhaustive
    }

    /// The problem and the candidate that the options name, after saying what was found.
    pub fn subject(&self, method: Method) -> Result<(Target, CandidateArgs)> {
        let (mut target, candidate) = self.find_subject(method)?;
        if let Target::Own(spec) = &mut target
            && spec.conventions.is_none()
        {
            // A limit that the user gives replaces the tool's, which is then not announced.
            spec.time_limit.take_if(|_| candidate.time_limit.is_some());
            spec.memory_limit.take_if(|_| candidate.memory_limit.is_some());
        }
        target.announce();
        check(self, &target)?;
        self.own.warn_of_tolerance();
        Ok((target, candidate))
    }

    /// The files that the command line names.
    pub fn files(&self) -> Vec<PathBuf> {
        let named = [&self.problem, &self.program, &self.candidate.program].into_iter().flatten();
        let words =
            self.candidate.command.iter().flat_map(|it| shlex::split(it).unwrap_or_default());
        named.chain(self.own.files()).cloned().chain(words.map(PathBuf::from)).collect()
    }

    pub fn find_subject(&self, method: Method) -> Result<(Target, CandidateArgs)> {
        let (mut problem, mut program) =
            self.own.split([self.problem.as_deref(), self.program.as_deref()]);
        // A solution that is named alone stands for its problem too.
        if self.own.lacks_cases() {
            problem = problem.or(program).or(self.candidate.program.as_deref());
        }
        if method == Method::Slowest && self.exhaustive {
            bail!("--exhaustive only gets to tiny inputs: give it to `stress`");
        }
        let own = self.own.with(if self.explores() { Learning::IfNeeded } else { Learning::Never });
        let own = if method == Method::Slowest { own.without_answers() } else { own };
        // A problem's folder has one format for all solutions, so no solution's reads may shape it.
        let solution = program.or(self.candidate.program.as_deref()).filter(|_| problem.is_none());
        let mut target = own.for_solution(solution).find(problem)?;
        if let (Target::Own(spec), false) = (&target, self.candidate.is_outside()) {
            program = program.or(spec.found_beside.as_ref().and(problem));
        }
        if let (Target::Own(spec), true) = (&mut target, self.exhaustive) {
            (spec.generators, spec.single_generators) = Default::default();
            if spec.statement.as_ref().is_some_and(Statement::is_sure) {
                spec.use_stated_format()?;
            }
        }
        let candidate = match program {
            None => self.candidate.clone(),
            Some(_) if self.candidate.is_outside() || self.candidate.fault.is_some() => {
                bail!("give only one of PROGRAM, --program, --command and --fault");
            }
            Some(program) => self.candidate.clone().with_program(program.into()),
        };
        Ok((target, candidate))
    }

    pub fn open_out(&self) -> Result<Resumable> {
        let out = self.out.as_deref().map(OutFolder::open).transpose()?;
        let stored = self.out.as_deref().map(State::read).transpose()?.flatten();
        let seed = self.seed.or(stored.as_ref().and_then(State::seed)).unwrap_or_else(fresh_seed);
        Ok(Resumable { out, stored, seed })
    }

    pub fn plan(&self, seed: u64, method: Method) -> Plan {
        let mut plan = self.search.plan(seed);
        (plan.shard, plan.keep_going) = (self.shard, self.keep_going);
        if method == Method::Slowest {
            plan.seeding = Seeding { seed, sizes: Sizes::Max, method };
            plan.time = self.search.time.or(plan.time.and(Some(SLOWEST_TIME)));
        } else if self.exhaustive {
            (plan.seeding.method, plan.time) = (Method::Exhaustive, self.search.time);
        }
        plan
    }
}

/// Runs a campaign for each pairing in turn, by its own method.
pub fn search(
    args: &Args,
    target: &Target,
    runs: &[(Pairing, Method)],
    Resumable { out, stored, seed }: Resumable,
    diagnosing: Diagnosing,
    results: &mut ResultWriter<'_>,
) -> Result<()> {
    let new_summary = |(pairing, method): &(Pairing, Method)| {
        let own = pairing.own.as_deref();
        let is_explored = own.is_some_and(|it| it.is_explored());
        let mut summary = Summary {
            // A rejected solution may be wrong and quick.
            is_expected_to_fail: pairing.is_rejected && *method != Method::Slowest,
            explore: if is_explored { args.explore } else { Explore::Off },
            is_learned: own.is_some_and(|it| it.spec.is_learned()),
            ..Summary::new(&pairing.evaluator)
        };
        summary.set_seeding(args.plan(seed, *method).seeding);
        summary
    };
    let mut state =
        State::new(&args.plan(seed, Method::Generator), runs.iter().map(new_summary).collect());
    if let Some(out) = &out {
        state = out.resume(stored, state, &mut results.terminal)?;
    }
    for (position, (pairing, method)) in
        runs.iter().enumerate().take_while(|_| !interrupt::requested())
    {
        let (mut plan, summary) = (args.plan(seed, *method), state.runs[position].clone());
        if let Diagnosing::Thorough(time) = diagnosing {
            plan.time = plan.time.map(|_| in_tenths(time.mul_f64(SHARE_OF_SEARCH)));
            plan.time_after_suspect = Some(time.mul_f64(SHARE_AFTER_SUSPECT));
        }
        match (target, puzzles::find(&summary.problem)) {
            (Target::Puzzles(_), Some(puzzle)) => {
                plan.time = plan.time.map(|time| time / runs.len() as u32);
                plan.indices = if args.exhaustive { puzzle.numbers() } else { u64::MAX };
            }
            (Target::Own(spec), _) if *method != Method::Slowest && !summary.is_learned => {
                plan.indices = spec.indices()
            }
            _ => {}
        }
        let files = &first_cases(pairing, &results.corpus, plan.shard)?;
        let context = stages::Context { pairing, plan: &plan, files, summary: &summary };
        let stages = stages::for_pairing(&context);
        let mut campaign =
            Campaign::new(&pairing.evaluator, Some(&results.corpus), &mut results.terminal);
        campaign.summary = summary;
        if let (Some(out), state) = (&out, &mut state) {
            campaign.checkpoint = Some(Box::new(move |summary| {
                state.runs[position] = summary.clone();
                out.write(state)
            }));
        }
        let started = Instant::now();
        let mut summary = campaign.run(stages, &plan);
        let has_findings = !summary.findings().is_empty() && summary.error.is_none();
        if let Some(effort) = diagnosing.effort(pairing, &plan, started).filter(|_| has_findings) {
            results.terminal.report(&Event::Found(&summary));
            summary.error = diagnose(pairing, &mut summary, &effort, &mut results.terminal).err();
        }
        results.add(summary);
    }
    Ok(())
}

/// A time that is rounded up to a tenth of a second, so that it reads well in a message.
fn in_tenths(time: Duration) -> Duration {
    Duration::from_millis(u64::try_from(time.as_millis().div_ceil(100) * 100).unwrap_or(u64::MAX))
}

/// The cases that run before a search: those that came with the problem, and the saved ones.
fn first_cases(pairing: &Pairing, corpus: &Corpus, shard: Option<Shard>) -> Result<Vec<CaseFile>> {
    let (evaluator, mut cases) = (&pairing.evaluator, pairing.samples.clone());
    cases.retain(|_| shard.is_none_or(|it| it.number == 1));
    // A built-in engine's failure must depend on the seed alone, and `replay` runs its saved cases.
    // Shards leave out the corpus too: what one saves must not change another's result.
    if evaluator.in_process.is_some() || shard.is_some() {
        return Ok(cases);
    }
    let mut saved =
        corpus.cases_of(evaluator.problem.name(), evaluator.problem.record().as_ref())?;
    if let Some(spec) = pairing.own.as_ref().map(|it| &it.spec)
        && spec.found_beside.is_some()
        && spec.reference.is_none()
    {
        // Without a generator either, the saved cases may be those of an earlier problem in this folder.
        saved.retain(|_| !spec.case_makers().is_empty());
        // A saved answer came from a sample, which may have been corrected since.
        saved.retain(|it| it.answer.is_none() || it.origins.is_empty());
    }
    cases.extend(saved);
    Ok(cases)
}

fn check(args: &Args, target: &Target) -> Result<()> {
    let has_budget = args.search.time.is_some() || args.search.cases.is_some();
    let spec = match target {
        Target::Own(spec) => spec,
        Target::Puzzles(puzzles) if args.exhaustive && puzzles.len() > 1 && !has_budget => {
            bail!("--exhaustive would never get past the first puzzle: give --time or --cases");
        }
        Target::Puzzles(_) => return Ok(()),
    };
    let (name, stem) = (&spec.name, spec.stem_of_helpers().unwrap_or_default());
    spec.require_interactor()?;
    let statement = spec.statement.as_ref().filter(|it| it.format.is_some());
    let shown = |it: &Statement| format!("`twinfall format {}`", it.path.display());
    let unusable = statement.filter(|it| !it.is_usable && spec.provenance == Provenance::User);
    if let Some(it) = statement.filter(|_| args.exhaustive && spec.format.is_none()) {
        let (name, command) = (it.name(), shown(it));
        bail!(
            "--exhaustive needs a format, and {name} was not wholly understood: mend what {command} prints, and give it as --format"
        );
    } else if let Some(it) = unusable.filter(|_| !spec.has_cases()) {
        let (name, command) = (it.name(), shown(it));
        bail!(
            "{name} gave no format and no sample: mend what {command} prints and give it as --format, or give --samples"
        );
    } else if let Some(it) = spec.usable_statement().filter(|_| !spec.has_cases()) {
        bail!(
            "with --explore off, no case is made from {}: leave that out, or give --samples",
            it.name()
        );
    } else if args.exhaustive && spec.format.is_none() {
        bail!("--exhaustive needs a --format, or a built-in puzzle");
    } else if !spec.has_cases() && spec.provenance == Provenance::Judge {
        bail!(
            "{name} lacks tests (data/sample/*.in, data/secret/*.in): run its generators first, or give --samples or --format"
        );
    } else if !spec.has_cases() && spec.found_beside.is_some() {
        bail!(
            "there is nothing to make cases from: put the statement ({stem}.md), a generator ({stem}_gen.py), a format ({stem}.format) or a sample ({stem}_1.in, test/*.in) beside the solution, or name a problem before it"
        );
    } else if !spec.has_cases() {
        bail!(
            "{name} lacks a generator (gen*, or --generator), a format (input.format, or --format) and fixed cases (*.in)"
        );
    } else if let Some(it) = unusable.filter(|_| spec.is_learned()) {
        let (name, command) = (it.name(), shown(it));
        reports::note(&format!(
            "{name} gave no usable format, so cases are made like the samples: {command} shows why"
        ));
    } else if spec.found_beside.is_some() && spec.is_learned() && spec.usable_statement().is_none()
    {
        reports::note(&format!(
            "no generator ({stem}_gen.py) or format ({stem}.format): cases are made like the samples"
        ));
    }
    check_format(spec)
}

fn check_format(spec: &ProblemSpec) -> Result<()> {
    let Some(formatted) = &spec.format else { return Ok(()) };
    if spec.is_made_by_format() {
        formatted.format.probe().map_err(|error| formatted.locate(&error))?;
    }
    // A format that cannot read the problem's own cases is wrong, and would get a correct program
    // blamed. Its bounds may be narrower than theirs on purpose.
    for case in &spec.samples {
        let input = ok_unless_fatal(read_file(&case.input))?;
        if let Some(Err(error)) = input.map(|it| formatted.whole.check_layout(&it)) {
            let error = Error::in_file(case_name(&case.input), error);
            bail!("{} does not fit {error}", formatted.path.display());
        }
    }
    Ok(())
}
