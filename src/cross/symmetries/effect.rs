//! What a symmetry does to the answer, and whether two outputs are in line with that.

use crate::oracles::judges::Judges;
use crate::oracles::notation::are_alike;
use crate::oracles::overflow::integer;
use itertools::Itertools;
use twinfall_core::text::{number, words};
use twinfall_format::SymmetryKind;

/// Problems print this for "there is none", whatever the size of their numbers.
const NO_ANSWER: &[u8] = b"-1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The answer stays as it is.
    Unchanged,
    /// The answer has the same words in another order, as when each row has a line of its own.
    Reordered,
    /// Each number of the answer is multiplied as the input's numbers were.
    Multiplied,
}

fn is_multiple(judges: &Judges, old: &[u8], new: &[u8], factor: i64) -> bool {
    if (old == new && old == NO_ANSWER) || number(old).is_none() {
        return are_alike(judges, old, new);
    }
    match (integer(old), integer(new), number(new)) {
        (Some(old), Some(new), _) if judges.sample_decimals.is_none() => {
            old.checked_mul(factor.into()).is_none_or(|it| it == new)
        }
        // Dividing keeps the rounding error of the old output from growing.
        (_, _, Some(new)) => {
            are_alike(judges, old, format!("{:.12}", new / factor as f64).as_bytes())
        }
        _ => false,
    }
}

impl Effect {
    /// The effects that a kind of symmetry may have, the likeliest first.
    pub fn of(kind: SymmetryKind) -> &'static [Self] {
        match kind {
            SymmetryKind::Reorder => &[Self::Unchanged, Self::Reordered],
            SymmetryKind::Scale => &[Self::Unchanged, Self::Multiplied],
            _ => &[Self::Unchanged],
        }
    }

    /// Whether `new`, the output on an image, fits `old`, the output on its input. `amount` is the
    /// image's.
    pub fn holds(self, judges: &Judges, old: &[u8], new: &[u8], amount: i64) -> bool {
        match self {
            Self::Unchanged => are_alike(judges, old, new),
            Self::Reordered => {
                let sorted = |text| {
                    let by_value = |a: &&[u8], b: &&[u8]| {
                        let [x, y] = [a, b].map(|it| number(it).unwrap_or(f64::INFINITY));
                        x.total_cmp(&y).then(a.cmp(b))
                    };
                    words(text).sorted_by(by_value).collect_vec().join(&b' ')
                };
                are_alike(judges, &sorted(old), &sorted(new))
            }
            Self::Multiplied => {
                words(old).count() == words(new).count()
                    && words(old).zip(words(new)).all(|(a, b)| is_multiple(judges, a, b, amount))
            }
        }
    }

    /// Completes a sentence such as "Reversing A ...".
    pub fn verb(self) -> &'static str {
        match self {
            Self::Unchanged => "leaves the answer as it is",
            Self::Reordered => "only changes the order of the answer",
            Self::Multiplied => "multiplies the answer by that number",
        }
    }
}
