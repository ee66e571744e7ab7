//! Ball: Baekjoon 3193.

use crate::{EMPTY, Grid};

/// A wall cell.
pub const WALL: u8 = b'X';
/// The ball's cell.
pub const BALL: u8 = b'L';
/// The largest board.
pub const MAX_SIDE: usize = 1000;
/// The most turns.
pub const MAX_TURNS: usize = 500_000;

/// A square board and the turns made with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The board at the start.
    pub board: Grid,
    /// The turns, in order.
    pub turns: Vec<Turn>,
}

/// A quarter turn. Its value is its letter in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Turn {
    /// Counter-clockwise.
    Left = b'L',
    /// Clockwise.
    Right = b'D',
}

/// Whether the statement allows this input.
pub fn is_valid(case: &Case) -> bool {
    let board = &case.board;
    let count = |kind| board.cells().iter().filter(|&&cell| cell == kind).count();
    (1..=MAX_SIDE).contains(&board.rows())
        && board.rows() == board.cols()
        && (1..=MAX_TURNS).contains(&case.turns.len())
        && count(BALL) == 1
        && count(EMPTY) + count(WALL) + 1 == board.cells().len()
        && !can_fall(board, ball(board))
}

/// The board of a valid input after all turns.
pub fn solve(case: &Case) -> Grid {
    let mut board = case.board.clone();
    for turn in &case.turns {
        board = match turn {
            Turn::Left => board.turned_left(),
            Turn::Right => board.turned_right(),
        };
        let (mut row, col) = ball(&board);
        while can_fall(&board, (row, col)) {
            board[(row, col)] = EMPTY;
            row += 1;
            board[(row, col)] = BALL;
        }
    }
    board
}

fn ball(board: &Grid) -> (usize, usize) {
    let at = board.cells().iter().position(|&cell| cell == BALL).expect("a board has a ball");
    (at / board.cols(), at % board.cols())
}

fn can_fall(board: &Grid, (row, col): (usize, usize)) -> bool {
    row + 1 < board.rows() && board[(row + 1, col)] == EMPTY
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ball_falls_after_each_turn() {
        let board = Grid::from_rows(&["X..", "...", ".L."]);
        let end = |turns: &[Turn]| solve(&Case { board: board.clone(), turns: turns.to_vec() });
        assert_eq!(format!("{:?}", end(&[Turn::Left])), ".../.../X.L");
        assert_eq!(format!("{:?}", end(&[Turn::Right])), "..X/.../L..");
        assert_eq!(format!("{:?}", end(&[Turn::Left, Turn::Left])), ".../..L/..X");
    }

    #[test]
    fn the_ball_starts_at_rest() {
        let valid =
            |rows| is_valid(&Case { board: Grid::from_rows(rows), turns: vec![Turn::Left] });
        assert!(valid(&["L.", "X."]));
        assert!(!valid(&["L.", ".X"]));
        assert!(!valid(&["..", "LL"]));
    }
}
