//! The single changes that a symmetry is made of.

use super::parts::{Part, Parts};
use crate::interval::Interval;
use crate::model::Var;
use crate::number::Number::{self, Int};
use crate::value::Value;
use itertools::Itertools;
use twinfall_core::choice::Choices;

/// A step that can be made in many ways is made in this many.
const VARIANTS: usize = 4;
/// Items are numbered anew only if there are at most this many, since that takes a table of them.
const MAX_RENUMBERED_ITEMS: usize = 10_000;

/// A new order for a list. It depends only on the list's length and on the variant, so parallel
/// lists stay in step with each other and with the numbers that point into them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Reversed,
    Rotated,
    /// So many elements at the start and at the end stay where they are.
    Shuffled {
        first: usize,
        last: usize,
    },
}

impl Order {
    pub const SHUFFLED: Self = Self::Shuffled { first: 0, last: 0 };

    /// The new position of each element.
    fn positions(self, length: usize, variant: usize) -> Vec<usize> {
        let mut positions = Vec::from_iter(0..length);
        match self {
            _ if length < 2 => {}
            Self::Reversed => positions.reverse(),
            Self::Rotated => positions
                .rotate_left([1, length - 1, length / 2, length.div_ceil(3)][variant % VARIANTS]),
            Self::Shuffled { first, last } => {
                let moved = &mut positions[first..(length - last).max(first)];
                let mut choices = Choices::seeded(variant as u64, moved.len() as u64);
                // Even variants are one cycle, which moves every element.
                for end in (1..moved.len()).rev() {
                    moved.swap(end, choices.below(end + variant % 2));
                }
            }
        }
        positions
    }
}

/// The greatest value of a variable, if that is another variable plus a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ceiling {
    pub var: Var,
    /// The number of lists and `repeat`s around that other variable.
    pub depth: usize,
    pub shift: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Moves the elements of a variable's lists at this depth.
    Move {
        var: Var,
        depth: usize,
        order: Order,
    },
    /// Makes the numbers from `least` to the ceiling follow their items into a new order.
    Renumber {
        var: Var,
        least: i64,
        ceiling: Ceiling,
        order: Order,
    },
    Swap(Var, Var),
    /// Exchanges a variable's level at this depth with the next.
    Transpose {
        var: Var,
        depth: usize,
    },
    /// Replaces each letter by the one that the order moves it to.
    RenameLetters {
        vars: Vec<Var>,
        alphabet: Vec<char>,
        order: Order,
    },
    /// Subtracts each value from a number.
    Mirror {
        vars: Vec<Var>,
        sum: Number,
    },
    /// Adds the same number to each value of variables with these ranges.
    Shift(Vec<(Var, Interval)>),
    Scale(Vec<(Var, Interval)>),
    /// Exchanges the values of two variables wherever the first is greater.
    Order(Var, Var),
    /// Sorts the rows that these variables have at this depth.
    Sort {
        key: Var,
        vars: Vec<Var>,
        depth: usize,
        is_descending: bool,
    },
}

impl Step {
    pub fn variants(&self) -> usize {
        match self {
            Self::Move { order, .. } | Self::Renumber { order, .. }
                if *order == Order::Reversed =>
            {
                1
            }
            Self::Swap(..) | Self::Transpose { .. } | Self::Mirror { .. } => 1,
            Self::Order(..) | Self::Sort { .. } => 1,
            Self::RenameLetters { alphabet, .. } if alphabet.len() == 2 => 1,
            _ => VARIANTS,
        }
    }

    /// Returns the amount of a shift or a scaling, and otherwise 0. `None` if it cannot be made.
    pub fn apply(&self, parts: &mut Parts, variant: usize) -> Option<i64> {
        match self {
            Self::Move { var, depth, order } => parts[*var].each_at(*depth, &mut |_, list| {
                move_elements(list, &order.positions(list.elements().len(), variant))
            })?,
            Self::Renumber { var, least, ceiling, order } => {
                renumber(parts, *var, *least, *ceiling, *order, variant)?
            }
            Self::Swap(a, b) => parts.swap(*a, *b),
            Self::Transpose { var, depth } => {
                parts[*var].each_at(*depth, &mut |_, it| transpose(it))?
            }
            Self::RenameLetters { vars, alphabet, order } => {
                rename(parts, vars, alphabet, &order.positions(alphabet.len(), variant))?
            }
            Self::Mirror { vars, sum } => map_numbers(parts, vars.iter().copied(), |it| sum - it)?,
            Self::Shift(ranges) => {
                let amount = shift_amount(parts, ranges, variant)?;
                map_numbers(parts, ranges.iter().map(|it| it.0), |it| it + &Int(amount))?;
                return Some(amount);
            }
            Self::Scale(ranges) => {
                let amount = scale_amount(parts, ranges, variant)?;
                map_numbers(parts, ranges.iter().map(|it| it.0), |it| it * &Int(amount))?;
                return Some(amount);
            }
            Self::Order(low, high) => order_pair(parts, *low, *high)?,
            Self::Sort { key, vars, depth, is_descending } => {
                sort_rows(parts, *key, vars, *depth, *is_descending)?
            }
        }
        Some(0)
    }
}

fn move_elements(list: &mut Part, positions: &[usize]) -> Option<()> {
    let Part::List(elements) = list else { return None };
    let placed = positions.iter().zip(std::mem::take(elements));
    elements.extend(placed.sorted_by_key(|it| it.0).map(|it| it.1));
    Some(())
}

fn renumber(
    parts: &mut Parts,
    var: Var,
    least: i64,
    ceiling: Ceiling,
    order: Order,
    variant: usize,
) -> Option<()> {
    let (counts, mut positions) = (parts[ceiling.var].clone(), Vec::new());
    parts[var].map(|path, value| {
        let count = counts.at(path.get(..ceiling.depth)?)?.value()?.int()?;
        let (greatest, old) = (count.checked_add(ceiling.shift)?, value.int()?.checked_sub(least)?);
        if order == Order::Reversed {
            return Some(Int(greatest.checked_sub(old)?).into());
        }
        let items = usize::try_from(greatest.checked_sub(least)?).ok()? + 1;
        if items != positions.len() {
            positions = (items <= MAX_RENUMBERED_ITEMS).then(|| order.positions(items, variant))?;
        }
        Some(Int(least + *positions.get(usize::try_from(old).ok()?)? as i64).into())
    })
}

fn transpose(grid: &mut Part) -> Option<()> {
    let rows = grid.elements();
    let width = rows.iter().map(|it| it.elements().len()).all_equal_value().ok()?;
    let column = |at: usize| Part::List(rows.iter().map(|it| it.elements()[at].clone()).collect());
    *grid = Part::List((0..width).map(column).collect());
    Some(())
}

/// Replaces each letter of the sorted `alphabet` by the one at its new position. Any other stays.
fn rename(parts: &mut Parts, vars: &[Var], alphabet: &[char], positions: &[usize]) -> Option<()> {
    let new = |old: &char| alphabet.binary_search(old).map_or(*old, |at| alphabet[positions[at]]);
    let rename = |_: &[usize], old: &Value| Some(Value::Letter(new(old.letters().first()?)));
    vars.iter().try_for_each(|&var| parts[var].map(rename))
}

fn map_numbers(
    parts: &mut Parts,
    mut vars: impl Iterator<Item = Var>,
    new: impl Fn(&Number) -> Number,
) -> Option<()> {
    vars.try_for_each(|var| parts[var].map(|_, old| Some(new(old.number()?).into())))
}

/// Each number of these variables, with its variable's range.
fn numbers<'a>(parts: &'a Parts, ranges: &'a [(Var, Interval)]) -> Vec<(&'a Number, &'a Interval)> {
    let of_var = |(var, range): &'a (Var, Interval)| {
        parts[*var].leaves().into_iter().filter_map(move |it| Some((it.number()?, range)))
    };
    ranges.iter().flat_map(of_var).collect()
}

/// The variants add 1, go down to the bound, go past all old values, and go up to the bound.
fn shift_amount(parts: &Parts, ranges: &[(Var, Interval)], variant: usize) -> Option<i64> {
    let numbers = numbers(parts, ranges);
    let up = numbers.iter().map(|(it, range)| &range.high - it).min()?.floor().int()?;
    let down = numbers.iter().map(|(it, range)| &range.low - it).max()?.ceiling().int()?;
    let largest = numbers.iter().map(|it| it.0.abs()).max()?.ceiling().int()?;
    let past_largest = up.min(largest.saturating_mul(2).saturating_add(7));
    let wanted = [up.min(1), down, past_largest, up][variant % VARIANTS];
    [wanted, up, down].into_iter().find(|&it| it != 0)
}

fn scale_amount(parts: &Parts, ranges: &[(Var, Interval)], variant: usize) -> Option<i64> {
    let room = |(number, range): (&Number, &Interval)| {
        (if number.sign() < 0 { &range.low } else { &range.high }).divide(number)
    };
    let greatest = numbers(parts, ranges).into_iter().filter_map(room).min()?.floor().int()?;
    Some([2, 3, 10, greatest][variant % VARIANTS].min(greatest)).filter(|&it| it > 1)
}

fn order_pair(parts: &mut Parts, low: Var, high: Var) -> Option<()> {
    let (lows, highs) = (parts[low].clone(), parts[high].clone());
    let other = |part: &Part, path: &[usize]| {
        part.at(path)?.value().filter(|it| **it != Value::Absent).cloned()
    };
    parts[low].map(|path, own| other(&highs, path).into_iter().chain([own.clone()]).min())?;
    parts[high].map(|path, own| other(&lows, path).into_iter().chain([own.clone()]).max())
}

fn sort_rows(
    parts: &mut Parts,
    key: Var,
    vars: &[Var],
    depth: usize,
    is_descending: bool,
) -> Option<()> {
    let keys = parts[key].clone();
    let mut sort = |path: &[usize], list: &mut Part| {
        let keys = keys.at(path)?.elements();
        let mut rows = Vec::from_iter((0..keys.len()).sorted_by_key(|&row| keys[row].value()));
        if is_descending {
            rows.reverse();
        }
        let sorted = rows.iter().map(|&row| list.elements().get(row).cloned());
        *list = Part::List(sorted.collect::<Option<_>>()?);
        Some(())
    };
    vars.iter().try_for_each(|&var| parts[var].each_at(depth, &mut sort))
}
