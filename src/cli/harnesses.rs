//! Puts problems and candidates together.

use super::candidate::{Built, CandidateArgs};
use super::contest::Contest;
use super::explorer::OwnExplorer;
use super::problem::{ProblemArgs, Target};
use crate::corpus::real;
use crate::executor::ProgramExecutor;
use crate::harness::{
    AnyProblem, BuildTwins, Candidate, Explorer, Harness, NewWorker, SlowSearch, Twins,
};
use crate::own::{OwnProblem, Setup, Solution};
use crate::puzzles::{Builtin, Engine};
use crate::report;
use crate::slow::Subject;
use crate::worker::Worker;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt::Context;
use twinfall_core::notices::Notices;
use twinfall_exec::{Launch, Program, sanitizer};

/// A helper that works ahead may take this long to finish its run, which the search would only repeat.
const LAST_RUN: Duration = Duration::from_millis(150);

/// The harnesses that the options ask for. In a folder without a PROGRAM, a solution that does not
/// build is left out, and its error is in the second list.
pub fn all(
    target: &Target,
    candidate: &CandidateArgs,
    problem: &ProblemArgs,
    jobs: usize,
) -> Result<(Vec<Harness>, Vec<Error>)> {
    let puzzles = match target {
        Target::Own(setup) if setup.package.is_some() && candidate.fault.is_none() => {
            return packaged(setup, candidate, jobs);
        }
        Target::Own(setup) => return own(setup, candidate),
        Target::Puzzles(puzzles) => puzzles,
    };
    if let [only] = &puzzles[..] {
        return Ok((vec![puzzle(only, candidate, problem)?], Vec::new()));
    } else if candidate.is_outside() {
        return Err(Error::usage("a program solves one problem: name it in place of `all`"));
    }
    // Not every puzzle has every fault.
    let all: Vec<_> = puzzles.iter().filter_map(|it| puzzle(it, candidate, problem).ok()).collect();
    match &candidate.fault {
        Some(name) if all.is_empty() => {
            Err(Error::usage(format!("no puzzle has a fault named {name:?}: see `faults --list`")))
        }
        _ => Ok((all, Vec::new())),
    }
}

/// A package's solutions go through its tests first.
fn packaged(
    setup: &Setup,
    args: &CandidateArgs,
    jobs: usize,
) -> Result<(Vec<Harness>, Vec<Error>)> {
    let (mut contest, mut harnesses) = (Contest::run(setup, args, jobs)?, Vec::new());
    for entry in &contest.entries {
        if let Some(objection) =
            entry.standing.objection.as_ref().filter(|_| !entry.claim.is_accepted())
        {
            report::warn(&format!("{} is not as its folder says: {objection}", entry.name));
        }
        let is_held = if entry.claim.is_partial {
            !entry.standing.groups.is_empty()
        } else {
            entry.claim.is_accepted()
        };
        if is_held || entry.claim.is_rejected() || args.is_outside() {
            harnesses.push(contest.harness(entry, setup.needs_no_answers)?);
        } else {
            report::warn(&format!(
                "left out: {}, since nothing says on which inputs it must pass",
                entry.name
            ));
        }
    }
    if harnesses.is_empty() && contest.errors.is_empty() {
        contest.errors.push(lacks_solution(setup));
    }
    Ok((harnesses, contest.errors))
}

fn lacks_solution(setup: &Setup) -> Error {
    Error::usage(format!("{} lacks a solution to test: name a PROGRAM", setup.name))
}

fn puzzle(
    puzzle: &Arc<dyn Builtin>,
    args: &CandidateArgs,
    problem: &ProblemArgs,
) -> Result<Harness> {
    let engine = args.fault.as_deref().map_or(Engine::Fast, Engine::Fault);
    let mut harness = puzzle.harness(engine, args.limits().time)?;
    if args.is_outside() {
        let mut built = args.build(&Setup::default())?;
        built.candidate.replay_arguments.extend(problem.arguments());
        let (puzzle, comparison) = (Arc::clone(puzzle), Some(problem.compare.unwrap_or_default()));
        let join = Arc::new(move |executor| Ok(puzzle.program_worker(executor, comparison)));
        return Ok(of_program(harness.problem, harness.notices, built, join, None));
    }
    let copy = child_copy(puzzle.name(), &harness.candidate);
    let isolated = copy.clone().map(|program| -> Arc<NewWorker> {
        let (puzzle, limits) = (Arc::clone(puzzle), args.limits());
        Arc::new(move || {
            Ok(puzzle
                .program_worker(ProgramExecutor::new(&program, limits, &Arc::default())?, None))
        })
    });
    harness.in_process.iter_mut().for_each(|inside| inside.isolated = isolated.clone());
    harness.slow_search = copy.zip(isolated).map(|(program, new_worker)| -> Arc<dyn SlowSearch> {
        let (problem, limits, (own, source, memory)) =
            (Arc::clone(&harness.problem), args.limits(), Default::default());
        Arc::new(Subject { problem, own, new_worker, program, limits, source, memory })
    });
    harness.candidate.replay_arguments.extend(args.limit_arguments());
    Ok(harness)
}

/// Joins an executor with a problem's source and oracle.
type Join = dyn Fn(ProgramExecutor) -> Result<Box<dyn Worker>> + Send + Sync;

/// `own` is the problem again, unless it is a puzzle.
fn of_program(
    problem: Arc<dyn AnyProblem>,
    notices: Arc<Notices>,
    built: Built,
    join: Arc<Join>,
    own: Option<Arc<OwnProblem>>,
) -> Harness {
    let Built { program, limits, candidate, twin, profiled } = built;
    let explored = own.clone().filter(|it| it.is_explored());
    program.remark.iter().for_each(|remark| notices.warn(remark.clone()));
    let harness = move |program: Arc<Program>, notices: Arc<Notices>, is_twin| {
        let new = if is_twin { ProgramExecutor::for_twin } else { ProgramExecutor::new };
        let (join, for_workers, own_program) =
            (Arc::clone(&join), Arc::clone(&notices), Arc::clone(&program));
        let new_worker: Arc<NewWorker> =
            Arc::new(move || join(new(&own_program, limits, &for_workers)?));
        let slow_search = (!is_twin).then(|| -> Arc<dyn SlowSearch> {
            Arc::new(Subject {
                problem: Arc::clone(&problem),
                own: own.clone(),
                new_worker: Arc::clone(&new_worker),
                program: Arc::clone(&program),
                limits,
                source: profiled.clone(),
                memory: Default::default(),
            })
        });
        let ordinary = Harness {
            problem: Arc::clone(&problem),
            candidate: candidate.clone(),
            new_worker,
            in_process: None,
            notices,
            build_twins: None,
            explorer: None,
            slow_search,
        };
        let explorer = explored.clone().map(|problem| -> Arc<dyn Explorer> {
            let new_executor =
                Arc::new(move |program: &_, notices: &_| new(program, limits, notices));
            let (ordinary, stages) = (ordinary.clone(), Default::default());
            Arc::new(OwnExplorer { problem, ordinary, program, new_executor, stages })
        });
        Harness { explorer, ..ordinary }
    };
    let ordinary = harness(Arc::clone(&program), notices, false);
    let build_twins = twin.map(|(source, options)| -> Arc<BuildTwins> {
        Arc::new(move || {
            let mut strict = twinfall_exec::build(&source, &options)?;
            // Sanitizers keep a compiler from seeing some of the mistakes that it warns of.
            strict.warnings.clone_from(&program.warnings);
            let lenient = sanitizer::lenient(&strict);
            let [strict, lenient] =
                [strict, lenient].map(|it| harness(Arc::new(it), Arc::default(), true));
            Ok(Twins { strict, lenient, is_overflow: sanitizer::is_arithmetic })
        })
    });
    Harness { build_twins, ..ordinary }
}

/// Runs an engine through `solve` in a copy of this program, which can be killed.
fn child_copy(puzzle: &str, engine: &Candidate) -> Option<Arc<Program>> {
    let arguments =
        ["solve", puzzle].into_iter().chain(engine.replay_arguments.iter().map(String::as_str));
    let program = std::env::current_exe().ok()?.into();
    let launch =
        Launch { program, arguments: arguments.map(Into::into).collect(), ..Launch::default() };
    Some(Arc::new(Program::ready(&engine.name, launch)))
}

pub fn own(setup: &Setup, args: &CandidateArgs) -> Result<(Vec<Harness>, Vec<Error>)> {
    if args.fault.is_some() {
        return Err(Error::usage("only the built-in puzzles have planted faults"));
    }
    let mut setup = Setup { include_folders: args.include_folders(), ..setup.clone() };
    if setup.needs_no_answers && setup.judges.interactor.is_none() {
        (setup.judges.reference, setup.judges.checker) = (None, None);
    }
    let setup = &setup;
    let is_reference =
        |it: &&Solution| setup.judges.reference.as_deref().map(real) == Some(real(&it.path));
    let mut solutions: Vec<_> = setup.solutions.iter().filter(|it| !is_reference(it)).collect();
    if solutions.is_empty() {
        // Alone, the reference can still be held to the limits and to the answers that came with it.
        solutions.extend(setup.solutions.first());
    }
    let each = |it: &&Solution| {
        (CandidateArgs::clone(args).with_program(it.path.clone()), it.claim.is_rejected())
    };
    let candidates = if args.is_outside() {
        vec![(args.clone(), false)]
    } else {
        solutions.iter().map(each).collect()
    };
    if candidates.is_empty() {
        return Err(lacks_solution(setup));
    }
    let (problem, built) = build_together(
        &setup.aimed_at(candidates.iter().flat_map(|it| &it.0.program)),
        args.is_cold(),
        || candidates.par_iter().map(|(args, _)| args.build(setup)).collect::<Vec<_>>(),
    );
    let problem = Arc::new(problem?);
    let notices = &problem.programs.notices;
    if setup.judges.reference.is_none()
        && setup.judges.checker.is_none()
        && setup.judges.interactor.is_none()
        && !setup.solutions.is_empty()
        && !setup.needs_no_answers
    {
        let names = match (&setup.package, setup.stem_of_helpers()) {
            (Some(_), _) => "another accepted solution".into(),
            (_, Some(stem)) => format!("{stem}_brute.py, brute.cpp"),
            _ => "brute*, correct*".to_string(),
        };
        notices.warn(format!(
            "{} lacks a reference ({names} or --reference): only crashes, limits and saved answers are checked",
            setup.name
        ));
    }
    let (mut harnesses, mut errors) = (Vec::new(), Vec::new());
    for (built, &(_, is_rejected)) in built.into_iter().zip(&candidates) {
        let Ok(mut built) = built.map_err(|error| errors.push(error)) else { continue };
        built.candidate.is_rejected = is_rejected;
        let own = Arc::clone(&problem);
        let join = Arc::new(move |executor| own.worker(executor));
        harnesses.push(of_program(
            problem.clone(),
            Arc::clone(notices),
            built,
            join,
            Some(Arc::clone(&problem)),
        ));
    }
    if harnesses.is_empty() && errors.len() == 1 {
        Err(errors.swap_remove(0))
    } else {
        Ok((harnesses, errors))
    }
}

/// Builds the helpers beside the candidates. If they are done first, they work ahead.
fn build_together<T: Send>(
    setup: &Setup,
    is_cold: bool,
    build_candidates: impl FnOnce() -> T + Send,
) -> (Result<OwnProblem>, T) {
    if setup.head_start.is_none() {
        return rayon::join(|| setup.build(is_cold), build_candidates);
    }
    let (is_built, is_late) = (AtomicBool::new(false), Arc::<AtomicBool>::default());
    let (working, has_stopped) = mpsc::channel::<()>();
    thread::scope(|threads| {
        let (is_built, is_late) = (&is_built, &is_late);
        let candidates = threads.spawn(move || {
            let built = build_candidates();
            is_built.store(true, Relaxed);
            is_late.store(
                has_stopped.recv_timeout(LAST_RUN) == Err(RecvTimeoutError::Timeout),
                Relaxed,
            );
            built
        });
        let problem = setup.build(is_cold).and_then(|problem| {
            let work = || problem.work_ahead(&|| is_built.load(Relaxed));
            ok_unless_fatal(Context::cancelled_by(is_late).run(work)).map(|_| problem)
        });
        drop(working);
        (problem, candidates.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
