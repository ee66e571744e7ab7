//! Keeps the rows of a sorted list in order while they are made.

use crate::interval::Interval;
use crate::model::{Property, Var};
use crate::number::Number::Int;
use crate::state::State;
use crate::syntax::{Comparison, Joint};
use crate::value::Value;

/// The part of `range` that follows the previous row, and leaves room for the later ones.
pub fn ordered(state: &mut State<'_>, property: &Property, var: Var, range: Interval) -> Interval {
    let (Joint::Ordered(comparison), true) =
        (property.joint, state.meets(property.condition.as_ref()))
    else {
        return range;
    };
    let (info, (position, count)) = (&state.model.vars[var], state.position(property.block));
    let is_strict =
        matches!(comparison, Comparison::Less | Comparison::Greater) && property.vars.len() == 1;
    let step = Int(is_strict.into()).shifted(-(info.made_places() as i64));
    let room = &step * &if info.is_optional { 0 } else { count - position - 1 }.into();
    let previous =
        state.table.values[var].iter().rev().take(position.min(64)).find_map(Value::number);
    let whole = &state.ranges[var];
    range.intersect(match comparison.is_rising() {
        true => Interval {
            low: previous.map_or(whole.low.clone(), |it| it + &step),
            high: &whole.high - &room,
        },
        false => Interval {
            low: &whole.low + &room,
            high: previous.map_or(whole.high.clone(), |it| it - &step),
        },
    })
}
