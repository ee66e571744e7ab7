//! The source of explored cases: those of a learned format, and variations of the user's own.

use super::format::batch;
use super::mix::Timer;
use super::{Offer, Schedule, Seeding, Sizes, Source};
use crate::codec::Batch;
use crate::evidence::{Evidence, Judgement};
use crate::formatted::Formatted;
use parking_lot::Mutex;
use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;
use twinfall_format::{Assumption, Case, CaseSpec, Format, Risk};

/// One in this many small or medium cases is a variation of one of the user's inputs.
const VARIED: u64 = 3;
/// With a sure format, one in this many cases has every size at its minimum. It is a multiple of
/// `VARIED` and of the gaps between larger cases, so that such a case is small and not varied.
const LEAST_GAP: u64 = 48;
/// For each [`Risk`], from the safest: the first index at which it is taken, and its weight from
/// then on. A slow program runs only a few dozen cases, and must still meet N = 1.
const RISKS: [(u64, usize); 5] = [(0, 4), (6, 3), (10, 6), (24, 3), (128, 3)];
/// An assumption is dropped once it has led to this many hits that were not credible.
const STRIKES: u32 = 3;

/// What explored cases are made from.
pub struct Material {
    pub formatted: Arc<Formatted>,
    /// Formats that go beyond the samples, the likeliest first. Without any, `formatted` makes the cases.
    pub assumptions: Vec<Assumption>,
    /// Short valid inputs.
    pub originals: Vec<Vec<u8>>,
    /// The numbers in the programs' sources.
    pub constants: Vec<i64>,
}

/// One candidate's explored cases. All threads share them.
pub struct ExploredCases {
    pub material: Arc<Material>,
    /// How many hits that were not credible each assumption has led to. If there are no
    /// assumptions, the only counter is for the large cases.
    strikes: Vec<AtomicU32>,
    /// Cases of a greater risk are skipped, since a safer suspect is known.
    greatest_risk: Mutex<Risk>,
}

impl Material {
    /// The risk of the safest assumption that allows this input.
    pub fn risk_of(&self, input: &[u8]) -> Risk {
        let safest = self.assumptions.iter().find(|it| it.format.validate(input).is_ok());
        safest.map_or(Risk::Odd, |it| it.risk)
    }
}

impl ExploredCases {
    pub fn new(material: &Arc<Material>) -> Self {
        let strikes = (0..material.assumptions.len().max(1)).map(|_| 0.into()).collect();
        Self { material: Arc::clone(material), strikes, greatest_risk: Mutex::new(Risk::Odd) }
    }

    /// The position in `material.assumptions` of the one that the case at `index` is made under. It
    /// does not depend on the seed.
    fn number_at(&self, index: u64) -> usize {
        let (all, choices) = (&self.material.assumptions, &mut Choices::seeded(0, index));
        // A large case needs a format that lets it be large.
        let is_large = Schedule::FORMAT.size(Sizes::Mixed, index) >= Size::Large;
        let is_open =
            |it: &Assumption| RISKS[it.risk as usize].0 <= index && (it.is_largest || !is_large);
        let open = Vec::from_iter((0..all.len()).filter(|&it| is_open(&all[it])));
        let classes = open.chunk_by(|&a, &b| all[a].risk == all[b].risk);
        let weighted = classes.flat_map(|it| repeat_n(it, RISKS[all[it[0]].risk as usize].1));
        let weighted = Vec::from_iter(weighted);
        if weighted.is_empty() {
            return 0;
        }
        let class = choices.pick(&weighted);
        choices.pick(class)
    }

    /// Skips all further cases that are riskier than this.
    pub fn keep_within(&self, risk: Risk) {
        let mut greatest = self.greatest_risk.lock();
        *greatest = risk.min(*greatest);
    }

    pub fn format_at(&self, index: u64) -> &Format {
        let assumption = self.material.assumptions.get(self.number_at(index));
        assumption.map_or(&self.material.formatted.format, |it| &it.format)
    }

    pub fn risk_at(&self, index: u64) -> Option<Risk> {
        self.material.assumptions.get(self.number_at(index)).map(|it| it.risk)
    }

    /// Counts a strike against the assumption of this index or, if `entirely`, drops the assumption.
    pub fn avoid(&self, index: u64, entirely: bool) {
        let number = self.number_at(index);
        self.strikes[number].fetch_add(if entirely { STRIKES } else { 1 }, Relaxed);
        if let Some(Assumption { name, .. }) = self.material.assumptions.get(number) {
            let result = if entirely { "settled" } else { "not credible" };
            tracing::info!("a difference under the assumption `{name}` is {result}");
        }
    }

    /// The judgement on an index whose kind of case has been given up.
    pub(super) fn refusal(&self, index: u64, size: Size) -> Option<Judgement> {
        let is_out = |strikes: &AtomicU32| strikes.load(Relaxed) >= STRIKES;
        match self.material.assumptions.is_empty() {
            _ if self.risk_at(index) > Some(*self.greatest_risk.lock()) => Some(Judgement::Skipped),
            _ if !is_out(&self.strikes[self.number_at(index)]) => None,
            true => (size >= Size::Large).then_some(Judgement::Skipped),
            false if self.strikes.iter().all(is_out) => Some(Judgement::Ended),
            false => Some(Judgement::Skipped),
        }
    }

    /// `None` if the choices of this index lead to no case.
    pub fn case(&self, seeding: &Seeding, index: u64) -> Option<Case> {
        let Material { originals, constants, .. } = &*self.material;
        let (format, size) = (self.format_at(index), Schedule::FORMAT.size(seeding.sizes, index));
        let choices = &mut Choices::seeded(seeding.seed, index);
        let constants = if index % 5 == 4 { &constants[..] } else { &[] };
        // The first cases of a format have every value at an end, which often breaks a promise.
        let is_first = index < RISKS[1].0 && !self.material.assumptions.is_empty();
        let is_varied = (is_first || index % VARIED == VARIED - 1)
            && size <= Size::Medium
            && !originals.is_empty();
        let mut vary =
            |_| format.vary(&originals[choices.below(originals.len())], choices, constants);
        let varied = (0..if is_varied { 4 } else { 0 }).find_map(&mut vary);
        // A format's first cases have its least sizes, but the guess from the samples has used up those indices.
        let is_least = self.material.assumptions.is_empty() && index % LEAST_GAP == 6;
        let index = if is_least { index / LEAST_GAP % 12 } else { index };
        varied.or_else(|| format.try_generate(choices, CaseSpec { size, index, constants }))
    }
}

/// One thread's maker of explored cases.
pub struct ExploredSource {
    cases: Arc<ExploredCases>,
    timer: Timer,
}

impl ExploredSource {
    pub fn new(cases: &Arc<ExploredCases>, timer: Timer) -> Self {
        Self { cases: Arc::clone(cases), timer }
    }
}

impl Source<Formatted> for ExploredSource {
    fn make(
        &mut self,
        _: &Formatted,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Offer<Formatted>>> {
        let is_odd = |index| self.cases.risk_at(index) == Some(Risk::Odd);
        batch(&mut self.timer, seeding, indices, is_odd, |index, size| {
            if let Some(judgement) = self.cases.refusal(index, size) {
                return Ok(Err(judgement));
            }
            match self.cases.case(seeding, index) {
                None if interrupt::requested() => Err(Error::Interrupted),
                case => Ok(case.ok_or(Judgement::Skipped)),
            }
        })
    }

    fn share_time(&mut self, deadline: Instant) {
        self.timer.start(deadline);
    }

    fn note_failure(
        &mut self,
        _: &Formatted,
        _: &Seeding,
        index: u64,
        failure: &mut Evidence,
    ) -> Result<()> {
        failure.explored = Some(index);
        Ok(())
    }
}
