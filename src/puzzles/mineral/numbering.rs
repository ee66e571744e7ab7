//! Every Mineral input, in order of its length in bytes.

use crate::puzzles::numbering::{ByLength, Digits, Dimensions, Groups, decimal_digits, power};
use std::sync::LazyLock;
use twinfall_reference::mineral::{Case, MINERAL};
use twinfall_reference::{EMPTY, Grid};

pub static CAVES: LazyLock<ByLength<Case>> = LazyLock::new(|| {
    // These ranges are wide enough: the numbering is full before it reaches larger dimensions.
    let caves = (1..=40).flat_map(|rows| (1..=80 / rows).map(move |cols| (rows, cols)));
    let all = caves.flat_map(|(rows, cols)| (1..=40).map(move |throws| [rows, cols, throws]));
    let mut all = Vec::from_iter(all.map(|it| (it, count(it))));
    all.sort_by_key(|&(it, count)| (bytes(it), count));
    ByLength { groups: Groups::new(all), bytes, case, nouns: ["cave", "throw"] }
});

fn bytes([rows, cols, throws]: Dimensions) -> usize {
    let numbers: usize = [rows, cols, throws].map(decimal_digits).iter().sum();
    numbers + 3 + rows * (cols + 1) + 2 * throws
}

fn count([rows, cols, throws]: Dimensions) -> u128 {
    power(2, rows * cols).saturating_mul(power(rows, throws))
}

fn case([rows, cols, throws]: Dimensions, mut digits: Digits) -> Case {
    let heights = (0..throws).map(|_| digits.take(rows) + 1).collect();
    let mut cave = Grid::empty(rows, cols);
    cave.cells_mut().iter_mut().rev().for_each(|cell| *cell = [EMPTY, MINERAL][digits.take(2)]);
    Case { cave, heights }
}
