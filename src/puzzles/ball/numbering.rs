//! Every Ball input, in order of its length in bytes.

use crate::puzzles::numbering::{ByLength, Digits, Dimensions, Groups, decimal_digits, power};
use std::sync::LazyLock;
use twinfall_reference::ball::{BALL, Case, Turn, WALL};
use twinfall_reference::{EMPTY, Grid};

pub static BOARDS: LazyLock<ByLength<Case>> = LazyLock::new(|| {
    // These ranges are wide enough: the numbering is full before it reaches larger dimensions.
    let all = (1..=8).flat_map(|side| (1..=60).map(move |turns| [side, side, turns]));
    let mut all = Vec::from_iter(all.map(|it| (it, count(it))));
    all.sort_by_key(|&(it, count)| (bytes(it), count));
    ByLength { groups: Groups::new(all), bytes, case, nouns: ["board", "turn"] }
});

fn bytes([side, _, turns]: Dimensions) -> usize {
    decimal_digits(side) + decimal_digits(turns) + 2 + side * (side + 1) + 2 * turns
}

fn count([side, _, turns]: Dimensions) -> u128 {
    power(2, side * side - 1 + turns).saturating_mul((side * side) as u128)
}

fn case([side, _, turns]: Dimensions, mut digits: Digits) -> Case {
    let turns = (0..turns).map(|_| [Turn::Right, Turn::Left][digits.take(2)]).collect();
    let ball = digits.take(side * side);
    let cell = |at| if at == ball { BALL } else { [EMPTY, WALL][digits.take(2)] };
    Case { board: Grid::from_cells(side, side, (0..side * side).map(cell).collect()), turns }
}
