//! Finds two inputs that differ by 1 in one number, and have different answers.
//!
//! A program that rounds wrongly, or has `<` for `<=`, is often wrong only beside such a step. For
//! example, a floating square root of N is off only just below a large square.

use crate::format::{Case, Format};
use crate::generate::Override;
use crate::generate::shapes::{Distribution, Known};
use crate::model::{Role, VarInfo};
use crate::number::Number::{self, Int};
use twinfall_core::choice::Choices;

/// Random cases meet every value of a narrower range anyway.
const MIN_RANGE: usize = 100;

fn is_wide(info: &VarInfo) -> bool {
    let is_value = info.role == Role::Word && !info.is_text && !info.is_size;
    is_value && info.made_places() == 0 && info.range.is_finite() && info.range.count() >= MIN_RANGE
}

impl Format {
    /// Whether any number has so many values that random cases may miss a step.
    pub fn has_wide_numbers(&self) -> bool {
        self.model.vars.iter().any(is_wide)
    }

    /// Changes one number of `input` by bisection, and gives the valid inputs on both sides of a step
    /// in `answer`. `None` if the values that were drawn have the same answer, or if each has its own.
    pub fn around_step(
        &self,
        input: &[u8],
        choices: &mut Choices<'_>,
        answer: &mut dyn FnMut(&Case) -> Option<Vec<u8>>,
    ) -> Option<[Case; 2]> {
        let (table, vars) = (self.table(input)?, &self.model.vars);
        let has_choice = |&it: &usize| is_wide(&vars[it]) && !table.values[it].is_empty();
        let wide = Vec::from_iter((0..vars.len()).filter(has_choice));
        let var = *wide.get(choices.below(wide.len().max(1)))?;
        let row = choices.below(table.values[var].len());
        let mut with = |number: &Number| {
            let text = self.mended(&table, &[Override::in_row(var, row, number.clone())])?;
            let case = Case { maxima: self.validate(&text).ok()?, text, obstacle: None };
            Some((answer(&case)?, case))
        };

        let distribution = choices.pick(&[Distribution::Uniform, Distribution::LogUniform]);
        let drawn = distribution.sample(choices, &vars[var].range, &Known::default());
        let own = table.values[var][row].number()?.clone();
        let (mut low, mut high) = (own.clone().min(drawn.clone()), own.max(drawn));
        let (mut below, mut above) = (with(&low)?, with(&high)?);
        if below.0 == above.0 || with(&(&high - &Int(1)))?.0 != above.0 {
            return None;
        }
        while &high - &low > Int(1) {
            let middle = (&low + &high).half();
            match with(&middle)? {
                side if side.0 == above.0 => (high, above) = (middle, side),
                side => (low, below) = (middle, side),
            }
        }
        Some([below.1, above.1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pairs that 50 draws find for a problem whose input is `K N`.
    fn steps(answer: fn(u64) -> u64) -> Vec<[u64; 2]> {
        let format = Format::parse("K N\n1 <= K <= 3\n1 <= N <= 10^18").unwrap();
        let n = |case: &Case| str::from_utf8(&case.text[2..]).unwrap().trim().parse().unwrap();
        let ask = &mut |case: &Case| Some(answer(n(case)).to_string().into_bytes());
        let find = |index| format.around_step(b"2 7\n", &mut Choices::seeded(1, index), ask);
        (0..50).filter_map(find).map(|pair| pair.each_ref().map(n)).collect()
    }

    #[test]
    fn both_sides_of_a_step_are_found() {
        let squares = steps(u64::isqrt);
        assert!(squares.iter().filter(|it| it[1] > 1 << 53).count() >= 20, "{squares:?}");
        assert!(squares.iter().all(|&[low, high]| low + 1 == high && high.isqrt().pow(2) == high));
        assert!(steps(|n| u64::from(n > 123_456_789)).contains(&[123_456_789, 123_456_790]));
    }

    #[test]
    fn an_answer_that_never_or_always_changes_has_no_step() {
        assert_eq!(steps(|_| 1).len() + steps(|n| n).len(), 0);
    }
}
