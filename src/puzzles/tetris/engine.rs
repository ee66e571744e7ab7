//! The fast engine: a height for each column and a count for each row, so a drop takes no steps.
//!
//! Levels count from the first floor. Clearing a row raises the floor and the rows below it, so
//! the rows above it and nearly all heights stay as they are.

use std::ops::Range;
use twinfall_reference::tetris::{BLOCK, Game, MAX_SIDE};
use twinfall_reference::{EMPTY, Grid};

/// Each piece in each turn: four rows from the top, one hexadecimal digit each, bit 0 on the left.
const PICTURES: [[u16; 4]; 7] = [
    [0x0132, 0x0063, 0x0132, 0x0063],
    [0x0231, 0x0036, 0x0231, 0x0036],
    [0x0113, 0x0047, 0x0322, 0x0071],
    [0x0223, 0x0074, 0x0311, 0x0017],
    [0x0033, 0x0033, 0x0033, 0x0033],
    [0x1111, 0x000F, 0x1111, 0x000F],
    [0x0027, 0x0232, 0x0072, 0x0131],
];

/// Stands in for the top and bottom of a column that a piece does not have, so that every piece
/// is four columns wide and no loop depends on it.
const ABSENT: i16 = 10_000;
/// The cells of a row, with three spare ones for the parts of a 4×4 box that are not the piece.
const STRIDE: usize = MAX_SIDE + 3;
const ONES: u32 = 0x0101_0101;

#[derive(Clone, Copy)]
struct Shape {
    /// From the bottom: what turns four empty cells into the piece's row.
    rows: [u32; 4],
    /// One byte for each row: its number of cells.
    counts: u32,
    /// For each column, the level of its lowest cell, and the level above its highest.
    bottoms: [i16; 4],
    tops: [i16; 4],
    height: usize,
}

static SHAPES: [Shape; 28] = {
    let blank =
        Shape { rows: [0; 4], counts: 0, bottoms: [ABSENT; 4], tops: [-ABSENT; 4], height: 0 };
    let mut shapes = [blank; 28];
    let mut cell = 0;
    while cell < 28 * 16 {
        let (shape, level, col) = (cell / 16, cell % 16 / 4, cell % 4);
        if PICTURES[shape / 4][shape % 4] >> (cell % 16) & 1 == 1 {
            let shape = &mut shapes[shape];
            shape.rows[level] += ((BLOCK - EMPTY) as u32) << (8 * col);
            shape.counts += 1 << (8 * level);
            if shape.bottoms[col] == ABSENT {
                shape.bottoms[col] = level as i16;
            }
            shape.tops[col] = level as i16 + 1;
            shape.height = level + 1;
        }
        cell += 1;
    }
    shapes
};

/// The field at the end of a game, or `None` for Game Over.
pub fn play(game: &Game) -> Option<Grid> {
    let Game { width, height, .. } = *game;
    let levels = height + 4 * game.pieces.len() / width + 3;
    let mut rows = vec![[EMPTY; STRIDE]; levels];
    let mut gaps = vec![width as u8; levels];
    let mut heights = [0i16; STRIDE];
    let mut floor = 0;
    for piece in &game.pieces {
        let shape = &SHAPES[usize::from(piece.kind - 1) * 4 + usize::from(piece.turns)];
        let left = usize::from(piece.column).min(MAX_SIDE - 1);
        let under = &mut heights[left..][..4];
        let bottom = (0..4).fold(0, |level, col| level.max(under[col] - shape.bottoms[col]));
        for (height, top) in under.iter_mut().zip(shape.tops) {
            *height = (bottom + top).max(*height);
        }
        let bottom = usize::from(bottom as u16);
        if bottom + shape.height > floor + height {
            return None;
        }
        for (row, part) in rows[bottom..bottom + 4].iter_mut().zip(shape.rows) {
            add(&mut row[left..left + 4], part);
        }
        let left_open = add(&mut gaps[bottom..bottom + 4], shape.counts.wrapping_neg());
        // Only a byte that is zero borrows.
        if left_open.wrapping_sub(ONES) & ONES << 7 != 0 {
            for level in bottom..bottom + 4 {
                if gaps[level] == 0 {
                    clear(&mut rows, &mut gaps, &mut heights[..width], floor..level);
                    floor += 1;
                }
            }
        }
    }
    let mut end = Vec::with_capacity(height * width);
    rows[floor..][..height].iter().rev().for_each(|row| end.extend_from_slice(&row[..width]));
    Some(Grid::from_cells(height, width, end))
}

/// Adds to four bytes at once, and returns them.
#[inline]
fn add(bytes: &mut [u8], amounts: u32) -> u32 {
    let sum = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).wrapping_add(amounts);
    bytes.copy_from_slice(&sum.to_le_bytes());
    sum
}

/// Raises the rows `below` a full one into its place.
#[cold]
fn clear(rows: &mut [[u8; STRIDE]], gaps: &mut [u8], heights: &mut [i16], below: Range<usize>) {
    if below.is_empty() {
        return;
    }
    rows.copy_within(below.clone(), below.start + 1);
    gaps.copy_within(below.clone(), below.start + 1);
    // A column that ended in the full row drops for each hole that is now open.
    let raised = &rows[below.start + 1..=below.end];
    for (col, height) in heights.iter_mut().enumerate() {
        if *height as usize == below.end + 1 {
            *height -= raised.iter().rev().take_while(|row| row[col] == EMPTY).count() as i16;
        }
    }
}
