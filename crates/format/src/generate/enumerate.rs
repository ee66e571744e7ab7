//! Makes every input of a format, the shortest first.

use super::{Chooser, Draft, Effort, make};
use crate::edits::graph::Sets;
use crate::interval::Interval;
use crate::model::{Block, Model, Property, Var, members};
use crate::number::Number::Int;
use crate::state::State;
use crate::syntax::Joint;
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
            let text = make(model, self, Effort { most_bytes: super::INPUT_CAP, ..Effort::FULL })
                .ok()
                .map(|it| it.text);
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
    fn room(&self, draft: &mut Draft<'_>, focus: Var) -> usize {
        let (state, mut owed) = (&mut draft.state, 1usize);
        for block in members(state.open) {
            let (position, count) = state.position(block);
            let row = state.rows[block];
            let rest = least_bytes(state, block, Some((row, focus)));
            let blind = state.blind;
            state.blind |= state.model.blocks[block].inner;
            let later = (count - position - 1).saturating_mul(least_bytes(state, block, None));
            (state.blind, owed) = (blind, owed.saturating_add(rest).saturating_add(later));
        }
        self.bytes.saturating_sub(draft.text.len().saturating_add(owed))
    }
}

/// The fewest bytes of a row, or of what is left of one that is `begun` and has this focus.
fn least_bytes(state: &mut State<'_>, block: Block, begun: Option<(usize, Var)>) -> usize {
    let (model, mut bytes) = (state.model, 0usize);
    for &var in model.blocks[block].vars.iter().filter(|&&it| !model.vars[it].is_optional) {
        let info = &model.vars[var];
        if begun.is_none_or(|(row, focus)| var != focus && state.table.values[var].len() <= row) {
            let letters = if info.is_text { info.range.low.count() } else { 1 };
            bytes = bytes.saturating_add(letters).saturating_add(usize::from(letters > 0));
        }
    }
    let inner = members(model.blocks[block].inner).skip(1);
    for inner in inner.filter(|&it| model.blocks[it].parent == block) {
        let is_focus = |focus| model.blocks[inner].length == Some(focus);
        if begun
            .is_none_or(|(row, focus)| state.table.groups[inner].len() <= row && !is_focus(focus))
        {
            let count = state.interval(&model.blocks[inner].count).low.count();
            bytes = bytes.saturating_add(count.saturating_mul(least_bytes(state, inner, None)));
        }
    }
    bytes
}

/// Whether the edges of a block's rows so far can still be part of a forest, where they must be.
fn has_no_cycle(state: &mut State<'_>, block: Block) -> bool {
    let (model, last) = (state.model, state.rows[block]);
    let rows = last - state.position(block).0..=last;
    let is_forest = |it: &&Property| {
        matches!(it.joint, Joint::Tree | Joint::Forest)
            && it.vars.iter().all(|var| model.blocks[block].vars.contains(var))
    };
    model.properties.iter().filter(is_forest).all(|property| {
        let (&[from, to], true) = (&property.vars[..], state.meets(property.condition.as_ref()))
        else {
            return true;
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

impl Chooser for Enumeration {
    fn accepts_row(&mut self, draft: &mut Draft<'_>, block: Block) -> bool {
        has_no_cycle(&mut draft.state, block)
    }

    fn line(&mut self, _: &mut Draft<'_>, _: Var, lines: usize) -> usize {
        self.pick(lines)
    }

    fn value(&mut self, draft: &mut Draft<'_>, var: Var, range: Interval) -> Option<Value> {
        let (info, room) = (&draft.state.model.vars[var], self.room(draft, var) as i64);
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
            let (rule, counts) = draft.patterns(var).into_iter().next()?;
            let classes =
                rule.pattern.expand(&counts, (cut.low.count(), cut.high.count()), &mut |count| {
                    self.pick(count)
                });
            let word = Value::word(
                classes.iter().map(|it| it.letters[self.pick(it.letters.len())]).collect(),
            );
            return draft.accepts_word(var, &word, &cut).then_some(word);
        }
        let units = cut.in_units(places);
        let number =
            (&units.low + &self.pick(units.count().max(1)).into()).shifted(-(places as i64));
        Some(Value::Number(number)).filter(|it| draft.objection(var, it).is_none())
    }
}
