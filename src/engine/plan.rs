//! Which cases a campaign runs.

use super::Tally;
use crate::sources::{Method, Seeding};
use std::fmt;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Plan {
    pub seeding: Seeding,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    /// How many indices the main stage's source has.
    pub indices: u64,
    pub shard: Option<Shard>,
    /// A failure does not end the search.
    pub keep_going: bool,
    /// If it is set, a suspect ends the search too, after this long in which a failure may still be found.
    pub time_after_suspect: Option<Duration>,
}

/// Threads claim indices in blocks of this size, and shards take the blocks in turn.
pub const BLOCK: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which shard this is, counted from 1: the 2 in `--shard 2/8`.
    pub number: u64,
    pub of: u64,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl Plan {
    /// A plan that uses all cores, and has no limit on cases or time.
    pub fn new(seeding: Seeding) -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            seeding,
            cases: None,
            time: None,
            jobs,
            indices: u64::MAX,
            shard: None,
            keep_going: false,
            time_after_suspect: None,
        }
    }

    /// The index of this shard's case number `position`.
    pub fn index(&self, position: u64) -> u64 {
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        (position / BLOCK * of + number - 1) * BLOCK + position % BLOCK
    }

    /// The first position that is not run.
    pub fn end(&self) -> u64 {
        let all = match self.seeding.method {
            // Most indices of a numbering are invalid inputs, and `cases` counts only the valid ones.
            Method::Exhaustive => self.indices,
            _ => self.cases.unwrap_or(u64::MAX).min(self.indices),
        };
        self.shard.map_or(all, |Shard { number, of }| {
            all / (of * BLOCK) * BLOCK
                + (all % (of * BLOCK)).saturating_sub((number - 1) * BLOCK).min(BLOCK)
        })
    }

    /// The plan of a stage that runs beside the main one. Its own count of cases does not end it, but it
    /// gets no more indices than the main stage has cases.
    pub fn for_other_stage(&self, indices: u64) -> Self {
        let cases = self.cases.filter(|_| self.seeding.method != Method::Exhaustive);
        Self { cases: None, indices: indices.min(cases.unwrap_or(u64::MAX)), ..self.clone() }
    }

    /// Whether a stage with this tally must stop, because it has run out of cases or has a hit to shrink.
    pub fn is_over(&self, tally: &Tally) -> bool {
        let has_enough = self.cases.is_some_and(|cases| tally.cases >= cases);
        let is_at_end = tally.is_exhausted || tally.next >= self.end();
        has_enough || is_at_end || (!self.keep_going && !tally.hits.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::Sizes;

    #[test]
    fn shards_divide_the_indices() {
        for (cases, of) in [(1, 3), (64, 2), (1000, 7), (33, 40)] {
            let plan = |number| Plan {
                cases: Some(cases),
                shard: Some(Shard { number, of }),
                ..Plan::new(Seeding::new(0, Sizes::Small))
            };
            let mut all: Vec<_> = (1..=of)
                .map(plan)
                .flat_map(|it| (0..it.end()).map(move |at| it.index(at)))
                .collect();
            all.sort();
            assert_eq!(all, Vec::from_iter(0..cases));
        }
    }
}
