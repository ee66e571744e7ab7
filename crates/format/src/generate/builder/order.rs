//! Keeps the rows of a sorted list in order while they are built.

use crate::interval::Interval;
use crate::model::{Property, Var};
use crate::number::Number::Int;
use crate::state::State;
use crate::syntax::{Comparison, Joint};
use crate::value::Value;

/// The part of `range` that comes after the previous row's value, and leaves room for the later rows.
pub fn range_in_order(
    state: &mut State<'_>,
    property: &Property,
    var: Var,
    range: Interval,
) -> Interval {
    let comparison = match property.joint {
        Joint::Ordered(comparison) if state.meets(property.condition.as_ref()) => comparison,
        _ => return range,
    };
    let (info, (position, count)) = (&state.model.vars[var], state.position(property.block));
    let is_strict =
        matches!(comparison, Comparison::Less | Comparison::Greater) && property.vars.len() == 1;
    let step = Int(is_strict.into()).shifted(-(info.made_places() as i64));
    let room = &step * &if info.is_optional { 0 } else { count - position - 1 }.into();
    let previous =
        state.table.values[var].iter().rev().take(position.min(64)).find_map(Value::number);
    let Interval { low, high } = &state.ranges[var];
    range.intersect(if comparison.is_rising() {
        Interval { low: previous.map_or(low.clone(), |it| it + &step), high: high - &room }
    } else {
        Interval { low: low + &room, high: previous.map_or(high.clone(), |it| it - &step) }
    })
}
