//! Ball's input format.

use crate::puzzles::grid::{ascii, write_number, write_rows};
use crate::puzzles::scanner::Scanner;
use twinfall_core::text::InputError;
use twinfall_reference::EMPTY;
use twinfall_reference::ball::{BALL, Case, MAX_SIDE, MAX_TURNS, Turn, WALL};

pub fn read(text: &str) -> Result<Case, InputError> {
    let mut scanner = Scanner::new(text);
    let side = scanner.number("N (the board's size)", 1..=MAX_SIDE)?;
    let count = scanner.number("K (the number of turns)", 1..=MAX_TURNS)?;
    let board = scanner.grid([side, side], [EMPTY, WALL, BALL])?;
    if let Err((cell, cause)) = check_ball(board.cells(), side) {
        return Err(scanner.error_at_word(2 + cell / side, cause));
    }
    let mut turns = Vec::with_capacity(count);
    read_clean_turns(&mut scanner, count, &mut turns);
    while turns.len() < count {
        let letter = scanner.letter(format_args!("turn {} of {count}", turns.len() + 1), *b"LD")?;
        turns.push(if letter == b'L' { Turn::Left } else { Turn::Right });
    }
    scanner.finish(format_args!("the last turn (K is {count})"))?;
    Ok(Case { board, turns })
}

/// Reads turns for as long as each is one line break or space and one letter.
fn read_clean_turns(scanner: &mut Scanner<'_>, count: usize, turns: &mut Vec<Turn>) {
    let pairs = scanner.rest().as_chunks::<2>().0;
    // Without early exits, the compiler checks many pairs at once.
    let is_clean = |&[gap, letter]: &[u8; 2]| {
        ((gap == b'\n') | (gap == b' ')) & ((letter == b'L') | (letter == b'D'))
    };
    for block in pairs[..pairs.len().min(count)].chunks(256) {
        if !block.iter().fold(true, |all, pair| all & is_clean(pair)) {
            break;
        }
        turns.extend(
            block.iter().map(|pair| if pair[1] == b'L' { Turn::Left } else { Turn::Right }),
        );
    }
    scanner.advance(2 * turns.len());
}

/// Checks that there is one ball and that it is at rest. An error names the cell at fault.
fn check_ball(cells: &[u8], side: usize) -> Result<(), (usize, &'static str)> {
    let mut balls = memchr::memchr_iter(BALL, cells);
    let ball = balls.next().ok_or((cells.len() - 1, "the board has no ball ('L')"))?;
    match (balls.next(), cells.get(ball + side)) {
        (Some(second), _) => Err((second, "the board has a second ball ('L')")),
        (None, Some(&EMPTY)) => {
            Err((ball, "the ball must start at rest, on a wall or on the bottom edge"))
        }
        _ => Ok(()),
    }
}

pub fn write(case: &Case) -> String {
    let mut text = Vec::with_capacity(
        case.board.cells().len() + case.board.rows() + 2 * case.turns.len() + 16,
    );
    write_number(case.board.rows(), b' ', &mut text);
    write_number(case.turns.len(), b'\n', &mut text);
    write_rows(&case.board, &mut text);
    text.extend(case.turns.iter().flat_map(|&turn| [turn as u8, b'\n']));
    ascii(text)
}
