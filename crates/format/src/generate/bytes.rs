//! Works out how many bytes a row takes at least, given the values that the input has so far.

use super::INPUT_CAP;
use crate::model::{Block, Var, members};
use crate::state::State;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// Each number has as many digits as its bounds, and each row has every line of a `one of`.
    Estimate,
    /// No valid row is shorter.
    LowerBound,
    /// A lower bound for the rest of the current row, after this variable's word.
    RestAfter(Var),
}

/// An estimate, for choosing sizes that keep an input within its limit.
pub fn least_bytes(state: &mut State<'_>, block: Block) -> usize {
    row_bytes(state, block, Measure::Estimate)
}

pub fn row_bytes(state: &mut State<'_>, block: Block, measure: Measure) -> usize {
    let (model, row, is_estimate) = (state.model, state.rows[block], measure == Measure::Estimate);
    let current = if let Measure::RestAfter(var) = measure { Some(var) } else { None };
    let mut bytes = 0usize;
    for &var in &model.blocks[block].vars {
        if current.is_none_or(|it| var != it && state.table.values[var].len() <= row) {
            bytes = bytes.saturating_add(word_bytes(state, var, is_estimate));
        }
    }
    for inner in members(model.blocks[block].inner).skip(1) {
        let info = &model.blocks[inner];
        let is_to_come = |it| state.table.groups[inner].len() <= row && info.length != Some(it);
        if info.parent == block && current.is_none_or(is_to_come) {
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

/// The bytes of one word of a variable, including the space or the line break after it.
fn word_bytes(state: &mut State<'_>, var: Var, is_estimate: bool) -> usize {
    let info = &state.model.vars[var];
    let least = if info.is_text { info.range.low.count() } else { 1 };
    if !is_estimate {
        return if info.is_optional || least == 0 { 0 } else { least.saturating_add(1) };
    } else if !info.is_text {
        let digits = info.range.abs().high.bits() as usize * 3 / 10;
        return (digits + 2 + info.made_places()).min(INPUT_CAP);
    }
    let fixed = info.patterns.iter().find_map(|it| it.counts.get(it.pattern.fixed_by()?));
    fixed.map_or(least, |it| state.interval(it).low.count()).saturating_add(1)
}
