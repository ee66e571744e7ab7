//! Every Ball input, in order of its length in bytes.

use crate::puzzles::numbering::{Groups, Numbering, decimal_digits, power};
use std::sync::LazyLock;
use twinfall_core::text::counted;
use twinfall_reference::ball::{BALL, Case, Turn, WALL};
use twinfall_reference::{EMPTY, Grid};

pub static BOARDS: LazyLock<Groups<Shape>> = LazyLock::new(|| {
    // These ranges are wide enough: the numbering is full before it reaches a larger shape.
    let shapes = (1..=8).flat_map(|side| (1..=60).map(move |turns| Shape { side, turns }));
    let mut shapes: Vec<_> = shapes.map(|shape| (shape, shape.count())).collect();
    shapes.sort_by_key(|&(shape, count)| (shape.bytes(), count));
    Groups::new(shapes)
});

#[derive(Clone, Copy)]
pub struct Shape {
    side: usize,
    turns: usize,
}

impl Shape {
    fn bytes(self) -> usize {
        let Self { side, turns } = self;
        decimal_digits(side) + decimal_digits(turns) + 2 + side * (side + 1) + 2 * turns
    }

    fn count(self) -> u128 {
        let cells = self.side * self.side;
        power(2, cells - 1 + self.turns).saturating_mul(cells as u128)
    }
}

impl Numbering<Case> for Groups<Shape> {
    fn count(&self) -> u64 {
        Groups::count(self)
    }

    fn case(&self, number: u64) -> Case {
        let (&Shape { side, turns }, mut digits) = self.locate(number);
        let turns = (0..turns).map(|_| [Turn::Right, Turn::Left][digits.take(2)]).collect();
        let ball = digits.take(side * side);
        let cell = |at| if at == ball { BALL } else { [EMPTY, WALL][digits.take(2)] };
        Case { board: Grid::from_cells(side, side, (0..side * side).map(cell).collect()), turns }
    }

    fn bound(&self, finished: u64) -> Option<String> {
        let bytes = self.first_unfinished(finished)?.bytes() - 1;
        let is_done = |side, turns| Shape { side, turns }.bytes() <= bytes;
        let side = (1..).take_while(|&side| is_done(side, 1)).last()?;
        let turns = counted((1..).take_while(|&turns| is_done(side, turns)).count() as u64, "turn");
        Some(format!(
            "every board up to {side}×{side} with up to {turns}, and every input up to {bytes} bytes"
        ))
    }
}
