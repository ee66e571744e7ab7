//! Works out how many bytes a row takes at least, given the values that the input has so far.

use super::INPUT_CAP;
use crate::model::{Scope, Slot, members};
use crate::state::State;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// Each number has as many digits as its bounds, and each row has every line of a `one of`.
    Estimate,
    /// No valid row is shorter.
    LowerBound,
    /// A lower bound for the rest of the current row, after this variable's word.
    RestAfter(Slot),
}

/// An estimate, for choosing sizes that keep an input within its limit.
pub fn least_bytes(state: &mut State<'_>, scope: Scope) -> usize {
    row_bytes(state, scope, Measure::Estimate)
}

pub fn row_bytes(state: &mut State<'_>, scope: Scope, measure: Measure) -> usize {
    let (model, row, is_estimate) = (state.model, state.rows[scope], measure == Measure::Estimate);
    let current = if let Measure::RestAfter(slot) = measure { Some(slot) } else { None };
    let mut bytes = 0usize;
    for &slot in &model.scopes[scope].slots {
        if current.is_none_or(|it| slot != it && state.table.values[slot].len() <= row) {
            bytes = bytes.saturating_add(word_bytes(state, slot, is_estimate));
        }
    }
    for inner in members(model.scopes[scope].inner).skip(1) {
        let info = &model.scopes[inner];
        let is_to_come = |it| state.table.groups[inner].len() <= row && info.length != Some(it);
        if info.parent == scope && current.is_none_or(is_to_come) {
            let each = match measure {
                Measure::Estimate => row_bytes(state, inner, measure).max(1),
                _ => row_bytes(state, inner, Measure::LowerBound),
            };
            let count = state.interval(&info.count).low.count();
            bytes = bytes.saturating_add(count.saturating_mul(each));
        }
    }
    bytes
}

/// Includes the space or the line break after the word.
fn word_bytes(state: &mut State<'_>, slot: Slot, is_estimate: bool) -> usize {
    let info = &state.model.slots[slot];
    let least = if info.is_text { info.range.low.count() } else { 1 };
    if !is_estimate {
        return if info.is_optional || least == 0 { 0 } else { least.saturating_add(1) };
    } else if !info.is_text {
        return (info.range.abs().high.bits() as usize * 3 / 10 + 2 + info.made_places())
            .min(INPUT_CAP);
    }
    let fixed = info.patterns.iter().find_map(|it| it.counts.get(it.pattern.fixed_by()?));
    fixed.map_or(least, |it| state.interval(it).low.count()).saturating_add(1)
}
