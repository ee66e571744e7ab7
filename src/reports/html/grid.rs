//! A board as an SVG picture. Cells of one kind share a path, so a large board is few elements.

use super::block;
use crate::reports::boards::{Board, board, cell, width, window};
use crate::reports::text::excerpt;
use maud::{Markup, html};
use std::fmt::Write;
use std::ops::Range;

/// A row and a column, from 0.
pub type Place = (usize, usize);

const CELL_PIXELS: usize = 26;
const MAX_PIXELS: usize = 500;

fn is_known(character: char) -> bool {
    matches!(character, '.' | 'x' | 'X' | 'L')
}

pub struct Grid<'a> {
    text: &'a str,
    /// The board's cells. Empty if the text is not a board, such as "Game Over!".
    cells: Board,
}

impl<'a> Grid<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_row = |line: &str| !line.is_empty() && line.chars().all(is_known);
        let is_board = text.lines().map(str::trim_end).any(is_row);
        Self { text, cells: if is_board { board(text) } else { Board::new() } }
    }

    pub fn side(&self) -> usize {
        self.cells.len().max(width(&self.cells))
    }

    fn differs(&self, other: &Self, (row, col): Place) -> bool {
        !other.cells.is_empty() && cell(&self.cells, row, col) != cell(&other.cells, row, col)
    }

    /// How many cells differ, and the first of them.
    pub fn differences(&self, other: &Self) -> (u64, Place) {
        if self.cells.is_empty() {
            return (0, (0, 0));
        }
        let length = |grid: &Self, row: usize| grid.cells.get(row).map_or(0, Vec::len);
        let columns = |row| 0..length(self, row).max(length(other, row));
        let rows = 0..self.cells.len().max(other.cells.len());
        let places = rows.flat_map(|row| columns(row).map(move |col| (row, col)));
        let mut places = places.filter(|&place| self.differs(other, place));
        places.next().map_or((0, (0, 0)), |first| (1 + places.count() as u64, first))
    }

    /// The ball's place, if `other` has it elsewhere. On a large board no one view holds both
    /// places, so each drawing centres on its own ball.
    pub fn moved_ball(&self, other: &Self) -> Option<Place> {
        let mut rows = self.cells.iter().enumerate();
        rows.find_map(|(row, cells)| Some((row, cells.iter().position(|&it| it == 'L')?)))
            .filter(|&place| self.differs(other, place))
    }

    /// At most `most` rows and columns around `focus`, outlining what differs from `other`.
    pub fn draw(&self, title: &str, focus: Place, most: usize, other: Option<&Self>) -> Markup {
        if self.cells.is_empty() {
            return block(title, &excerpt(self.text.as_bytes(), 0));
        }
        let both = || [self].into_iter().chain(other).map(|grid| &grid.cells);
        let all_rows = both().map(Vec::len).max().unwrap_or(0);
        let all_cols = both().map(width).max().unwrap_or(0);
        let rows = window(all_rows, most, focus.0, focus.0);
        let view = View { rows, cols: window(all_cols, most, focus.1, focus.1) };
        let (rows, cols) = (view.rows.len(), view.cols.len());
        let at = |(row, col): Place| cell(&self.cells, row, col);
        let is_odd = |place| at(place).is_some_and(|it| !is_known(it) && it != ' ');
        let pixels = CELL_PIXELS.min(MAX_PIXELS / rows.max(cols));
        let label = format!("{title}: {} rows, {} columns", self.cells.len(), width(&self.cells));
        html! {
            figure.board {
                figcaption { (title) }
                svg role="img" aria-label=(label) width=(cols * pixels) height=(rows * pixels)
                    viewBox={ "0 0 " (cols) " " (rows) } {
                    path.empty d=(view.runs(|place| at(place).is_some())) {}
                    path.filled d=(view.runs(|place| matches!(at(place), Some('x' | 'X')))) {}
                    path.lines d=(view.lines()) {}
                    path.ball d=(view.discs(|place| at(place) == Some('L'))) {}
                    @for (y, row) in view.rows.clone().enumerate() {
                        @let odd: Vec<_> = view.cols.clone().filter(|&col| is_odd((row, col))).collect();
                        @if !odd.is_empty() {
                            text y={ (y) ".75" } x={ @for col in &odd { (col - view.cols.start) ".5 " } } {
                                @for &col in &odd { (at((row, col)).unwrap_or(' ')) }
                            }
                        }
                    }
                    @if let Some(other) = other {
                        path.differs d=(view.runs(|place| self.differs(other, place))) {}
                    }
                }
                @if rows < all_rows || cols < all_cols {
                    small {
                        "Rows " (view.rows.start + 1) " to " (view.rows.end) " of " (all_rows)
                        ", columns " (view.cols.start + 1) " to " (view.cols.end) " of " (all_cols)
                    }
                }
            }
        }
    }
}

/// The part of a board that is drawn. Its methods give SVG path data, one unit to a cell.
struct View {
    rows: Range<usize>,
    cols: Range<usize>,
}

impl View {
    /// A rectangle for each run of chosen cells in a row.
    fn runs(&self, is_chosen: impl Fn(Place) -> bool) -> String {
        let mut path = String::new();
        for (y, row) in self.rows.clone().enumerate() {
            let chosen: Vec<_> = self.cols.clone().map(|col| is_chosen((row, col))).collect();
            let mut x = 0;
            for run in chosen.chunk_by(|a, b| a == b) {
                if run[0] {
                    let _ = write!(path, "M{x} {y}h{0}v1h-{0}z", run.len());
                }
                x += run.len();
            }
        }
        path
    }

    /// A line of no length in each chosen cell, which a round cap turns into a disc.
    fn discs(&self, is_chosen: impl Fn(Place) -> bool) -> String {
        let places = self.rows.clone().flat_map(|row| self.cols.clone().map(move |col| (row, col)));
        let disc =
            |(row, col)| format!("M{}.5 {}.5h0", col - self.cols.start, row - self.rows.start);
        places.filter(|&place| is_chosen(place)).map(disc).collect()
    }

    fn lines(&self) -> String {
        let (rows, cols) = (self.rows.len(), self.cols.len());
        let across = (1..rows).map(|y| format!("M0 {y}h{cols}"));
        across.chain((1..cols).map(|x| format!("M{x} 0v{rows}"))).collect()
    }
}
