//! Every Mineral input, in order of its length in bytes.

use crate::puzzles::numbering::{Groups, Numbering, decimal_digits, power};
use std::sync::LazyLock;
use twinfall_core::text::counted;
use twinfall_reference::mineral::{Case, MINERAL};
use twinfall_reference::{EMPTY, Grid};

pub static CAVES: LazyLock<Groups<Shape>> = LazyLock::new(|| {
    // These ranges are wide enough: the numbering is full before it reaches a larger shape.
    let shapes = (1..=40).flat_map(|rows| {
        (1..=80 / rows)
            .flat_map(move |cols| (1..=40).map(move |throws| Shape { rows, cols, throws }))
    });
    let mut shapes: Vec<_> = shapes.map(|shape| (shape, shape.count())).collect();
    shapes.sort_by_key(|&(shape, count)| (shape.bytes(), count));
    Groups::new(shapes)
});

#[derive(Clone, Copy)]
pub struct Shape {
    rows: usize,
    cols: usize,
    throws: usize,
}

impl Shape {
    /// The length of the shortest input of this shape.
    fn bytes(self) -> usize {
        let numbers: usize = [self.rows, self.cols, self.throws].map(decimal_digits).iter().sum();
        numbers + 3 + self.rows * (self.cols + 1) + 2 * self.throws
    }

    fn count(self) -> u128 {
        power(2, self.rows * self.cols).saturating_mul(power(self.rows, self.throws))
    }
}

impl Numbering<Case> for Groups<Shape> {
    fn count(&self) -> u64 {
        Groups::count(self)
    }

    fn case(&self, number: u64) -> Case {
        let (&Shape { rows, cols, throws }, mut digits) = self.locate(number);
        let heights = (0..throws).map(|_| digits.take(rows) + 1).collect();
        let mut cave = Grid::empty(rows, cols);
        cave.cells_mut().iter_mut().rev().for_each(|cell| *cell = [EMPTY, MINERAL][digits.take(2)]);
        Case { cave, heights }
    }

    fn bound(&self, finished: u64) -> Option<String> {
        let bytes = self.first_unfinished(finished)?.bytes() - 1;
        let is_done = |side, throws| Shape { rows: side, cols: side, throws }.bytes() <= bytes;
        let side = (1..).take_while(|&side| is_done(side, 1)).last()?;
        let throws =
            counted((1..).take_while(|&throws| is_done(side, throws)).count() as u64, "throw");
        Some(format!(
            "every cave up to {side}×{side} with up to {throws}, and every input up to {bytes} bytes"
        ))
    }
}
