//! `twinfall stress` and `twinfall slowest`, which differ in the method of their search.

use super::Status;
use super::candidate::CandidateArgs;
use super::options::{self, SearchArgs};
use super::out::{OutFolder, State};
use super::problem::{Learning, ProblemArgs, Target};
use super::session::{ResultArgs, Session};
use super::{harnesses, watch};
use crate::campaign::{Explore, Pipeline, Plan, Shard, Summary};
use crate::corpus::{CaseFile, Corpus};
use crate::harness::Harness;
use crate::own::{HeadStart, KeptHelpers, Setup};
use crate::source::{Method, Seeding, Sizes, fresh_seed};
use crate::{puzzles, report};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::text::read_file;

pub const EXAMPLES: &str = "\
Examples:
  twinfall stress C.cpp
  twinfall stress C.cpp --watch
  twinfall stress --samples test --reference brute.py sol.cpp
  twinfall stress all --seed 1
  twinfall stress mineral2 my.cpp
  twinfall stress --format input.format --reference brute.py sol.cpp
  twinfall stress --generator gen.py --reference brute.py sol.cpp
  twinfall stress --generator gen.py --interactor interactor.cpp sol.cpp
  twinfall stress path/to/problem-folder
  twinfall stress path/to/kattis-package sol.cpp";

pub const SLOWEST_EXAMPLES: &str = "\
Examples:
  twinfall slowest --format input.format --program sol.cpp --time-limit 2s
  twinfall slowest --samples test --validator validator.cpp sol.py
  twinfall slowest path/to/problem-folder sol.cpp
  twinfall slowest mineral2 my.cpp";

const SLOWEST_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// A solution with its helpers beside it, a folder, tetris, mineral, mineral2, ball, or all; left out with --samples, --format or --generator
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
    /// Run part K of N of the campaign that --seed and --cases describe
    #[arg(long, value_name = "K/N", value_parser = options::shard, help_heading = "Search")]
    #[arg(requires_all = ["seed", "cases"], conflicts_with = "exhaustive")]
    shard: Option<Shard>,
    /// Keep a checkpoint and the results in this folder; the same command goes on from there
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    pub candidate: CandidateArgs,
    #[command(flatten)]
    own: ProblemArgs,
    #[command(flatten)]
    pub results: ResultArgs,
}

/// A search's `--out` folder, with the checkpoint that it has, and the seed that follows from that.
pub struct Resumable {
    out: Option<OutFolder>,
    stored: Option<State>,
    seed: u64,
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
        let (target, candidate) = self.find_subject(method)?;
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
            return Err(Error::usage("--exhaustive only gets to tiny inputs: give it to `stress`"));
        }
        let own = self.own.with(if self.explores() { Learning::IfNeeded } else { Learning::Never });
        let own = if method == Method::Slowest { own.without_answers() } else { own };
        let mut target = own.find(problem)?;
        if let (Target::Own(setup), false) = (&target, self.candidate.is_outside()) {
            program = program.or(setup.found_beside.as_ref().and(problem));
        }
        if let (Target::Own(setup), true) = (&mut target, self.exhaustive) {
            (setup.generators, setup.singles) = Default::default();
        }
        let candidate = match program {
            None => self.candidate.clone(),
            Some(_) if self.candidate.is_outside() || self.candidate.fault.is_some() => {
                return Err(Error::usage(
                    "give only one of PROGRAM, --program, --command and --fault",
                ));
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

    fn plan(&self, seed: u64, method: Method) -> Plan {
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

pub fn run(args: &Args, method: Method) -> Result<Status> {
    if !args.watch {
        return run_once(args, method, None);
    }
    let helpers = Arc::default();
    watch::run(args, method, &|| run_once(args, method, Some(Arc::clone(&helpers))))
}

fn run_once(args: &Args, method: Method, helpers: Option<Arc<KeptHelpers>>) -> Result<Status> {
    let ((mut target, candidate), out) = (args.subject(method)?, args.open_out()?);
    if let Target::Own(setup) = &mut target {
        let Plan { seeding, cases, shard, .. } = args.plan(out.seed, method);
        let starts_at_first_case =
            seeding.method == Method::Generator && shard.is_none() && out.stored.is_none();
        let corpus = args.results.corpus.clone();
        setup.head_start = (starts_at_first_case && setup.package.is_none()).then_some(HeadStart {
            seeding,
            cases,
            corpus,
        });
        setup.kept_helpers = helpers;
    }
    let mut session = Session::start(&args.results)?;
    let (harnesses, unbuilt) = harnesses::all(&target, &candidate, &args.own, args.jobs())?;
    unbuilt.into_iter().for_each(|error| session.add_error(&error));
    let mut runs = Vec::from_iter(harnesses.into_iter().map(|it| (it, method)));
    search(args, &target, &mut runs, out, &mut session)?;
    session.finish()
}

/// Searches with each harness in turn, by its own method, and adds the results to the session.
pub fn search(
    args: &Args,
    target: &Target,
    runs: &mut [(Harness, Method)],
    Resumable { out, stored, seed }: Resumable,
    session: &mut Session<'_>,
) -> Result<()> {
    for (harness, method) in &mut *runs {
        harness.build_twins.take_if(|_| *method == Method::Slowest);
        harness.slow_search.take_if(|_| *method != Method::Slowest && !args.explores());
    }
    let plan_for = |method| {
        let plan = args.plan(seed, method);
        let parts = if matches!(target, Target::Puzzles(_)) { runs.len() as u32 } else { 1 };
        Plan { time: plan.time.map(|time| time / parts), ..plan }
    };
    let fresh = |(harness, method): &(Harness, Method)| Summary {
        // A rejected solution may be wrong and quick.
        is_expected_to_fail: harness.candidate.is_rejected && *method != Method::Slowest,
        explore: if harness.explorer.is_some() { args.explore } else { Explore::Off },
        is_learned: matches!(target, Target::Own(setup) if setup.is_learned()),
        ..Summary::new(harness, Some(plan_for(*method).seeding))
    };
    let mut state =
        State::new(&args.plan(seed, Method::Generator), runs.iter().map(fresh).collect());
    if let Some(out) = &out {
        state = out.resume(stored, state)?;
    }
    for (position, (harness, method)) in
        runs.iter().enumerate().take_while(|_| !interrupt::requested())
    {
        let plan = plan_for(*method);
        let start = state.runs[position].clone();
        let mut checkpoint = out.as_ref().map(|out| {
            |summary: &Summary| {
                state.runs[position] = summary.clone();
                out.write(&state)
            }
        });
        let first = first_cases(harness, target, &session.corpus, plan.shard)?;
        let pipeline = Pipeline {
            harness,
            corpus: &session.corpus,
            reporter: &mut session.terminal,
            checkpoint: checkpoint.as_mut().map(|checkpoint| checkpoint as _),
        };
        let numbered = puzzles::find(harness.problem.name()).filter(|_| args.exhaustive);
        let indices = match target {
            Target::Puzzles(_) => numbered.as_ref().map_or(u64::MAX, |puzzle| puzzle.numbers()),
            _ if *method == Method::Slowest => u64::MAX,
            Target::Own(setup) if start.is_learned && setup.explores => u64::MAX,
            Target::Own(setup) => setup.indices(),
        };
        let mut summary = pipeline.stress(start, &first, &Plan { indices, ..plan.clone() });
        if args.exhaustive {
            summary.bound = harness.problem.bound(summary.tally.passed_below()).or(summary.bound);
        }
        session.add(summary);
    }
    Ok(())
}

/// The cases that run before a search: those that came with the problem, and the saved ones.
fn first_cases(
    harness: &Harness,
    target: &Target,
    corpus: &Corpus,
    shard: Option<Shard>,
) -> Result<Vec<CaseFile>> {
    let mut cases = match target {
        Target::Own(setup) if shard.is_none_or(|shard| shard.number == 1) => {
            harness.candidate.first_cases.as_ref().unwrap_or(&setup.fixed).clone()
        }
        _ => Vec::new(),
    };
    // An engine's failure depends on the seed alone, and `replay` is for its saved cases.
    // Shards leave out the corpus: what one saves must not change another's result.
    if harness.in_process.is_some() || shard.is_some() {
        return Ok(cases);
    }
    let mut saved = corpus.cases_of(harness.problem.name(), harness.problem.record().as_ref())?;
    if let Target::Own(setup) = target
        && setup.found_beside.is_some()
        && setup.judges.reference.is_none()
    {
        // With no generator either, nothing tells this problem's cases from those of an earlier one.
        saved.retain(|_| !setup.makers().is_empty());
        // Such an answer was a sample's, which may have been corrected since.
        saved.retain(|it| it.answer.is_none() || it.origins.is_empty());
    }
    cases.extend(saved);
    Ok(cases)
}

fn check(args: &Args, target: &Target) -> Result<()> {
    let has_budget = args.search.time.is_some() || args.search.cases.is_some();
    Err(Error::usage(match target {
        Target::Puzzles(puzzles) if args.exhaustive && puzzles.len() > 1 && !has_budget => {
            "--exhaustive would never get past the first puzzle: give --time or --cases".into()
        }
        Target::Own(setup) if args.exhaustive && setup.formatted.is_none() => {
            "--exhaustive needs a --format, or a built-in puzzle".into()
        }
        Target::Own(setup) if !setup.has_cases() && setup.package.is_some() => {
            format!(
                "{} lacks tests (data/sample/*.in, data/secret/*.in): run its generators first, or give --samples or --format",
                setup.name
            )
        }
        Target::Own(setup) if !setup.has_cases() && setup.found_beside.is_some() => {
            let stem = setup.stem_of_helpers().unwrap_or_default();
            format!(
                "there is nothing to make cases from: put a generator ({stem}_gen.py), a format ({stem}.format) or a sample ({stem}_1.in, test/*.in) beside the solution, or name a problem before it"
            )
        }
        Target::Own(setup) if !setup.has_cases() => {
            format!(
                "{} lacks a generator (gen*, or --generator), a format (input.format, or --format) and fixed cases (*.in)",
                setup.name
            )
        }
        Target::Own(setup) => {
            if let Some(stem) = setup.stem_of_helpers().filter(|_| setup.is_learned()) {
                report::tell(&report::shown(format!("no generator ({stem}_gen.py) or format ({stem}.format): cases are made like the samples").as_bytes()));
            }
            return check_format(setup);
        }
        Target::Puzzles(_) => return Ok(()),
    }))
}

fn check_format(setup: &Setup) -> Result<()> {
    let Some(formatted) = &setup.formatted else { return Ok(()) };
    if setup.is_made_by_format() {
        formatted.format.probe().map_err(|error| formatted.locate(&error))?;
    }
    // A format that cannot read the problem's own cases is wrong, and would get a correct program
    // blamed. Its bounds may be narrower than theirs on purpose.
    for case in &setup.fixed {
        if let Some(Err(error)) =
            ok_unless_fatal(read_file(&case.input))?.map(|it| formatted.whole.check_layout(&it))
        {
            let error = Error::in_file(case.input.display(), error);
            return Err(Error::usage(format!("{} does not fit {error}", formatted.path.display())));
        }
    }
    Ok(())
}
