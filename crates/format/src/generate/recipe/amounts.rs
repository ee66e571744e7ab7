//! How large each size is at the limits, and at a smaller scale.

use super::traits::is_column;
use crate::generate::numbers::{next_prime, uniform};
use crate::interval::Interval;
use crate::model::{Block, Model, Role, Var, bit, members};
use crate::number::Number::{self, Int};
use twinfall_core::choice::Choices;

/// A size up to this is not worth scaling, and neither is a count of tests up to the next.
const SMALL_SIZE: i64 = 8;
const FEW_TESTS: i64 = 100;
/// No size of a specimen is larger.
const SPECIMEN_SIZE: i64 = 14;
/// Nor is any value, where the values are scaled.
const SPECIMEN_VALUE: f64 = 100.0;

type Amount = fn(&mut Choices<'_>, &Interval) -> Number;

/// The first so many suit a size.
pub const SIZE_AMOUNTS: usize = 7;

pub const AMOUNTS: [(&str, Amount); 13] = [
    ("is at its greatest", |_, range| range.high.clone()),
    ("is at its least", |_, range| range.low.clone()),
    ("is half its greatest", |_, range| range.high.half()),
    ("is the square root of its greatest", |_, range| range.high.abs().square_root()),
    ("is a tenth of its greatest", |_, range| range.high.shifted(-1).floor()),
    ("is 2", |_, _| Int(2)),
    ("is 10", |_, _| Int(10)),
    ("is random", uniform),
    ("is its greatest prime", |_, range| next_prime(&range.high, -1, range).unwrap_or(Int(2))),
    ("has many divisors", |_, range| with_many_divisors(&range.high)),
    ("is one below its greatest", |_, range| &range.high - &Int(1)),
    ("is its greatest power of two", |_, range| power_of_two(&range.high)),
    ("is one below a power of two", |_, range| &power_of_two(&range.high) - &Int(1)),
];

fn power_of_two(most: &Number) -> Number {
    Int(2).power(&(most.bits().saturating_sub(1) as usize).into()).unwrap_or(Int(1))
}

/// Each factor in turn is the one that adds the most divisors for its size.
pub fn with_many_divisors(most: &Number) -> Number {
    let factors =
        [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 2, 2, 2];
    factors
        .into_iter()
        .fold(Int(1), |all, it| Some(&all * &Int(it)).filter(|it| it <= most).unwrap_or(all))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// This part of the limits, up to 1.
    Part(f64),
    /// Small enough to read.
    Specimen,
}

/// The largest quantity that a scale changes.
#[derive(Clone, Debug)]
pub struct Lead {
    pub name: String,
    /// Its value at the limits.
    pub peak: f64,
    /// The others that change with it.
    pub others: Vec<String>,
}

/// The value of each size, and the part of its range that each other number may use.
pub struct Scaled {
    pub amounts: Vec<Option<Number>>,
    pub part_of_values: f64,
}

fn counts(model: &Model, var: Var, block: Block) -> bool {
    model.blocks[block].count.vars & bit(var) != 0 || model.blocks[block].length == Some(var)
}

pub fn counts_tests(model: &Model, var: Var) -> bool {
    (0..model.blocks.len()).any(|it| model.blocks[it].is_tests && counts(model, var, it))
}

/// Whether a variable is a size, or bounds a column as a number of vertices does.
pub fn has_peak(model: &Model, var: Var) -> bool {
    let info = &model.vars[var];
    let bounds = |other: Var| {
        let mut constraints = model.vars[other].steady.iter().map(|&it| &model.constraints[it]);
        is_column(model, other) && constraints.any(|it| it.node.vars & bit(var) != 0)
    };
    let is_bound =
        !is_column(model, var) && info.made_places() == 0 && (0..model.vars.len()).any(bounds);
    matches!(info.role, Role::Word | Role::Length)
        && (info.is_size || is_bound)
        && info.range.low < info.range.high
        && info.patterns.iter().all(|it| it.pattern.fixed_by().is_none())
}

pub fn part_of(number: &Number, part: f64) -> Number {
    let digits = 6 - part.log10().floor() as i32;
    (number * &Int((part * 10f64.powi(digits)).round() as i64))
        .shifted(-i64::from(digits))
        .ceiling()
}

/// Of many short rows only their count is scaled, and of a few long ones only their length.
fn scaled_vars(model: &Model, peaks: &[Option<Number>]) -> Vec<Var> {
    let is_around = |outer: Var, inner: Var| {
        members(model.block_of(inner).path).any(|it| counts(model, outer, it))
    };
    let is_scaled = |&var: &Var| {
        let yields_to = |other: Var| {
            (is_around(other, var) && peaks[other] >= peaks[var])
                || (is_around(var, other) && peaks[other] > peaks[var])
        };
        let small = if counts_tests(model, var) { FEW_TESTS } else { SMALL_SIZE };
        peaks[var] > Some(Int(small)) && !(0..peaks.len()).any(|it| it != var && yields_to(it))
    };
    (0..peaks.len()).filter(is_scaled).collect()
}

pub fn scaled(model: &Model, peaks: &[Option<Number>], scale: Scale) -> Scaled {
    let (vars, mut amounts) = (scaled_vars(model, peaks), peaks.to_vec());
    let least = vars.iter().filter_map(|&it| peaks[it].as_ref()).min().map_or(1, Number::count);
    let part = match scale {
        Scale::Part(part) => part,
        Scale::Specimen => (SMALL_SIZE as f64 / least as f64).min(1.0),
    };
    for (var, amount) in amounts.iter_mut().enumerate() {
        let Some(amount) = amount else { continue };
        if vars.contains(&var) {
            *amount = part_of(amount, part);
        }
        if scale == Scale::Specimen {
            let is_outer = counts_tests(model, var) && peaks.iter().flatten().count() > 1;
            *amount = amount.clone().min(Int(if is_outer { 3 } else { SPECIMEN_SIZE }));
        }
    }
    let part_of_values = match scale {
        _ if !vars.is_empty() => 1.0,
        Scale::Part(part) => part,
        Scale::Specimen => lead(model, peaks).map_or(1.0, |it| (SPECIMEN_VALUE / it.peak).min(1.0)),
    };
    Scaled { amounts, part_of_values }
}

/// Where no size is large, it is the greatest value, as for a number that is to be factored.
pub fn lead(model: &Model, peaks: &[Option<Number>]) -> Option<Lead> {
    let mut vars = scaled_vars(model, peaks);
    if vars.is_empty() {
        let is_value = |&var: &Var| {
            let info = &model.vars[var];
            info.role == Role::Word
                && !info.is_text
                && peaks[var].is_none()
                && info.range.high > Int(SMALL_SIZE)
        };
        vars.extend((0..peaks.len()).filter(is_value));
    }
    let peak = |var: Var| peaks[var].as_ref().unwrap_or(&model.vars[var].range.high);
    let first = vars.iter().copied().rev().max_by_key(|&it| (model.vars[it].is_size, peak(it)))?;
    let others = vars.iter().filter(|&&it| it != first).map(|&it| model.measure_of(it)).collect();
    let peak = peak(first).to_string().parse().ok().filter(|it: &f64| it.is_finite())?;
    Some(Lead { name: model.measure_of(first), peak, others })
}
