//! Makes every input of a format, the shortest first.

use super::{Chooser, Draft, make};
use crate::interval::Interval;
use crate::model::{Model, Slot, members};
use crate::number::Number::Int;
use crate::value::Value;

/// One step gives up after so many dead ends, so that its caller can look at the clock.
const DEAD_ENDS: usize = 256;

pub enum Step {
    Input(String),
    /// There was none in a while, but more may follow.
    Nothing,
    End,
}

/// The choices of the current input, which are counted up like the digits of an odometer.
#[derive(Clone, Default)]
pub struct Enumeration {
    /// Each choice, and how many there were to choose from.
    digits: Vec<(usize, usize)>,
    used: usize,
    /// The length of the inputs that are being made. All shorter ones have been.
    bytes: usize,
    /// A longer input may exist.
    was_cut: bool,
    has_ended: bool,
}

impl Enumeration {
    /// Every input that is shorter than this has been made.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn step(&mut self, model: &Model) -> Step {
        for _ in 0..DEAD_ENDS {
            if self.has_ended {
                return Step::End;
            } else if self.digits.is_empty() {
                (self.bytes, self.was_cut) = (self.bytes + 1, false);
            }
            self.used = 0;
            let text = make(model, self, super::INPUT_CAP).ok().map(|it| it.text);
            self.was_cut |= text.as_ref().is_some_and(|it| it.len() > self.bytes);
            while self.digits.pop_if(|(chosen, count)| *chosen + 1 == *count).is_some() {}
            self.digits.last_mut().into_iter().for_each(|it| it.0 += 1);
            self.has_ended = self.digits.is_empty() && !self.was_cut;
            if let Some(text) = text.filter(|it| it.len() == self.bytes) {
                return Step::Input(text);
            }
        }
        Step::Nothing
    }

    fn pick(&mut self, count: usize) -> usize {
        if self.used == self.digits.len() {
            self.digits.push((0, count));
        }
        self.used += 1;
        self.digits[self.used - 1].0
    }

    /// The most bytes that the focus can have, with the least for the words that are sure to follow.
    fn room(&self, draft: &Draft<'_>, focus: Slot) -> usize {
        let (state, mut owed) = (&draft.state, 1usize);
        for scope in members(state.open) {
            let (position, count) = state.position(scope);
            for &slot in state.model.scopes[scope]
                .slots
                .iter()
                .filter(|&&it| !state.model.slots[it].is_optional)
            {
                let info = &state.model.slots[slot];
                let rows = count
                    - position
                    - usize::from(
                        slot == focus || state.table.values[slot].len() > state.rows[scope],
                    );
                let each = if info.is_text && info.range.low == Int(0) { 0 } else { 2 };
                owed = owed.saturating_add(rows.saturating_mul(each));
            }
        }
        self.bytes.saturating_sub(draft.text.len().saturating_add(owed))
    }
}

impl Chooser for Enumeration {
    fn line(&mut self, _: &mut Draft<'_>, _: Slot, lines: usize) -> usize {
        self.pick(lines)
    }

    fn value(&mut self, draft: &mut Draft<'_>, slot: Slot, range: Interval) -> Option<Value> {
        let (info, room) = (&draft.state.model.slots[slot], self.room(draft, slot) as i64);
        let places = info.made_places();
        let fitting = match info.is_length() {
            true => Interval::new(0, room + i64::from(!info.is_text)),
            false if room == 0 => Interval::EMPTY,
            false => {
                let largest = |digits| &Int(1).shifted(digits) - &Int(1).shifted(-(places as i64));
                Interval { low: -&largest(room - 1), high: largest(room) }
            }
        };
        let cut = range.clone().intersect(fitting);
        self.was_cut |= cut != range;
        if cut.is_empty() {
            return None;
        } else if info.is_text {
            let (rule, counts) = draft.patterns(slot).into_iter().next()?;
            let classes =
                rule.pattern.expand(&counts, (cut.low.count(), cut.high.count()), &mut |count| {
                    self.pick(count)
                });
            let word = Value::word(
                classes.iter().map(|it| it.letters[self.pick(it.letters.len())]).collect(),
            );
            return draft.accepts_word(slot, &word, &cut).then_some(word);
        }
        let units = cut.in_units(places);
        let number =
            (&units.low + &self.pick(units.count().max(1)).into()).shifted(-(places as i64));
        Some(Value::Number(number)).filter(|it| draft.objection(slot, it).is_none())
    }
}
