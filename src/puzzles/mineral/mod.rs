//! Mineral and Mineral 2, which differ only in whether hooks are valid.

mod caves;
mod engine;
mod faults;
mod generate;
mod interlock;
mod model;
mod numbering;
mod shrink;
mod situations;
mod text;

use super::numbering::Numbering;
use super::{Fault, Puzzle, grid};
use crate::problem::Problem;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::Shrinker;
use twinfall_core::text::InputError;
use twinfall_reference::Grid;
use twinfall_reference::mineral::{self as reference, Case, Hooks};

#[derive(Clone, Copy)]
pub struct Mineral(pub Hooks);

impl Problem for Mineral {
    type Case = Case;
    type Output = Grid;

    fn name(&self) -> &str {
        match self.0 {
            Hooks::Forbidden => "mineral",
            Hooks::Allowed => "mineral2",
        }
    }

    fn generate(&self, choices: &mut Choices<'_>, size: Size) -> Case {
        generate::generate(choices, size, self.0)
    }

    fn reference(&self, case: &Case) -> Grid {
        reference::solve(case, self.0).expect("the reference finds the case valid")
    }

    fn write_case(&self, case: &Case) -> String {
        text::write(case)
    }

    fn read_case(&self, text: &str) -> Result<Case, InputError> {
        let case = text::read(text)?;
        if !self.is_valid(&case) {
            text::check(text, &case, self.0)?;
        }
        Ok(case)
    }

    fn write_output(&self, cave: &Grid) -> String {
        grid::to_text(cave)
    }

    fn is_valid(&self, case: &Case) -> bool {
        reference::is_in_range(case) && model::is_valid(case, self.0)
    }

    fn shrink(&self, shrinker: &mut Shrinker<'_, Case>) {
        shrink::shrink(shrinker);
    }
}

impl Puzzle for Mineral {
    fn fast(&self, case: &Case) -> Grid {
        engine::solve(case, self.0).expect("the fast engine finds the case valid")
    }

    // Checking validity takes a simulation. The engine does that as it solves, so the reference
    // runs only to explain an input that the engine refuses.
    fn answer(&self, text: &str) -> Result<String, InputError> {
        let case = text::read(text)?;
        let cave = match engine::solve(&case, self.0) {
            Some(cave) => cave,
            None => text::check(text, &case, self.0).map(|()| self.fast(&case))?,
        };
        Ok(grid::to_text(&cave))
    }

    fn situation_names(&self) -> &'static [&'static str] {
        situations::names(self.0)
    }

    fn survey(&self, case: &Case) -> Option<u64> {
        reference::is_in_range(case).then(|| situations::survey(case, self.0))?
    }

    fn faults(&self) -> Vec<Fault<Self>> {
        // Where hooks are forbidden, the first bug gives correct answers, so it is left out.
        Fault::from_table(&faults::BUGS[usize::from(self.0 == Hooks::Forbidden)..], faults::solve)
    }

    fn noise(&self, choices: &mut Choices<'_>, size: Size) -> Case {
        generate::noise(choices, size)
    }

    fn numbering(&self) -> &'static dyn Numbering<Case> {
        &*numbering::CAVES
    }

    fn nudge(&self, case: &Case, choices: &mut Choices<'_>) -> Case {
        shrink::nudge(case, choices)
    }

    fn grow(&self, case: &Case, choices: &mut Choices<'_>) -> Case {
        generate::grow(case, choices)
    }

    fn moves(&self, case: &Case) -> usize {
        case.heights.len()
    }

    fn first_moves(&self, case: &Case, count: usize) -> Case {
        Case { cave: case.cave.clone(), heights: case.heights[..count].to_vec() }
    }

    fn describe_last_move(&self, case: &Case) -> String {
        let turn = case.heights.len() - 1;
        let side = if model::is_from_left(turn) { "left" } else { "right" };
        format!("throw {}, from the {side} at height {}", turn + 1, case.heights[turn])
    }

    fn board_before_last_move(&self, case: &Case) -> String {
        grid::to_text(&model::cave_after(case, case.heights.len() - 1))
    }
}
