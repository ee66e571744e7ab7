//! Puts problems and candidates together.

use super::candidate::CandidateArgs;
use super::problem::{ProblemArgs, Target};
use crate::campaign::Shard;
use crate::corpus::{Corpus, Stored, real};
use crate::custom::{Custom, CustomExaminer, Setup, Solution};
use crate::error::{Error, Result};
use crate::matchup::{Candidate, Matchup, NewWorker};
use crate::program::{self, Entry, Launch, Program, PuzzleExaminer};
use crate::puzzles::{Builtin, Engine};
use crate::text::Comparison;
use rayon::prelude::*;
use std::sync::Arc;

/// A matchup, with what the command line knows about it.
pub struct Contest {
    pub matchup: Matchup,
    pub against: Against,
    /// The solution is marked as rejected.
    pub is_expected_to_fail: bool,
}

pub enum Against {
    Puzzle(Arc<dyn Builtin>),
    Own(Arc<Custom>),
}

/// The contests that the options ask for. In a folder without a PROGRAM, a solution that does not
/// build is left out, and its error is in the second list.
pub fn contests(
    target: &Target,
    candidate: &CandidateArgs,
    problem: &ProblemArgs,
) -> Result<(Vec<Contest>, Vec<Error>)> {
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

pub fn puzzle(
    puzzle: &Arc<dyn Builtin>,
    args: &CandidateArgs,
    problem: &ProblemArgs,
) -> Result<Contest> {
    let mut matchup = puzzle
        .matchup(args.fault.as_deref().map_or(Engine::Fast, Engine::Fault), args.limits().time)?;
    let workers = |entry, trusts_fast_engine, comparison| {
        let examiner =
            PuzzleExaminer { puzzle: Arc::clone(puzzle), trusts_fast_engine, comparison };
        program::contest(entry, &matchup.notices, move || Ok(examiner.clone()))
    };
    if args.is_outside() {
        let (entry, mut candidate) = args.build(&Setup::default())?;
        candidate.replay_arguments.extend(problem.arguments());
        let new_worker = workers(entry, true, problem.compare.unwrap_or_default());
        matchup = Matchup { candidate, new_worker, in_process: None, ..matchup };
    } else {
        let child = child_copy(puzzle.name(), &matchup.candidate, args);
        let isolated: Option<Arc<NewWorker>> =
            child.map(|entry| workers(entry, false, Comparison::Lines));
        matchup.in_process.iter_mut().for_each(|inside| inside.isolated = isolated.clone());
        matchup.candidate.replay_arguments.extend(args.limit_arguments());
    }
    Ok(Contest {
        matchup,
        against: Against::Puzzle(Arc::clone(puzzle)),
        is_expected_to_fail: false,
    })
}

/// Runs an engine through `solve` in a copy of this program, which can be killed.
fn child_copy(puzzle: &str, engine: &Candidate, args: &CandidateArgs) -> Option<Entry> {
    let arguments =
        ["solve", puzzle].into_iter().chain(engine.replay_arguments.iter().map(String::as_str));
    let program = std::env::current_exe().ok()?.into();
    let launch =
        Launch { program, arguments: arguments.map(Into::into).collect(), ..Launch::default() };
    Some(Entry { program: Arc::new(Program::ready(&engine.name, launch)), limits: args.limits() })
}

pub fn own(setup: &Setup, args: &CandidateArgs) -> Result<(Vec<Contest>, Vec<Error>)> {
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
    let build =
        |(args, is_rejected): &(CandidateArgs, bool)| Ok((args.build(setup)?, *is_rejected));
    let (custom, built) = rayon::join(
        || setup.build(args.is_cold()),
        || candidates.par_iter().map(build).collect::<Vec<Result<_>>>(),
    );
    let custom = Arc::new(custom?);
    if setup.judges.reference.is_none()
        && setup.judges.checker.is_none()
        && !setup.solutions.is_empty()
    {
        custom.notices.warn(format!(
            "{} lacks a reference (brute*, correct* or --reference): only crashes, limits and saved answers are checked",
            setup.name
        ));
    }
    let (mut contests, mut errors) = (Vec::new(), Vec::new());
    for built in built {
        match built {
            Ok(((entry, candidate), is_expected_to_fail)) => {
                let (for_workers, notices) = (Arc::clone(&custom), Arc::clone(&custom.notices));
                let new_worker =
                    program::contest(entry, &notices, move || CustomExaminer::new(&for_workers));
                let matchup = Matchup {
                    subject: custom.clone(),
                    candidate,
                    new_worker,
                    in_process: None,
                    notices,
                };
                contests.push(Contest {
                    matchup,
                    against: Against::Own(Arc::clone(&custom)),
                    is_expected_to_fail,
                });
            }
            Err(error) => errors.push(error),
        }
    }
    if contests.is_empty() && errors.len() == 1 {
        Err(errors.swap_remove(0))
    } else {
        Ok((contests, errors))
    }
}

impl Contest {
    /// The cases that run before a search: the saved ones, and those that came with the problem.
    pub fn first_cases(&self, corpus: &Corpus, shard: Option<Shard>) -> Vec<Stored> {
        match (shard, &self.against) {
            // An engine's failure depends on the seed alone. `replay` is for its saved cases.
            _ if self.matchup.in_process.is_some() => Vec::new(),
            // Shards leave out the corpus: what one saves must not change another's result.
            (Some(Shard { number: 1, .. }), Against::Own(custom)) => custom.fixed_cases().into(),
            (Some(_), _) => Vec::new(),
            (None, Against::Own(custom)) => {
                [custom.fixed_cases(), &self.saved_cases(corpus)].concat()
            }
            (None, Against::Puzzle(_)) => {
                let without_answer = |case| Stored { answer: None, ..case };
                self.saved_cases(corpus).into_iter().map(without_answer).collect()
            }
        }
    }

    fn saved_cases(&self, corpus: &Corpus) -> Vec<Stored> {
        let mut saved = corpus.cases(self.matchup.subject.name()).unwrap_or_default();
        // One folder is often used for one problem after another.
        let fingerprint = self.matchup.subject.record().map(|record| record.fingerprint);
        saved.retain(|case| {
            let mut fingerprints =
                case.origins.iter().map(|origin| origin.problem.as_ref().map(|it| &it.fingerprint));
            case.origins.is_empty() || fingerprints.any(|own| own == fingerprint.as_ref())
        });
        saved
    }
}
