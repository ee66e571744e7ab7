//! Builds a problem's helpers and its candidates, and pairs them.

use super::candidate::CandidateArgs;
use super::{Join, Pairing, least_limits};
use crate::evaluator::{AnyProblem, Candidate, Evaluator, Solution};
use crate::oracles::Comparison;
use crate::oracles::checked_build::CheckedBuild;
use crate::oracles::second_opinion::Accused;
use crate::oracles::widened::WidenedBuild;
use crate::own::{BuildSettings, OwnProblem, WorkAhead};
use crate::paths::real;
use crate::puzzles::{Builtin, Engine};
use crate::slow::Subject;
use crate::spec::{ProblemSpec, Provenance, path_of};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::error::{Error, Result, bail};
use twinfall_core::notices::Notices;
use twinfall_exec::{Launch, Program};

/// The candidates that could be built, and the errors of those that could not.
pub type Pairings = (Vec<Pairing>, Vec<Error>);

impl Pairing {
    fn new(
        problem: Arc<dyn AnyProblem>,
        own: Option<&Arc<OwnProblem>>,
        (candidate, mut solution): (Candidate, Solution),
        join: Arc<Join>,
    ) -> Self {
        let notices: Arc<Notices> =
            own.map(|it| Arc::clone(&it.judges.notices)).unwrap_or_default();
        solution.program.remark.iter().for_each(|remark| notices.warn(remark.clone()));
        let Program { name, named_files, .. } = &*solution.program;
        if own.is_some_and(|it| it.spec.named_files.is_empty()) && !named_files.is_empty() {
            notices.warn(format!(
                "{name} opens files by name, so it is run with --io {named_files}. If the judge uses standard input and output, take those lines out before you submit"
            ));
        }
        solution.interaction = own.and_then(|it| it.interaction.clone());
        let for_workers = (Arc::clone(&join), solution.clone(), Arc::clone(&notices));
        let mut evaluator = Evaluator::new(problem, candidate, move || {
            let (join, solution, notices) = &for_workers;
            join(solution.executor(notices)?)
        });
        evaluator.notices = notices;
        if let Some(record) = evaluator.candidate.record.clone() {
            evaluator = evaluator.doubting(move |it| least_limits::doubt(&record, it.verdict));
        }
        let slow = Arc::new(Subject::new(&evaluator, &solution, own));
        if own.is_some_and(|it| it.spec.explores) {
            let slow = Arc::clone(&slow);
            evaluator.shrink_passes.push(Arc::new(move |it| slow.shrink_by_recipe(it)));
        }
        let samples = own.map(|it| it.spec.samples.clone()).unwrap_or_default();
        let (own, explored) = (own.cloned(), Arc::default());
        Self {
            drafts: Default::default(),
            draft: None,
            evaluator,
            solution,
            own,
            slow,
            samples,
            is_rejected: false,
            join,
            puzzle_comparison: Comparison::default(),
            panel: None,
            aims: None,
            explored,
        }
    }

    /// The same problem, with another text in place of the candidate's source.
    pub fn with_source(&self, text: &str) -> Result<Self> {
        let built = (self.evaluator.candidate.clone(), self.solution.with_source(text)?);
        let pairing = match &self.own {
            Some(own) => Self::with_own(own, built),
            None => Self::new(self.evaluator.problem.clone(), None, built, self.join.clone()),
        };
        Ok(Self {
            samples: self.samples.clone(),
            puzzle_comparison: self.puzzle_comparison,
            ..pairing
        })
    }

    fn with_own(own: &Arc<OwnProblem>, built: (Candidate, Solution)) -> Self {
        let (record, Solution { program, limits, sanitized, under_pypy, widened, .. }) =
            (built.0.record.clone().unwrap_or_default(), built.1.clone());
        let checked =
            sanitized.map(|it| CheckedBuild::new(it, own.judges.limits, &own.judges.samples));
        let widened = program.widening.zip(widened).map(|(widening, build)| {
            Arc::new(WidenedBuild::new(widening, build, &own.judges, limits))
        });
        let panel = Arc::new(own.panel(Accused {
            path: Some(record.path).filter(|_| record.command.is_none()),
            program,
            limits,
            has_stated_time_limit: record.time_limit_ms.is_some(),
            has_stated_memory_limit: record.memory_limit_mib.is_some(),
            checked: checked.map(Arc::new),
            under_pypy,
            widened,
        }));
        let for_workers = (Arc::clone(own), Arc::clone(&panel));
        let join = Arc::new(move |executor| for_workers.0.worker(executor, &for_workers.1));
        let mut pairing = Self::new(own.clone(), Some(own), built, join);
        pairing.evaluator.arbiter = Some(panel.clone());
        (pairing.panel, pairing.aims) = (Some(panel), own.new_aims().map(Arc::new));
        pairing
    }
}

/// Pairs a puzzle with the program or the built-in engine that `args` names.
pub fn pair_with_puzzle(
    puzzle: &Arc<dyn Builtin>,
    args: &CandidateArgs,
    comparison: Option<Comparison>,
) -> Result<Pairing> {
    let engine = args.fault.as_deref().map_or(Engine::Fast, Engine::Fault);
    let mut in_process = puzzle.evaluator(engine, args.limits().time)?;
    let (own, comparison) =
        (Arc::clone(puzzle), args.is_outside().then(|| comparison.unwrap_or_default()));
    let join = Arc::new(move |executor| Ok(own.program_worker(executor, comparison)));
    if args.is_outside() {
        let spec = ProblemSpec { provenance: Provenance::Judge, ..ProblemSpec::default() };
        let built = args.build(&spec)?;
        let puzzle_comparison = comparison.unwrap_or_default();
        return Ok(Pairing {
            puzzle_comparison,
            ..Pairing::new(in_process.problem, None, built, join)
        });
    }
    // A child process that runs `twinfall solve` can be timed and killed, which a thread cannot.
    let Candidate { name, replay_arguments, .. } = &in_process.candidate;
    let arguments =
        ["solve", puzzle.name()].into_iter().chain(replay_arguments.iter().map(String::as_str));
    let program =
        std::env::current_exe().map_err(|it| Error::machine("find twinfall's own file", it))?;
    let arguments = arguments.map(Into::into).collect();
    let launch = Launch { program: program.into(), arguments, ..Launch::default() };
    let child = Solution::new(Arc::new(Program::ready(name, launch)), args.limits());
    let pairing =
        Pairing::new(in_process.problem.clone(), None, (Candidate::default(), child), join);
    if let Some(settings) = &mut in_process.in_process {
        settings.isolated = Some(pairing.evaluator.new_worker.clone());
    }
    in_process.candidate.replay_arguments.extend(args.limit_arguments());
    Ok(Pairing { evaluator: in_process, ..pairing })
}

/// Pairs a problem with the program that `args` names, or else with each of its solutions. If
/// `needs_answers` is false and there is no interactor, the reference and the checker are left out.
pub fn pair_solutions(
    spec: &ProblemSpec,
    args: &CandidateArgs,
    needs_answers: bool,
    settings: BuildSettings,
    work_ahead: Option<&WorkAhead>,
) -> Result<Pairings> {
    if args.fault.is_some() {
        bail!("only the built-in puzzles have planted faults");
    }
    let mut spec = spec.clone();
    if !needs_answers && spec.interactor.is_none() {
        // An accepted reference is still timed on an input that breaks the time limit.
        spec.other_accepted.splice(..0, spec.reference.take().map(|it| it.path));
        spec.checker = None;
    }
    let candidates = candidates(&spec, args)?;
    let (is_cold, include_folders) = (args.is_cold(), args.include_folders());
    let settings = BuildSettings { is_cold, include_folders, ..settings };
    let settings =
        settings.aimed_at(candidates.iter().filter_map(|it| it.0.program.as_deref()), &spec);
    let build_helpers = || OwnProblem::build(&spec, &settings);
    let build_candidates =
        || candidates.par_iter().map(|(args, _)| args.build(&spec)).collect::<Vec<_>>();
    let (own, built) = match work_ahead {
        Some(work_ahead) => work_ahead.while_building(build_helpers, build_candidates),
        None => rayon::join(build_helpers, build_candidates),
    };
    let own = Arc::new(own?);
    let has_judge = spec.reference.is_some() || spec.checker.is_some() || spec.interactor.is_some();
    if needs_answers && !has_judge && !spec.solutions.is_empty() {
        let names = match spec.stem_of_helpers() {
            _ if spec.provenance == Provenance::Judge => "another accepted solution".into(),
            Some(stem) => format!("{stem}_brute.py, brute.cpp"),
            None if candidates.iter().any(|it| is_named_correct(&it.0)) => {
                "brute*, a second correct*".into()
            }
            None => "brute*, correct*".to_string(),
        };
        let draft = match spec.statement {
            Some(_) if spec.provenance != Provenance::Judge => {
                ". For practice, `twinfall draft` asks a language model for one"
            }
            _ => "",
        };
        own.judges.notices.warn(format!(
            "{} lacks a reference ({names} or --reference), so most wrong answers go unnoticed{draft}",
            spec.name
        ));
    }
    let (mut pairings, mut errors) = (Vec::new(), Vec::new());
    for (built, &(_, is_rejected)) in built.into_iter().zip(&candidates) {
        let Ok(built) = built.map_err(|error| errors.push(error)) else { continue };
        pairings.push(Pairing { is_rejected, ..Pairing::with_own(&own, built) });
    }
    if pairings.is_empty() && errors.len() == 1 {
        return Err(errors.swap_remove(0));
    }
    Ok((pairings, errors))
}

/// The options of each candidate, and whether the problem marks it as wrong.
fn candidates(spec: &ProblemSpec, args: &CandidateArgs) -> Result<Vec<(CandidateArgs, bool)>> {
    if args.is_outside() {
        return Ok(vec![(args.clone(), false)]);
    }
    let reference = path_of(&spec.reference).map(real);
    let mut solutions =
        Vec::from_iter(spec.solutions.iter().filter(|it| Some(real(&it.path)) != reference));
    if solutions.is_empty() {
        // Alone, the reference can still be held to the limits and to the answers that came with it.
        solutions.push(spec.solutions.first().ok_or_else(|| spec.lacks_solution())?);
    }
    let args_for = |path: &PathBuf| args.clone().with_program(path.clone());
    Ok(solutions.iter().map(|it| (args_for(&it.path), it.claim.is_rejected())).collect())
}

/// Whether a candidate has a reference's name. It cannot be its own reference.
fn is_named_correct(candidate: &CandidateArgs) -> bool {
    let name = candidate.program.as_deref().and_then(|it| it.file_name());
    name.is_some_and(|it| it.to_string_lossy().starts_with("correct"))
}
