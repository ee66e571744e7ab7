//! Any puzzle behind one interface, for callers that pick it by name.

use super::{Fault, Puzzle, encoding, explain, faults, random_shrink};
use crate::codec::Solve;
use crate::evaluator::{AnyProblem, Candidate, Evaluator, InProcess, Rejudge};
use crate::evidence::Evidence;
use crate::executors::Function;
#[cfg(feature = "cli")]
use crate::executors::ProgramExecutor;
use crate::explanation::Explanation;
use crate::oracles::{Comparison, FastEngine, Reference};
use crate::problem::Problem;
use crate::shrinking::Shrinking;
use crate::sources::{FunctionSource, Method, Seeding};
use crate::worker::worker;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Result, bail};
use twinfall_core::text::{InputError, decode};

#[derive(Clone, Copy, Debug)]
pub enum Engine<'a> {
    Fast,
    Reference,
    Fault(&'a str),
}

pub trait Builtin: AnyProblem {
    /// The name and the mistake of each planted fault.
    fn fault_list(&self) -> Vec<(&'static str, &'static str)>;

    /// An evaluator that runs the engine against the reference in this process. It is up to the caller
    /// to add a way to run the engine in isolation.
    fn evaluator(&self, engine: Engine<'_>, time_limit: Duration) -> Result<Evaluator>;

    /// A worker whose candidate is a program. With a `comparison` the program is a user's, and the
    /// fast engine may supply expected answers. Without one it runs a built-in engine.
    #[cfg(feature = "cli")]
    fn program_worker(
        &self,
        executor: ProgramExecutor,
        comparison: Option<Comparison>,
    ) -> Box<dyn crate::worker::Worker>;

    /// The engine's answer to a user's file. The outer error is an unknown fault.
    fn solve(&self, raw: &[u8], engine: Engine<'_>) -> Result<Result<String, InputError>>;

    /// Whether the reference would answer this input in a moment.
    fn is_affordable(&self, raw: &[u8]) -> bool;

    /// The text of a campaign's case.
    fn input(&self, seeding: &Seeding, index: u64) -> String;

    /// How many numbered inputs, valid or not, `--exhaustive` can go through.
    fn numbers(&self) -> u64;

    /// The text of the case that a fuzz target's crash file stands for.
    fn fuzz_input(&self, bytes: &[u8]) -> Result<String, InputError>;
}

impl<P: Puzzle> AnyProblem for P {
    fn bound(&self, finished: u64) -> Option<String> {
        self.numbering().bound(finished)
    }

    fn name(&self) -> &str {
        Problem::name(self)
    }

    fn generator_version(&self) -> String {
        Problem::generator_version(self).to_string()
    }

    fn situation_names(&self) -> &'static [&'static str] {
        Puzzle::situation_names(self)
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        Ok(self.write_case(&self.read_case(&decode(raw)?)?).into())
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        shrinking.with_cases(self, |shrinker| random_shrink::shrink(self, shrinker));
        Ok(())
    }

    fn explain(&self, failure: &Evidence, judge: &mut Rejudge<'_>) -> Option<Explanation> {
        explain::explain(self, failure, judge)
    }
}

impl<P: Puzzle> Builtin for P {
    fn fault_list(&self) -> Vec<(&'static str, &'static str)> {
        self.faults().iter().map(|fault| (fault.name, fault.mistake)).collect()
    }

    fn evaluator(&self, engine: Engine<'_>, time_limit: Duration) -> Result<Evaluator> {
        let (puzzle, solve) = (Arc::new(*self), solver(self, engine)?);
        let is_fault = matches!(engine, Engine::Fault(_));
        let new_worker = move || {
            let oracle = oracle(&*puzzle, is_fault);
            Ok(worker(&puzzle, FunctionSource(draw), oracle, Function(Arc::clone(&solve))))
        };
        let (name, replay_arguments) = match engine {
            Engine::Fast => ("fast".into(), vec![]),
            Engine::Reference => ("reference".into(), vec![]),
            Engine::Fault(name) => (format!("fault:{name}"), vec!["--fault".into(), name.into()]),
        };
        let candidate = Candidate { name, replay_arguments, ..Candidate::default() };
        let mut evaluator = Evaluator::new(Arc::new(*self), candidate, new_worker);
        evaluator.in_process = Some(InProcess { time_limit, isolated: None });
        Ok(evaluator)
    }

    #[cfg(feature = "cli")]
    fn program_worker(
        &self,
        executor: ProgramExecutor,
        comparison: Option<Comparison>,
    ) -> Box<dyn crate::worker::Worker> {
        let fast = comparison.map(|_| FastEngine { solve: fast_engine(self), answers_all: true });
        let oracle =
            Reference { survey: P::survey, fast, comparison: comparison.unwrap_or_default() };
        worker(&Arc::new(*self), FunctionSource(draw), oracle, executor)
    }

    fn solve(&self, raw: &[u8], engine: Engine<'_>) -> Result<Result<String, InputError>> {
        let solve = solver(self, engine)?;
        Ok(decode(raw).and_then(|text| match engine {
            Engine::Fast => self.answer(&text),
            _ => Ok(self.write_output(&solve(&self.read_case(&text)?))),
        }))
    }

    fn is_affordable(&self, raw: &[u8]) -> bool {
        let case = decode(raw).and_then(|text| self.read_case(&text));
        case.ok().is_none_or(|case| self.can_afford(&case))
    }

    fn input(&self, seeding: &Seeding, index: u64) -> String {
        self.write_case(&draw(self, seeding, index))
    }

    fn numbers(&self) -> u64 {
        self.numbering().count()
    }

    fn fuzz_input(&self, bytes: &[u8]) -> Result<String, InputError> {
        Ok(self.write_case(&encoding::read(self, bytes)?))
    }
}

/// Makes case `index` with the source that `seeding` selects.
fn draw<P: Puzzle>(puzzle: &P, seeding: &Seeding, index: u64) -> P::Case {
    match seeding.method {
        Method::Generator | Method::Slowest => seeding.generate(puzzle, index),
        Method::Noise => puzzle.noise(&mut seeding.choices(index), seeding.size(index)),
        Method::Exhaustive => puzzle.numbering().case(index),
    }
}

/// The oracle for an engine. The fast engine helps to judge a planted fault, but never itself.
pub fn oracle<P: Puzzle>(puzzle: &P, is_fault: bool) -> Reference<P> {
    let fast = is_fault.then(|| FastEngine { solve: fast_engine(puzzle), answers_all: false });
    Reference { survey: P::survey, fast, comparison: Comparison::Lines }
}

fn fast_engine<P: Puzzle>(&puzzle: &P) -> Solve<P> {
    Arc::new(move |case| puzzle.fast(case))
}

pub fn solver<P: Puzzle>(&puzzle: &P, engine: Engine<'_>) -> Result<Solve<P>> {
    let name = match engine {
        Engine::Fast => return Ok(fast_engine(&puzzle)),
        Engine::Reference => return Ok(Arc::new(move |case| puzzle.reference(case))),
        Engine::Fault(name) => name,
    };
    let faults: Vec<Fault<P>> = puzzle.faults().into_iter().chain(faults::fatal(puzzle)).collect();
    let Some(fault) = faults.iter().find(|fault| fault.name == name) else {
        let names: Vec<_> = faults.iter().map(|fault| fault.name).collect();
        let puzzle = Problem::name(&puzzle);
        bail!("{puzzle} has no fault named {name:?}; it has {}", names.join(", "));
    };
    Ok(Arc::clone(&fault.solve))
}
