//! The values of an input, or of as much of one as has been read or made.

use crate::interval::Interval;
use crate::model::{Line, Mask, Model, ROOT, Scope, Slot, bit, members};
use crate::number::Number;
use crate::value::Value;
use foldhash::HashSet;
use itertools::Itertools;
use std::ops::Range;

/// The row of a scope that is not being read, made or checked. It stands for any row.
pub const ANY_ROW: usize = usize::MAX;

#[derive(Clone, Debug)]
pub struct Group {
    /// While it is being made, these are the rows that it will have.
    pub rows: Range<usize>,
    /// It is a list in a kind of line that its row does not have.
    pub is_absent: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// For each slot, its value in each row of its scope.
    pub values: Vec<Vec<Value>>,
    /// For each scope, its group in each row of its parent.
    pub groups: Vec<Vec<Group>>,
}

impl Table {
    /// A slot's values in the rows that have one.
    pub fn present(&self, slot: Slot) -> impl Iterator<Item = &Value> {
        self.values[slot].iter().filter(|it| **it != Value::Absent)
    }

    /// The least and the greatest of a slot's numbers, or of the lengths of its words.
    pub fn range(&self, slot: Slot) -> Interval {
        let measure =
            |it: &Value| it.number().cloned().unwrap_or_else(|| Number::from(it.letters().len()));
        let ends = self.present(slot).map(measure).minmax().into_option();
        ends.map_or(Interval::EMPTY, |(low, high)| Interval { low, high })
    }
    /// The rows of `scope` that lie within one row of `outer`, as far as they have been begun.
    pub fn rows_within(
        &self,
        model: &Model,
        scope: Scope,
        outer: Scope,
        row: usize,
    ) -> Range<usize> {
        let inner = members(model.scopes[scope].path & !model.scopes[outer].path);
        inner.fold(row..row.saturating_add(1), |rows, scope| {
            let groups = &self.groups[scope];
            let end = groups.last().map_or(0, |it| it.rows.end);
            let start = |row: usize| groups.get(row).map_or(end, |it| it.rows.start);
            start(rows.start)..start(rows.end)
        })
    }
}

/// A result that a node keeps between evaluations.
#[derive(Clone)]
pub enum Cache {
    Empty,
    /// A fold over these rows of a scope, or `None` if no row has a term.
    Fold(Scope, Range<usize>, Option<Value>),
    /// A slot's values in these rows of a scope.
    Set(Scope, Range<usize>, HashSet<Value>),
}

pub struct State<'a> {
    pub model: &'a Model,
    pub table: Table,
    /// The current row of each scope.
    pub rows: Vec<usize>,
    /// The scopes whose current group is not finished.
    pub open: Mask,
    /// The scopes whose current row is taken for any row.
    pub blind: Mask,
    /// What is known of the values, or lengths, that are yet to come.
    pub ranges: Vec<Interval>,
    /// The values of a constraint's indices, where they have one.
    pub indices: Vec<Option<i64>>,
    /// The slot whose value in the current row is being chosen.
    pub focus: Option<Slot>,
    /// The values that the focus is supposed to have.
    pub trial: Option<Interval>,
    /// The optional slots that the current line has.
    pub coming: Mask,
    /// Every name is taken to be present.
    pub is_all_present: bool,
    /// A row leaves the later rows their share of a sum.
    pub shares_sums: bool,
    /// Picks among the alternatives of an `or`. Without it, all are kept.
    pub branch: Option<usize>,
    pub caches: Vec<Cache>,
}

impl<'a> State<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut rows = vec![ANY_ROW; model.scopes.len()];
        rows[ROOT] = 0;
        Self {
            model,
            table: Table {
                values: vec![Vec::new(); model.slots.len()],
                groups: vec![Vec::new(); model.scopes.len()],
            },
            rows,
            open: bit(ROOT),
            blind: 0,
            ranges: model.slots.iter().map(|it| it.range.clone()).collect(),
            indices: Vec::new(),
            focus: None,
            trial: None,
            coming: 0,
            is_all_present: false,
            shares_sums: false,
            branch: None,
            caches: vec![Cache::Empty; model.caches],
        }
    }

    #[inline]
    pub fn row(&self, scope: Scope) -> usize {
        if self.blind >> scope & 1 == 1 { ANY_ROW } else { self.rows[scope] }
    }

    /// The group of a scope in its parent's current row, if that has been begun.
    #[inline]
    pub fn group(&self, scope: Scope) -> Option<&Group> {
        self.table.groups[scope].get(self.row(self.model.scopes[scope].parent))
    }

    /// The number of the current row in its group, and how many rows that has.
    pub fn position(&self, scope: Scope) -> (usize, usize) {
        self.group(scope)
            .filter(|_| scope != ROOT)
            .map_or((0, 1), |it| (self.rows[scope].wrapping_sub(it.rows.start), it.rows.len()))
    }

    /// Begins a group of so many rows, and returns them.
    pub fn open_group(&mut self, scope: Scope, count: usize) -> Range<usize> {
        let groups = &mut self.table.groups[scope];
        let start = groups.last().map_or(0, |it| it.rows.end);
        let rows = start..start.saturating_add(count);
        groups.push(Group { rows: rows.clone(), is_absent: false });
        self.open |= bit(scope);
        rows
    }

    pub fn close_group(&mut self, scope: Scope) {
        self.open &= !bit(scope);
        self.rows[scope] = ANY_ROW;
    }

    /// Goes to a new row, and gives its counter its value.
    #[inline]
    pub fn begin_row(&mut self, scope: Scope, row: usize) {
        self.rows[scope] = row;
        let info = &self.model.scopes[scope];
        if let Some(counter) = info.counter {
            let first = self.interval(&info.first).low;
            let value = &first + &self.position(scope).0.into();
            self.table.values[counter].push(Value::Number(value));
        }
    }

    /// Notes that the current row has the line `chosen` of a `one of`, and so lacks the others' names.
    pub fn choose_line(&mut self, choice: Slot, lines: &[Line], chosen: usize) {
        let scope = self.model.slots[choice].scope;
        self.table.values[choice].push(Value::Number(chosen.into()));
        self.coming = lines[chosen].slots;
        for slot in members(lines.iter().fold(0, |all, line| all | line.slots) & !self.coming) {
            let own = self.model.slots[slot].scope;
            if own == scope {
                self.table.values[slot].push(Value::Absent);
            } else if self.model.scopes[own].slots[0] == slot {
                self.open_group(own, 0);
                self.close_group(own);
                self.table.groups[own].last_mut().into_iter().for_each(|it| it.is_absent = true);
            }
        }
    }

    /// Takes back the values of these slots in the current row of `scope`, and the groups of the scopes `inner` in it.
    pub fn take_back(&mut self, scope: Scope, slots: Mask, inner: Mask) {
        let model = self.model;
        let end = |state: &Self, own: Scope| match own == scope {
            true => state.rows[scope],
            false => state.table.groups[own].last().map_or(0, |it| it.rows.end),
        };
        for own in members(inner) {
            let end = end(self, model.scopes[own].parent);
            self.table.groups[own].truncate(end);
            self.close_group(own);
        }
        for slot in members(slots) {
            let end = end(self, model.slots[slot].scope);
            self.table.values[slot].truncate(end);
        }
        for cache in &mut self.caches {
            if matches!(cache, Cache::Fold(own, ..) | Cache::Set(own, ..) if inner & bit(*own) != 0)
            {
                *cache = Cache::Empty;
            }
        }
    }

    /// Makes a slot the focus, before any input is begun.
    pub fn suppose(&mut self, slot: Slot) {
        self.focus = Some(slot);
        let info = &self.model.slots[slot];
        self.coming = if info.companions == Mask::MAX { bit(slot) } else { info.companions };
    }
}
