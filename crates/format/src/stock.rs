//! What is left of a name's values for another that `is taken from` it.

use crate::model::Taking;
use crate::state::State;
use crate::value::Value;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Stock {
    left: BTreeMap<Value, usize>,
    /// How many rows of the holder, and of the taker, are accounted for.
    done: [usize; 2],
}

impl Stock {
    /// Accounts for all that comes before the taker's current row.
    pub fn update(&mut self, state: &State<'_>, taking: &Taking) {
        let (model, within) = (state.model, taking.within);
        let scope_of = |slot: usize| model.slots[slot].scope;
        let row = state.rows[scope_of(taking.taker)];
        for (side, slot) in [taking.holder, taking.taker].into_iter().enumerate() {
            let rows = state.table.rows_within(model, scope_of(slot), within, state.rows[within]);
            let end = if scope_of(slot) == scope_of(taking.taker) { row } else { rows.end };
            let new = state.table.values[slot].get(rows.start + self.done[side]..end);
            for value in new.into_iter().flatten() {
                self.done[side] += 1;
                match (side, self.left.get_mut(value)) {
                    _ if *value == Value::Absent => {}
                    (0, _) => *self.left.entry(value.clone()).or_default() += 1,
                    (_, Some(count @ 2..)) => *count -= 1,
                    _ => drop(self.left.remove(value)),
                }
            }
        }
    }

    /// The wish if that is left, or else a neighbour of it.
    pub fn nearest(&self, wish: &Value) -> Option<&Value> {
        self.left.range(wish..).next().or(self.left.last_key_value()).map(|it| it.0)
    }
}
