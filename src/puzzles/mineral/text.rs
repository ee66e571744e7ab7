//! Mineral's input format.

use crate::puzzles::grid::{ascii, write_number, write_rows};
use crate::puzzles::scanner::Scanner;
use twinfall_core::text::InputError;
use twinfall_reference::EMPTY;
use twinfall_reference::mineral::{self as reference, Case, Hooks, Invalid};
use twinfall_reference::mineral::{MAX_SIDE, MAX_THROWS, MINERAL};

/// Reads everything that can be checked without a simulation.
pub fn read(text: &str) -> Result<Case, InputError> {
    let mut scanner = Scanner::new(text);
    let rows = scanner.number("R (the number of rows)", 1..=MAX_SIDE)?;
    let cols = scanner.number("C (the number of columns)", 1..=MAX_SIDE)?;
    let cave = scanner.grid([rows, cols], [EMPTY, MINERAL])?;
    let throws = scanner.number("N (the number of throws)", 1..=MAX_THROWS)?;
    let height = |throw| scanner.number(format_args!("height {throw} of {throws}"), 1..=rows);
    let heights = (1..=throws).map(height).collect::<Result<_, _>>()?;
    scanner.finish(format_args!("the last height (N is {throws})"))?;
    Ok(Case { cave, heights })
}

/// Asks the reference whether the case read from `text` is valid, and points to the line if not.
pub fn check(text: &str, case: &Case, hooks: Hooks) -> Result<(), InputError> {
    let Err(invalid) = reference::solve(case, hooks) else { return Ok(()) };
    let (first_row, first_height) = (2, case.cave.rows() + 3);
    let name = |throw: usize| format!("throw {} (height {})", throw + 1, case.heights[throw]);
    let (word, cause) = match invalid {
        Invalid::OutOfRange => (0, "a value is out of range".into()),
        Invalid::FloatsAtStart(row, col) => {
            let cell = format!("row {}, column {}", row + 1, col + 1);
            (first_row + row, format!("the cluster at {cell} is floating at the start"))
        }
        Invalid::TwoClustersFall(throw) => {
            (first_height + throw, format!("after {} two clusters fall at once", name(throw)))
        }
        Invalid::Hook(throw) => {
            let hook = "only an upper arm stops the falling cluster; mineral2 allows such a hook";
            (first_height + throw, format!("after {} {hook}", name(throw)))
        }
    };
    Err(Scanner::new(text).error_at_word(word, cause))
}

pub fn write(case: &Case) -> String {
    let mut text = Vec::with_capacity(case.cave.cells().len() + 256);
    write_number(case.cave.rows(), b' ', &mut text);
    write_number(case.cave.cols(), b'\n', &mut text);
    write_rows(&case.cave, &mut text);
    write_number(case.heights.len(), b'\n', &mut text);
    for (throw, &height) in (1..).zip(&case.heights) {
        write_number(height, if throw == case.heights.len() { b'\n' } else { b' ' }, &mut text);
    }
    ascii(text)
}
