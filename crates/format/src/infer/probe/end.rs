//! Makes the inputs that take one name to a chosen distance, and asks about them.

use super::{LARGE_BYTES, Prober, has_value};
use crate::format::Format;
use crate::generate::{INPUT_CAP, Override, least_bytes, mend};
use crate::infer::hypothesis::Rule;
use crate::infer::sketch::{Sketch, ranges};
use crate::interval::Interval;
use crate::model::ROOT;
use crate::number::Number::{self, Int};
use crate::state::{State, Table};
use crate::value::Value;
use twinfall_core::choice::{ChoicesExt, Size};

/// While a size is probed from here on, the other sizes are kept at their least.
const LARGE_SIZE: i64 = 500;
/// The ways to make a probe.
pub const WAYS: usize = 4;

/// One end of one name's range. Its values are *distances*: they grow outwards, in units of the last decimal place.
#[derive(Clone, Copy)]
pub struct End {
    pub number: usize,
    pub is_upper: bool,
    pub places: i64,
}

impl End {
    pub fn distance(self, range: &Interval) -> Number {
        if self.is_upper { range.high.clone() } else { -&range.low }.shifted(self.places).floor()
    }

    pub fn value(self, distance: &Number) -> Number {
        if self.is_upper { distance.clone() } else { -distance }.shifted(-self.places)
    }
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
pub fn vertex_bound(sketch: &Sketch, number: usize) -> Option<(usize, i64)> {
    let is_needed = |rule: &&Rule| sketch.rules.iter().any(|it| it.needs.contains(&rule.text));
    sketch.rules.iter().filter(|it| it.subject == number).find(is_needed)?.ceiling
}

pub fn follow_vertex_bounds(sketch: &mut Sketch) {
    for number in 0..sketch.domains.len() {
        if let Some((other, gap)) = vertex_bound(sketch, number) {
            let high = &sketch.domains[other].range.high - &Int(gap);
            let range = &mut sketch.domains[number].range;
            range.high = high.max(range.high.clone());
        }
    }
}

impl Prober<'_> {
    /// The sketch with one name at a distance, or up to `slack` beyond. If it `widens`, the other
    /// names get room to follow, as far as the validator has not been seen to deny it.
    pub(super) fn moved(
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

    pub(super) fn is_possible(
        &self,
        end: End,
        distance: &Number,
        kept: &[Rule],
        widens: bool,
    ) -> bool {
        affordable(&self.moved(end, distance, kept, widens, 0), end, distance).is_some()
    }

    /// Asks about an input that goes so far, made in the first way that works. `None` if there is none.
    pub(super) fn probe(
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
            wishes.push(Override {
                slot: name.slot,
                row: if end.is_upper { rows.next_back() } else { rows.next() },
                value: Value::Number(value),
            });
        } else if is_large && way == 0 {
            let others = outline
                .names
                .iter()
                .filter(|it| it.is_size && !it.is_text() && it.slot != name.slot);
            wishes.extend(others.map(|it| Override {
                slot: it.slot,
                row: None,
                value: Value::Number(Int(1)),
            }));
        } else if !name.is_text() {
            wishes.push(Override { slot: name.slot, row: None, value: Value::Number(value) });
        }
        mend(&format.model, table, &wishes)
            .filter(|it| format.is_readable(&it.text))
            .map(|it| (it.text, it.state.table))
    }
}
