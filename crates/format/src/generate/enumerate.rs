//! Enumerates every input of a format, the shortest first.

use super::INPUT_CAP;
use super::builder::{AttemptLimits, build};
use super::bytes::{Measure, row_bytes};
use super::partial::{PartialInput, Strategy};
use crate::edits::graph::Sets;
use crate::interval::Interval;
use crate::model::{Block, Model, Property, Var, members};
use crate::number::Number::Int;
use crate::state::State;
use crate::syntax::Joint;
use crate::value::Value;

/// One step gives up after this many attempts that give no input of the wanted length, so that its
/// caller can check the time.
const MAX_DEAD_ENDS: usize = 256;

pub enum Step {
    Input(String),
    /// This step found no input, but later steps may.
    Nothing,
    End,
}

/// The choices of the current input, which are counted up like the digits of an odometer.
#[derive(Clone, Default)]
pub struct Enumeration {
    /// Each choice, and how many alternatives it had.
    digits: Vec<(usize, usize)>,
    /// How many of the digits the current input has used.
    used: usize,
    /// The length of the inputs that are being enumerated. All shorter ones are done.
    bytes: usize,
    /// A range was cut to stay within `bytes`, so a longer input may exist.
    was_cut: bool,
    has_ended: bool,
}

impl Enumeration {
    /// Every input that is shorter than this has been enumerated.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn step(&mut self, model: &Model) -> Step {
        for _ in 0..MAX_DEAD_ENDS {
            if self.has_ended {
                return Step::End;
            } else if self.digits.is_empty() {
                (self.bytes, self.was_cut) = (self.bytes + 1, false);
            }
            self.used = 0;
            let limits = AttemptLimits { most_bytes: INPUT_CAP, ..AttemptLimits::FULL };
            let text = build(model, self, limits).ok().map(|it| it.text);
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

    fn next_digit(&mut self, count: usize) -> usize {
        if self.used == self.digits.len() {
            self.digits.push((0, count));
        }
        self.used += 1;
        self.digits[self.used - 1].0
    }

    /// The most bytes that the next word can have, if all later words are as short as possible.
    fn room(&self, input: &mut PartialInput<'_>) -> usize {
        let (state, mut reserved) = (&mut input.state, 1usize);
        for block in members(state.open) {
            let (position, count) = state.position(block);
            let rest = row_bytes(state, block, Measure::RestAfter(input.var));
            // The later rows need not have the current row's values.
            let blind = state.blind;
            state.blind |= state.model.blocks[block].inner;
            let later =
                row_bytes(state, block, Measure::LowerBound).saturating_mul(count - position - 1);
            (state.blind, reserved) = (blind, reserved.saturating_add(rest).saturating_add(later));
        }
        self.bytes.saturating_sub(input.text.len().saturating_add(reserved))
    }
}

/// Whether the edges so far have no cycle, wherever a rule asks for a tree or a forest.
fn has_no_cycle(state: &mut State<'_>, block: Block) -> bool {
    let (model, last) = (state.model, state.rows[block]);
    let rows = last - state.position(block).0..=last;
    let is_forest = |it: &&Property| {
        matches!(it.joint, Joint::Tree | Joint::Forest)
            && it.vars.iter().all(|var| model.blocks[block].vars.contains(var))
    };
    model.properties.iter().filter(is_forest).all(|property| {
        let [from, to] = match property.vars[..] {
            [from, to] if state.meets(property.condition.as_ref()) => [from, to],
            _ => return true,
        };
        let values = &state.table.values;
        let ends =
            Vec::from_iter(rows.clone().flat_map(|row| [from, to].map(|var| &values[var][row])));
        let vertex = |end| ends.iter().position(|it| *it == end).unwrap_or(0);
        let mut sets = Sets::new(ends.len());
        let mut edges = ends.chunks(2).filter(|edge| !edge.contains(&&Value::Absent));
        edges.all(|edge| sets.join(vertex(edge[0]), vertex(edge[1])))
    })
}

impl Strategy for Enumeration {
    fn accepts_row(&mut self, input: &mut PartialInput<'_>, block: Block) -> bool {
        has_no_cycle(&mut input.state, block)
    }

    fn line(&mut self, _: &mut PartialInput<'_>, _: Var, lines: usize) -> usize {
        self.next_digit(lines)
    }

    fn value(&mut self, input: &mut PartialInput<'_>, range: Interval) -> Option<Value> {
        let (info, room) = (&input.state.model.vars[input.var], self.room(input) as i64);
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
            let (rule, counts) = input.patterns().into_iter().next()?;
            let lengths = (cut.low.count(), cut.high.count());
            let classes =
                rule.pattern.expand(&counts, lengths, &mut |count| self.next_digit(count));
            let letters = classes.iter().map(|it| it.letters[self.next_digit(it.letters.len())]);
            let word = Value::word(letters.collect());
            return input.accepts_word(&word, &cut).then_some(word);
        }
        let units = cut.in_units(places);
        let number =
            (&units.low + &self.next_digit(units.count().max(1)).into()).shifted(-(places as i64));
        Some(Value::Number(number)).filter(|it| input.broken_constraint(it).is_none())
    }
}
