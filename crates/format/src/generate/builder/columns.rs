//! Builds a long group of plain integers column by column, which is several times as fast as word by word.

use super::Builder;
use crate::generate::partial::Strategy;
use crate::model::{Block, Model, VarInfo};
use crate::value::Value;

/// A shorter group is built word by word, so that its values can resemble the ones before them.
const MIN_ROWS: usize = 1000;

/// Whether no word of the group depends on another, except through properties of the same variables.
fn has_independent_words(model: &Model, block: Block) -> bool {
    let info = &model.blocks[block];
    let is_plain =
        |it: &VarInfo| !it.is_text && !it.is_size && it.varying.is_empty() && it.made_places() == 0;
    let mut properties = model.properties.iter().filter(|it| it.block == block);
    let first = properties.clone().next().map(|it| &it.vars);
    info.counter.is_none()
        && model.takings.iter().all(|it| model.vars[it.taker].block != block)
        && info.vars.iter().all(|&var| is_plain(&model.vars[var]))
        && properties
            .all(|it| !it.vars.is_empty() && it.within == info.parent && first == Some(&it.vars))
}

impl<S: Strategy> Builder<'_, '_, S> {
    /// Builds all rows of the group that has just begun, with `end` after each. Returns whether it could.
    pub(super) fn build_by_columns(&mut self, block: Block, count: usize, end: char) -> bool {
        if count < MIN_ROWS || !has_independent_words(self.model, block) {
            return false;
        }
        let Some(columns) = self.strategy.columns(&self.input, block) else { return false };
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
        for (&var, column) in self.model.blocks[block].vars.iter().zip(columns) {
            let values = &mut self.input.state.table.values[var];
            let column = column.into_iter().map(Value::Number);
            // Collecting reuses the column's own memory.
            if values.is_empty() { *values = column.collect() } else { values.extend(column) }
        }
        true
    }
}
