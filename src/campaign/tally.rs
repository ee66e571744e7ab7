//! What a finished prefix of a campaign has shown.

use crate::verdict::{Check, Failure, Judged, Judgement, Verdict};
use std::collections::{BTreeMap, BTreeSet};
use twinfall_core::cost::Cost;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Every position below this one is counted here, and no other. Without shards, a position is an index.
    pub next: u64,
    /// The source has no more cases.
    pub is_exhausted: bool,
    /// The cases that passed or failed.
    pub cases: u64,
    pub checks: BTreeMap<Check, u64>,
    pub invalid: u64,
    pub unjudged: u64,
    /// How many cases met each situation.
    pub situations: Vec<u64>,
    /// How many cases an outside program ran in a warm process, and how many in a fresh one.
    pub warm: u64,
    pub cold: u64,
    /// How many cases its sanitized twin ran as well.
    pub sanitized: u64,
    pub cost: Cost,
    pub distinct: Distinct,
    /// The first few failures of each kind.
    pub hits: Vec<Hit>,
    pub kinds: Vec<Kind>,
    pub seconds: f64,
}

pub const SHRUNK_OF_A_KIND: usize = 16;

/// The failures that have one verdict and one site.
#[derive(Clone, Debug)]
pub struct Kind {
    pub verdict: Verdict,
    pub site: String,
    pub count: u64,
}

/// Counts distinct hashes in bounded memory, by keeping the smallest.
#[derive(Clone, Debug, Default)]
pub struct Distinct(pub BTreeSet<u64>);

impl Distinct {
    const KEPT: usize = 1 << 14;

    fn add(&mut self, hash: u64) {
        if self.0.insert(hash) && self.0.len() > Self::KEPT {
            self.0.pop_last();
        }
    }

    /// Whether every hash is still kept. If not, the count is an estimate that is good to about 1%.
    pub fn is_exact(&self) -> bool {
        self.0.len() < Self::KEPT
    }

    /// `None` if nothing was counted. It is never above `cases`.
    pub fn count(&self, cases: u64) -> Option<u64> {
        let share = *self.0.last()? as f64 / u64::MAX as f64;
        Some(cases.min(if self.is_exact() {
            self.0.len() as u64
        } else {
            (Self::KEPT as f64 / share) as u64
        }))
    }
}

/// A failure as it was found.
#[derive(Clone, Debug)]
pub struct Hit {
    pub index: Option<u64>,
    pub failure: Failure,
}

impl Tally {
    /// No index below this one failed.
    pub fn passed_below(&self) -> u64 {
        self.hits.iter().find_map(|hit| hit.index).unwrap_or(self.next)
    }

    pub fn hits_like(&self, failure: &Failure) -> u64 {
        let is_its_kind =
            |kind: &&Kind| kind.verdict == failure.verdict && kind.site == failure.site;
        self.kinds.iter().find(is_its_kind).map_or(0, |kind| kind.count)
    }

    fn add_kind(&mut self, more: Kind) {
        match self
            .kinds
            .iter_mut()
            .find(|kind| kind.verdict == more.verdict && kind.site == more.site)
        {
            Some(kind) => kind.count += more.count,
            None => self.kinds.push(more),
        }
    }

    /// Adds the counts of another shard or block. Its hits are left to the caller.
    pub fn absorb(&mut self, other: Self) {
        self.next += other.next;
        self.cases += other.cases;
        self.invalid += other.invalid;
        self.unjudged += other.unjudged;
        self.warm += other.warm;
        self.cold += other.cold;
        self.sanitized += other.sanitized;
        self.cost.raise_to(other.cost);
        self.seconds += other.seconds;
        other
            .checks
            .into_iter()
            .for_each(|(check, count)| *self.checks.entry(check).or_default() += count);
        self.situations.resize(self.situations.len().max(other.situations.len()), 0);
        self.situations.iter_mut().zip(other.situations).for_each(|(own, count)| *own += count);
        other.distinct.0.into_iter().for_each(|hash| self.distinct.add(hash));
        other.kinds.into_iter().for_each(|kind| self.add_kind(kind));
    }

    /// Takes back a hit that has turned out to be no failure.
    pub fn remove_hit(&mut self, number: usize) {
        let Failure { verdict, site, .. } = self.hits.remove(number).failure;
        let own = self.kinds.iter_mut().filter(|it| it.verdict == verdict && it.site == site);
        own.for_each(|kind| kind.count = kind.count.saturating_sub(1));
    }

    /// Adds the failure of an explored case, unless a generator has shown its kind. It is not counted.
    pub fn add_explored_hit(&mut self, hit: Hit) {
        let alike = self.hits.iter().filter(|it| it.failure.is_like(&hit.failure)).count();
        if self.hits_like(&hit.failure) == 0 && alike < SHRUNK_OF_A_KIND {
            self.hits.push(hit);
        }
    }

    pub fn add_hit(&mut self, hit: Hit) {
        let Failure { verdict, site, .. } = &hit.failure;
        self.add_kind(Kind { verdict: *verdict, site: site.clone(), count: 1 });
        if hit.index.is_none() || self.hits_like(&hit.failure) <= SHRUNK_OF_A_KIND as u64 {
            self.hits.push(hit);
        }
    }

    /// Counts the case at position `next`. A case from a file has no index.
    pub fn add(&mut self, case: Judged, index: Option<u64>) {
        self.next += 1;
        let check = match case.judgement {
            Judgement::Invalid => return self.invalid += 1,
            Judgement::Unjudged => return self.unjudged += 1,
            Judgement::Skipped => return,
            Judgement::Ended => return self.is_exhausted = true,
            Judgement::Pass(check) => check,
            Judgement::Fail(failure) => {
                let check = failure.check;
                self.add_hit(Hit { index, failure: *failure });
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
