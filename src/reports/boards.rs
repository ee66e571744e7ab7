//! Draws the board before a move, and the expected and actual boards after it, side by side.

use super::shown;
use super::stream::{BAD, HEADING};
use crate::explanation::Explanation;
use std::ops::Range;
use twinfall_core::text::trimmed_lines;

const MAX_ROWS: usize = 24;
const MAX_COLS: usize = 20;

pub type Board = Vec<Vec<char>>;

pub fn board(text: &str) -> Board {
    let row = |line| shown(line).replace('\t', " ").chars().collect();
    trimmed_lines(text.as_bytes()).map(row).collect()
}

pub fn cell(board: &Board, row: usize, col: usize) -> Option<char> {
    board.get(row)?.get(col).copied()
}

pub fn width(board: &Board) -> usize {
    board.iter().map(Vec::len).max().unwrap_or(0)
}

/// At most `most` of `length` positions, starting a little before the differences.
pub fn window(length: usize, most: usize, first: usize, last: usize) -> Range<usize> {
    let margin = (most.saturating_sub(last + 1 - first) / 2).max(2);
    let start = first.saturating_sub(margin).min(length.saturating_sub(most));
    start..length.min(start + most)
}

pub fn draw(explanation: &Explanation, max_rows: usize) -> String {
    let max_rows = max_rows.min(MAX_ROWS);
    let boards =
        [&explanation.before, &explanation.expected, &explanation.actual].map(|it| board(it));
    let [_, expected, actual] = &boards;
    let differs = |row, col| cell(expected, row, col) != cell(actual, row, col);
    let (height, width) =
        boards.iter().fold((0, 0), |(h, w), it| (it.len().max(h), width(it).max(w)));
    let differences = |rows: Range<usize>| {
        let length = move |row| {
            [expected, actual].map(|it| it.get(row).map_or(0, Vec::len)).into_iter().max()
        };
        rows.flat_map(move |row| (0..length(row).unwrap_or(0)).map(move |col| (row, col)))
            .filter(move |&(row, col)| differs(row, col))
    };
    let Some((first_row, first_col)) = differences(0..height).next() else { return String::new() };
    let last_row = differences(0..height).next_back().map_or(first_row, |(row, _)| row);
    let rows = window(height, max_rows, first_row, last_row);
    let last_col = differences(rows.clone()).map(|(_, col)| col).max().unwrap_or(first_col);
    let cols = window(width, MAX_COLS, first_col, last_col);

    let (before_rows, before_cols) = match explanation.focus {
        Some((row, col)) => (window(height, max_rows, row, row), window(width, MAX_COLS, col, col)),
        None => (rows.clone(), cols.clone()),
    };

    let panel = cols.len().max("expected".len()) + 2;
    let titles = format!("{:panel$}{:panel$}{:panel$}differs", "before", "expected", "actual");
    let mut text = format!("  {HEADING}{titles}{HEADING:#}\n");
    for row in rows.clone() {
        let mut line = String::from("  ");
        for (index, board) in boards.iter().enumerate() {
            for col in cols.clone() {
                let moved =
                    (row - rows.start + before_rows.start, col - cols.start + before_cols.start);
                let (row, col) = if index == 0 { moved } else { (row, col) };
                let character = cell(board, row, col).unwrap_or(' ');
                let is_marked = index > 0 && differs(row, col) && character != ' ';
                line +=
                    &if is_marked { format!("{BAD}{character}{BAD:#}") } else { character.into() };
            }
            line += &" ".repeat(panel - cols.len());
        }
        line.extend(cols.clone().map(|col| if differs(row, col) { '#' } else { '-' }));
        text += &(line + "\n");
    }
    if rows.len() < height || cols.len() < width {
        let part =
            |range: Range<usize>, all| format!("{} to {} of {all}", range.start + 1, range.end);
        let place = |rows, cols| {
            format!("{}, from the top; columns {}.\n", part(rows, height), part(cols, width))
        };
        if explanation.focus.is_some() {
            text += &format!("  Before: rows {}", place(before_rows, before_cols));
        }
        text += &format!("  Rows {}", place(rows, cols));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(before: &str, expected: &str, actual: &str) -> String {
        let (before, expected, actual) = (before.into(), expected.into(), actual.into());
        let drawn = draw(
            &Explanation {
                culprit: String::new(),
                is_first: true,
                focus: None,
                before,
                expected,
                actual,
                frames: Vec::new(),
                moves_left_out: 0,
            },
            MAX_ROWS,
        );
        anstream::adapter::strip_str(&drawn).to_string()
    }

    #[test]
    fn differences_show_without_colour() {
        let drawn = "  before    expected  actual    differs\n  \
                     x.        ..        x.        #-\n  \
                     xx        x.        x         -#\n";
        assert_eq!(plain("x.\nxx\n", "..\nx.\n", "x.\r\nx"), drawn);
    }

    #[test]
    fn a_big_board_is_cut_down_to_the_difference() {
        let empty = format!("{}\n", ".".repeat(100)).repeat(100);
        let mut actual = empty.clone();
        actual.replace_range(70 * 101 + 90..70 * 101 + 91, "x");
        let drawn = plain(&empty, &empty, &actual);
        assert!(
            drawn.ends_with("Rows 60 to 83 of 100, from the top; columns 81 to 100 of 100.\n"),
            "{drawn}"
        );
        assert_eq!(drawn.matches('#').count(), 1);
    }
}
