//! Shrinking passes for Ball.

use super::model::{Table, board_after, find_ball, mirror, opposite, put_ball, settle};
use crate::puzzles::grid::{all_but, cleared, select};
use std::ops::Range;
use twinfall_core::choice::Choices;
use twinfall_core::shrink::{Shrinker, without};
use twinfall_reference::ball::{Case, Turn, WALL};
use twinfall_reference::{EMPTY, Grid};

pub fn shrink(shrinker: &mut Shrinker<'_, Case>) {
    shrinker.start_pass("cut_turns");
    cut_turns(shrinker);
    shrinker.start_pass("play_turns");
    play_turns(shrinker);
    shrinker.start_pass("replace_board");
    replace_board(shrinker);
    shrinker.start_pass("trade_side_for_turns");
    trade_side_for_turns(shrinker);
    shrinker.start_pass("delete_idle_lines");
    delete_idle_lines(shrinker);
    shrinker.start_pass("delete_turns");
    shrinker.try_runs(|case| case.turns.len(), delete_turns);
    shrinker.start_pass("clear_walls");
    shrinker.try_runs(|case| case.board.cells().len(), clear_walls);
    shrinker.start_pass("delete_line_pairs");
    for pair in [delete_matching_lines, delete_opposite_lines] {
        shrinker.try_runs(|case| case.board.rows(), pair);
    }
    shrinker.start_pass("straighten_turns");
    shrinker.try_runs(|case| case.turns.len(), straighten_turns);
    shrinker.start_pass("mirror");
    shrinker.try_case(mirror(shrinker.best()));
}

fn cut_turns(shrinker: &mut Shrinker<'_, Case>) {
    let count = shrinker.best().turns.len();
    shrinker.try_lower(1, count, |case, kept| delete_turns(case, kept..count));
}

/// Plays the first turns into the starting board, which keeps the rest of the history as it was.
fn play_turns(shrinker: &mut Shrinker<'_, Case>) {
    shrinker.try_lower(1, shrinker.best().turns.len(), |case, kept| {
        let played = case.turns.len() - kept;
        Some(Case { board: board_after(case, played), turns: case.turns[played..].to_vec() })
    });
}

/// Tries an empty board with the ball in a corner. A failure that comes from the board's size alone
/// shows there too.
fn replace_board(shrinker: &mut Shrinker<'_, Case>) {
    for is_right in [true, false] {
        let open = |case: &Case, side: usize| {
            let mut board = Grid::empty(side, side);
            put_ball(&mut board, (side - 1, if is_right { side - 1 } else { 0 }));
            Some(Case { board, turns: case.turns.clone() })
        };
        shrinker.try_lower(1, shrinker.best().board.rows(), open);
    }
}

/// Tries a board with half the side and three times the turns. A failure that comes from the amount
/// of work shows there too.
fn trade_side_for_turns(shrinker: &mut Shrinker<'_, Case>) {
    let case = shrinker.best();
    let side = case.board.rows();
    if let Some(half) = delete_matching_lines(case, side / 4..side / 4 + side / 2) {
        shrinker.try_case(Case { board: half.board, turns: case.turns.repeat(3) });
    }
}

/// Deletes the rows and columns in which the ball never stops and nothing stops it.
fn delete_idle_lines(shrinker: &mut Shrinker<'_, Case>) {
    let case = shrinker.best();
    let side = case.board.rows();
    let mut table = Table::new(&case.board);
    let (mut used_rows, mut used_cols) = (vec![false; side], vec![false; side]);
    for turn in std::iter::once(None).chain(case.turns.iter().map(Some)) {
        turn.map(|&turn| table.play(turn));
        for cell in [table.ball, table.below(1)].into_iter().filter(|&cell| table.is_inside(cell)) {
            (used_rows[cell.0], used_cols[cell.1]) = (true, true);
        }
    }
    // The board must stay square, so some idle lines may have to be kept.
    let kept = |used: &[bool], count: usize| {
        let mut lines: Vec<_> = (0..side).collect();
        lines.sort_by_key(|&line| !used[line]);
        lines.truncate(count);
        lines.sort();
        lines
    };
    let needed = [&used_rows, &used_cols].map(|used| used.iter().filter(|&&used| used).count());
    shrinker.try_lower(needed[0].max(needed[1]), side, |case, count| {
        with_lines(case, &kept(&used_rows, count), &kept(&used_cols, count))
    });
}

fn delete_turns(case: &Case, run: Range<usize>) -> Option<Case> {
    Some(Case { board: case.board.clone(), turns: without(&case.turns, run) })
}

fn straighten_turns(case: &Case, run: Range<usize>) -> Option<Case> {
    case.turns[run.clone()].contains(&Turn::Left).then(|| {
        let mut case = case.clone();
        case.turns[run].fill(Turn::Right);
        case
    })
}

fn settled(mut board: Grid, case: &Case) -> Option<Case> {
    settle(&mut board);
    Some(Case { board, turns: case.turns.clone() })
}

fn clear_walls(case: &Case, run: Range<usize>) -> Option<Case> {
    settled(cleared(&case.board, WALL, run)?, case)
}

/// Keeps only the given rows and columns. If the ball's own line is deleted, the ball moves to the
/// next one.
fn with_lines(case: &Case, rows: &[usize], cols: &[usize]) -> Option<Case> {
    let ((row, col), last) = (find_ball(&case.board)?, rows.len().checked_sub(1)?);
    let moved = |lines: &[usize], line| lines.partition_point(|&kept| kept < line).min(last);
    let mut board = select(&case.board, rows, cols);
    put_ball(&mut board, (moved(rows, row), moved(cols, col)));
    settled(board, case)
}

fn delete_matching_lines(case: &Case, run: Range<usize>) -> Option<Case> {
    let lines = all_but(case.board.rows(), run);
    with_lines(case, &lines, &lines)
}

fn delete_opposite_lines(case: &Case, run: Range<usize>) -> Option<Case> {
    let side = case.board.rows();
    with_lines(case, &all_but(side, run.clone()), &all_but(side, side - run.end..side - run.start))
}

pub fn nudge(case: &Case, choices: &mut Choices<'_>) -> Case {
    let side = case.board.rows();
    let (row, col, at) =
        (choices.below(side), choices.below(side), choices.below(case.turns.len()));
    let mut next = case.clone();
    match choices.below(10) {
        0 | 1 => {
            let (rows, cols) = (all_but(side, row..row + 1), all_but(side, col..col + 1));
            return with_lines(case, &rows, &cols).unwrap_or(next);
        }
        2 | 3 => drop(next.turns.remove(at)),
        4 => next.turns.insert(at, choices.pick(&[Turn::Left, Turn::Right])),
        5 => next.turns[at] = opposite(next.turns[at]),
        6 => put_ball(&mut next.board, (row, col)),
        _ if next.board[(row, col)] == WALL => next.board[(row, col)] = EMPTY,
        _ => next.board[(row, col)] = WALL,
    }
    settle(&mut next.board);
    next
}
