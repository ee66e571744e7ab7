//! Weighs the kinds of slip by what the failure looks like. An overflow, for one, needs large numbers.

use crate::evidence::Evidence;
use crate::verdict::{Check, Verdict};
use twinfall_core::shrink::READABLE_BYTES;
use twinfall_core::text::{number, words};
use twinfall_mutants::{Mutant, Slip, Source};

pub struct Symptoms {
    /// The largest number in the input and in the two outputs, without its sign.
    largest_input: f64,
    largest_output: f64,
    has_reals: bool,
    is_negative: bool,
    lacks_sign: bool,
    is_crash: bool,
    is_long: bool,
    is_relation: bool,
}

impl Symptoms {
    pub fn of(evidence: &Evidence) -> Self {
        let outputs =
            [&evidence.actual[..], evidence.expected.as_deref().unwrap_or_default()].join(&b' ');
        let largest =
            |text: &[u8]| words(text).filter_map(number).map(f64::abs).fold(0.0, f64::max);
        let has_negative = |text: &[u8]| words(text).filter_map(number).any(|it| it < 0.0);
        Self {
            largest_input: largest(&evidence.input),
            largest_output: largest(&outputs),
            has_reals: words(&outputs).any(|it| it.contains(&b'.') && number(it).is_some()),
            is_negative: has_negative(&evidence.actual),
            lacks_sign: has_negative(&outputs) && !has_negative(&evidence.actual),
            is_crash: evidence.verdict == Verdict::RuntimeError,
            is_relation: evidence.check == Check::Relation,
            is_long: evidence.input.len() > READABLE_BYTES,
        }
    }

    /// The mutants of the code that `is_reached`, the likeliest first.
    pub fn mutants(&self, source: &Source, is_reached: &dyn Fn(usize) -> bool) -> Vec<Mutant> {
        // Only the cross-check itself could tell whether a mutant meets it.
        let mut mutants = if self.is_relation { Vec::new() } else { source.mutants(is_reached) };
        mutants.iter_mut().for_each(|it| it.chance *= self.factor(it.slip));
        mutants.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        mutants
    }

    /// How much likelier than usual a slip is, given these symptoms.
    fn factor(&self, slip: Slip) -> f64 {
        let has_large_input = self.largest_input >= 1000.0 || self.is_long;
        let has_large_output = self.largest_output >= 1e8;
        match slip {
            Slip::Type if has_large_output => 8.0,
            Slip::Type if has_large_input || self.has_reals => 3.0,
            Slip::Type => 0.05,
            Slip::Modulus if has_large_output || self.is_negative => 4.0,
            Slip::Modulus => 0.3,
            Slip::Length if self.is_crash || self.is_long => 10.0,
            Slip::Length => 0.5,
            // If the output should be negative and is not, an initial 0 may stand for minus infinity.
            Slip::Constant if self.lacks_sign => 4.0,
            // The case is minimal, so if it has large numbers, small ones do not show the bug.
            Slip::Constant if has_large_input || has_large_output => 4.0,
            _ => 1.0,
        }
    }
}
