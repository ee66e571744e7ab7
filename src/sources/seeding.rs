//! Which case an index stands for.

use super::sizes::{Schedule, Sizes};
use crate::problem::Problem;
use twinfall_core::choice::{Choices, Size};

/// What a campaign gives its source. Case `i` depends on this, on `i` and on the source's version alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeding {
    pub seed: u64,
    pub sizes: Sizes,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Generator,
    /// Uniform noise, to measure the generator against.
    Noise,
    /// The problem's numbering of all its inputs.
    Exhaustive,
    /// The search for the slowest input. Its indices are the generator's.
    Slowest,
}

impl Seeding {
    pub fn new(seed: u64, sizes: Sizes) -> Self {
        Self { seed, sizes, method: Method::Generator }
    }

    /// The size of a puzzle's or a library problem's case.
    pub fn size(&self, index: u64) -> Size {
        Schedule::IN_PROCESS.size(self.sizes, index)
    }

    pub fn choices(&self, index: u64) -> Choices<'static> {
        Choices::seeded(self.seed, index).with_size(self.size(index))
    }

    pub fn generate<P: Problem>(&self, problem: &P, index: u64) -> P::Case {
        problem.generate(&mut self.choices(index), self.size(index))
    }
}

pub fn fresh_seed() -> u64 {
    // 32 bits keep the seed short enough to type again.
    rand::random::<u32>().into()
}
