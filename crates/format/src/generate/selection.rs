//! The shapes and sizes that a recipe selects, in the form in which the generator follows them.

use crate::interval::Interval;
use crate::model::{Model, Property, Var};
use crate::number::Number::{self, Int};

/// What a recipe can select for a variable. Each aspect has a table in `shapes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// A size, or a number that occurs once in a test.
    Number,
    Values,
    Order,
    /// The shape of the variable together with its partner in the row, such as the two ends of an
    /// edge. An index below `PAIRS.len()` is into `PAIRS`, and `PAIRS.len() + i` stands for
    /// `GRAPHS[i]`.
    Pair,
    Labels,
    Direction,
    RowOrder,
    Word,
    /// 1 reverses the alphabet, or exchanges a grid's two values.
    Alphabet,
    Grid,
    /// How the lines of a `one of` are mixed. The index `line * MIXES.len() + i` stands for
    /// `MIXES[i]` with `line` as the favoured line.
    Mix,
}

#[derive(Default)]
pub struct Selection {
    /// For each variable and each [`Aspect`] that it has, such as its order, the index of the
    /// selected shape in that aspect's table.
    pub shapes: Vec<[Option<usize>; Aspect::Mix as usize + 1]>,
    /// The value of each size, which is the same in all rows and tests.
    pub sizes: Vec<Option<Number>>,
    /// The fraction of its range that each other number may use, if that is limited.
    pub value_fraction: Option<f64>,
    /// The sizes whose values are still wanted, if the input is built only to find them. Each value
    /// goes into `sizes`, and building stops once all are found.
    pub sizes_to_find: Option<Vec<Var>>,
}

impl Selection {
    /// The part of `range` that a number may use at the recipe's scale.
    pub fn scaled_range(&self, model: &Model, var: Var, range: &Interval) -> Option<Interval> {
        let info = &model.vars[var];
        let fraction =
            self.value_fraction.filter(|_| !info.is_size && self.sizes[var].is_none())?;
        let most = fraction_of(&info.range.abs().high, fraction).max(Int(8));
        Some(Interval { low: range.nearest(-&most), high: range.nearest(most) })
    }
}

/// The number times `fraction`, rounded up to an integer.
pub fn fraction_of(number: &Number, fraction: f64) -> Number {
    let digits = 6 - fraction.log10().floor() as i32;
    let numerator = Int((fraction * 10f64.powi(digits)).round() as i64);
    (number * &numerator).shifted(-i64::from(digits)).ceiling()
}

pub fn properties_of(model: &Model, var: Var) -> impl Iterator<Item = &Property> {
    model.properties.iter().filter(move |it| it.vars.contains(&var))
}
