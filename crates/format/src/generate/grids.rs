//! Shapes of a grid. Each cell can be worked out by itself, so none is stored.

use twinfall_core::choice::Choices;

#[derive(Clone, Copy)]
pub struct Grid {
    shape: usize,
    seed: u64,
    is_turned: bool,
    is_inverted: bool,
}

/// A hash that is the same on every machine and in every release.
pub fn scramble(seed: u64, number: usize) -> usize {
    let mixed = (seed ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 33) as usize
}

impl Grid {
    pub const fn of(shape: usize, is_turned: bool) -> Self {
        Self { shape, seed: 1, is_turned, is_inverted: false }
    }

    pub fn any(choices: &mut Choices<'_>) -> Self {
        Self {
            shape: choices.below(11),
            seed: choices.draw(u64::MAX),
            is_turned: choices.chance(1, 2),
            is_inverted: choices.chance(1, 2),
        }
    }

    /// 0 or 1. Nothing says which letter is a wall, so each shape comes both ways.
    pub fn cell(self, row: (usize, usize), column: (usize, usize)) -> usize {
        let ((y, height), (x, width)) = if self.is_turned { (column, row) } else { (row, column) };
        let chance = |y: usize, x: usize| scramble(self.seed, y << 24 | x);
        let is_wall = match self.shape {
            0 | 1 => false,
            2 => chance(y, x) % 8 == 0,
            3 => chance(y, x) % (height * width) < 2,
            // One corridor that winds through it all.
            4 | 5 => y % 2 == 1 && x != if y % 4 == 1 { width - 1 } else { 0 },
            // A maze, in which each room opens either to the left or upwards.
            6 | 7 => {
                let opens_left = |y: usize, x: usize| y == 0 || (x > 0 && chance(y, x) % 2 == 0);
                match (y % 2, x % 2) {
                    (0, 0) => false,
                    (0, _) => !opens_left(y, x + 1) && x + 1 < width,
                    (_, 0) => opens_left(y + 1, x) && y + 1 < height,
                    _ => true,
                }
            }
            8 => (y + x) % 2 == 1,
            9 => y.min(x).min(height - 1 - y).min(width - 1 - x) % 2 == 1,
            _ => y % 2 == 1,
        };
        usize::from(is_wall != self.is_inverted)
    }
}
