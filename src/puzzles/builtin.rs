//! Any puzzle behind one interface, for callers that pick it by name.

use super::{Fault, Puzzle, drill, explain, explore, fuzz};
use crate::candidate::{Function, Solve};
use crate::error::{Error, Result};
use crate::explanation::Explanation;
use crate::matchup::{Candidate, InProcess, Matchup, Rejudge, Subject};
use crate::problem::Problem;
use crate::shrink::{self, Driver};
use crate::source::{Method, Source};
use crate::text::{InputError, decode};
use crate::verdict::Failure;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub enum Engine<'a> {
    Fast,
    Reference,
    Fault(&'a str),
}

pub trait Builtin: Subject {
    /// The name and the mistake of each planted fault.
    fn fault_list(&self) -> Vec<(&'static str, &'static str)>;

    /// The engine against the reference, in this process. It has no isolated form yet.
    fn matchup(&self, engine: Engine<'_>, time_limit: Duration) -> Result<Matchup>;

    /// The engine's answer to a user's file. The outer error is an unknown fault.
    fn solve(&self, raw: &[u8], engine: Engine<'_>) -> Result<Result<String, InputError>>;

    /// Whether the reference would answer this input in a moment.
    fn is_affordable(&self, raw: &[u8]) -> bool;

    /// The text of a campaign's case.
    fn input(&self, source: &Source, index: u64) -> String;

    /// The same, with the situations that it meets if it is valid.
    fn surveyed_input(&self, source: &Source, index: u64) -> (String, u64);

    /// How many numbers `--exhaustive` can go through.
    fn numbers(&self) -> u64;

    /// What is covered completely when the first `finished` numbers have been tried.
    fn bound(&self, finished: u64) -> Option<String>;

    /// The text of the case that a fuzz target's crash file stands for.
    fn fuzz_input(&self, bytes: &[u8]) -> Result<String, InputError>;
}

impl<P: Puzzle> Subject for P {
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

    fn shrink(&self, driver: &mut Driver<'_>) {
        shrink::with_cases(self, driver, |shrinker| explore::shrink(self, shrinker));
    }

    fn explain(&self, failure: &Failure, judge: &mut Rejudge<'_>) -> Option<Explanation> {
        explain::explain(self, failure, judge)
    }
}

impl<P: Puzzle> Builtin for P {
    fn fault_list(&self) -> Vec<(&'static str, &'static str)> {
        self.faults().iter().map(|fault| (fault.name, fault.mistake)).collect()
    }

    fn matchup(&self, engine: Engine<'_>, time_limit: Duration) -> Result<Matchup> {
        let function = function(self, engine)?;
        let (name, replay_arguments) = match engine {
            Engine::Fast => ("fast".into(), vec![]),
            Engine::Reference => ("reference".into(), vec![]),
            Engine::Fault(name) => (format!("fault:{name}"), vec!["--fault".into(), name.into()]),
        };
        Ok(Matchup {
            subject: Arc::new(*self),
            candidate: Candidate { name, replay_arguments, ..Candidate::default() },
            notices: Arc::default(),
            new_worker: Arc::new(move || Ok(Box::new(function.clone()))),
            in_process: Some(InProcess { time_limit, isolated: None }),
        })
    }

    fn solve(&self, raw: &[u8], engine: Engine<'_>) -> Result<Result<String, InputError>> {
        let solve = solver(self, engine)?;
        Ok(decode(raw).and_then(|text| match engine {
            Engine::Fast => self.answer(&text),
            _ => Ok(self.write_output(&solve(&self.read_case(&text)?))),
        }))
    }

    fn is_affordable(&self, raw: &[u8]) -> bool {
        decode(raw)
            .and_then(|text| self.read_case(&text))
            .ok()
            .is_none_or(|case| self.can_afford(&case))
    }

    fn input(&self, source: &Source, index: u64) -> String {
        self.write_case(&draw(self, source, index))
    }

    fn surveyed_input(&self, source: &Source, index: u64) -> (String, u64) {
        let case = draw(self, source, index);
        (self.write_case(&case), self.survey(&case).unwrap_or(0))
    }

    fn numbers(&self) -> u64 {
        self.numbering().count()
    }

    fn bound(&self, finished: u64) -> Option<String> {
        self.numbering().bound(finished)
    }

    fn fuzz_input(&self, bytes: &[u8]) -> Result<String, InputError> {
        Ok(self.write_case(&fuzz::encoding::read(self, bytes)?))
    }
}

fn draw<P: Puzzle>(puzzle: &P, source: &Source, index: u64) -> P::Case {
    match source.method {
        Method::Generator => source.generate(puzzle, index),
        Method::Noise => puzzle.noise(&mut source.choices(index), source.sizes.of(index)),
        Method::Exhaustive => puzzle.numbering().case(index),
    }
}

pub fn function<P: Puzzle>(puzzle: &P, engine: Engine<'_>) -> Result<Function<P>> {
    let stand_in =
        matches!(engine, Engine::Fault(_)).then(|| solver(puzzle, Engine::Fast)).transpose()?;
    Ok(Function {
        problem: Arc::new(*puzzle),
        draw,
        survey: P::survey,
        solve: solver(puzzle, engine)?,
        stand_in,
    })
}

fn solver<P: Puzzle>(&puzzle: &P, engine: Engine<'_>) -> Result<Solve<P>> {
    let name = match engine {
        Engine::Fast => return Ok(Arc::new(move |case| puzzle.fast(case))),
        Engine::Reference => return Ok(Arc::new(move |case| puzzle.reference(case))),
        Engine::Fault(name) => name,
    };
    let faults: Vec<Fault<P>> = puzzle.faults().into_iter().chain(drill::drills(puzzle)).collect();
    faults.iter().find(|fault| fault.name == name).map(|fault| Arc::clone(&fault.solve)).ok_or_else(
        || {
            let names: Vec<_> = faults.iter().map(|fault| fault.name).collect();
            let puzzle = Problem::name(&puzzle);
            Error::usage(format!(
                "{puzzle} has no fault named {name:?}; it has {}",
                names.join(", ")
            ))
        },
    )
}
