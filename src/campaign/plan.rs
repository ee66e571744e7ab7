//! Which cases a campaign runs.

use super::Tally;
use crate::choice::Choices;
use crate::problem::{Problem, Size};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// Where case `i` comes from. It depends on this, on `i` and on the generator's version alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub seed: u64,
    pub sizes: Sizes,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Generator,
    /// Uniform noise, to measure the generator against.
    Noise,
    /// The problem's numbering of all its inputs.
    Exhaustive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Sizes {
    Small,
    Medium,
    Max,
    Mixed,
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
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

impl Source {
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

#[derive(Clone, Debug)]
pub struct Plan {
    pub source: Source,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    /// How many indices the source has.
    pub indices: u64,
    pub shard: Option<Shard>,
    /// A failure does not end the search.
    pub keep_going: bool,
}

/// Indices are claimed, and dealt round to shards, in blocks of this many.
pub const BLOCK: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    pub of: u64,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl Plan {
    /// A campaign on all cores that goes on until something fails.
    pub fn new(source: Source) -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            source,
            cases: None,
            time: None,
            jobs,
            indices: u64::MAX,
            shard: None,
            keep_going: false,
        }
    }

    /// The index of the case at a position among this shard's own.
    pub fn index(&self, position: u64) -> u64 {
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        (position / BLOCK * of + number - 1) * BLOCK + position % BLOCK
    }

    /// The first position that is not run.
    pub fn end(&self) -> u64 {
        let all = match self.source.method {
            // Most numbers are invalid inputs, so there `cases` counts the valid ones.
            Method::Exhaustive => self.indices,
            _ => self.cases.unwrap_or(u64::MAX).min(self.indices),
        };
        self.shard.map_or(all, |Shard { number, of }| {
            all / (of * BLOCK) * BLOCK
                + (all % (of * BLOCK)).saturating_sub((number - 1) * BLOCK).min(BLOCK)
        })
    }

    pub fn is_over(&self, tally: &Tally) -> bool {
        let has_enough = self.cases.is_some_and(|cases| tally.cases >= cases);
        has_enough || tally.next >= self.end() || (!self.keep_going && !tally.hits.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_divide_the_indices() {
        for (cases, of) in [(1, 3), (64, 2), (1000, 7), (33, 40)] {
            let plan = |number| Plan {
                cases: Some(cases),
                shard: Some(Shard { number, of }),
                ..Plan::new(Source::new(0, Sizes::Small))
            };
            let mut all: Vec<_> = (1..=of)
                .map(plan)
                .flat_map(|it| (0..it.end()).map(move |at| it.index(at)))
                .collect();
            all.sort();
            assert_eq!(all, Vec::from_iter(0..cases));
        }
    }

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
