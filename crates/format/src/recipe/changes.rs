//! Small changes to an input at the limits, with which the search climbs towards slower inputs.
//!
//! A recipe gives a number only a few values, such as its greatest or its half. These changes reach
//! the others: from `40 500 3`, one may give `40 310 3` and the next `40 310 0`.

use super::Recipes;
use super::scale::{counts_tests, is_scalable_size};
use crate::generate::Override;
use crate::generate::selection::Aspect;
use crate::generate::shapes::numbers::{Distribution, Known, uniform};
use crate::interval::Interval;
use crate::model::Var;
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::vary::Changer;
use twinfall_core::choice::Choices;

/// In a longer input, one value of a list is too small a part to change the cost measurably.
pub const MAX_CHANGED_BYTES: usize = 4000;
/// The values that all other numbers get while one is at its greatest.
const SMALL_VALUES: [i64; 3] = [1, 0, 2];

impl Recipes<'_> {
    /// The numbers that occur once in a test, sizes included.
    fn single_numbers(&self) -> impl Iterator<Item = Var> {
        let numbers = self.dimensions.all.iter().filter(|it| it.aspect == Aspect::Number);
        numbers.map(|it| it.var).filter(|&it| !self.format.model.vars[it].is_text)
    }

    fn changed(&self, table: &Table, overrides: &[Override]) -> Option<Vec<u8>> {
        self.format.mended(table, overrides).filter(|it| self.format.validate(it).is_ok())
    }

    /// A valid input near `input`, unless the changes that were drawn give none.
    pub fn change(&self, input: &[u8], choices: &mut Choices<'_>) -> Option<Vec<u8>> {
        let (model, singles) = (&self.format.model, Vec::from_iter(self.single_numbers()));
        let is_short = input.len() <= MAX_CHANGED_BYTES;
        let table = self.format.table(input)?;
        let changer = Changer { model, table: &table, constants: self.constants };
        let columns = Vec::from_iter((0..model.vars.len()).filter(|it| !singles.contains(it)));
        let mut overrides = Vec::new();
        for _ in 0..choices.pick(&[1, 1, 1, 2, 2, 3]) {
            if is_short && !columns.is_empty() && (singles.is_empty() || choices.chance(3, 4)) {
                let var = choices.pick(&columns);
                let rows = table.values[var].len();
                for _ in 0..choices.pick(&[1, 1, 2, 1 + rows / 8]) {
                    overrides.extend(changer.change(var, choices));
                }
            } else if !singles.is_empty() {
                let var = choices.pick(&singles);
                let old = table.present(var).next().and_then(|it| it.number());
                let new = match old {
                    // Without the other tests, one test has all the room that a shared bound gives.
                    Some(old) if counts_tests(model, var) && *old > Int(1) => Some(Int(1)),
                    _ => old.map(|old| moved(old, &model.vars[var].range, choices)),
                };
                overrides.extend(new.map(|it| Override::everywhere(var, it)));
            }
        }
        self.changed(&table, &overrides).filter(|it| it != input)
    }

    /// `input` with new values for all its single numbers but its sizes, as another place to climb
    /// from. The first values of `index` put one number at its greatest and make the others small,
    /// since a search has most to explore when it has a long way to go and little to start with.
    pub fn restart(
        &self,
        input: &[u8],
        index: usize,
        choices: &mut Choices<'_>,
    ) -> Option<Vec<u8>> {
        let model = &self.format.model;
        let vars = Vec::from_iter(self.single_numbers().filter(|&it| !is_scalable_size(model, it)));
        let greatest = vars[index.checked_rem(vars.len())?];
        let small = SMALL_VALUES.get(index / vars.len());
        let (tiny, any) = (Distribution::Tiny(choices.pick(&[1, 2, 5])), Distribution::Mixed);
        let usual = choices.pick(&[&tiny, &tiny, &Distribution::LogUniform, &any]).clone();
        let mut value = |var: Var| {
            let range = &model.vars[var].range;
            let integers = range.in_units(0);
            match small {
                _ if var == greatest || integers.is_empty() => range.high.clone(),
                Some(&small) => range.nearest(Int(small)),
                None => {
                    let own = if choices.chance(1, 5) { &any } else { &usual };
                    own.sample(choices, &integers, &Known::default())
                }
            }
        };
        let overrides = Vec::from_iter(vars.iter().map(|&it| Override::everywhere(it, value(it))));
        self.changed(&self.format.table(input)?, &overrides)
    }
}

/// Moves a number up or down. Steps of each length in digits are about equally likely, so that a
/// climb can both cross a wide range and settle on one value.
fn moved(old: &Number, range: &Interval, choices: &mut Choices<'_>) -> Number {
    let new = match choices.below(8) {
        0 => choices.pick(&[&range.low, &range.high]).clone(),
        1 => Int(choices.between(0..=3) as i64),
        2 => choices.pick(&[old.half(), old + old]),
        _ => {
            let bits = choices.below((&range.high - &range.low).ceiling().bits().max(1) as usize);
            let longest = Int(2).power(&bits.into()).unwrap_or(Int(1));
            let step = uniform(choices, &Interval { low: Int(1), high: longest });
            if choices.chance(1, 2) { old + &step } else { old - &step }
        }
    };
    range.nearest(new)
}
