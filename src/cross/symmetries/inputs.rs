//! The inputs on which symmetries are tried. They depend only on the format and the samples.

use crate::oracles::judges::Sample;
use itertools::Itertools;
use twinfall_core::choice::{Choices, Size};
use twinfall_format::{CaseSpec, Format, Recipes, Scale};

pub const MAX_SMALL_BYTES: usize = 2000;
/// This many inputs of each kind are drawn. Those that repeat another, or are too large, are left out.
const VARIED_INPUTS: u64 = 600;
const PLAIN_INPUTS: u64 = 100;
/// A format's first cases have every size at its minimum, which leaves little to change.
const FIRST_INDEX: u64 = 12;
/// The largest size of a plain input, such as the length of its list.
const PLAIN_SIZE: f64 = 30.0;

fn small_and_distinct(inputs: impl Iterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    inputs.filter(|it| it.len() <= MAX_SMALL_BYTES).unique().collect()
}

/// Inputs like a search's, in turn with variations of the samples. Those have the rare answers, and
/// the small numbers with which the parts of an input bear on each other.
pub fn varied(format: &Format, samples: &[Sample]) -> Vec<Vec<u8>> {
    let draw = |number: u64| {
        let (choices, round) = (&mut Choices::seeded(0, number), number / 2);
        if number.is_multiple_of(2) {
            let size = if round % 4 == 1 { Size::Medium } else { Size::Small };
            format.try_generate(
                choices,
                CaseSpec { size, index: FIRST_INDEX + round, constants: &[] },
            )
        } else {
            let sample = &samples[(round as usize).checked_rem(samples.len())?].input;
            format.vary(Some(sample).filter(|it| it.len() <= MAX_SMALL_BYTES)?, choices, &[])
        }
    };
    small_and_distinct((0..VARIED_INPUTS).filter_map(draw).map(|it| it.text))
}

/// Random inputs with no shape.
pub fn plain(format: &Format) -> Vec<Vec<u8>> {
    let recipes = Recipes::new(format, &[]);
    let draw = |seed| {
        let recipe = recipes.with_one_test(&recipes.plain(seed));
        let full_size = recipes.scaled_quantity(&recipe)?.at_full_scale;
        recipes.make(&recipe, Scale::Part((PLAIN_SIZE / full_size).min(1.0)))
    };
    small_and_distinct((0..PLAIN_INPUTS).filter_map(draw))
}
