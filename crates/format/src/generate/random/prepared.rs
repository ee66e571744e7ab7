//! Values that are prepared for a whole group before its rows are built. A shape needs that, and so
//! does a property such as `tree`. The builder still checks each value against the rules.

use super::Random;
use crate::generate::partial::Columns;
use crate::generate::selection::properties_of;
use crate::model::{Block, Var};
use crate::number::Number;
use crate::state::State;
use std::mem::swap;

/// A row that has failed this often gives up the prepared values that a property needs.
const MAX_TRIES_WITH_PREPARED: usize = 12;

/// What the prepared values are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The values only form a shape, such as a sorted list that no rule asks for, so a row may take
    /// other values.
    Shape,
    /// A property such as `sorted` needs the values in exactly this order.
    Sequence,
    /// A property such as `distinct` needs the values, but in any order. So a row whose own value
    /// breaks a rule takes a later row's value.
    Set,
    /// Like `Set`, and the row's two values may be exchanged too.
    Edges([Var; 2]),
}

pub struct Prepared {
    first_row: usize,
    /// There may be more values than rows.
    values: Vec<Number>,
    /// The values expire when this block has begun more than this many rows.
    lifetime: (Block, u64),
    purpose: Purpose,
}

impl Prepared {
    #[inline]
    pub fn value(&self, row: usize) -> Option<&Number> {
        self.values.get(row.wrapping_sub(self.first_row))
    }

    /// Whether a row that has failed this often must still take its prepared value.
    pub fn is_required(&self, failures: usize) -> bool {
        matches!(self.purpose, Purpose::Set | Purpose::Edges(_))
            && failures < MAX_TRIES_WITH_PREPARED
    }
}

impl Random<'_, '_> {
    pub(super) fn prepared(&self, var: Var) -> Option<&Prepared> {
        let prepared = self.settings[var].prepared.as_ref();
        prepared.filter(|it| self.rows[it.lifetime.0].begun == it.lifetime.1)
    }

    /// Keeps `columns` for the current row of `within`. They are in units of the last decimal place.
    pub(super) fn prepare(
        &mut self,
        state: &State<'_>,
        vars: &[Var],
        columns: Columns,
        within: Block,
        purpose: Purpose,
    ) {
        let lifetime = (within, self.rows[within].begun);
        for (&var, mut values) in vars.iter().zip(columns) {
            let (settings, first_row) = (&mut self.settings[var], state.table.values[var].len());
            if settings.places > 0 {
                values.iter_mut().for_each(|it| *it = it.shifted(-(settings.places as i64)));
            }
            settings.prepared = Some(Prepared { first_row, values, lifetime, purpose });
        }
    }

    /// After a row has failed, turns its edge around or exchanges its values with a later row's, in turns.
    pub(super) fn change_prepared_row(&mut self, block: Block, row: usize) {
        let (vars, later) = (&self.model.blocks[block].vars, self.choices.draw(u32::MAX.into()));
        let mut prepared = Vec::new();
        for (var, settings) in self.settings.iter_mut().enumerate() {
            let own = settings.prepared.as_mut().filter(|_| vars.contains(&var));
            prepared.extend(own.filter(|it| it.is_required(0) && it.value(row).is_some()));
        }
        let is_edge = |it: &&mut Prepared| matches!(it.purpose, Purpose::Edges(_));
        if self.rows[block].failures % 2 == 1 && prepared.iter().any(is_edge) {
            prepared.retain(is_edge);
            while let Some(a) = prepared.pop() {
                if let Some(b) = prepared.iter_mut().find(|it| it.purpose == a.purpose) {
                    swap(&mut a.values[row - a.first_row], &mut b.values[row - b.first_row]);
                }
            }
        }
        for Prepared { values, first_row, .. } in prepared {
            let (at, left) = (row - *first_row, *first_row + values.len() - row);
            values.swap(at, at + later as usize % left);
        }
    }

    /// All values of a group whose words are independent, unless some must be checked one by one.
    pub(super) fn whole_columns(&mut self, state: &State<'_>, block: Block) -> Option<Columns> {
        let (vars, count) = (&self.model.blocks[block].vars, state.position(block).1);
        let is_ready = |&var: &Var| {
            let range = &state.ranges[var];
            let has_property = properties_of(self.model, var).count() > 0;
            let Some(Prepared { first_row, values, purpose, .. }) = self.prepared(var) else {
                return !has_property && !range.in_units(0).is_empty();
            };
            (*purpose != Purpose::Shape || !has_property)
                && *first_row == state.table.values[var].len()
                && values.get(..count).is_some_and(|it| it.iter().all(|it| range.contains(it)))
        };
        if self.rows[block].repeated_eighths > 0 || !vars.iter().all(is_ready) {
            return None;
        }
        let column = |&var: &Var| {
            let is_current = self.prepared(var).is_some();
            let mut column = match self.settings[var].prepared.take_if(|_| is_current) {
                Some(prepared) => prepared.values,
                None => self.list(var, &state.ranges[var], count).sample(self.choices, count),
            };
            column.truncate(count);
            self.known.remember(&column[count - 1], var);
            column
        };
        Some(vars.iter().map(column).collect())
    }
}
