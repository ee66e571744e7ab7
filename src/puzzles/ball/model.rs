//! The model of Ball, which steers its generator and shrinker. The board stays still while gravity
//! turns, and the lengths of long falls are cached.

use crate::puzzles::grid::mirrored;
use twinfall_reference::ball::{BALL, Case, Turn, WALL};
use twinfall_reference::{EMPTY, Grid};

pub type Cell = (usize, usize);

/// The step in rows and columns of a falling ball, by the number of quarter turns to the left.
pub const GRAVITY: [(isize, isize); 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];

/// Only falls longer than this are cached.
const MAX_UNCACHED_FALL: usize = 8;

pub struct Table<'a> {
    board: &'a Grid,
    /// The ball's cell on the unturned board.
    pub ball: Cell,
    /// The quarter turns counter-clockwise so far, from 0 to 3.
    pub lefts: usize,
    /// The cached length of the fall from each cell in each direction, or 0 if none is cached. The
    /// vector stays empty until a fall is longer than `MAX_UNCACHED_FALL`.
    long_falls: Vec<u16>,
}

impl<'a> Table<'a> {
    pub fn new(board: &'a Grid) -> Self {
        Self { board, ball: find_ball(board).unwrap_or_default(), lefts: 0, long_falls: Vec::new() }
    }

    pub fn turn(&mut self, turn: Turn) {
        self.lefts = (self.lefts + if turn == Turn::Left { 1 } else { 3 }) % 4;
    }

    /// The cell that is `distance` below the ball. It may be outside the board.
    pub fn below(&self, distance: usize) -> Cell {
        let (down, right) = GRAVITY[self.lefts];
        let step = |at: usize, sign: isize| at.wrapping_add_signed(sign * distance as isize);
        (step(self.ball.0, down), step(self.ball.1, right))
    }

    pub fn is_inside(&self, (row, col): Cell) -> bool {
        row < self.board.rows() && col < self.board.cols()
    }

    /// A number for the ball's cell together with the direction of gravity.
    pub fn state(&self) -> usize {
        (self.ball.0 * self.board.cols() + self.ball.1) * 4 + self.lefts
    }

    /// How far the ball can fall.
    pub fn room(&mut self) -> usize {
        let state = self.state();
        if let Some(&length @ 1..) = self.long_falls.get(state) {
            return length.into();
        }
        let is_free = |cell| self.is_inside(cell) && self.board[cell] != WALL;
        let length = (1..).take_while(|&distance| is_free(self.below(distance))).count();
        if length > MAX_UNCACHED_FALL {
            if self.long_falls.is_empty() {
                self.long_falls = vec![0; 4 * self.board.cells().len()];
            }
            self.long_falls[state] = length as u16;
        }
        length
    }

    /// Turns the board, lets the ball fall, and returns how far it fell.
    pub fn play(&mut self, turn: Turn) -> usize {
        self.turn(turn);
        let length = self.room();
        self.ball = self.below(length);
        length
    }

    /// The board as it is seen now.
    pub fn view(&self) -> Grid {
        let mut board = self.board.clone();
        put_ball(&mut board, self.ball);
        turned(&board, self.lefts)
    }
}

pub fn find_ball(board: &Grid) -> Option<Cell> {
    memchr::memchr(BALL, board.cells()).map(|at| (at / board.cols(), at % board.cols()))
}

/// Moves the ball to `cell`, or adds one there.
pub fn put_ball(board: &mut Grid, cell: Cell) {
    if let Some(old) = find_ball(board) {
        board[old] = EMPTY;
    }
    board[cell] = BALL;
}

/// Lets the ball fall, which makes an edited board valid again.
pub fn settle(board: &mut Grid) {
    if let Some((row, col)) = find_ball(board) {
        let free = (row + 1..board.rows()).take_while(|&row| board[(row, col)] != WALL).count();
        put_ball(board, (row + free, col));
    }
}

pub fn turned(board: &Grid, lefts: usize) -> Grid {
    match lefts {
        0 => board.clone(),
        1 => board.turned_left(),
        2 => Grid::from_cells(
            board.rows(),
            board.cols(),
            board.cells().iter().rev().copied().collect(),
        ),
        _ => board.turned_right(),
    }
}

pub fn opposite(turn: Turn) -> Turn {
    if turn == Turn::Left { Turn::Right } else { Turn::Left }
}

/// The case as seen in a mirror, where L and D swap.
pub fn mirror(case: &Case) -> Case {
    Case { board: mirrored(&case.board), turns: case.turns.iter().copied().map(opposite).collect() }
}

pub fn board_after(case: &Case, turns: usize) -> Grid {
    let mut table = Table::new(&case.board);
    for &turn in &case.turns[..turns] {
        table.play(turn);
    }
    table.view()
}
