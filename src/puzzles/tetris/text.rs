//! Tetris's input and output formats.

use crate::puzzles::grid::{ascii, write_number, write_rows};
use crate::text::{InputError, Scanner};
use twinfall_reference::tetris::{Case, Game, Output, Piece};
use twinfall_reference::tetris::{MAX_GAMES, MAX_PIECES, MAX_SIDE, MIN_WIDTH};

pub const GAME_OVER: &str = "Game Over!\n";

pub fn read(text: &str) -> Result<Case, InputError> {
    let mut scanner = Scanner::new(text);
    let count = scanner.number("T (the number of games)", 1..=MAX_GAMES)?;
    let games = (1..=count).map(|game| read_game(&mut scanner, game)).collect::<Result<_, _>>()?;
    scanner.finish(format_args!("the last game (T is {count})"))?;
    Ok(Case { games })
}

fn read_game(scanner: &mut Scanner<'_>, game: usize) -> Result<Game, InputError> {
    let width = scanner.number(format_args!("W of game {game}"), MIN_WIDTH..=MAX_SIDE)?;
    let height = scanner.number(format_args!("H of game {game}"), 1..=MAX_SIDE)?;
    let count = scanner.number(format_args!("N of game {game}"), 0..=MAX_PIECES)?;
    let mut pieces = Vec::with_capacity(count);
    while pieces.len() < count {
        let number = pieces.len() + 1;
        let mut field = |name, range| {
            let what = format_args!("{name} of piece {number} of {count} in game {game}");
            scanner.number(what, range).map(|value| value as u8)
        };
        let (kind, turns) = (field("t", 1..=7)?, field("r", 0..=3)?);
        let piece = Piece { kind, turns, column: field("x", 0..=width - 1)? };
        if usize::from(piece.column) + piece.width() > width {
            let (wide, x) = (piece.width(), piece.column);
            let cause = format!("it is {wide} wide, x is {x} and W is {width}");
            return Err(
                scanner.error(format!("piece {number} of game {game} does not fit: {cause}"))
            );
        }
        pieces.push(piece);
    }
    Ok(Game { width, height, pieces })
}

pub fn write(case: &Case) -> String {
    let pieces: usize = case.games.iter().map(|game| game.pieces.len() + 2).sum();
    let mut text = Vec::with_capacity(7 * pieces);
    write_number(case.games.len(), b'\n', &mut text);
    for game in &case.games {
        write_number(game.width, b' ', &mut text);
        write_number(game.height, b' ', &mut text);
        write_number(game.pieces.len(), b'\n', &mut text);
        for piece in &game.pieces {
            text.extend([b'0' + piece.kind, b' ', b'0' + piece.turns, b' ']);
            write_number(piece.column.into(), b'\n', &mut text);
        }
    }
    ascii(text)
}

pub fn write_output(output: &Output) -> String {
    let mut text = Vec::new();
    for (number, end) in (1..).zip(output) {
        text.extend(b"Case #");
        write_number(number, b':', &mut text);
        text.push(b'\n');
        match end {
            Some(field) => write_rows(field, &mut text),
            None => text.extend(GAME_OVER.as_bytes()),
        }
    }
    ascii(text)
}
