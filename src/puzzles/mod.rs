//! The built-in puzzles.
//!
//! Each has three simulations that share no logic: the reference, the fast `engine`, and a `model`
//! that steers generators and shrinkers. A bug in an engine therefore cannot steer the search
//! away from itself.

pub mod ball;
mod bits;
mod builtin;
mod dimension;
mod encoding;
mod explain;
mod faults;
pub mod fuzz;
mod grid;
pub mod mineral;
mod numbering;
mod random_shrink;
mod scanner;
mod situation;
#[cfg(test)]
mod tests;
pub mod tetris;

pub use builtin::{Builtin, Engine};

use crate::problem::Problem;
use faults::Fault;
use numbering::Numbering;
use std::sync::Arc;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::text::InputError;
use twinfall_reference::mineral::Hooks;

pub fn all() -> [Arc<dyn Builtin>; 4] {
    [
        Arc::new(tetris::Tetris),
        Arc::new(mineral::Mineral(Hooks::Forbidden)),
        Arc::new(mineral::Mineral(Hooks::Allowed)),
        Arc::new(ball::Ball),
    ]
}

/// The puzzle with this name or Baekjoon problem number.
pub fn find(name: &str) -> Option<Arc<dyn Builtin>> {
    let name = match name {
        "12196" | "12197" => "tetris",
        "2933" => "mineral",
        "18500" => "mineral2",
        "3193" => "ball",
        name => name,
    };
    all().into_iter().find(|puzzle| puzzle.name().eq_ignore_ascii_case(name))
}

/// What a built-in puzzle provides in addition to the [`Problem`] that a user would write.
pub trait Puzzle: Problem + Copy {
    fn fast(&self, case: &Self::Case) -> Self::Output;

    /// Reads, checks and solves with the fast engine.
    fn answer(&self, text: &str) -> Result<String, InputError> {
        Ok(self.write_output(&self.fast(&self.read_case(text)?)))
    }

    /// The names of up to 64 situations that a campaign should meet.
    fn situation_names(&self) -> &'static [&'static str];

    /// The situations that a case meets, or `None` if it is not valid. Bit `i` stands for name `i`.
    fn survey(&self, case: &Self::Case) -> Option<u64>;

    fn faults(&self) -> Vec<Fault<Self>>;

    /// A case of uniform noise, which need not be valid.
    fn noise(&self, choices: &mut Choices<'_>, size: Size) -> Self::Case;

    fn numbering(&self) -> &'static dyn Numbering<Self::Case>;

    /// `case` with one small random change, which need not be valid.
    fn nudge(&self, case: &Self::Case, choices: &mut Choices<'_>) -> Self::Case;

    /// `case` with one random addition, which need not be valid.
    fn grow(&self, case: &Self::Case, choices: &mut Choices<'_>) -> Self::Case;

    /// The number of moves in a case: pieces, throws or turns.
    fn moves(&self, case: &Self::Case) -> usize;

    /// The case cut off after `count` moves, of which there is at least one.
    fn first_moves(&self, case: &Self::Case, count: usize) -> Self::Case;

    fn describe_last_move(&self, case: &Self::Case) -> String;

    fn board_before_last_move(&self, case: &Self::Case) -> String;

    /// The cell to centre on when showing a board. `None` centres on where the outputs differ.
    fn focus(&self, _before: &str) -> Option<(usize, usize)> {
        None
    }

    /// The part of an output that the last move can change.
    fn last_board<'a>(&self, output: &'a str) -> &'a str {
        output
    }
}
