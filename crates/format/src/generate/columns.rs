//! Makes a long group of plain numbers column by column, which is several times as quick as word by word.

use super::random::Random;
use super::{Chooser, Draft, Maker};
use crate::model::{Model, Scope, SlotInfo};
use crate::number::Number;
use crate::value::Value;

/// A shorter group is made word by word, since then its values may echo each other.
const LEAST_ROWS: usize = 1000;

/// Whether no word of a scope depends on another, other than through one plan for them all.
fn is_plain(model: &Model, scope: Scope) -> bool {
    let info = &model.scopes[scope];
    let is_free = |it: &SlotInfo| {
        !it.is_text && !it.is_size && it.varying.is_empty() && it.made_places() == 0
    };
    let mut properties = model.properties.iter().filter(|it| it.scope == scope);
    let first = properties.clone().next();
    info.counter.is_none()
        && model.takings.iter().all(|it| model.slots[it.taker].scope != scope)
        && info.slots.iter().all(|&slot| is_free(&model.slots[slot]))
        && properties.all(|it| {
            !it.slots.is_empty()
                && it.within == info.parent
                && first.is_some_and(|first| first.slots == it.slots)
        })
}

impl<C: Chooser> Maker<'_, '_, C> {
    /// Makes all rows of the group that has just begun, if it is of this kind. `end` follows each row.
    pub(super) fn columns(&mut self, scope: Scope, count: usize, end: char) -> bool {
        let model = self.draft.state.model;
        let is_wanted = count >= LEAST_ROWS && is_plain(model, scope);
        let Some(columns) =
            is_wanted.then(|| self.chooser.columns(&self.draft, scope, count)).flatten()
        else {
            return false;
        };
        let text = &mut self.draft.text;
        for row in 0..count {
            for (at, column) in columns.iter().enumerate() {
                column[row].write(0, text);
                text.push(if at + 1 == columns.len() { end } else { ' ' });
            }
            if text.len() > self.most_bytes {
                break;
            }
        }
        for (&slot, column) in model.scopes[scope].slots.iter().zip(columns) {
            let (values, column) =
                (&mut self.draft.state.table.values[slot], column.into_iter().map(Value::Number));
            // Collecting uses the column's own memory.
            if values.is_empty() { *values = column.collect() } else { values.extend(column) }
        }
        true
    }
}

impl Random<'_, '_> {
    pub(super) fn whole_columns(
        &mut self,
        draft: &Draft<'_>,
        scope: Scope,
        count: usize,
    ) -> Option<Vec<Vec<Number>>> {
        let (state, slots) = (&draft.state, &draft.state.model.scopes[scope].slots);
        let is_ready = |&slot: &usize| {
            let (range, first) = (&state.ranges[slot], state.table.values[slot].len());
            let has_property = state.model.properties.iter().any(|it| it.slots.contains(&slot));
            match self.plan(slot) {
                Some(plan) => {
                    (plan.meets_property || !has_property)
                        && plan.fills(first..first + count, range)
                }
                None => !has_property && !range.in_units(0).is_empty(),
            }
        };
        if self.rows[scope].repeats > 0 || !slots.iter().all(is_ready) {
            return None;
        }
        let column = |&slot: &usize| {
            let column = self.take_plan(slot, count).unwrap_or_else(|| {
                self.with_draw(
                    slot,
                    &self.units(state.model, slot, &state.ranges[slot]),
                    |choices, one| (0..count).map(|_| one(choices)).collect(),
                )
            });
            self.remember(&column[count - 1], slot);
            column
        };
        Some(slots.iter().map(column).collect())
    }
}
