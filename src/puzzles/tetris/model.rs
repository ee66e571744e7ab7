//! The model of Tetris, which steers its generator and shrinker. Its field has no ceiling.

use crate::puzzles::grid;
use std::sync::LazyLock;
use twinfall_core::choice::Choices;
use twinfall_reference::Grid;
use twinfall_reference::tetris::{BLOCK, Piece};

/// The cells of a turned piece, in the two forms that dropping it needs.
pub struct Footprint {
    /// A mask of columns for each level (a row, counted from 0 at the bottom).
    pub levels: Vec<u128>,
    /// For each column of the piece, the row of its lowest cell and the row above its highest,
    /// counted from the piece's bottom.
    pub columns: Vec<(usize, usize)>,
}

/// A piece at column 0, by its number from 0 to 27.
pub fn piece(number: usize) -> Piece {
    Piece { kind: (number / 4) as u8 + 1, turns: (number % 4) as u8, column: 0 }
}

pub fn number(piece: Piece) -> usize {
    usize::from(piece.kind - 1) * 4 + usize::from(piece.turns)
}

/// The piece at `column`, or as near to it as fits.
pub fn placed(piece: Piece, column: usize, width: usize) -> Piece {
    Piece { column: column.min(width - piece.width()) as u8, ..piece }
}

/// The piece at a random column of a field of this width.
pub fn placed_anywhere(piece: Piece, width: usize, choices: &mut Choices<'_>) -> Piece {
    placed(piece, choices.between(0..=width - piece.width()), width)
}

pub fn footprint(piece: Piece) -> &'static Footprint {
    static FOOTPRINTS: LazyLock<[Footprint; 28]> =
        LazyLock::new(|| std::array::from_fn(compute_footprint));
    &FOOTPRINTS[number(piece)]
}

fn compute_footprint(number: usize) -> Footprint {
    let shape = piece(number).shape();
    let mask =
        |row| shape.row(row).iter().rfold(0, |mask, &cell| mask << 1 | u128::from(cell == BLOCK));
    let levels: Vec<u128> = (0..shape.rows()).rev().map(mask).collect();
    let column = |col: usize| {
        let bottom = levels.iter().take_while(|&mask| mask >> col & 1 == 0).count();
        (bottom, bottom + levels.iter().filter(|&mask| mask >> col & 1 == 1).count())
    };
    Footprint { columns: (0..shape.cols()).map(column).collect(), levels }
}

/// The height of the stack at its highest, in rows, while these pieces are played.
pub fn highest_level(width: usize, pieces: &[Piece]) -> usize {
    let mut field = Field::new(width);
    pieces.iter().map(|&piece| field.play(piece).top).max().unwrap_or(0)
}

#[derive(Clone)]
pub struct Field {
    /// A mask of columns for each level (a row, counted from 0 at the bottom), up to the highest
    /// one that has a cell.
    pub levels: Vec<u128>,
    pub heights: Vec<usize>,
}

/// Where a piece comes to rest.
#[derive(Clone, Copy)]
pub struct Landing {
    pub level: usize,
    /// The row just above the piece's highest cell, counted from 0 at the bottom.
    pub top: usize,
    /// The number of empty cells that the piece covers.
    pub holes: usize,
    /// Bit `i` is set if the piece cleared the row `level + i`.
    pub cleared: u8,
}

impl Field {
    pub fn new(width: usize) -> Self {
        Self { levels: Vec::new(), heights: vec![0; width] }
    }

    pub fn full_level(&self) -> u128 {
        (1 << self.heights.len()) - 1
    }

    /// Where the piece would land. It does not look for full rows.
    pub fn preview(&self, piece: Piece) -> Landing {
        let footprint = footprint(piece);
        let under = || self.heights[piece.column.into()..].iter().zip(&footprint.columns);
        let level =
            under().map(|(height, (bottom, _))| height.saturating_sub(*bottom)).max().unwrap_or(0);
        let holes = under().map(|(height, (bottom, _))| level + bottom - height).sum();
        Landing { level, top: level + footprint.levels.len(), holes, cleared: 0 }
    }

    /// Adds the piece at `level`, and marks the rows that are now full.
    pub fn add_piece(&mut self, piece: Piece, level: usize) -> u8 {
        let (footprint, full) = (footprint(piece), self.full_level());
        self.levels.resize(self.levels.len().max(level + footprint.levels.len()), 0);
        for (height, (_, top)) in
            self.heights[piece.column.into()..].iter_mut().zip(&footprint.columns)
        {
            *height = (level + top).max(*height);
        }
        let mut filled = 0;
        for (offset, (row, part)) in
            self.levels[level..].iter_mut().zip(&footprint.levels).enumerate()
        {
            *row |= part << piece.column;
            filled |= u8::from(*row == full) << offset;
        }
        filled
    }

    pub fn play(&mut self, piece: Piece) -> Landing {
        let landing = self.preview(piece);
        let cleared = self.add_piece(piece, landing.level);
        if cleared != 0 {
            let full = self.full_level();
            self.levels.retain(|&row| row != full);
            self.update_heights();
        }
        Landing { cleared, ..landing }
    }

    /// Corrects the heights after cells have gone or moved down.
    pub fn update_heights(&mut self) {
        for (col, height) in self.heights.iter_mut().enumerate() {
            let below = &self.levels[..self.levels.len().min(*height)];
            *height = below.iter().rposition(|row| row >> col & 1 == 1).map_or(0, |top| top + 1);
        }
    }

    /// Whether the piece overlaps no filled cell when its lowest row is `level` rows above the
    /// floor.
    pub fn has_room(&self, piece: Piece, level: usize) -> bool {
        let mut rows = self.levels.iter().skip(level).zip(&footprint(piece).levels);
        rows.all(|(row, part)| row & part << piece.column == 0)
    }

    pub fn to_grid(&self, height: usize) -> Grid {
        grid::from_levels(&self.levels, height, self.heights.len(), BLOCK)
    }
}
