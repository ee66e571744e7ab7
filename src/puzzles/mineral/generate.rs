//! Generates valid Mineral cases: a cave, then throws that are tried on the model first.

use super::caves;
use super::model::{Cells, Throw, is_from_left};
use crate::puzzles::dimension::{Dimension, draw_all};
use crate::puzzles::grid::{select, with_double};
use twinfall_core::choice::{Choices, Size};
use twinfall_reference::mineral::{Case, Hooks, MAX_SIDE, MAX_THROWS};

const SIDE: Dimension = Dimension { least: 1, small: 10, medium: 24, limit: MAX_SIDE };
const THROWS: Dimension = Dimension { least: 1, small: 10, medium: 24, limit: MAX_THROWS };

pub fn generate(choices: &mut Choices<'_>, size: Size, hooks: Hooks) -> Case {
    let [mut rows, mut cols, throws] = draw_all([SIDE, SIDE, THROWS], choices, size);
    // Half of the small caves are made large enough for arms to interlock.
    if size == Size::Small && choices.chance(1, 2) {
        (rows, cols) = (choices.between(7..=10), choices.between(5..=10));
    }
    let (start, mut aims) = caves::cave(choices, rows, cols, size);
    // Sometimes the throws that the cave was built for come late, after other throws.
    let wait = if choices.chance(1, 4) { choices.below(throws) } else { 0 };

    let thrower = Thrower::new(choices, hooks);
    let mut cave = start.clone();
    let mut heights = Vec::with_capacity(throws);
    for turn in 0..throws {
        let due =
            aims.iter().position(|aim| turn >= wait && aim.is_from_left == is_from_left(turn));
        let aim = match due {
            Some(due) => Some(aims.remove(due).height),
            None if !aims.is_empty() && choices.chance(3, 4) => harmless_height(&cave, turn),
            None => thrower.preferred_height(choices, &cave, &heights),
        };
        let aimed = aim.and_then(|height| thrower.valid(&cave, turn, height));
        // If no height at all is valid, the case ends here.
        let Some((height, throw)) = aimed.or_else(|| thrower.search(choices, &cave, turn)) else {
            break;
        };
        cave.apply(&throw);
        heights.push(height);
    }
    if heights.is_empty() {
        return Case { cave: Cells::empty(rows, cols).to_grid(), heights: vec![1; throws] };
    }
    Case { cave: start.to_grid(), heights }
}

/// The highest height at which a throw makes nothing fall.
fn harmless_height(cave: &Cells, turn: usize) -> Option<usize> {
    (1..=cave.rows())
        .rev()
        .find(|&height| cave.preview(turn, height).is_some_and(|it| it.fall.is_none()))
}

/// Chooses throws. Each case enables its own random set of tendencies, such as repeating a height.
struct Thrower {
    hooks: Hooks,
    /// How many heights are tried in search of a fall.
    tries: usize,
    misses: bool,
    repeats: bool,
    hits_edges: bool,
}

impl Thrower {
    fn new(choices: &mut Choices<'_>, hooks: Hooks) -> Self {
        let tries = choices.pick(&[1, 2, 4, 8]);
        let [misses, repeats, hits_edges] = [(); 3].map(|()| choices.chance(1, 4));
        Self { hooks, tries, misses, repeats, hits_edges }
    }

    fn preferred_height(
        &self,
        choices: &mut Choices<'_>,
        cave: &Cells,
        earlier: &[usize],
    ) -> Option<usize> {
        if self.misses && choices.chance(1, 3) {
            cave.levels.iter().position(|&mask| mask == 0).map(|level| level + 1)
        } else if self.repeats && choices.chance(3, 4) {
            earlier.last().copied()
        } else if self.hits_edges && choices.chance(1, 2) {
            Some(choices.pick(&[1, cave.rows()]))
        } else {
            None
        }
    }

    fn valid(&self, cave: &Cells, turn: usize, height: usize) -> Option<(usize, Throw)> {
        Some((height, cave.preview(turn, height).filter(|throw| throw.is_valid(self.hooks))?))
    }

    /// A valid throw, with a fall if one turns up.
    fn search(
        &self,
        choices: &mut Choices<'_>,
        cave: &Cells,
        turn: usize,
    ) -> Option<(usize, Throw)> {
        let highest =
            cave.levels.iter().position(|&mask| mask == 0).map_or(cave.rows(), |top| top + 1);
        let mut quiet = None;
        for _ in 0..self.tries {
            match self.valid(cave, turn, choices.between(1..=highest)) {
                Some(found) if found.1.fall.is_some() => return Some(found),
                found => quiet = quiet.or(found),
            }
        }
        quiet.or_else(|| (1..=cave.rows()).rev().find_map(|height| self.valid(cave, turn, height)))
    }
}

/// A cave with about 60% of its cells filled, less those that float, and uniformly random throws.
pub fn noise(choices: &mut Choices<'_>, size: Size) -> Case {
    let [rows, cols, throws] = [SIDE, SIDE, THROWS].map(|it| it.uniform(choices, size));
    let mut cave = Cells::empty(rows, cols);
    caves::scatter_at(&mut cave, 10, choices);
    let heights = (0..throws).map(|_| choices.between(1..=rows)).collect();
    Case { cave: cave.standing().to_grid(), heights }
}

/// Adds a row, a column, or a throw anywhere among the others.
pub fn grow(case: &Case, choices: &mut Choices<'_>) -> Case {
    let (rows, cols) = (case.cave.rows(), case.cave.cols());
    let Case { mut cave, mut heights } = case.clone();
    match choices.below(4) {
        0 => {
            let row = choices.below(rows);
            cave = select(&cave, &with_double(rows, row), &Vec::from_iter(0..cols));
            // The throws above the new row still hit what they hit before.
            heights.iter_mut().for_each(|height| *height += usize::from(*height > rows - row));
        }
        1 => {
            cave = select(&cave, &Vec::from_iter(0..rows), &with_double(cols, choices.below(cols)))
        }
        2 => heights.insert(choices.below(heights.len()), choices.between(1..=rows)),
        _ => heights.push(choices.between(1..=rows)),
    }
    Case { cave, heights }
}
