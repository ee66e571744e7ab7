//! The puzzle Ball: a square board turns left and right, and a ball falls after each turn.

mod engine;
mod faults;
mod generate;
mod model;
mod numbering;
mod relations;
mod shrink;
mod situations;
mod text;

use super::numbering::Numbering;
use super::{Fault, Puzzle, grid};
use crate::problem::{Problem, Relations};
use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::Shrinker;
use twinfall_core::text::InputError;
use twinfall_reference::Grid;
use twinfall_reference::ball::{self as reference, Case, Turn};

#[derive(Clone, Copy)]
pub struct Ball;

/// The most cells that the reference may move for one case. That takes some tens of milliseconds.
const MAX_REFERENCE_WORK: usize = 30_000_000;

/// The reference's work for one turn, in cells.
fn work_per_turn(side: usize) -> usize {
    side * side + 30
}

impl Problem for Ball {
    type Case = Case;
    type Output = Grid;

    fn name(&self) -> &str {
        "ball"
    }

    fn generate(&self, choices: &mut Choices<'_>, size: Size) -> Case {
        generate::generate(choices, size)
    }

    fn reference(&self, case: &Case) -> Grid {
        reference::solve(case)
    }

    fn write_case(&self, case: &Case) -> String {
        text::write(case)
    }

    fn read_case(&self, text: &str) -> Result<Case, InputError> {
        text::read(text)
    }

    fn write_output(&self, board: &Grid) -> String {
        grid::to_text(board)
    }

    fn is_valid(&self, case: &Case) -> bool {
        reference::is_valid(case)
    }

    fn shrink(&self, shrinker: &mut Shrinker<'_, Case>) {
        shrink::shrink(shrinker);
    }

    fn can_afford(&self, case: &Case) -> bool {
        case.turns.len() <= MAX_REFERENCE_WORK / work_per_turn(case.board.rows())
    }

    fn check_relations(
        &self,
        case: &Case,
        end: &Grid,
        candidate: &dyn Fn(&Case) -> Grid,
    ) -> Relations {
        relations::check(case, end, candidate)
    }
}

impl Puzzle for Ball {
    fn fast(&self, case: &Case) -> Grid {
        engine::solve(case)
    }

    fn situation_names(&self) -> &'static [&'static str] {
        situations::NAMES
    }

    fn survey(&self, case: &Case) -> Option<u64> {
        self.is_valid(case).then(|| situations::survey(case))
    }

    fn faults(&self) -> Vec<Fault<Self>> {
        Fault::from_table(faults::BUGS, faults::solve)
    }

    fn noise(&self, choices: &mut Choices<'_>, size: Size) -> Case {
        generate::noise(choices, size)
    }

    fn numbering(&self) -> &'static dyn Numbering<Case> {
        &*numbering::BOARDS
    }

    fn nudge(&self, case: &Case, choices: &mut Choices<'_>) -> Case {
        shrink::nudge(case, choices)
    }

    fn grow(&self, case: &Case, choices: &mut Choices<'_>) -> Case {
        generate::grow(case, choices)
    }

    fn moves(&self, case: &Case) -> usize {
        case.turns.len()
    }

    fn first_moves(&self, case: &Case, count: usize) -> Case {
        Case { board: case.board.clone(), turns: case.turns[..count].to_vec() }
    }

    fn describe_last_move(&self, case: &Case) -> String {
        let turn = match case.turns.last() {
            Some(Turn::Left) => "L, counter-clockwise",
            _ => "D, clockwise",
        };
        format!("turn {} ({turn})", case.turns.len())
    }

    fn focus(&self, before: &str) -> Option<(usize, usize)> {
        before.lines().enumerate().find_map(|(row, line)| Some((row, line.find('L')?)))
    }

    fn board_before_last_move(&self, case: &Case) -> String {
        grid::to_text(&model::board_after(case, case.turns.len() - 1))
    }
}
