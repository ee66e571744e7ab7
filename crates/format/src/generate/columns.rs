//! Makes a long group of plain numbers column by column, which is several times as quick as word by word.

use super::random::Random;
use super::{Chooser, Draft, Maker};
use crate::model::{Block, Model, VarInfo};
use crate::number::Number;
use crate::value::Value;

/// A shorter group is made word by word, since then its values may echo each other.
const LEAST_ROWS: usize = 1000;

/// Whether no word of a block depends on another, other than through one plan for them all.
fn is_plain(model: &Model, block: Block) -> bool {
    let info = &model.blocks[block];
    let is_free =
        |it: &VarInfo| !it.is_text && !it.is_size && it.varying.is_empty() && it.made_places() == 0;
    let mut properties = model.properties.iter().filter(|it| it.block == block);
    let first = properties.clone().next();
    info.counter.is_none()
        && model.takings.iter().all(|it| model.vars[it.taker].block != block)
        && info.vars.iter().all(|&var| is_free(&model.vars[var]))
        && properties.all(|it| {
            !it.vars.is_empty()
                && it.within == info.parent
                && first.is_some_and(|first| first.vars == it.vars)
        })
}

impl<C: Chooser> Maker<'_, '_, C> {
    /// Makes all rows of the group that has just begun, if it is of this kind. `end` follows each row.
    pub(super) fn columns(&mut self, block: Block, count: usize, end: char) -> bool {
        let model = self.draft.state.model;
        let is_wanted = count >= LEAST_ROWS && is_plain(model, block);
        let Some(columns) =
            is_wanted.then(|| self.chooser.columns(&self.draft, block, count)).flatten()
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
        for (&var, column) in model.blocks[block].vars.iter().zip(columns) {
            let (values, column) =
                (&mut self.draft.state.table.values[var], column.into_iter().map(Value::Number));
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
        block: Block,
        count: usize,
    ) -> Option<Vec<Vec<Number>>> {
        let (state, vars) = (&draft.state, &draft.state.model.blocks[block].vars);
        let is_ready = |&var: &usize| {
            let (range, first) = (&state.ranges[var], state.table.values[var].len());
            let has_property = state.model.properties.iter().any(|it| it.vars.contains(&var));
            match self.plan(var) {
                Some(plan) => {
                    (plan.meets_property || !has_property)
                        && plan.fills(first..first + count, range)
                }
                None => !has_property && !range.in_units(0).is_empty(),
            }
        };
        if self.rows[block].repeats > 0 || !vars.iter().all(is_ready) {
            return None;
        }
        let column = |&var: &usize| {
            let column = self.take_plan(var, count).unwrap_or_else(|| {
                self.with_draw(
                    var,
                    &self.units(state.model, var, &state.ranges[var]),
                    |choices, one| (0..count).map(|_| one(choices)).collect(),
                )
            });
            self.remember(&column[count - 1], var);
            column
        };
        Some(vars.iter().map(column).collect())
    }
}
