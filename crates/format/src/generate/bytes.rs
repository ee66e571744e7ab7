//! Works out how many bytes a row takes at least, given the values that the input has so far.

use super::INPUT_CAP;
use crate::model::{Scope, Slot, members};
use crate::state::State;

#[derive(Clone, Copy)]
enum Measure {
    /// Each number has as many digits as its bounds, and each row has every line of a `one of`.
    WideNumbers,
    /// No valid row is shorter.
    Strict,
}

/// An estimate, for choosing sizes that keep an input within its limit.
pub fn least_bytes(state: &mut State<'_>, scope: Scope) -> usize {
    row_bytes(state, scope, Measure::WideNumbers, None)
}

/// A true lower bound. If a row is `begun`, it covers only what follows the given variable's word.
pub fn strict_least_bytes(state: &mut State<'_>, scope: Scope, begun: Option<Slot>) -> usize {
    row_bytes(state, scope, Measure::Strict, begun)
}

fn row_bytes(state: &mut State<'_>, scope: Scope, measure: Measure, begun: Option<Slot>) -> usize {
    let (model, row, mut bytes) = (state.model, state.rows[scope], 0usize);
    for &slot in &model.scopes[scope].slots {
        if begun.is_none_or(|current| slot != current && state.table.values[slot].len() <= row) {
            bytes = bytes.saturating_add(word_bytes(state, slot, measure));
        }
    }
    for inner in members(model.scopes[scope].inner).skip(1) {
        let info = &model.scopes[inner];
        let is_to_come = |it| state.table.groups[inner].len() <= row && info.length != Some(it);
        if info.parent == scope && begun.is_none_or(is_to_come) {
            let least = usize::from(matches!(measure, Measure::WideNumbers));
            let each = row_bytes(state, inner, measure, None).max(least);
            bytes =
                bytes.saturating_add(state.interval(&info.count).low.count().saturating_mul(each));
        }
    }
    bytes
}

/// Includes the space or the line break after the word.
fn word_bytes(state: &mut State<'_>, slot: Slot, measure: Measure) -> usize {
    let info = &state.model.slots[slot];
    let letters = match measure {
        Measure::Strict if info.is_optional || (info.is_text && info.range.low.sign() == 0) => {
            return 0;
        }
        Measure::Strict if info.is_text => info.range.low.count(),
        Measure::Strict => 1,
        Measure::WideNumbers if info.is_text => {
            let fixed = info.patterns.iter().find_map(|it| it.counts.get(it.pattern.fixed_by()?));
            fixed.map_or(info.range.low.count(), |it| state.interval(it).low.count())
        }
        Measure::WideNumbers => {
            (info.range.abs().high.bits() as usize * 3 / 10 + 1 + info.made_places()).min(INPUT_CAP)
        }
    };
    letters.saturating_add(1)
}
