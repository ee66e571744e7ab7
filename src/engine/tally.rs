//! What one stage has done so far. It is the stage's checkpoint.

use crate::evidence::{Evidence, Judged, Judgement};
use crate::verdict::{Check, Verdict};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use twinfall_core::cost::Cost;

/// The most hits with one verdict and crash site that are shrunk under `--keep-going`. Further ones
/// are only counted.
pub const MAX_SHRUNK_PER_KIND: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The tally counts exactly the positions below this one. Without shards, a position is an index.
    pub next: u64,
    /// The stage has no more cases.
    pub is_exhausted: bool,
    /// The cases that passed or failed.
    pub cases: u64,
    pub checks: BTreeMap<Check, u64>,
    pub invalid: u64,
    pub unjudged: u64,
    /// How many cases met each situation.
    pub situations: Vec<u64>,
    /// How many cases an outside program ran in a warm process, and how many in a cold one.
    pub warm: u64,
    pub cold: u64,
    pub cost: Cost,
    pub distinct: Distinct,
    /// The hits that are not shrunk yet.
    pub hits: Vec<Hit>,
    /// The number of hits for each verdict and crash site. Hits that turned out not to be failures
    /// are left out.
    pub kinds: BTreeMap<Kind, u64>,
    pub seconds: f64,
}

/// Hits with the same verdict and the same crash site are taken for one bug.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub verdict: Verdict,
    pub site: String,
}

impl Kind {
    pub fn of(evidence: &Evidence) -> Self {
        Self { verdict: evidence.verdict, site: evidence.site.clone() }
    }
}

/// Counts distinct hashes in bounded memory. It keeps the smallest ones, whose density gives the count.
#[derive(Clone, Debug, Default)]
pub struct Distinct(pub BTreeSet<u64>);

impl Distinct {
    const MAX_HASHES: usize = 1 << 14;

    fn add(&mut self, hash: u64) {
        if self.0.insert(hash) && self.0.len() > Self::MAX_HASHES {
            self.0.pop_last();
        }
    }

    /// Whether every hash is still kept. If not, the count is an estimate that is good to about 1%.
    pub fn is_exact(&self) -> bool {
        self.0.len() < Self::MAX_HASHES
    }

    /// `None` if no hash was added. An estimate is capped at `cases`, the number that were added.
    pub fn count(&self, cases: u64) -> Option<u64> {
        let share = *self.0.last()? as f64 / u64::MAX as f64;
        Some(cases.min(if self.is_exact() {
            self.0.len() as u64
        } else {
            (Self::MAX_HASHES as f64 / share) as u64
        }))
    }
}

/// A case on which the candidate went wrong, as a stage found it.
#[derive(Clone, Debug)]
pub struct Hit {
    pub evidence: Evidence,
    /// The case's index in the main stage. `None` for any other case, such as one from a file.
    pub index: Option<u64>,
    /// The file that the case came from.
    pub file: Option<PathBuf>,
}

impl Hit {
    pub fn new(evidence: Evidence, index: Option<u64>) -> Self {
        Self { evidence, index, file: None }
    }
}

impl Tally {
    /// Adds the counts of another shard or block, but not its hits.
    pub fn absorb(&mut self, other: Self) {
        self.next += other.next;
        self.cases += other.cases;
        self.invalid += other.invalid;
        self.unjudged += other.unjudged;
        self.warm += other.warm;
        self.cold += other.cold;
        self.cost.raise_to(other.cost);
        self.seconds += other.seconds;
        for (check, count) in other.checks {
            *self.checks.entry(check).or_default() += count;
        }
        for (kind, count) in other.kinds {
            *self.kinds.entry(kind).or_default() += count;
        }
        self.situations.resize(self.situations.len().max(other.situations.len()), 0);
        self.situations.iter_mut().zip(other.situations).for_each(|(own, count)| *own += count);
        other.distinct.0.into_iter().for_each(|hash| self.distinct.add(hash));
    }

    pub fn has_checked_answers(&self) -> bool {
        self.checks.keys().any(|&check| check != Check::Limits)
    }

    pub fn add_hit(&mut self, hit: Hit) {
        let count = self.kinds.entry(Kind::of(&hit.evidence)).or_default();
        *count += 1;
        if hit.index.is_none() || *count <= MAX_SHRUNK_PER_KIND as u64 {
            self.hits.push(hit);
        }
    }

    /// Takes back the count of a hit that has turned out to be no failure.
    pub fn uncount(&mut self, kind: &Kind) {
        self.kinds.retain(|own, count| {
            *count -= u64::from(own == kind).min(*count);
            *count > 0
        });
    }

    /// Counts the case at position `next`. A case from a file has no index.
    pub fn add(&mut self, case: Judged, index: Option<u64>) {
        self.next += 1;
        let check = match case.judgement {
            Judgement::Invalid(_) => return self.invalid += 1,
            Judgement::Unjudged => return self.unjudged += 1,
            Judgement::Skipped => return,
            Judgement::Ended => return self.is_exhausted = true,
            Judgement::Pass(check) => check,
            Judgement::Fail(evidence) => {
                let check = evidence.check;
                self.add_hit(Hit::new(*evidence, index));
                check
            }
        };
        self.cases += 1;
        self.warm += u64::from(case.is_warm == Some(true));
        self.cold += u64::from(case.is_warm == Some(false));
        case.digest.into_iter().for_each(|digest| self.distinct.add(digest));
        *self.checks.entry(check).or_default() += 1;

        let mut met = case.situations;
        let known = (u64::BITS - met.leading_zeros()) as usize;
        if self.situations.len() < known {
            self.situations.resize(known, 0);
        }
        while met != 0 {
            self.situations[met.trailing_zeros() as usize] += 1;
            met &= met - 1;
        }
    }
}
