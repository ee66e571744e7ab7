//! How large an input is, name by name.

use crate::format::Format;
use crate::model::Role;
use crate::number::Number::{self, Int};
use crate::state::State;
use crate::value::Value;

/// A case has small numbers if no size is above the first of these, and no other value above the second.
const SMALL: [i64; 2] = [8, 100];

/// For each slot, its greatest absolute value or length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extent(Vec<Number>);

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

    fn get(&self, slot: usize) -> &Number {
        self.0.get(slot).unwrap_or(&Int(0))
    }

    /// Makes it hold another input too.
    pub fn widen(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), Int(0));
        self.0
            .iter_mut()
            .zip(&other.0)
            .filter(|(own, other)| **own < **other)
            .for_each(|(own, other)| *own = other.clone());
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

impl Format {
    /// The extent of the cases that any brute force can be trusted with.
    pub fn small_extent(&self) -> Extent {
        self.extent_within(SMALL)
    }

    /// As [`Self::small_extent`], with values that are no larger than sizes.
    pub fn tiny_extent(&self) -> Extent {
        self.extent_within([SMALL[0]; 2])
    }

    fn extent_within(&self, most: [i64; 2]) -> Extent {
        let small = |it: &crate::model::SlotInfo| match it.role {
            Role::Choice | Role::Counter => Number::Infinity,
            _ => Int(most[usize::from(!it.is_size)]).max(it.range.abs().low),
        };
        Extent(self.model.slots.iter().map(small).collect())
    }

    /// Whether every size is at its lower bound, or next to it.
    pub fn is_least(&self, extent: &Extent) -> bool {
        self.model
            .slots
            .iter()
            .enumerate()
            .all(|(slot, it)| !it.is_size || *extent.get(slot) <= &it.range.abs().low + &Int(1))
    }

    /// A rule that leaves out an input, by the name in which it goes furthest beyond what is `known`.
    pub fn rule_against(&self, extent: &Extent, known: &Extent) -> Option<String> {
        let is_beyond = |&slot: &usize| {
            extent.get(slot) > known.get(slot) && self.model.slots[slot].role != Role::Choice
        };
        let slot = (0..self.model.slots.len())
            .filter(is_beyond)
            .max_by_key(|&slot| extent.get(slot).bits().saturating_sub(known.get(slot).bits()))?;
        Some(format!("{} <= {}", self.model.measure_of(slot), known.get(slot)))
    }

    /// The sizes of an extent, as in `N = 20, M = 100`, and its other names where they are below `whole`.
    pub fn describe(&self, extent: &Extent, whole: &Extent) -> String {
        let mut parts = Vec::new();
        for (slot, info) in self
            .model
            .slots
            .iter()
            .enumerate()
            .filter(|it| matches!(it.1.role, Role::Word | Role::Length))
        {
            let is_own =
                info.steady.is_empty() && extent.get(slot).bits() + 1 < whole.get(slot).bits();
            let is_size = info.is_size
                && info.range.count() > 1
                && info.patterns.iter().all(|it| it.pattern.fixed_by().is_none());
            if is_size || (is_own && !info.is_text) {
                parts.push(format!(
                    "{} = {}",
                    self.model.measure_of(slot),
                    Value::Number(extent.get(slot).clone())
                ));
            }
        }
        parts.dedup();
        parts.join(", ")
    }
}
