//! Tetris's input and output formats.

use super::model;
use crate::puzzles::grid::{ascii, write_number, write_rows};
use crate::text::{InputError, Scanner};
use std::sync::LazyLock;
use twinfall_reference::Grid;
use twinfall_reference::tetris::{Case, Game, Piece};
use twinfall_reference::tetris::{MAX_GAMES, MAX_PIECES, MAX_SIDE, MIN_WIDTH};

pub const GAME_OVER: &str = "Game Over!\n";

pub fn read(text: &str) -> Result<Case, InputError> {
    let mut games = Vec::new();
    read_each(text, |game| games.push(game))?;
    Ok(Case { games })
}

/// Hands over each game as soon as it is read, so that the caller need not keep them all.
pub fn read_each(text: &str, mut take: impl FnMut(Game)) -> Result<(), InputError> {
    let mut scanner = Scanner::new(text);
    let count = scanner.number("T (the number of games)", 1..=MAX_GAMES)?;
    for game in 1..=count {
        take(read_game(&mut scanner, game)?);
    }
    scanner.finish(format_args!("the last game (T is {count})"))
}

/// The value of x by its first digit, plus 16 times the next character less `0`: a digit, or the
/// line break.
static COLUMNS: [u8; 1024] = {
    let mut columns = [u8::MAX; 1024];
    let mut x = 0;
    while x < 100 {
        let second = if x < 10 { (b'\n' ^ b'0') as usize } else { x % 10 };
        columns[if x < 10 { x } else { x / 10 } + 16 * second] = x as u8;
        x += 1;
    }
    columns
};

/// Reads pieces into `pieces` for as long as each is valid and is written as `\nt r x` or
/// `\nt r xx`. Returns their number.
fn read_clean_pieces(scanner: &mut Scanner<'_>, width: usize, pieces: &mut [Piece]) -> usize {
    static WIDTHS: LazyLock<[usize; 28]> =
        LazyLock::new(|| std::array::from_fn(|it| model::piece(it).width()));
    // By 4t + r, the first x at which the piece no longer fits.
    let mut ends = [0; 32];
    ends[4..].iter_mut().zip(*WIDTHS).for_each(|(end, wide)| *end = (width + 1 - wide) as u8);
    let text = scanner.rest();
    let (mut count, mut at, mut last) = (0, 0, 0);
    while let Some(piece) = pieces.get_mut(count)
        && let Some(&bytes) = text.get(at..).and_then(<[u8]>::first_chunk::<8>)
    {
        // What is left of a clean line after this is t, r and x.
        let line = u64::from_le_bytes(bytes) ^ u64::from_le_bytes(*b"\n0 0 00\0");
        let [_, kind, _, turns, _, first, second, _] = line.to_le_bytes();
        let column = COLUMNS[usize::from(first & 15) + 16 * usize::from(second & 63)];
        if line & 0xC0_F0FF_FCFF_F8FF != 0
            || column >= ends[usize::from(kind & 7) * 4 + usize::from(turns & 3)]
        {
            break;
        }
        *piece = Piece { kind, turns, column };
        // Arithmetic, not a branch: the number of digits cannot be predicted.
        (count, last, at) = (count + 1, at, at + 6 + usize::from(bytes[6] >> 4 & 1));
    }
    // Each line has shown that the one before it ended. The last may go on, as in `100`.
    if count > 0 && text[at] != b'\n' {
        (count, at) = (count - 1, last);
    }
    scanner.advance(at);
    count
}

fn read_game(scanner: &mut Scanner<'_>, game: usize) -> Result<Game, InputError> {
    let width = scanner.number(format_args!("W of game {game}"), MIN_WIDTH..=MAX_SIDE)?;
    let height = scanner.number(format_args!("H of game {game}"), 1..=MAX_SIDE)?;
    let count = scanner.number(format_args!("N of game {game}"), 0..=MAX_PIECES)?;
    let (mut pieces, mut number) = (vec![model::piece(0); count], 0);
    loop {
        number += read_clean_pieces(scanner, width, &mut pieces[number..]);
        if number == count {
            return Ok(Game { width, height, pieces });
        }
        number += 1;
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
        pieces[number - 1] = piece;
    }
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

/// Appends the answer to game `number`.
pub fn write_end(number: usize, end: Option<&Grid>, text: &mut Vec<u8>) {
    text.extend(b"Case #");
    write_number(number, b':', text);
    text.push(b'\n');
    match end {
        Some(field) => write_rows(field, text),
        None => text.extend(GAME_OVER.as_bytes()),
    }
}
