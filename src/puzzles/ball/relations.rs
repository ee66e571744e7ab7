//! What must hold between a candidate's answers, for cases that the reference cannot afford.

use super::model::{mirror, turned};
use crate::problem::Relations;
use crate::puzzles::grid::mirrored;
use twinfall_reference::Grid;
use twinfall_reference::ball::{self as reference, Case, Turn, WALL};

pub fn check(case: &Case, end: &Grid, candidate: &dyn Fn(&Case) -> Grid) -> Relations {
    let lefts = case.turns.iter().filter(|&&turn| turn == Turn::Left).count();
    let walls = turned(&case.board, (lefts + 3 * (case.turns.len() - lefts)) % 4);
    let is_position =
        |board: &Grid| reference::is_valid(&Case { board: board.clone(), turns: vec![Turn::Left] });
    let is_wall = |&cell: &u8| cell == WALL;
    if !is_position(end) || !walls.cells().iter().map(is_wall).eq(end.cells().iter().map(is_wall)) {
        return Relations::Broken(
            "the walls turn with the board, and one ball ends at rest".into(),
        );
    }
    if candidate(&mirror(case)) != mirrored(end) {
        return Relations::Broken(
            "a mirrored board with L and D swapped gives the mirrored answer".into(),
        );
    }
    // The reference plays the last turn, which ties the candidate to the rules themselves.
    let (earlier, last) = case.turns.split_at(case.turns.len() - 1);
    let (first, second) = earlier.split_at(earlier.len() / 2);
    let play = |board: Grid, turns: &[Turn]| match turns {
        [] => Some(board),
        _ => Some(candidate(&Case { board, turns: turns.to_vec() })).filter(is_position),
    };
    let board = play(case.board.clone(), first).and_then(|board| play(board, second));
    if board.is_none_or(|board| reference::solve(&Case { board, turns: last.to_vec() }) != *end) {
        return Relations::Broken(
            "a run split in two, with the last turn by the reference, gives the same end".into(),
        );
    }
    Relations::Hold
}

#[cfg(test)]
mod tests {
    use super::*;

    fn broken_by(candidate: impl Fn(&Case) -> Grid) -> String {
        let board = Grid::from_rows(&["..X.", "X...", "....", ".L.X"]);
        let case = Case { board, turns: vec![Turn::Left, Turn::Right] };
        match check(&case, &candidate(&case), &candidate) {
            Relations::Broken(relation) => relation,
            _ => "nothing".into(),
        }
    }

    #[test]
    fn each_relation_catches_a_wrong_engine() {
        let with_turns =
            |case: &Case, turns| reference::solve(&Case { board: case.board.clone(), turns });
        assert_eq!(broken_by(reference::solve), "nothing");
        assert!(broken_by(|case| case.board.turned_left()).contains("walls"));
        let spins_left =
            |case: &Case| with_turns(case, [&case.turns[..], &[Turn::Left; 4]].concat());
        assert!(broken_by(spins_left).contains("mirrored"));
        let cancels_the_pair = |case: &Case| match case.turns.len() {
            2 => case.board.clone(),
            _ => reference::solve(case),
        };
        assert!(broken_by(cancels_the_pair).contains("split"));
    }
}
