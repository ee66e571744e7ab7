//! Generates Ball cases.

use super::model::{GRAVITY, Table, opposite, put_ball, settle};
use super::{MAX_REFERENCE_WORK, work_per_turn};
use crate::puzzles::dimension::{Dimension, draw_all};
use crate::puzzles::grid::{scatter, select, with_double};
use std::collections::HashSet;
use twinfall_core::choice::{Choices, Size};
use twinfall_reference::ball::{Case, MAX_SIDE, MAX_TURNS, Turn, WALL};
use twinfall_reference::{EMPTY, Grid};

const SIDE: Dimension = Dimension { least: 1, small: 10, medium: 34, limit: MAX_SIDE };
const TURNS: Dimension = Dimension { least: 1, small: 10, medium: 66, limit: MAX_TURNS };

const BOTH: [Turn; 2] = [Turn::Left, Turn::Right];

pub fn generate(choices: &mut Choices<'_>, size: Size) -> Case {
    let [mut side, mut count] = draw_all([SIDE, TURNS], choices, size);
    // The reference is a stronger check than the relations, so a case that is too slow for it
    // usually has one dimension reduced.
    if size == Size::Large
        && count * work_per_turn(side) > MAX_REFERENCE_WORK / 8
        && choices.chance(7, 8)
    {
        if choices.chance(1, 3) {
            side = side.min((MAX_REFERENCE_WORK / 8 / count).isqrt());
        } else {
            count = choices.between(1..=MAX_REFERENCE_WORK / 8 / work_per_turn(side));
        }
    }
    // The largest cases test speed, and an open board has the longest falls.
    let style = if size == Size::Max && choices.chance(2, 3) {
        choices.below(2)
    } else {
        choices.below(12)
    };
    let board = board(choices, side, style);
    let turns = match count {
        0..=MAX_TURNS_DRAWN_SINGLY => turns(choices, &board, count),
        _ => turns(&mut choices.bulk(), &board, count),
    };
    Case { board, turns }
}

/// The most turns that each get their own choice. A longer list of turns is seeded from one choice,
/// since a fuzzer's input has too few bytes for them all.
const MAX_TURNS_DRAWN_SINGLY: usize = 66;

fn board(choices: &mut Choices<'_>, side: usize, style: usize) -> Grid {
    let mut board = Grid::empty(side, side);
    let place = |choices: &mut Choices<'_>| match choices.below(4) {
        0 => choices.pick(&[0, side - 1]),
        _ => choices.below(side),
    };
    let mut ball = (place(choices), place(choices));
    match style {
        0 => {}
        1..4 => {
            // A few walls, often on the edges, where a ball on an open board travels.
            let walls = choices.pick(&[1, 2, side / 2, 2 * side]);
            let bulk = &mut choices.bulk();
            (0..walls).for_each(|_| board[(place(bulk), place(bulk))] = WALL);
        }
        4..7 => scatter(
            board.cells_mut(),
            WALL,
            choices.pick(&[1, 2, 3, 4, 6, 8, 12, 16]),
            &mut choices.bulk(),
        ),
        7 => carve_maze(&mut board, &mut choices.bulk()),
        8 => fence(&mut board, ball, choices.pick(&[1, 1, 2, side / 2]), choices.chance(1, 2)),
        _ => ball = lay_track(&mut board, choices.chance(1, 2), &mut choices.bulk()),
    }
    put_ball(&mut board, ball);
    if ball.0 + 1 < side && choices.chance(1, 3) {
        board[(ball.0 + 1, ball.1)] = WALL;
    }
    settle(&mut board);
    board
}

/// Corridors one cell wide: each room opens upwards or to the left.
fn carve_maze(board: &mut Grid, choices: &mut Choices<'_>) {
    board.cells_mut().fill(WALL);
    for row in (0..board.rows()).step_by(2) {
        for col in (0..board.cols()).step_by(2) {
            let opens_up = col == 0 || (row > 0 && choices.chance(1, 2));
            board[(row, col)] = EMPTY;
            board[if opens_up { (row.saturating_sub(1), col) } else { (row, col - 1) }] = EMPTY;
        }
    }
}

/// Walls at a distance from `centre`, in a square or in a diamond that leaks at its corners.
fn fence(board: &mut Grid, centre: (usize, usize), distance: usize, is_square: bool) {
    for row in 0..board.rows() {
        for (col, cell) in board.row_mut(row).iter_mut().enumerate() {
            let (down, across) = (row.abs_diff(centre.0), col.abs_diff(centre.1));
            if distance == if is_square { down.max(across) } else { down + across } {
                *cell = WALL;
            }
        }
    }
}

/// Walks as a ball would and puts a wall behind each stop, so the ball has a long way to go.
/// Returns where the walk starts.
fn lay_track(board: &mut Grid, is_spiral: bool, choices: &mut Choices<'_>) -> (usize, usize) {
    let side = board.rows();
    let start = (side - 1, choices.below(side));
    let (mut walked, mut at, mut lefts) = (Grid::empty(side, side), start, 0);
    for _ in 0..4 * side {
        lefts = (lefts + if is_spiral { 1 } else { choices.pick(&[1, 3]) }) % 4;
        let (down, right) = GRAVITY[lefts];
        let mut steps = if is_spiral {
            side - choices.below(side / 8 + 2).min(side)
        } else {
            choices.below(side)
        };
        loop {
            walked[at] = WALL;
            let next = (at.0.wrapping_add_signed(down), at.1.wrapping_add_signed(right));
            if next.0 >= side || next.1 >= side || board[next] == WALL {
                break;
            }
            let after = (next.0.wrapping_add_signed(down), next.1.wrapping_add_signed(right));
            let nears_old_lap =
                is_spiral && after.0 < side && after.1 < side && walked[after] == WALL;
            if (steps == 0 || nears_old_lap) && walked[next] == EMPTY {
                board[next] = WALL;
                break;
            }
            (at, steps) = (next, steps.saturating_sub(1));
        }
    }
    start
}

fn turns(choices: &mut Choices<'_>, board: &Grid, count: usize) -> Vec<Turn> {
    let first = choices.pick(&BOTH);
    let mut turns = match choices.below(8) {
        0 => vec![first; count],
        1 => {
            let pattern: Vec<_> =
                (0..choices.between(2..=9)).map(|_| choices.pick(&BOTH)).collect();
            pattern.repeat(count.div_ceil(pattern.len()))
        }
        2 => runs(choices, first, count),
        3 | 4 => seek_new_places(choices, board, count),
        _ => coin_flips(choices.pick(&[8, 8, 2, 14]), choices, count),
    };
    turns.truncate(count);
    turns
}

fn coin_flips(sixteenths: usize, choices: &mut Choices<'_>, count: usize) -> Vec<Turn> {
    let mut turns = Vec::with_capacity(count + 63);
    while turns.len() < count {
        let bits = choices.bits(sixteenths);
        turns.extend((0..64.min(count - turns.len())).map(|bit| BOTH[(bits >> bit & 1) as usize]));
    }
    turns
}

fn runs(choices: &mut Choices<'_>, mut turn: Turn, count: usize) -> Vec<Turn> {
    let longest = choices.pick(&[5, 9, count]);
    let mut turns = Vec::with_capacity(count);
    while turns.len() < count {
        turns.resize(turns.len() + choices.between(1..=longest), turn);
        turn = opposite(turn);
    }
    turns
}

/// Prefers the turn that takes the ball somewhere new. A long case repeats its beginning.
fn seek_new_places(choices: &mut Choices<'_>, board: &Grid, count: usize) -> Vec<Turn> {
    let mut table = Table::new(board);
    let mut visited = HashSet::new();
    let turn = |_| {
        let (turn, before) = (choices.pick(&BOTH), (table.ball, table.lefts));
        if table.play(turn) > 0 && visited.insert(table.state()) {
            return turn;
        }
        (table.ball, table.lefts) = before;
        table.play(opposite(turn));
        visited.insert(table.state());
        opposite(turn)
    };
    let start: Vec<_> = (0..count.min(2000)).map(turn).collect();
    start.repeat(count.div_ceil(start.len()))
}

pub fn noise(choices: &mut Choices<'_>, size: Size) -> Case {
    let [side, count] = [SIDE, TURNS].map(|it| it.uniform(choices, size));
    let mut board = Grid::empty(side, side);
    scatter(board.cells_mut(), WALL, 5, choices);
    put_ball(&mut board, (choices.below(side), choices.below(side)));
    settle(&mut board);
    Case { board, turns: coin_flips(8, choices, count) }
}

/// Adds a row and a column, or repeats the last turns.
pub fn grow(case: &Case, choices: &mut Choices<'_>) -> Case {
    let Case { mut board, mut turns } = case.clone();
    let side = board.rows();
    if choices.chance(1, 2) {
        let [rows, cols] = [(); 2].map(|()| with_double(side, choices.below(side)));
        board = select(&board, &rows, &cols);
    } else {
        turns.extend_from_within(choices.below(turns.len())..);
    }
    Case { board, turns }
}
