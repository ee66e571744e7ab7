//! Editing and printing grids.

use std::ops::Range;
use twinfall_core::choice::Choices;
use twinfall_reference::{EMPTY, Grid};

pub fn write_rows(grid: &Grid, text: &mut Vec<u8>) {
    text.reserve(grid.cells().len() + grid.rows());
    for row in 0..grid.rows() {
        text.extend_from_slice(grid.row(row));
        text.push(b'\n');
    }
}

pub fn to_text(grid: &Grid) -> String {
    let mut text = Vec::new();
    write_rows(grid, &mut text);
    ascii(text)
}

pub fn ascii(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

/// Appends a number and the byte after it.
pub fn write_number(number: usize, after: u8, text: &mut Vec<u8>) {
    fn write_digits(number: usize, text: &mut Vec<u8>) {
        if number >= 10 {
            write_digits(number / 10, text);
        }
        text.push(b'0' + (number % 10) as u8);
    }
    write_digits(number, text);
    text.push(after);
}

/// The grid made of the given rows and columns, which may be left out, repeated or reordered.
pub fn select(grid: &Grid, rows: &[usize], cols: &[usize]) -> Grid {
    let mut cells = Vec::with_capacity(rows.len() * cols.len());
    for &row in rows {
        let row = grid.row(row);
        cells.extend(cols.iter().map(|&col| row[col]));
    }
    Grid::from_cells(rows.len(), cols.len(), cells)
}

/// The positions below `length` that are not in `run`.
pub fn all_but(length: usize, run: Range<usize>) -> Vec<usize> {
    (0..run.start).chain(run.end..length).collect()
}

/// The positions below `length`, with one of them twice.
pub fn with_double(length: usize, doubled: usize) -> Vec<usize> {
    (0..=doubled).chain(doubled..length).collect()
}

pub fn mirrored(grid: &Grid) -> Grid {
    let mut grid = grid.clone();
    for row in 0..grid.rows() {
        grid.row_mut(row).reverse();
    }
    grid
}

/// The grid with every `kind` in a run of cells emptied, or `None` if the run has no such cell.
pub fn cleared(grid: &Grid, kind: u8, run: Range<usize>) -> Option<Grid> {
    memchr::memchr(kind, &grid.cells()[run.clone()])?;
    let mut grid = grid.clone();
    for cell in &mut grid.cells_mut()[run] {
        *cell = if *cell == kind { EMPTY } else { *cell };
    }
    Some(grid)
}

/// Makes about `sixteenths` in 16 of the cells `kind`, and the others empty.
pub fn scatter(cells: &mut [u8], kind: u8, sixteenths: usize, choices: &mut Choices<'_>) {
    for chunk in cells.chunks_mut(64) {
        let bits = choices.bits(sixteenths);
        for (at, cell) in chunk.iter_mut().enumerate() {
            *cell = if bits >> at & 1 == 1 { kind } else { EMPTY };
        }
    }
}

/// The grid that has a `kind` for each set bit. `levels` has a mask for each row from the bottom.
#[inline]
pub fn from_levels(levels: &[u128], rows: usize, cols: usize, kind: u8) -> Grid {
    let mut cells = Vec::with_capacity(rows * cols);
    for mask in (0..rows).rev().map(|level| levels.get(level).unwrap_or(&0)) {
        cells.extend((0..cols).map(|col| if mask >> col & 1 == 1 { kind } else { EMPTY }));
    }
    Grid::from_cells(rows, cols, cells)
}
