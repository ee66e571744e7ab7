//! Builds probes, which are inputs that give one variable an extreme value, and asks the validator
//! about them.

use super::{LARGE_BYTES, Probe, Prober};
use crate::format::Format;
use crate::generate::{INPUT_CAP, Override, least_bytes};
use crate::infer::hypothesis::Rule;
use crate::infer::learned::LearnedFormat;
use crate::interval::Interval;
use crate::model::ROOT;
use crate::number::Number::{self, Int};
use crate::state::State;
use crate::value::Value;
use itertools::{Itertools, iproduct};
use twinfall_core::choice::Size;

/// When the validator is asked about a size of at least this, the input's other sizes are kept at
/// their minimum.
const LARGE_SIZE: i64 = 500;
/// The most rules in a chain such as `l <= r <= N` that are followed.
const MAX_CHAIN: usize = 4;
/// The number of ways in which `make_probe` can build a trial input for the validator.
pub const PROBE_WAYS: usize = 4;

/// The upper or the lower end of one variable's range. To treat both alike, values are given as
/// distances: these grow outwards, in units of the last decimal place.
#[derive(Clone, Copy)]
pub struct End {
    pub number: usize,
    pub is_upper: bool,
    pub places: i64,
}

/// What a trial input for the validator must have: a value at `distance` at this `end` of a
/// variable's range, while the `kept` rules hold too.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub end: End,
    pub distance: &'a Number,
    pub kept: &'a [Rule],
}

impl End {
    pub fn at(self, distance: &Number) -> Target<'_> {
        Target { end: self, distance, kept: &[] }
    }

    pub fn new(learned: &LearnedFormat, number: usize, is_upper: bool) -> Self {
        Self { number, is_upper, places: learned.schema.names[number].places() as i64 }
    }

    /// How far out this end of `range` lies.
    pub fn distance(self, range: &Interval) -> Number {
        if self.is_upper { range.high.clone() } else { -&range.low }.shifted(self.places).floor()
    }

    pub fn value(self, distance: &Number) -> Number {
        if self.is_upper { distance.clone() } else { -distance }.shifted(-self.places)
    }
}

/// Parses the learned format, if it lets the variable reach `distance` in an input that is not too
/// large.
fn affordable(learned: &LearnedFormat, Target { end, distance, .. }: Target<'_>) -> Option<Format> {
    let format = learned.format()?;
    let range = &format.model.vars[learned.schema.names[end.number].var].range;
    let is_small = || least_bytes(&mut State::new(&format.model), ROOT) <= 3 * INPUT_CAP;
    (end.distance(range) >= *distance && is_small()).then_some(format)
}

/// The variable that bounds a vertex number or a member of a permutation, and the gap to that
/// bound: N and 1 for `u < N`. `None` if the variable `number` is neither.
pub fn vertex_bound(learned: &LearnedFormat, number: usize) -> Option<(usize, i64)> {
    let is_needed = |rule: &&Rule| learned.rules.iter().any(|it| it.needs.contains(&rule.text));
    learned.rules.iter().filter(|it| it.subject == number).find(is_needed)?.ceiling
}

/// The variables that a rule puts above this one, each with the least difference: `r` and 0 for `l <= r`.
pub fn above(learned: &LearnedFormat, number: usize) -> Vec<(usize, Number)> {
    let names = &learned.schema.names;
    let is_rule = |&(other, (sign, _)): &(usize, (&str, i64))| {
        let text = format!("{} {sign} {}", names[number].term, names[other].term);
        learned.rules.iter().any(|it| it.text == text)
    };
    let unit = |gap: i64| Int(gap).shifted(-(names[number].places() as i64));
    let all = iproduct!(0..names.len(), [("<=", 0), ("<", 1)]);
    all.filter(is_rule).map(|(other, (_, gap))| (other, unit(gap))).collect()
}

/// Raises the variables that are above this one, such as `r` and `N` for `l`. The maker of inputs does
/// not do that for a variable of one kind of query, since an input need have no such query.
fn make_room_above(learned: &mut LearnedFormat, number: usize, value: &Number, steps: usize) {
    for (other, gap) in above(learned, number).into_iter().filter(|_| steps > 0) {
        let (least, range) = (value + &gap, &mut learned.domains[other].range);
        range.low = range.low.clone().max(least.clone()).min(range.high.clone());
        make_room_above(learned, other, &least, steps - 1);
    }
}

pub fn follow_vertex_bounds(learned: &mut LearnedFormat) {
    for number in 0..learned.domains.len() {
        learned.raise_to(number, vertex_bound(learned, number));
    }
}

impl Prober<'_> {
    /// The learned format with one variable's range moved to `distance`, or up to `slack` beyond.
    /// If `widens`, the other variables' ranges are widened to make room, except where the
    /// validator has already rejected that.
    pub(super) fn moved(&self, target: Target<'_>, widens: bool, slack: i64) -> LearnedFormat {
        let Target { end, distance, kept } = target;
        let (mut learned, value) = (self.learned.clone(), end.value(distance));
        kept.iter().for_each(|rule| learned.add_rule(rule, self.rules()));
        let domains = learned.domains.iter_mut().enumerate();
        for (number, domain) in domains.filter(|it| widens && !it.1.range.is_empty()) {
            let (name, range) = (&learned.schema.names[number], &mut domain.range);
            if !self.is_closed[number][1] && end.is_upper {
                let room = &(&value.abs().ceiling() + &Int(1)) * &Int(2);
                let is_held_back = name.is_size && !learned.schema.names[end.number].is_size;
                let room = if is_held_back { room.min(Int(self.most_size)) } else { room };
                range.high = range.high.clone().max(room);
            } else if !self.is_closed[number][0] && !end.is_upper {
                let is_positive =
                    name.term != name.text || (learned.schema.is_column(name) && value >= Int(1));
                let is_unsigned = name.is_size || value.sign() > 0;
                let least = if is_unsigned { Int(0) } else { &value.floor() - &Int(1) };
                range.low = range.low.clone().min(if is_positive { Int(1) } else { least });
            }
        }
        let further = end.value(&(distance + &Int(slack)));
        learned.domains[end.number].range =
            Interval { low: value.clone().min(further.clone()), high: value.max(further) };
        follow_vertex_bounds(&mut learned);
        learned
    }

    pub(super) fn is_possible(&self, target: Target<'_>, widens: bool) -> bool {
        affordable(&self.moved(target, widens, 0), target).is_some()
    }

    /// Asks the validator about an input in which the variable reaches `distance`. `None` if no way
    /// of building such an input works.
    pub(super) fn probe(&mut self, target: Target<'_>, first_way: usize) -> Option<bool> {
        let var = self.learned.schema.names[target.end.number].var;
        let is_far =
            |own: Interval| !own.is_empty() && target.end.distance(&own) >= *target.distance;
        for (widens, way) in iproduct!([false, true], first_way..first_way + PROBE_WAYS) {
            if self.validator.is_stopped() {
                break;
            }
            let made = self.make_probe(target, widens, way % PROBE_WAYS);
            if let Some(probe) =
                made.filter(|it| it.0.len() <= INPUT_CAP && is_far(it.1.range(var)))
            {
                return Some(self.ask(probe));
            }
        }
        None
    }

    /// Way 0 edits the shortest accepted input so that all of the variable's values are at
    /// `distance`. Way 1 edits only one value of another input. Way 2 generates a minimal case, and
    /// way 3 any small case.
    fn make_probe(&mut self, target: Target<'_>, widens: bool, way: usize) -> Option<Probe> {
        let (Target { end, distance, .. }, schema) = (target, self.learned.schema.clone());
        let (name, value) = (&schema.names[end.number], end.value(distance));
        // A rule such as `is prime` may forbid the exact value, so values slightly beyond it are
        // allowed too.
        let slack = if name.is_size && !end.is_upper {
            -distance.int()? - i64::from(name.term != name.text)
        } else {
            200
        };
        let is_single = way == 1 && !name.is_size;
        let mut learned = self.moved(target, widens, slack.min([200, 200, 0, 1][way]));
        if end.is_upper && schema.model().vars[name.var].is_optional {
            make_room_above(&mut learned, end.number, &value, MAX_CHAIN);
        }
        if is_single {
            let range = &mut learned.domains[end.number].range;
            *range = range.clone().hull(self.learned.domains[end.number].range.clone());
        }
        let format = affordable(&learned, target)?;
        if way >= 2 {
            let index = self.choices.draw(7) + if way == 2 { 4 } else { 20 };
            let is_quick = least_bytes(&mut State::new(&format.model), ROOT) <= 10 * LARGE_BYTES;
            return (way == 2 || is_quick).then(|| self.make(&format, Size::Small, index))?;
        }
        let fitting = self.accepted_with(name.var).into_iter();
        let is_large = name.is_size && value >= Int(LARGE_SIZE);
        let base = match way {
            0 => fitting.min_by_key(|&it| self.accepted[it].1)?,
            _ if is_large => fitting.filter(|&it| self.accepted[it].1 < 200).max_by_key(|&it| {
                self.accepted[it].0.values.iter().map(Vec::len).max().min(Some(3))
            })?,
            _ => self.pick_accepted(name.var)?,
        };
        let table = &self.accepted[base].0;
        let mut overrides = Vec::new();
        if is_single {
            let mut rows = table.values[name.var].iter().positions(|it| *it != Value::Absent);
            let row = if end.is_upper { rows.next_back() } else { rows.next() };
            overrides.push(Override { var: name.var, row, value: value.into() });
        } else if is_large && way == 0 {
            let sizes = schema.names.iter().filter(|it| it.is_size && !it.is_text());
            let others = sizes.map(|it| it.var).filter(|&it| it != name.var);
            overrides.extend(others.map(|var| Override::everywhere(var, Int(1))));
        } else if !name.is_text() {
            overrides.push(Override::everywhere(name.var, value));
        }
        format.mend(table, &overrides).map(Probe::from)
    }
}
