//! How large an input is, name by name.

use crate::number::Number::{self, Int};
use crate::state::State;
use crate::value::Value;

/// For each slot, its greatest absolute value or length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extent(pub(crate) Vec<Number>);

impl Extent {
    pub(crate) fn of(state: &State<'_>) -> Self {
        let greatest = |values: &Vec<Value>| {
            let (mut most, mut wide) = (0, Int(0));
            for value in values {
                match value {
                    Value::Number(Int(number)) => most = most.max(number.saturating_abs()),
                    other => wide = wide.max(other.magnitude().ceiling()),
                }
            }
            wide.max(Int(most))
        };
        Self(state.table.values.iter().map(greatest).collect())
    }

    pub(crate) fn get(&self, slot: usize) -> &Number {
        self.0.get(slot).unwrap_or(&Int(0))
    }

    /// Makes it hold another input too.
    pub fn widen(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), Int(0));
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = other.max(own).clone());
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().enumerate().all(|(slot, own)| own <= other.get(slot))
    }

    /// Whether it is at least halfway from one extent to another in each name, on a scale of ratios.
    pub fn is_halfway(&self, from: &Self, to: &Self) -> bool {
        to.0.iter().enumerate().all(|(slot, to)| {
            let (own, from) = (self.get(slot), from.get(slot));
            own >= to || (from.sign() > 0 && own * own >= from * to)
        })
    }

    /// Only the names in which it goes beyond another extent, or all of them if it does in none.
    pub fn beyond(&self, other: &Self) -> Self {
        let own = |(slot, own): (usize, &Number)| {
            if own > other.get(slot) { own.clone() } else { Int(0) }
        };
        if self.is_within(other) {
            self.clone()
        } else {
            Self(self.0.iter().enumerate().map(own).collect())
        }
    }
}
