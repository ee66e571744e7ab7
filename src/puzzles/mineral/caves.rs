//! Builds caves in which throws are likely to make clusters fall.

use super::interlock::{Aim, interlock};
use super::model::Cells;
use twinfall_core::choice::{Choices, Size};

/// A cave in which nothing floats.
pub fn cave(choices: &mut Choices<'_>, rows: usize, cols: usize, size: Size) -> (Cells, Vec<Aim>) {
    let mut cave = Cells::empty(rows, cols);
    let mut aims = Vec::new();
    match choices.below(24) {
        0 => {}
        // The largest cases test load, and a run has few of them, so a full cave is made likely.
        18.. if size == Size::Max => cave.levels = smallvec::smallvec![cave.full_level(); rows],
        1 | 2 => fill(&mut cave, choices),
        3..6 => scatter(&mut cave, choices),
        6..8 => snake(&mut cave, choices),
        8..11 => raise_towers(&mut cave, choices),
        11..14 if rows >= 4 && cols >= 3 => aims.push(hang(&mut cave, choices)),
        14..18 if rows >= 8 && cols >= 11 => aims = place_pairs(&mut cave, choices),
        _ => aims.extend(interlock(&mut cave, choices)),
    }
    if choices.chance(1, 3) {
        cave.mirror();
        aims.iter_mut().for_each(|aim| aim.is_from_left ^= true);
    }
    (cave.standing(), aims)
}

/// A gallows with a load under its arm, for drops of any length up to the cave's height.
fn hang(cave: &mut Cells, choices: &mut Choices<'_>) -> Aim {
    let (rows, cols) = (cave.rows(), cave.cols);
    let post = choices.between(2..=cols - 1);
    let rope = choices.below(post - 1);
    let arm = if choices.chance(1, 2) { rows - 1 } else { choices.between(3..=rows - 1) };
    cave.levels[..arm].iter_mut().for_each(|mask| *mask = 1 << post);
    cave.levels[arm] = span(rope, post);
    cave.levels[arm - 1] |= 1 << rope;
    let depth = choices.pick(&[1, 1, 2, 3, arm / 2]).min(arm - 2);
    let spread = choices.pick(&[0, 1, 3, cols]);
    for level in arm - 1 - depth..arm - 1 {
        let [left, right] = [(); 2].map(|()| choices.between(0..=spread));
        cave.levels[level] |= span(rope.saturating_sub(left), (rope + right).min(post - 2));
    }
    if choices.chance(1, 2) {
        let (col, top) =
            ((rope + choices.below(3)).saturating_sub(1), choices.below(arm - 1 - depth));
        cave.levels[..top].iter_mut().for_each(|mask| *mask |= 1 << col);
    }
    // Cutting the arm's tip drops the rope too: the longest drop that a cave allows.
    Aim { height: arm + choices.below(2), is_from_left: true }
}

/// Two small interlocked caves on pedestals, anywhere in a large one and facing its two walls.
fn place_pairs(cave: &mut Cells, choices: &mut Choices<'_>) -> Vec<Aim> {
    let (rows, cols) = (cave.rows(), cave.cols);
    let widths = [(); 2].map(|()| choices.between(5..=((cols - 1) / 2).min(8)));
    let slack = cols - 1 - widths[0] - widths[1];
    let left = choices.between(0..=slack);
    let lefts = [left, left + widths[0] + 1 + choices.between(0..=slack - left)];
    let mut aims = Vec::new();
    for side in 0..2 {
        let mut part = Cells::empty(choices.between(7..=rows.min(14)), widths[side]);
        let lift = choices.between(0..=rows - part.rows());
        let aim = interlock(&mut part, choices);
        aims.extend(aim.map(|aim| Aim { height: aim.height + lift, is_from_left: side == 0 }));
        if side == 1 {
            part.mirror();
        }
        let pedestal = std::iter::repeat_n(part.full_level(), lift);
        for (mask, own) in cave.levels.iter_mut().zip(pedestal.chain(part.levels)) {
            *mask |= own << lefts[side];
        }
    }
    aims
}

fn scatter(cave: &mut Cells, choices: &mut Choices<'_>) {
    let density = choices.between(8..=14);
    scatter_at(cave, density, &mut choices.bulk());
}

pub fn scatter_at(cave: &mut Cells, sixteenths: usize, choices: &mut Choices<'_>) {
    let full = cave.full_level();
    for mask in &mut cave.levels {
        let high = if cave.cols > 64 { choices.bits(sixteenths) } else { 0 };
        *mask = (u128::from(high) << 64 | u128::from(choices.bits(sixteenths))) & full;
    }
}

/// Fills the whole cave. One time in three, a random row is then reduced to a single cell, which
/// holds up the rows above it.
fn fill(cave: &mut Cells, choices: &mut Choices<'_>) {
    let full = cave.full_level();
    cave.levels.fill(full);
    if choices.chance(1, 3) {
        let level = choices.below(cave.rows());
        cave.levels[level] = 1 << choices.below(cave.cols);
    }
}

/// One winding path. It makes a flood fill as long as possible, and cutting it anywhere splits it.
fn snake(cave: &mut Cells, choices: &mut Choices<'_>) {
    let (period, full) = (choices.between(2..=4), cave.full_level());
    let (rows, cols) = (cave.rows(), cave.cols);
    let is_upright = choices.chance(1, 2) && rows > 3;
    for (level, mask) in cave.levels.iter_mut().enumerate() {
        *mask = if is_upright {
            let is_set = |col: &usize| match level {
                0 => *col == 0,
                _ if col.is_multiple_of(period) => true,
                _ => level == [rows - 1, 1][col / period % 2],
            };
            (0..cols).filter(is_set).fold(0, |mask, col| mask | 1 << col)
        } else if level % period == period - 1 {
            full
        } else {
            1 << (level / period % 2 * (cols - 1))
        };
    }
}

/// The mask of the columns from `left` to `right`, inclusive.
fn span(left: usize, right: usize) -> u128 {
    (2 << right) - (1 << left)
}

/// Thin stems that carry blocks, rings and C shapes. A cut stem drops its load again and again.
fn raise_towers(cave: &mut Cells, choices: &mut Choices<'_>) {
    let (rows, cols) = (cave.rows(), cave.cols);
    for _ in 0..choices.between(1..=3) {
        let (stem, bottom) = (choices.below(cols), choices.below(rows));
        cave.levels[..=bottom].iter_mut().for_each(|mask| *mask |= 1 << stem);
        let reach = choices.below(cols);
        let left = stem - choices.between(0..=reach.min(stem));
        let right = (stem + choices.between(0..=reach)).min(cols - 1);
        let top = choices.between(bottom..=rows - 1);
        let sides =
            choices.pick(&[span(left, right), 1 << left | 1 << right, 1 << left, 1 << right]);
        for level in bottom..=top {
            cave.levels[level] |=
                if level == bottom || level == top { span(left, right) } else { sides };
        }
    }
}
