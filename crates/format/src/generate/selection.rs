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
    /// The variable and its partner in the row. `GRAPHS` is numbered on from the end of `PAIRS`.
    Pair,
    Labels,
    Direction,
    RowOrder,
    Word,
    /// 1 reverses the alphabet, or exchanges a grid's two values.
    Alphabet,
    Grid,
    /// The lines of a `one of`. `MIXES` is numbered on for each line that can be the favourite.
    Mix,
}

#[derive(Default)]
pub struct Selection {
    /// For each variable and each aspect that it has, an index into the aspect's table.
    pub shapes: Vec<[Option<usize>; Aspect::Mix as usize + 1]>,
    /// The value of each size, which is the same in all rows and tests.
    pub sizes: Vec<Option<Number>>,
    /// The fraction of its range that each other number may use, if that is limited.
    pub value_fraction: Option<f64>,
    /// If this is set, the input is only built until these sizes have a value, which goes in `sizes`.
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
