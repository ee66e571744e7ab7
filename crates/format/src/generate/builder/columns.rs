//! Builds a long group of plain integers column by column, which is several times as fast as word by word.

use super::Builder;
use crate::generate::partial::Strategy;
use crate::model::{Model, Scope, SlotInfo};
use crate::value::Value;

/// A shorter group is built word by word, so that its values can resemble the ones before them.
const MIN_ROWS: usize = 1000;

/// Whether no word of the group depends on another, except through properties of the same variables.
fn has_independent_words(model: &Model, scope: Scope) -> bool {
    let info = &model.scopes[scope];
    let is_plain = |it: &SlotInfo| {
        !it.is_text && !it.is_size && it.varying.is_empty() && it.made_places() == 0
    };
    let mut properties = model.properties.iter().filter(|it| it.scope == scope);
    let first = properties.clone().next().map(|it| &it.slots);
    info.counter.is_none()
        && model.takings.iter().all(|it| model.slots[it.taker].scope != scope)
        && info.slots.iter().all(|&slot| is_plain(&model.slots[slot]))
        && properties
            .all(|it| !it.slots.is_empty() && it.within == info.parent && first == Some(&it.slots))
}

impl<S: Strategy> Builder<'_, '_, S> {
    /// Builds all rows of the group that has just begun, with `end` after each. Returns whether it could.
    pub(super) fn build_by_columns(&mut self, scope: Scope, count: usize, end: char) -> bool {
        if count < MIN_ROWS || !has_independent_words(self.model, scope) {
            return false;
        }
        let Some(columns) = self.strategy.columns(&self.input, scope) else { return false };
        let text = &mut self.input.text;
        for row in 0..count {
            for (at, column) in columns.iter().enumerate() {
                column[row].write(0, text);
                text.push(if at + 1 == columns.len() { end } else { ' ' });
            }
            if text.len() > self.most_bytes {
                break;
            }
        }
        for (&slot, column) in self.model.scopes[scope].slots.iter().zip(columns) {
            let values = &mut self.input.state.table.values[slot];
            let column = column.into_iter().map(Value::Number);
            // Collecting reuses the column's own memory.
            if values.is_empty() { *values = column.collect() } else { values.extend(column) }
        }
        true
    }
}
