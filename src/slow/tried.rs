//! An input that has run at its full size, and how bad it is for the program.

use super::meter::{Meter, Reading};
use crate::evidence::Evidence;
use crate::executors::End;
use crate::own::Largest;
use std::path::PathBuf;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_core::policy::Start;
use twinfall_exec::Limits;
use twinfall_format::Recipe;

/// An input without a recipe cannot be explained, so its time is multiplied by this when inputs are
/// ranked.
const UNEXPLAINED_FACTOR: f64 = 0.8;
/// Runs of equal work differ by about this factor.
const ABOVE_NOISE: f64 = 1.03;

#[derive(Clone)]
pub enum Origin {
    /// A recipe, and the scale that it was made at.
    Recipe(Recipe, f64),
    /// Small changes to a recipe's input.
    Changed,
    /// A format's own case of size `max`, which may have shapes that no recipe has.
    Format,
    Source(u64),
    File(PathBuf),
    /// Many copies of the rows of this file.
    Copies(PathBuf),
}

/// From harmless to worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Harm {
    Pass,
    /// A crash on an input that is only guessed to be valid.
    SuspectCrash,
    SuspectLimit,
    Failure,
}

/// What a run must exceed, in time or in memory, for its input to be worth reporting.
#[derive(Clone, Copy)]
pub struct Bar {
    seconds: f64,
    memory: u64,
}

impl Bar {
    /// `memory` is the most that any input has taken.
    pub fn above(best: &Tried, memory: u64) -> Self {
        let is_explainable = matches!(best.origin, Origin::Recipe(..));
        let factor = if is_explainable { ABOVE_NOISE } else { UNEXPLAINED_FACTOR };
        let memory = (memory as f64 * ABOVE_NOISE) as u64;
        Self { seconds: best.reading.cost.seconds * factor, memory }
    }

    pub fn is_exceeded_by(self, reading: &Reading) -> bool {
        let cost = reading.cost;
        reading.end != End::Finished || cost.seconds > self.seconds || cost.memory > self.memory
    }
}

/// An input that has been run at its full size.
#[derive(Clone)]
pub struct Tried {
    pub input: Vec<u8>,
    pub origin: Origin,
    /// The format that made the input. `None` for one of the problem's own cases.
    pub largest: Option<Arc<Largest>>,
    pub reading: Reading,
    pub failure: Option<Evidence>,
    /// An input that no validator has seen must not be reported.
    pub is_validated: bool,
}

impl Tried {
    /// `None` if the input is not valid. With a `bar`, the program runs first, and the validator only
    /// if the run exceeds it, since a validator in Python often takes longer than the program.
    pub fn run(
        meter: &Meter<'_>,
        input: Vec<u8>,
        origin: Origin,
        largest: Option<&Arc<Largest>>,
        bar: Option<Bar>,
    ) -> Result<Option<Self>> {
        if bar.is_none() && !meter.subject.is_valid(&input)? {
            return Ok(None);
        }
        let reading = meter.time(&input, meter.long_time(), Start::Cold)?;
        let is_validated = bar.is_none_or(|it| it.is_exceeded_by(&reading));
        if bar.is_some() && is_validated && !meter.subject.is_valid(&input)? {
            return Ok(None);
        }
        let largest = largest.cloned();
        Ok(Some(Self { input, origin, largest, reading, failure: None, is_validated }))
    }

    pub fn is_inferred(&self) -> bool {
        self.largest.as_ref().is_some_and(|it| it.is_guessed())
    }

    /// The harm that this input does if it fails, by a broken limit or otherwise.
    pub fn harm_if_it_fails(&self, breaks_limit: bool) -> Harm {
        match (self.is_inferred(), breaks_limit) {
            (false, _) => Harm::Failure,
            (true, true) => Harm::SuspectLimit,
            (true, false) => Harm::SuspectCrash,
        }
    }

    pub fn harm(&self) -> Harm {
        self.failure.as_ref().map_or(Harm::Pass, |it| self.harm_if_it_fails(it.verdict.is_limit()))
    }

    /// Orders inputs by their harm, and then by how near they come to a limit.
    pub fn rank(&self, limits: Limits) -> (Harm, f64) {
        let memory = self.reading.cost.memory as f64 / limits.memory as f64;
        let time = self.reading.cost.seconds / limits.time.as_secs_f64();
        let is_explainable = matches!(self.origin, Origin::Recipe(..)) || time > 1.0;
        // A runtime's own memory would otherwise outweigh any quick run.
        let nearness = time.max(if memory > 0.5 { memory } else { 0.0 });
        (self.harm(), if is_explainable { nearness } else { UNEXPLAINED_FACTOR * nearness })
    }
}
