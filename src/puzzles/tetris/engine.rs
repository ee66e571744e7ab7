//! The fast engine: a height for each column and a count for each row, so a drop takes no steps.
//!
//! Levels count from where the floor was at the start. Clearing a row raises the floor and the rows
//! below it, so the rows above it and nearly all heights stay as they are.

use std::ops::Range;
use twinfall_reference::tetris::{BLOCK, Game, MAX_SIDE, Piece};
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
    /// For each row from the bottom, the value to add to four empty cells to draw that row.
    rows: [u32; 4],
    /// One byte for each row: its number of cells.
    counts: u32,
    /// For each column of the piece, the row of its lowest cell and the row above its highest,
    /// counted from the piece's bottom.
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
    let mut field = Field::new(game.width, game.height, game.pieces.len());
    game.pieces.iter().for_each(|&piece| field.play(piece));
    field.end()
}

pub struct Field {
    width: usize,
    height: usize,
    rows: Vec<[u8; STRIDE]>,
    /// The number of empty cells in each row.
    gaps: Vec<u8>,
    heights: [i16; STRIDE],
    /// The level above the field, or 0 once the game is over.
    ceiling: usize,
}

impl Field {
    /// An empty field, with spare levels for all the rows that `pieces` pieces could clear.
    pub fn new(width: usize, height: usize, pieces: usize) -> Self {
        let levels = height + 4 * pieces / width + 3;
        let (rows, gaps) = (vec![[EMPTY; STRIDE]; levels], vec![width as u8; levels]);
        Self { width, height, rows, gaps, heights: [0; STRIDE], ceiling: height }
    }

    // Inlining lets the processor overlap this with parsing the next piece.
    #[inline(always)]
    pub fn play(&mut self, piece: Piece) {
        let shape = &SHAPES[usize::from(piece.kind) * 4 + usize::from(piece.turns) - 4];
        let left = usize::from(piece.column).min(MAX_SIDE - 1);
        let under = &mut self.heights[left..][..4];
        let bottom = (0..4).fold(i16::MIN, |level, col| level.max(under[col] - shape.bottoms[col]));
        let level = usize::from(bottom as u16);
        if level + shape.height > self.ceiling {
            self.ceiling = 0;
            return;
        }
        for (height, top) in under.iter_mut().zip(shape.tops) {
            *height = (bottom + top).max(*height);
        }
        for (row, part) in self.rows[level..level + 4].iter_mut().zip(shape.rows) {
            add(&mut row[left..left + 4], part);
        }
        let left_open = add(&mut self.gaps[level..level + 4], shape.counts.wrapping_neg());
        // Subtracting 1 from each byte sets a top bit only if a byte is zero: a row is full.
        if left_open.wrapping_sub(ONES) & ONES << 7 != 0 {
            self.clear_full_rows(level);
        }
    }

    #[cold]
    fn clear_full_rows(&mut self, lowest: usize) {
        for level in lowest..lowest + 4 {
            if self.gaps[level] == 0 {
                let below = self.ceiling - self.height..level;
                clear(&mut self.rows, &mut self.gaps, &mut self.heights[..self.width], below);
                self.ceiling += 1;
            }
        }
    }

    /// `None` for Game Over.
    pub fn end(&self) -> Option<Grid> {
        let mut cells = Vec::with_capacity(self.height * self.width);
        for row in self.rows[self.ceiling.checked_sub(self.height)?..self.ceiling].iter().rev() {
            cells.extend_from_slice(&row[..self.width]);
        }
        Some(Grid::from_cells(self.height, self.width, cells))
    }
}

/// Adds to four bytes at once, and returns them.
#[inline]
fn add(bytes: &mut [u8], amounts: u32) -> u32 {
    let sum = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).wrapping_add(amounts);
    bytes.copy_from_slice(&sum.to_le_bytes());
    sum
}

/// Raises the rows `below` a full one into its place.
fn clear(rows: &mut [[u8; STRIDE]], gaps: &mut [u8], heights: &mut [i16], below: Range<usize>) {
    if below.is_empty() {
        return;
    }
    rows.copy_within(below.clone(), below.start + 1);
    gaps.copy_within(below.clone(), below.start + 1);
    // A column whose top was in the full row drops past the empty cells that are now uncovered.
    let raised = &rows[below.start + 1..=below.end];
    for (col, height) in heights.iter_mut().enumerate() {
        if *height as usize == below.end + 1 {
            *height -= raised.iter().rev().take_while(|row| row[col] == EMPTY).count() as i16;
        }
    }
}
