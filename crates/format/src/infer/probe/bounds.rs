//! Finds how far each name may go, with inputs that stay well formed.

use super::end::{End, WAYS, follow_vertex_bounds, vertex_bound};
use super::{LARGE_BYTES, Prober};
use crate::generate::{Override, mend};
use crate::infer::hypothesis::Rule;
use crate::infer::patterns::Fit;
use crate::number::Number::{self, Int};
use crate::value::Value;
use twinfall_core::choice::Size;

/// While the rules are being learned, sizes go no further than this.
pub const SMALL_SIZES: i64 = 12;
/// Afterwards, they go at least so far and at most so far.
const LARGE_SIZES: [i64; 2] = [100_000, 4_000_000];
/// A number that is accepted with so many digits is taken to have no limit.
const MOST_DIGITS: i64 = 20;

/// A validator whose source names no larger number has no larger limit, and large probes are slow.
pub fn most_size(constants: &[i64]) -> i64 {
    let [least, most] = LARGE_SIZES;
    constants.iter().filter(|&&it| it <= most).max().map_or(least, |it| (2 * it).clamp(least, most))
}

fn is_round(distance: &Number) -> bool {
    distance.abs().to_string().trim_end_matches('0').len() <= 2
}

/// The number with the most zeros at its end in the middle half between two that are not neighbours.
fn roundest(low: &Number, high: &Number) -> Number {
    let (middle, quarter) = ((low + high).half(), (high - low).half().half());
    let rounded =
        |digits: i64| (&middle.shifted(-digits) + &Int(5).shifted(-1)).floor().shifted(digits);
    let near = (1..=MOST_DIGITS + 20)
        .rev()
        .map(rounded)
        .find(|it| (it - &middle).abs() <= quarter && it > low && it < high);
    near.unwrap_or(middle)
}

impl Prober<'_> {
    /// Sizes come first, since they decide how far the other names can go.
    pub(super) fn probe_bounds(&mut self) {
        let outline = self.sketch.outline.clone();
        let mut names = Vec::from_iter(outline.names.iter().enumerate());
        names.sort_by_key(|it| !it.1.is_size);
        for (number, name) in names {
            let domain = &self.sketch.domains[number];
            if !name.has_range() || domain.fit == Fit::List || domain.range.is_empty() {
                continue;
            }
            let end = |is_upper| End { number, is_upper, places: name.places() as i64 };
            let limits = match name.is_size {
                true => [Int(self.most_size), Int(-i64::from(name.term != name.text))],
                false => [(); 2].map(|()| Int(1).shifted(MOST_DIGITS + name.places() as i64)),
            };
            if !self.is_final[number] && vertex_bound(&self.sketch, number).is_none() {
                self.probe_end(end(true), limits[0].clone());
            }
            self.probe_end(end(false), limits[1].clone());
        }
        follow_vertex_bounds(&mut self.sketch);
    }

    /// No probe may have taken a value further, as when its limit is its row's number. It then gets
    /// all the room that the rules give it, if the validator accepts the cases that this makes.
    pub(super) fn lift_open_bounds(&mut self) {
        for (number, name) in self.sketch.outline.clone().names.iter().enumerate() {
            if name.is_size
                || name.places() > 0
                || self.is_closed[number][1]
                || self.is_final[number]
            {
                continue;
            }
            let (mut lifted, far) = (self.sketch.clone(), Int(10 * self.most_size));
            let range = &mut lifted.domains[number].range;
            if range.is_empty() || range.high >= far || !self.is_unbounded(number) {
                continue;
            }
            range.high = far.clone();
            let Some(format) = lifted.format() else { continue };
            for (size, index) in
                [(Size::Medium, 20), (Size::Large, 21), (Size::Max, 0), (Size::Max, 1)]
            {
                let made = self.make(&format, size, index);
                // Random values may all stay low, so the last case has each as high as the rules allow.
                let made = made.map(|(text, table)| {
                    let highest = [Override {
                        slot: name.slot,
                        row: None,
                        value: Value::Number(far.clone()),
                    }];
                    let raised =
                        (index == 1).then(|| mend(&format.model, &table, &highest)).flatten();
                    let raised = raised.filter(|it| format.is_readable(&it.text));
                    raised.map_or((text, table), |it| (it.text, it.state.table))
                });
                if made.is_some_and(|(text, table)| !self.ask(text, table)) {
                    break;
                }
            }
        }
    }

    /// Whether the rules leave a name room beyond its range.
    pub(super) fn is_unbounded(&self, number: usize) -> bool {
        let end = End {
            number,
            is_upper: true,
            places: self.sketch.outline.names[number].places() as i64,
        };
        self.is_possible(end, &(&self.reached(end) + &Int(1)), &[], false)
    }

    fn reached(&self, end: End) -> Number {
        end.distance(&self.sketch.domains[end.number].range)
    }

    /// A quick search may stop at a rule that is not known yet, so each step past its result gets several tries.
    fn probe_end(&mut self, end: End, mut furthest: Number) {
        let slot = self.sketch.outline.names[end.number].slot;
        let mut open = self.moved(end, &furthest, &[], true, 0);
        let range = &mut open.domains[end.number].range;
        *range = range.clone().hull(self.sketch.domains[end.number].range.clone());
        // Where the rules set a limit, as `K <= N` does, that is most likely the only one.
        if let Some(limit) = open
            .format()
            .map(|it| end.distance(&it.model.slots[slot].range))
            .filter(|it| *it < furthest)
        {
            if limit > self.reached(end) && self.probe(end, &limit, &[], 0) == Some(true) {
                return;
            }
            furthest = limit;
        }
        for _ in 0..4 {
            let next = &self.reached(end) + &Int(1);
            if next > furthest || self.asker.is_stopped() {
                return;
            }
            let answer = self.insist(end, &next);
            self.is_closed[end.number][usize::from(end.is_upper)] = answer == Some(false);
            if answer != Some(true) {
                self.is_final[end.number] |=
                    end.is_upper && answer.is_some() && self.latest_bytes > LARGE_BYTES;
                return;
            }
            self.search(end, &furthest);
        }
    }

    /// Goes out by powers of ten, and then bisects: first among the numbers of the validator's source.
    fn search(&mut self, end: End, furthest: &Number) {
        let powers = (0..=MOST_DIGITS).map(|digits| Int(1).shifted(digits + end.places));
        let mut rungs = Vec::from_iter(
            powers
                .flat_map(|it| [-&it, it])
                .chain([Int(0)])
                .filter(|it| it < furthest)
                .chain([furthest.clone()]),
        );
        rungs.sort();
        let is_beyond = |rung: &&Number| {
            **rung > self.reached(end) && self.probe(end, rung, &[], 0) != Some(true)
        };
        let Some(mut refused) = rungs.iter().find(is_beyond).cloned() else { return };
        let limits = [31, 32, 63, 64].into_iter().filter_map(|bits| Int(2).power(&Int(bits)));
        let named =
            self.constants.iter().map(|&it| Int(it)).chain(limits).map(|it| it.shifted(end.places));
        let mut named = Vec::from_iter(named.flat_map(|it| [-&it, it]));
        named.sort();
        loop {
            let reached = self.reached(end);
            let (next, previous) = (&reached + &Int(1), &refused - &Int(1));
            let between =
                Vec::from_iter(named.iter().filter(|it| **it > reached && **it < refused));
            let is_notable = |it: &Number| is_round(it) || named.contains(it);
            let is_slow = self.latest_bytes > 2 * LARGE_BYTES;
            let distance = match between.get(between.len() / 2) {
                _ if next >= refused || self.asker.is_stopped() => return,
                Some(&named) => named.clone(),
                // The caller asks about the next value, and comes back if that is accepted.
                None if is_slow && named.contains(&reached) => return,
                None if is_notable(&reached) && !is_slow => next,
                None if named.contains(&refused) || (is_round(&refused) && !is_slow) => previous,
                None if is_slow && &(&refused - &reached) * &Int(8) < reached => return,
                None => roundest(&reached, &refused),
            };
            if self.probe(end, &distance, &[], 0) != Some(true) {
                refused = distance;
            }
        }
    }

    /// Tries each way to make a probe, and after each rejection keeps one more of the hypotheses that it broke.
    fn insist(&mut self, end: End, distance: &Number) -> Option<bool> {
        let (mut kept, mut answer) = (Vec::<Rule>::new(), None);
        for attempt in 0..WAYS + 2 {
            let count = self.rejected.len();
            answer = self.probe(end, distance, &kept, attempt).or(answer);
            if answer != Some(false) || self.latest_bytes * attempt.max(1).pow(3) > 10 * LARGE_BYTES
            {
                break;
            }
            let mut broken = self
                .hypotheses
                .iter()
                .filter(|it| it.broken_by.last() == Some(&count))
                .map(|it| &it.rule);
            let can_be_kept = |rule: &&Rule| {
                self.is_possible(end, distance, &[&kept[..], &[(*rule).clone()]].concat(), true)
            };
            let rule = broken.by_ref().take(12).find(can_be_kept).cloned();
            kept.extend(rule);
        }
        if answer == Some(true) {
            self.explain();
        }
        answer
    }
}
