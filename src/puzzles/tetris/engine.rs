//! The fast engine: a `u128` for each row and a height for each column, so a drop takes no steps.

use crate::puzzles::bits::unpack_wide;
use twinfall_reference::Grid;
use twinfall_reference::tetris::{BLOCK, Game};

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
const ABSENT: i16 = 1000;

#[derive(Clone, Copy)]
struct Shape {
    /// From the bottom.
    rows: [u8; 4],
    /// For each column, the level of its lowest cell, and the level above its highest.
    bottoms: [i16; 4],
    tops: [i16; 4],
    height: usize,
}

static SHAPES: [Shape; 28] = {
    let blank = Shape { rows: [0; 4], bottoms: [ABSENT; 4], tops: [-ABSENT; 4], height: 0 };
    let mut shapes = [blank; 28];
    let mut cell = 0;
    while cell < 28 * 16 {
        let (shape, level, col) = (cell / 16, cell % 16 / 4, cell % 4);
        if PICTURES[shape / 4][shape % 4] >> (cell % 16) & 1 == 1 {
            let shape = &mut shapes[shape];
            shape.rows[level] |= 1 << col;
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
    let full = (1u128 << game.width) - 1;
    // Three spare rows and columns take the parts of a 4×4 box that are not the piece.
    let mut rows = vec![0u128; game.height + 3];
    let mut heights = vec![0i16; game.width + 3];
    for piece in &game.pieces {
        let shape = &SHAPES[usize::from(piece.kind - 1) * 4 + usize::from(piece.turns)];
        let under = &mut heights[usize::from(piece.column)..][..4];
        let level = (0..4).fold(0, |level, col| level.max(under[col] - shape.bottoms[col]));
        for (height, top) in under.iter_mut().zip(shape.tops) {
            *height = (level + top).max(*height);
        }
        let level = level as usize;
        if level + shape.height > game.height {
            return None;
        }
        let mut is_any_full = false;
        for (row, part) in rows[level..][..4].iter_mut().zip(shape.rows) {
            *row |= u128::from(part) << piece.column;
            is_any_full |= *row == full;
        }
        if is_any_full {
            for level in (level..level + 4).rev() {
                if rows[level] == full {
                    clear(&mut rows, &mut heights[..game.width], level);
                }
            }
        }
    }

    let mut field = Grid::empty(game.height, game.width);
    for (level, &row) in rows.iter().enumerate().take_while(|(_, row)| **row != 0) {
        unpack_wide(row, BLOCK, field.row_mut(game.height - 1 - level));
    }
    Some(field)
}

/// Removes the full row at `level`.
fn clear(rows: &mut [u128], heights: &mut [i16], level: usize) {
    let mut exposed = rows[level];
    let mut top = level;
    while rows[top] != 0 {
        rows[top] = rows[top + 1];
        exposed &= !rows[top];
        top += 1;
    }
    heights.iter_mut().for_each(|height| *height -= 1);
    // A column that ended in this row drops further for each hole that is now open.
    for row in rows[..level].iter().rev() {
        exposed &= !row;
        if exposed == 0 {
            break;
        }
        let mut columns = exposed;
        while columns != 0 {
            heights[columns.trailing_zeros() as usize] -= 1;
            columns &= columns - 1;
        }
    }
}
