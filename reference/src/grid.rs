//! The grid of cells that all puzzles share.

use std::fmt;
use std::ops::{Index, IndexMut};

/// An empty cell, in every puzzle.
pub const EMPTY: u8 = b'.';

/// A rectangle of ASCII cells, indexed by `(row, column)` from the top left.
#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
}

impl Grid {
    /// A grid of empty cells.
    pub fn empty(rows: usize, cols: usize) -> Self {
        Self::from_cells(rows, cols, vec![EMPTY; rows * cols])
    }

    /// A grid from its cells, row after row.
    ///
    /// # Panics
    /// If there are not `rows * cols` cells.
    pub fn from_cells(rows: usize, cols: usize, cells: Vec<u8>) -> Self {
        assert_eq!(cells.len(), rows * cols, "a {rows}x{cols} grid");
        Self { rows, cols, cells }
    }

    /// A grid from rows of equal length, top row first.
    pub fn from_rows(rows: &[&str]) -> Self {
        let cols = rows.first().map_or(0, |row| row.len());
        Self::from_cells(rows.len(), cols, rows.concat().into_bytes())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// All cells, row after row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// All cells, row after row.
    pub fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[u8] {
        &self.cells[row * self.cols..][..self.cols]
    }

    /// One row.
    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.cells[row * self.cols..][..self.cols]
    }

    /// The grid after a quarter turn counter-clockwise.
    pub fn turned_left(&self) -> Self {
        let mut turned = Self::empty(self.cols, self.rows);
        for row in 0..self.rows {
            for col in 0..self.cols {
                turned[(self.cols - 1 - col, row)] = self[(row, col)];
            }
        }
        turned
    }

    /// The grid after a quarter turn clockwise.
    pub fn turned_right(&self) -> Self {
        let mut turned = Self::empty(self.cols, self.rows);
        for row in 0..self.rows {
            for col in 0..self.cols {
                turned[(col, self.rows - 1 - row)] = self[(row, col)];
            }
        }
        turned
    }
}

impl Index<(usize, usize)> for Grid {
    type Output = u8;

    #[inline]
    fn index(&self, (row, col): (usize, usize)) -> &u8 {
        assert!(col < self.cols, "a column outside the grid");
        &self.cells[row * self.cols + col]
    }
}

impl IndexMut<(usize, usize)> for Grid {
    #[inline]
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut u8 {
        assert!(col < self.cols, "a column outside the grid");
        &mut self.cells[row * self.cols + col]
    }
}

/// The rows on one line, with `/` between them.
impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<_> = (0..self.rows).map(|r| String::from_utf8_lossy(self.row(r))).collect();
        f.write_str(&rows.join("/"))
    }
}
