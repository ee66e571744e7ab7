//! Scales a recipe's input down from the limits: it lowers the large sizes, or else the values.

use crate::generate::selection::{Selection, fraction_of};
use crate::model::{Block, Model, Role, Var, bit, members};
use crate::number::Number::{self, Int};

/// A size up to this is not worth scaling.
const MAX_UNSCALED_SIZE: i64 = 8;
const MAX_UNSCALED_TESTS: i64 = 100;
const MAX_SPECIMEN_SIZE: i64 = 14;
const MAX_SPECIMEN_TESTS: i64 = 3;
/// This limit applies only where the values are scaled, because no size is large.
const MAX_SPECIMEN_VALUE: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// This fraction of the limits, up to 1.
    Part(f64),
    /// Small enough to read.
    Specimen,
}

/// The largest quantity that a scale changes.
#[derive(Clone, Debug)]
pub struct ScaledQuantity {
    pub name: String,
    /// The quantity's value in an input of full scale.
    pub at_full_scale: f64,
    /// The names of the other quantities that the scale changes.
    pub others: Vec<String>,
}

fn counts_rows_of(model: &Model, var: Var, block: Block) -> bool {
    model.blocks[block].count.vars & bit(var) != 0 || model.blocks[block].length == Some(var)
}

pub fn counts_tests(model: &Model, var: Var) -> bool {
    (0..model.blocks.len()).any(|it| model.blocks[it].is_tests && counts_rows_of(model, var, it))
}

/// Whether a variable is a size that can vary. The bound of a list's values, such as a number of
/// vertices, counts as one.
pub fn is_scalable_size(model: &Model, var: Var) -> bool {
    let info = &model.vars[var];
    let bounds = |other: Var| {
        let mut constraints = model.vars[other].steady.iter().map(|&it| &model.constraints[it]);
        model.is_column(other) && constraints.any(|it| it.node.vars & bit(var) != 0)
    };
    let is_bound =
        !model.is_column(var) && info.made_places() == 0 && (0..model.vars.len()).any(bounds);
    matches!(info.role, Role::Word | Role::Length)
        && (info.is_size || is_bound)
        && info.range.low < info.range.high
        && info.patterns.iter().all(|it| it.pattern.fixed_by().is_none())
}

/// The sizes that a scale changes. Of many short rows only the count is scaled, and of a few long
/// rows only the length. `full` has each size's value at full scale.
fn scaled_sizes(model: &Model, full: &[Option<Number>]) -> Vec<Var> {
    let is_around = |outer: Var, inner: Var| {
        members(model.block_of(inner).path).any(|it| counts_rows_of(model, outer, it))
    };
    let is_scaled = |&var: &Var| {
        let yields_to = |other: Var| {
            (is_around(other, var) && full[other] >= full[var])
                || (is_around(var, other) && full[other] > full[var])
        };
        let small = if counts_tests(model, var) { MAX_UNSCALED_TESTS } else { MAX_UNSCALED_SIZE };
        full[var] > Some(Int(small)) && !(0..full.len()).any(|it| it != var && yields_to(it))
    };
    (0..full.len()).filter(is_scaled).collect()
}

impl Scale {
    /// Sets the selection's sizes, and limits its values if no size is scaled.
    pub(super) fn apply(self, model: &Model, full: &[Option<Number>], selection: &mut Selection) {
        let scaled = scaled_sizes(model, full);
        let least = scaled.iter().filter_map(|&it| full[it].as_ref()).min();
        let fraction = match (self, least) {
            (Self::Part(fraction), _) => fraction,
            (Self::Specimen, Some(least)) => MAX_UNSCALED_SIZE as f64 / least.count() as f64,
            (Self::Specimen, None) => {
                scaled_quantity(model, full).map_or(1.0, |it| MAX_SPECIMEN_VALUE / it.at_full_scale)
            }
        };
        for (var, size) in full.iter().enumerate() {
            let Some(size) = size else { continue };
            let mut size =
                if scaled.contains(&var) { fraction_of(size, fraction) } else { size.clone() };
            if self == Self::Specimen {
                let is_outer = counts_tests(model, var) && full.iter().flatten().count() > 1;
                size = size.min(Int(if is_outer { MAX_SPECIMEN_TESTS } else { MAX_SPECIMEN_SIZE }));
            }
            selection.sizes[var] = Some(size);
        }
        selection.value_fraction = (scaled.is_empty() && fraction < 1.0).then_some(fraction);
    }
}

/// The largest size that a scale changes, such as N. If no size is large, it is the variable with
/// the greatest upper bound instead, such as a number that is to be factored.
pub fn scaled_quantity(model: &Model, full: &[Option<Number>]) -> Option<ScaledQuantity> {
    let mut vars = scaled_sizes(model, full);
    if vars.is_empty() {
        let is_large_value = |&var: &Var| {
            let info = &model.vars[var];
            let is_value = info.role == Role::Word && !info.is_text && full[var].is_none();
            is_value && info.range.high > Int(MAX_UNSCALED_SIZE)
        };
        vars.extend((0..full.len()).filter(is_large_value));
    }
    let value = |var: Var| full[var].as_ref().unwrap_or(&model.vars[var].range.high);
    let &largest = vars.iter().rev().max_by_key(|&&it| (model.vars[it].is_size, value(it)))?;
    let others = vars.iter().filter(|&&it| it != largest).map(|&it| model.measure_of(it)).collect();
    let at_full_scale =
        value(largest).to_string().parse().ok().filter(|it: &f64| it.is_finite())?;
    Some(ScaledQuantity { name: model.measure_of(largest), at_full_scale, others })
}
