//! Finds how far each name may go, with inputs that stay well formed.

use super::{LARGE_BYTES, Prober, has_value};
use crate::format::Format;
use crate::generate::{INPUT_CAP, Wish, least_bytes, mend};
use crate::infer::hypothesis::Rule;
use crate::infer::patterns::Fit;
use crate::infer::sketch::{Sketch, ranges};
use crate::interval::Interval;
use crate::model::ROOT;
use crate::number::Number::{self, Int};
use crate::state::{State, Table};
use crate::value::Value;
use twinfall_core::choice::{ChoicesExt, Size};

/// While the rules are being learned, sizes go no further than this.
pub const SMALL_SIZES: i64 = 12;
/// Afterwards, they go at least so far and at most so far.
const LARGE_SIZES: [i64; 2] = [100_000, 4_000_000];
/// A number that is accepted with so many digits is taken to have no limit.
const MOST_DIGITS: i64 = 20;
/// While a size is probed from here on, the other sizes are kept at their least.
const LARGE_SIZE: i64 = 500;
/// The ways to make a probe.
const WAYS: usize = 4;

/// One end of one name's range. Its values are *distances*: they grow outwards, in units of the last decimal place.
#[derive(Clone, Copy)]
struct End {
    number: usize,
    is_upper: bool,
    places: i64,
}

impl End {
    fn distance(self, range: &Interval) -> Number {
        if self.is_upper { range.high.clone() } else { -&range.low }.shifted(self.places).floor()
    }

    fn value(self, distance: &Number) -> Number {
        if self.is_upper { distance.clone() } else { -distance }.shifted(-self.places)
    }
}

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

/// The sketch's format, if that has room for a name to go so far in an input that is not too large.
fn affordable(sketch: &Sketch, end: End, distance: &Number) -> Option<Format> {
    let format = sketch.format()?;
    let range = &format.model.slots[sketch.outline.names[end.number].slot].range;
    (end.distance(range) >= *distance
        && least_bytes(&mut State::new(&format.model), ROOT) <= 3 * INPUT_CAP)
        .then_some(format)
}

/// The other name and the gap by which a name is bounded as a vertex or a member of a permutation.
fn vertex_bound(sketch: &Sketch, number: usize) -> Option<(usize, i64)> {
    let is_needed = |rule: &&Rule| sketch.rules.iter().any(|it| it.needs.contains(&rule.text));
    sketch.rules.iter().filter(|it| it.subject == number).find(is_needed)?.ceiling
}

fn follow_vertex_bounds(sketch: &mut Sketch) {
    for number in 0..sketch.domains.len() {
        if let Some((other, gap)) = vertex_bound(sketch, number) {
            let high = &sketch.domains[other].range.high - &Int(gap);
            let range = &mut sketch.domains[number].range;
            range.high = high.max(range.high.clone());
        }
    }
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
                None if is_notable(&refused) && !is_slow => previous,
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

    /// The sketch with one name at a distance, or up to `slack` beyond. If it `widens`, the other
    /// names get room to follow, as far as the validator has not been seen to deny it.
    fn moved(
        &self,
        end: End,
        distance: &Number,
        kept: &[Rule],
        widens: bool,
        slack: i64,
    ) -> Sketch {
        let (mut sketch, value) = (self.sketch.clone(), end.value(distance));
        kept.iter()
            .for_each(|rule| sketch.add_rule(rule, self.hypotheses.iter().map(|it| &it.rule)));
        for (number, domain) in
            sketch.domains.iter_mut().enumerate().filter(|it| widens && !it.1.range.is_empty())
        {
            let (name, range) = (&sketch.outline.names[number], &mut domain.range);
            if !self.is_closed[number][1] && end.is_upper {
                let room = &(&value.abs().ceiling() + &Int(1)) * &Int(2);
                let is_held_back = name.is_size && !sketch.outline.names[end.number].is_size;
                range.high = range.high.clone().max(if is_held_back {
                    room.min(Int(self.most_size))
                } else {
                    room
                });
            } else if !self.is_closed[number][0] && !end.is_upper {
                let is_positive =
                    name.term != name.text || (sketch.outline.is_column(name) && value >= Int(1));
                let least = if name.is_size || value.sign() > 0 {
                    Int(0)
                } else {
                    &value.floor() - &Int(1)
                };
                range.low = range.low.clone().min(if is_positive { Int(1) } else { least });
            }
        }
        let further = end.value(&(distance + &Int(slack)));
        sketch.domains[end.number].range =
            Interval { low: value.clone().min(further.clone()), high: value.max(further) };
        follow_vertex_bounds(&mut sketch);
        sketch
    }

    fn is_possible(&self, end: End, distance: &Number, kept: &[Rule], widens: bool) -> bool {
        affordable(&self.moved(end, distance, kept, widens, 0), end, distance).is_some()
    }

    /// Asks about an input that goes so far, made in the first way that works. `None` if there is none.
    fn probe(
        &mut self,
        end: End,
        distance: &Number,
        kept: &[Rule],
        first_way: usize,
    ) -> Option<bool> {
        for widens in [false, true] {
            for way in (0..WAYS).map(|it| (first_way + it) % WAYS) {
                let made = (!self.asker.is_stopped())
                    .then(|| self.make_probe(end, distance, kept, widens, way))?;
                let is_far = |table: &Table| {
                    let own = ranges(&self.sketch.outline, table).swap_remove(end.number);
                    !own.is_empty() && end.distance(&own) >= *distance
                };
                if let Some((text, table)) =
                    made.filter(|it| it.0.len() <= INPUT_CAP && is_far(&it.1))
                {
                    return Some(self.ask(text, table));
                }
            }
        }
        None
    }

    /// The ways are: the shortest input with all values there, another with one, the least case, and any small one.
    fn make_probe(
        &mut self,
        end: End,
        distance: &Number,
        kept: &[Rule],
        widens: bool,
        way: usize,
    ) -> Option<(String, Table)> {
        let outline = self.sketch.outline.clone();
        let (name, value) = (&outline.names[end.number], end.value(distance));
        // A rule such as `is prime` may leave no value at the very distance.
        let slack = if name.is_size && !end.is_upper {
            -distance.int()? - i64::from(name.term != name.text)
        } else {
            200
        };
        let is_single = way == 1 && !name.is_size;
        let mut sketch =
            self.moved(end, distance, kept, widens, if way < 2 { slack.min(200) } else { 0 });
        if is_single {
            let range = &mut sketch.domains[end.number].range;
            *range = range.clone().hull(self.sketch.domains[end.number].range.clone());
        }
        let format = affordable(&sketch, end, distance)?;
        if way >= 2 {
            let index = self.choices.draw(7) + if way == 2 { 4 } else { 20 };
            let is_quick = least_bytes(&mut State::new(&format.model), ROOT) <= 10 * LARGE_BYTES;
            return (way == 2 || is_quick).then(|| self.make(&format, Size::Small, index))?;
        }
        let fitting =
            (0..self.accepted.len()).filter(|&it| has_value(&self.accepted[it].0, name.slot));
        let is_large = name.is_size && value >= Int(LARGE_SIZE);
        let base = match way {
            0 => fitting.min_by_key(|&it| self.accepted[it].1)?,
            _ if is_large => fitting.filter(|&it| self.accepted[it].1 < 200).max_by_key(|&it| {
                self.accepted[it].0.values.iter().map(Vec::len).max().min(Some(3))
            })?,
            _ => self.base(name.slot)?,
        };
        let table = &self.accepted[base].0;
        let mut wishes = Vec::new();
        if is_single {
            let mut rows = (0..table.values[name.slot].len())
                .filter(|&it| table.values[name.slot][it] != Value::Absent);
            wishes.push(Wish {
                slot: name.slot,
                row: if end.is_upper { rows.next_back() } else { rows.next() },
                value: Value::Number(value),
            });
        } else if is_large {
            let others = outline
                .names
                .iter()
                .filter(|it| it.is_size && !it.is_text() && it.slot != name.slot);
            wishes.extend(others.map(|it| Wish {
                slot: it.slot,
                row: None,
                value: Value::Number(Int(1)),
            }));
        } else if !name.is_text() {
            wishes.push(Wish { slot: name.slot, row: None, value: Value::Number(value) });
        }
        mend(&format.model, table, &wishes)
            .filter(|it| format.is_readable(&it.text))
            .map(|it| (it.text, it.state.table))
    }
}
