//! Measures how large an input is, variable by variable, so that inputs can be compared by size.

use crate::number::Number::{self, Int};
use crate::state::State;
use crate::value::Value;

/// The greatest absolute value, or length, that each variable has in an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maxima(pub(crate) Vec<Number>);

impl Maxima {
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

    pub(crate) fn get(&self, var: usize) -> &Number {
        self.0.get(var).unwrap_or(&Int(0))
    }

    /// Raises each maximum to the other's, where that is greater.
    pub fn widen(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), Int(0));
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = other.max(own).clone());
    }

    /// Whether any number of the input, or the length of any string, is above `bound`.
    pub fn has_more_than(&self, bound: i64) -> bool {
        self.0.iter().any(|it| *it > Int(bound))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().enumerate().all(|(var, own)| own <= other.get(var))
    }

    /// Whether every maximum is at least the geometric mean of its values in `from` and `to`.
    pub fn is_halfway(&self, from: &Self, to: &Self) -> bool {
        to.0.iter().enumerate().all(|(var, to)| {
            let (own, from) = (self.get(var), from.get(var));
            own >= to || (from.sign() > 0 && own * own >= from * to)
        })
    }

    /// Keeps only the maxima that exceed those of `other`, and sets the rest to 0. If none does,
    /// all are kept.
    pub fn beyond(&self, other: &Self) -> Self {
        let own = |(var, own): (usize, &Number)| {
            if own > other.get(var) { own.clone() } else { Int(0) }
        };
        if self.is_within(other) {
            self.clone()
        } else {
            Self(self.0.iter().enumerate().map(own).collect())
        }
    }
}
