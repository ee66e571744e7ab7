//! Tetris: Kick Start 2014 Round C, Baekjoon 12196 and 12197.

use crate::{EMPTY, Grid};

/// A filled cell.
pub const BLOCK: u8 = b'x';
/// The most games in one input.
pub const MAX_GAMES: usize = 100;
/// The narrowest field.
pub const MIN_WIDTH: usize = 4;
/// The largest width and the largest height.
pub const MAX_SIDE: usize = 100;
/// The most pieces in one game.
pub const MAX_PIECES: usize = 5000;

const PICTURES: [&[&str]; 7] = [
    &["x.", "xx", ".x"],
    &[".x", "xx", "x."],
    &["x.", "x.", "xx"],
    &[".x", ".x", "xx"],
    &["xx", "xx"],
    &["x", "x", "x", "x"],
    &[".x.", "xxx"],
];

/// One input: games that do not affect each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The games, in order.
    pub games: Vec<Game>,
}

/// An empty field and the pieces that drop into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// `W`.
    pub width: usize,
    /// `H`.
    pub height: usize,
    /// The pieces, in order.
    pub pieces: Vec<Piece>,
}

/// One `t r x` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// `t`, from 1 to 7.
    pub kind: u8,
    /// `r`: quarter turns counter-clockwise.
    pub turns: u8,
    /// `x`: the column of the turned piece's left edge.
    pub column: u8,
}

/// The field at the end of each game, or `None` for Game Over.
pub type Output = Vec<Option<Grid>>;

impl Piece {
    /// The turned piece in its bounding box.
    pub fn shape(self) -> Grid {
        let mut shape = Grid::from_rows(PICTURES[usize::from(self.kind) - 1]);
        for _ in 0..self.turns {
            shape = shape.turned_left();
        }
        shape
    }

    /// The width of the turned piece.
    #[inline]
    pub fn width(self) -> usize {
        let picture = PICTURES[usize::from(self.kind) - 1];
        if self.turns.is_multiple_of(2) { picture[0].len() } else { picture.len() }
    }
}

/// Whether the statement allows this input.
pub fn is_valid(case: &Case) -> bool {
    (1..=MAX_GAMES).contains(&case.games.len())
        && case.games.iter().all(|game| {
            (MIN_WIDTH..=MAX_SIDE).contains(&game.width)
                && (1..=MAX_SIDE).contains(&game.height)
                && game.pieces.len() <= MAX_PIECES
                && game.pieces.iter().all(|piece| {
                    (1..=7).contains(&piece.kind)
                        && piece.turns <= 3
                        && usize::from(piece.column) + piece.width() <= game.width
                })
        })
}

/// Plays every game of a valid input.
pub fn solve(case: &Case) -> Output {
    case.games.iter().map(play).collect()
}

/// Rows above the field, where each piece starts.
const SKY: usize = 4;

/// Plays one game of a valid input.
pub fn play(game: &Game) -> Option<Grid> {
    let mut field = vec![vec![EMPTY; game.width]; SKY + game.height];
    for piece in &game.pieces {
        let shape = piece.shape();
        let left = usize::from(piece.column);
        let mut top = 0;
        while fits(&field, &shape, top + 1, left) {
            top += 1;
        }
        if top < SKY {
            return None;
        }
        for (row, col) in blocks(&shape) {
            field[top + row][left + col] = BLOCK;
        }
        field.retain(|row| row.contains(&EMPTY));
        while field.len() < SKY + game.height {
            field.insert(0, vec![EMPTY; game.width]);
        }
    }
    Some(Grid::from_cells(game.height, game.width, field[SKY..].concat()))
}

fn fits(field: &[Vec<u8>], shape: &Grid, top: usize, left: usize) -> bool {
    blocks(shape).all(|(row, col)| top + row < field.len() && field[top + row][left + col] == EMPTY)
}

fn blocks(shape: &Grid) -> impl Iterator<Item = (usize, usize)> {
    (0..shape.rows())
        .flat_map(|row| (0..shape.cols()).map(move |col| (row, col)))
        .filter(|&cell| shape[cell] == BLOCK)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(width: usize, height: usize, pieces: &[(u8, u8, u8)]) -> Option<String> {
        let pieces = pieces.iter().map(|&(kind, turns, column)| Piece { kind, turns, column });
        play(&Game { width, height, pieces: pieces.collect() }).map(|field| format!("{field:?}"))
    }

    #[test]
    fn pieces_turn_counter_clockwise() {
        assert_eq!(format!("{:?}", Piece { kind: 7, turns: 1, column: 0 }.shape()), ".x/xx/.x");
    }

    #[test]
    fn the_top_row_is_legal_and_game_over_comes_before_clearing() {
        assert_eq!(end(4, 2, &[(5, 0, 0)]).as_deref(), Some("xx../xx.."));
        assert_eq!(end(4, 2, &[(5, 0, 0), (3, 0, 2)]), None);
    }

    #[test]
    fn a_piece_starts_above_the_field() {
        assert_eq!(end(7, 2, &[(6, 1, 0), (6, 1, 1), (7, 0, 4)]), None);
    }

    #[test]
    fn rows_shift_down_as_they_are() {
        assert_eq!(end(4, 3, &[(7, 2, 0), (6, 1, 0)]).as_deref(), Some("..../xxx./.x.."));
    }
}
