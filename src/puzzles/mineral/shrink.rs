//! Shrinking passes for Mineral.

use super::model::{Cells, cave_after};
use crate::puzzles::grid::{all_but, cleared, mirrored, select, with_double};
use std::ops::Range;
use twinfall_core::choice::Choices;
use twinfall_core::shrink::{Shrinker, without};
use twinfall_reference::mineral::{Case, MINERAL};
use twinfall_reference::{EMPTY, Grid};

pub fn shrink(shrinker: &mut Shrinker<'_, Case>) {
    shrinker.start_pass("cut_throws");
    cut_throws(shrinker);
    shrinker.start_pass("play_throws");
    play_throws(shrinker);
    shrinker.start_pass("delete_throws");
    shrinker.try_runs(|case| case.heights.len(), delete_throws);
    shrinker.repeat(|shrinker| {
        shrinker.start_pass("delete_rows");
        shrinker.try_runs(|case| case.cave.rows(), delete_rows);
        shrinker.start_pass("delete_cols");
        shrinker.try_runs(|case| case.cave.cols(), delete_cols);
    });
    shrinker.start_pass("compact");
    compact(shrinker);
    shrinker.start_pass("clear_cells");
    shrinker.try_runs(|case| case.cave.cells().len(), clear_cells);
    shrinker.start_pass("lower_heights");
    lower_heights(shrinker);
    shrinker.start_pass("mirror");
    shrinker.try_case(mirror(shrinker.best()));
}

/// Fills the cave above the highest throw, and deletes rows or columns in the same step. A failure
/// that needs many cells then fits in a smaller cave.
fn compact(shrinker: &mut Shrinker<'_, Case>) {
    let packed = |case: &Case| {
        let mut case = case.clone();
        let highest = case.heights.iter().max().copied().unwrap_or(0);
        let above = (case.cave.rows() - highest) * case.cave.cols();
        case.cave.cells_mut()[..above].fill(MINERAL);
        case
    };
    let (rows, cols) = (shrinker.best().cave.rows(), shrinker.best().cave.cols());
    shrinker.try_lower(1, rows, |case, kept| delete_rows(&packed(case), 0..rows - kept));
    shrinker.try_lower(1, cols, |case, kept| delete_cols(&packed(case), kept..cols));
    // The same cells in a squarer cave take fewer line breaks and fewer spare rows.
    for widened in [1, 2, 4, 8, 16] {
        let case = packed(shrinker.best());
        let (rows, cols) = (case.cave.rows(), case.cave.cols());
        let repeated: Vec<_> = (0..cols + widened).map(|col| col.min(cols - 1)).collect();
        let fewer = (rows * (cols + 1) - 1) / (cols + widened + 1);
        if let Some(case) =
            with_cols(&case, &repeated).and_then(|it| delete_rows(&it, 0..rows - fewer))
        {
            shrinker.try_case(case);
        }
    }
}

fn cut_throws(shrinker: &mut Shrinker<'_, Case>) {
    let throws = shrinker.best().heights.len();
    shrinker.try_lower(1, throws, |case, kept| delete_throws(case, kept..throws));
}

/// Plays the first throws into the starting cave, which keeps the rest of the history as it was.
fn play_throws(shrinker: &mut Shrinker<'_, Case>) {
    let case = shrinker.best().clone();
    for played in (1..case.heights.len()).rev() {
        let later =
            Case { cave: cave_after(&case, played), heights: case.heights[played..].to_vec() };
        // After an odd number of throws the next comes from the right, so the cave is mirrored.
        let later = if played % 2 == 1 { mirror(&later) } else { later };
        if shrinker.try_case(later) {
            return;
        }
    }
}

fn mirror(case: &Case) -> Case {
    Case { cave: mirrored(&case.cave), heights: case.heights.clone() }
}

fn delete_throws(case: &Case, run: Range<usize>) -> Option<Case> {
    Some(Case { cave: case.cave.clone(), heights: without(&case.heights, run) })
}

fn pruned(cave: &Grid) -> Grid {
    Cells::from_grid(cave).standing().to_grid()
}

/// Keeps only the given rows, and adjusts each throw to hit the same row. A throw at a deleted row
/// moves to a neighbouring one, so that later throws keep their sides.
fn with_rows(case: &Case, rows: &[usize]) -> Option<Case> {
    let last = rows.len().checked_sub(1)?;
    let moved = |height: &usize| {
        let row = case.cave.rows() - height;
        rows.len() - rows.partition_point(|&kept| kept < row).min(last)
    };
    let cave = select(&case.cave, rows, &all_but(case.cave.cols(), 0..0));
    Some(Case { cave: pruned(&cave), heights: case.heights.iter().map(moved).collect() })
}

fn with_cols(case: &Case, cols: &[usize]) -> Option<Case> {
    let cave = select(&case.cave, &all_but(case.cave.rows(), 0..0), cols);
    (!cols.is_empty()).then(|| Case { cave: pruned(&cave), heights: case.heights.clone() })
}

fn delete_rows(case: &Case, run: Range<usize>) -> Option<Case> {
    with_rows(case, &all_but(case.cave.rows(), run))
}

fn delete_cols(case: &Case, run: Range<usize>) -> Option<Case> {
    with_cols(case, &all_but(case.cave.cols(), run))
}

fn clear_cells(case: &Case, run: Range<usize>) -> Option<Case> {
    Some(Case { cave: pruned(&cleared(&case.cave, MINERAL, run)?), heights: case.heights.clone() })
}

fn lower_heights(shrinker: &mut Shrinker<'_, Case>) {
    for throw in 0..shrinker.best().heights.len() {
        shrinker.try_lower(1, shrinker.best().heights[throw], |case, height| {
            let mut case = case.clone();
            case.heights[throw] = height;
            Some(case)
        });
    }
}

pub fn nudge(case: &Case, choices: &mut Choices<'_>) -> Case {
    let (rows, cols) = (case.cave.rows(), case.cave.cols());
    let (row, col, throw) =
        (choices.below(rows), choices.below(cols), choices.below(case.heights.len()));
    let mut next = case.clone();
    let reshaped = match choices.below(20) {
        0 | 1 => delete_rows(case, row..row + 1),
        2 | 3 => delete_cols(case, col..col + 1),
        4 => with_rows(case, &with_double(rows, row)),
        5 => with_cols(case, &with_double(cols, col)),
        6 => delete_throws(case, throw..throw + 1),
        7 => Some(mirror(case)),
        kind => {
            let toggle = |cell: &mut u8| *cell ^= MINERAL ^ EMPTY;
            match kind {
                8 | 9 => next.heights[throw] = rows - row,
                // Move the cell that this throw would hit, and aim the throw at its new row.
                10 | 11 => {
                    let old_row = next.cave.row_mut(rows - case.heights[throw]);
                    let mut cells = old_row.iter_mut().filter(|cell| **cell == MINERAL);
                    let link = if throw % 2 == 0 { cells.next() } else { cells.next_back() };
                    link.map(toggle);
                    next.cave[(row, col)] = MINERAL;
                    next.heights[throw] = rows - row;
                }
                _ => toggle(&mut next.cave[(row, col)]),
            }
            if kind >= 16 {
                let mut near = |at: usize, end: usize| (at + choices.below(3)).clamp(1, end) - 1;
                toggle(&mut next.cave[(near(row, rows), near(col, cols))]);
            }
            next.cave = pruned(&next.cave);
            None
        }
    };
    reshaped.unwrap_or(next)
}
