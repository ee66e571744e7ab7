//! Puts problems and candidates together.

use super::candidate::CandidateArgs;
use super::problem::{ProblemArgs, Target};
use crate::corpus::real;
use crate::executor::ProgramExecutor;
use crate::harness::{Candidate, Harness, NewWorker};
use crate::own::{Setup, Solution};
use crate::puzzles::{Builtin, Engine};
use rayon::prelude::*;
use std::sync::Arc;
use twinfall_core::error::{Error, Result};
use twinfall_exec::{Launch, Program};

/// The harnesses that the options ask for. In a folder without a PROGRAM, a solution that does not
/// build is left out, and its error is in the second list.
pub fn all(
    target: &Target,
    candidate: &CandidateArgs,
    problem: &ProblemArgs,
) -> Result<(Vec<Harness>, Vec<Error>)> {
    let puzzles = match target {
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

fn puzzle(
    puzzle: &Arc<dyn Builtin>,
    args: &CandidateArgs,
    problem: &ProblemArgs,
) -> Result<Harness> {
    let engine = args.fault.as_deref().map_or(Engine::Fast, Engine::Fault);
    let mut harness = puzzle.harness(engine, args.limits().time)?;
    let workers = |program: Arc<Program>, limits, comparison| -> Arc<NewWorker> {
        let (puzzle, notices) = (Arc::clone(puzzle), Arc::clone(&harness.notices));
        Arc::new(move || {
            Ok(puzzle.program_worker(ProgramExecutor::new(&program, limits, &notices)?, comparison))
        })
    };
    if args.is_outside() {
        let (program, limits, mut candidate) = args.build(&Setup::default())?;
        candidate.replay_arguments.extend(problem.arguments());
        let new_worker = workers(program, limits, Some(problem.compare.unwrap_or_default()));
        return Ok(Harness { candidate, new_worker, in_process: None, ..harness });
    }
    let child = child_copy(puzzle.name(), &harness.candidate);
    let isolated = child.map(|program| workers(program, args.limits(), None));
    harness.in_process.iter_mut().for_each(|inside| inside.isolated = isolated.clone());
    harness.candidate.replay_arguments.extend(args.limit_arguments());
    Ok(harness)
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
    let is_reference =
        |it: &&Solution| setup.judges.reference.as_deref().map(real) == Some(real(&it.path));
    let mut solutions: Vec<_> = setup.solutions.iter().filter(|it| !is_reference(it)).collect();
    if solutions.is_empty() {
        // Alone, the reference can still be held to the limits and to the answers that came with it.
        solutions.extend(setup.solutions.first());
    }
    let each =
        |it: &&Solution| (CandidateArgs::clone(args).with_program(it.path.clone()), it.is_rejected);
    let candidates = if args.is_outside() {
        vec![(args.clone(), false)]
    } else {
        solutions.iter().map(each).collect()
    };
    if candidates.is_empty() {
        return Err(Error::usage(format!(
            "{} lacks a solution to test: name a PROGRAM",
            setup.name
        )));
    }
    let (problem, built) = rayon::join(
        || setup.build(args.is_cold()),
        || candidates.par_iter().map(|(args, _)| args.build(setup)).collect::<Vec<_>>(),
    );
    let problem = Arc::new(problem?);
    let notices = &problem.programs.notices;
    if setup.judges.reference.is_none()
        && setup.judges.checker.is_none()
        && !setup.solutions.is_empty()
    {
        notices.warn(format!(
            "{} lacks a reference (brute*, correct* or --reference): only crashes, limits and saved answers are checked",
            setup.name
        ));
    }
    let (mut harnesses, mut errors) = (Vec::new(), Vec::new());
    for (built, &(_, is_rejected)) in built.into_iter().zip(&candidates) {
        let Ok((program, limits, candidate)) = built.map_err(|error| errors.push(error)) else {
            continue;
        };
        let own = Arc::clone(&problem);
        let new_worker =
            move || own.worker(ProgramExecutor::new(&program, limits, &own.programs.notices)?);
        harnesses.push(Harness {
            problem: problem.clone(),
            candidate: Candidate { is_rejected, ..candidate },
            new_worker: Arc::new(new_worker),
            in_process: None,
            notices: Arc::clone(notices),
        });
    }
    if harnesses.is_empty() && errors.len() == 1 {
        Err(errors.swap_remove(0))
    } else {
        Ok((harnesses, errors))
    }
}
