//! An input that has run at its full size, and how bad it is for the program.

use super::meter::{Meter, Reading};
use crate::evidence::Evidence;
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

/// A valid input that has been run at its full size.
#[derive(Clone)]
pub struct Tried {
    pub input: Vec<u8>,
    pub origin: Origin,
    /// The format that made the input. `None` for one of the problem's own cases.
    pub largest: Option<Arc<Largest>>,
    pub reading: Reading,
    pub failure: Option<Evidence>,
}

impl Tried {
    pub fn new(
        input: Vec<u8>,
        origin: Origin,
        reading: Reading,
        largest: Option<&Arc<Largest>>,
    ) -> Self {
        Self { input, origin, largest: largest.cloned(), reading, failure: None }
    }

    /// `None` if the input is not valid.
    pub fn run(
        meter: &Meter<'_>,
        input: Vec<u8>,
        origin: Origin,
        largest: Option<&Arc<Largest>>,
    ) -> Result<Option<Self>> {
        if !meter.subject.is_valid(&input)? {
            return Ok(None);
        }
        let reading = meter.time(&input, meter.long_time(), Start::Cold)?;
        Ok(Some(Self::new(input, origin, reading, largest)))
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
