//! Which case an index stands for.

use crate::problem::Problem;
use std::fmt;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Sizes {
    Small,
    Medium,
    Max,
    Mixed,
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Small => "small",
            Self::Medium => "medium",
            Self::Max => "max",
            Self::Mixed => "mixed",
        })
    }
}

impl Sizes {
    pub fn of(self, index: u64) -> Size {
        match self {
            Self::Small => Size::Small,
            Self::Medium => Size::Medium,
            Self::Max if index.is_multiple_of(4) => Size::Max,
            Self::Max => Size::Large,
            Self::Mixed => mixed(index),
        }
    }
}

/// A large case costs as much as a thousand small ones. Large cases come thick at first, for
/// slow programs that only get through a few hundred, and then thin out to a share of the time.
fn mixed(index: u64) -> Size {
    const FIRST_MAX: u64 = 40;
    // The late gaps are prime, so that every shard gets its share.
    const MAX_GAP: u64 = 40_961;
    let large_gap = match index {
        0..256 => 16,
        256..2048 => 64,
        2048..32768 => 257,
        _ => 1021,
    };
    let is_doubling = index.is_multiple_of(FIRST_MAX) && (index / FIRST_MAX).is_power_of_two();
    if is_doubling || (index > 0 && index.is_multiple_of(MAX_GAP)) {
        Size::Max
    } else if index % large_gap == large_gap - 1 {
        Size::Large
    } else if index % 8 == 5 {
        Size::Medium
    } else {
        Size::Small
    }
}

impl Seeding {
    pub fn new(seed: u64, sizes: Sizes) -> Self {
        Self { seed, sizes, method: Method::Generator }
    }

    pub fn choices(&self, index: u64) -> Choices<'static> {
        Choices::seeded(self.seed, index).with_size(self.sizes.of(index))
    }

    pub fn generate<P: Problem>(&self, problem: &P, index: u64) -> P::Case {
        problem.generate(&mut self.choices(index), self.sizes.of(index))
    }
}

pub fn fresh_seed() -> u64 {
    // 32 bits keep the seed short enough to type again.
    fastrand::u32(..).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixed_is_mostly_small_and_large_cases_come_early_and_keep_coming() {
        let count =
            |indices: std::ops::Range<u64>, size| indices.filter(|&i| mixed(i) == size).count();
        assert!(count(0..100, Size::Small) > 75);
        assert!(count(0..100, Size::Max) >= 2 && count(0..100, Size::Large) >= 5);
        for size in [Size::Medium, Size::Large, Size::Max] {
            assert!(count(9_000_000..9_100_000, size) >= 2, "{size:?}");
        }
    }
}
