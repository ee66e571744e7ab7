//! The shapes of a grid of walls and floor. Each cell is computed by itself, so no grid is stored.

use super::{Shape, draw, shape};
use twinfall_core::choice::Choices;

#[derive(Clone, Copy)]
pub struct Cell {
    y: usize,
    x: usize,
    height: usize,
    width: usize,
    seed: u64,
}

type IsWall = fn(Cell) -> bool;

/// The first entry is never drawn. A recipe selects it to say that the values form no grid shape.
pub const GRIDS: &[Shape<IsWall>] = &[
    shape(0, "", |_| false),
    shape(4, "is an empty grid", |_| false),
    shape(2, "is one winding corridor", |it| corridor(it.y, it.x, it.width)),
    shape(2, "is a grid with a few walls", |it| it.hash(it.y, it.x) % 8 == 0),
    shape(4, "is a maze", maze),
    shape(2, "is a chessboard", |it| (it.y + it.x) % 2 == 1),
    shape(2, "is one corridor that winds up and down", |it| corridor(it.x, it.y, it.height)),
    shape(2, "is rings within rings", |it| {
        it.y.min(it.x).min(it.height - 1 - it.y).min(it.width - 1 - it.x) % 2 == 1
    }),
    shape(1, "is stripes", |it| it.y % 2 == 1),
    shape(1, "is upright stripes", |it| it.x % 2 == 1),
    shape(2, "has about two walls", |it| it.hash(it.y, it.x) % (it.height * it.width) < 2),
];

/// A hash that is the same on every machine and in every release.
pub fn stable_hash(seed: u64, number: usize) -> usize {
    let mixed = (seed ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 33) as usize
}

impl Cell {
    fn hash(self, y: usize, x: usize) -> usize {
        stable_hash(self.seed, y << 24 | x)
    }
}

fn corridor(y: usize, x: usize, width: usize) -> bool {
    y % 2 == 1 && x != if y % 4 == 1 { width - 1 } else { 0 }
}

/// The cells with even coordinates are rooms, and each room opens either to the left or upwards.
fn maze(cell @ Cell { y, x, height, width, .. }: Cell) -> bool {
    let opens_left = |y: usize, x: usize| y == 0 || (x > 0 && cell.hash(y, x).is_multiple_of(2));
    match (y % 2, x % 2) {
        (0, 0) => false,
        (0, _) => !opens_left(y, x + 1) && x + 1 < width,
        (_, 0) => opens_left(y + 1, x) && y + 1 < height,
        _ => true,
    }
}

#[derive(Clone, Copy)]
pub struct Grid {
    shape: usize,
    seed: u64,
    /// A format does not say which letter is a wall, so each shape also comes inverted.
    is_inverted: bool,
}

impl Grid {
    pub fn of_recipe(shape: usize, is_inverted: bool) -> Option<Self> {
        (shape > 0).then_some(Self { shape, seed: 1, is_inverted })
    }

    pub fn any(choices: &mut Choices<'_>) -> Self {
        let shape = draw(choices, GRIDS);
        Self { shape, seed: choices.draw(u64::MAX), is_inverted: choices.chance(1, 2) }
    }

    /// Row `y`, with 0 for floor and 1 for a wall.
    pub fn row(self, (y, height): (usize, usize), width: usize) -> impl Iterator<Item = usize> {
        let Self { shape, seed, is_inverted } = self;
        let is_wall = move |x| (GRIDS[shape].build)(Cell { y, x, height, width, seed });
        (0..width).map(move |x| usize::from(is_wall(x) != is_inverted))
    }
}
