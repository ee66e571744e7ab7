//! Tetris's input and output formats.

use super::model;
use crate::puzzles::grid::{ascii, write_number, write_rows};
use crate::puzzles::scanner::Scanner;
use std::sync::LazyLock;
use twinfall_core::text::InputError;
use twinfall_reference::Grid;
use twinfall_reference::tetris::{Case, Game, Piece};
use twinfall_reference::tetris::{MAX_GAMES, MAX_PIECES, MAX_SIDE, MIN_WIDTH};

pub const GAME_OVER: &str = "Game Over!\n";

pub fn read(text: &str) -> Result<Case, InputError> {
    let mut games = Vec::new();
    let start = |width, height, count| Game { width, height, pieces: Vec::with_capacity(count) };
    read_each(text, start, |game, piece| game.pieces.push(piece), |game| games.push(game))?;
    Ok(Case { games })
}

/// Reads the games as a stream. `start` gets each game's W, H and N, `add` gets each piece as soon
/// as it is read, and `take` gets the finished game.
pub fn read_each<G>(
    text: &str,
    start: impl Fn(usize, usize, usize) -> G,
    add: impl Fn(&mut G, Piece),
    mut take: impl FnMut(G),
) -> Result<(), InputError> {
    let mut scanner = Scanner::new(text);
    let games = scanner.number("T (the number of games)", 1..=MAX_GAMES)?;
    for number in 1..=games {
        let width = scanner.number(format_args!("W of game {number}"), MIN_WIDTH..=MAX_SIDE)?;
        let height = scanner.number(format_args!("H of game {number}"), 1..=MAX_SIDE)?;
        let count = scanner.number(format_args!("N of game {number}"), 0..=MAX_PIECES)?;
        let mut game = start(width, height, count);
        read_pieces(&mut scanner, number, width, count, |piece| add(&mut game, piece))?;
        take(game);
    }
    scanner.finish(format_args!("the last game (T is {games})"))
}

fn read_pieces(
    scanner: &mut Scanner<'_>,
    game: usize,
    width: usize,
    count: usize,
    mut take: impl FnMut(Piece),
) -> Result<(), InputError> {
    static WIDTHS: LazyLock<[usize; 28]> =
        LazyLock::new(|| std::array::from_fn(|it| model::piece(it).width()));
    let mut ends = [0; 32];
    ends[4..].iter_mut().zip(*WIDTHS).for_each(|(end, wide)| *end = (width + 1 - wide) as u8);
    let mut rest = scanner.rest();
    for number in 1..=count {
        take(match read_clean_piece(&mut rest, &ends) {
            Some(piece) => piece,
            None => {
                scanner.advance(scanner.rest().len() - rest.len());
                let piece = read_any_piece(scanner, game, width, number, count)?;
                rest = scanner.rest();
                piece
            }
        });
    }
    scanner.advance(scanner.rest().len() - rest.len());
    Ok(())
}

/// Looks up x from its two characters. The index is the first digit plus 16 times the next
/// character XOR `0`, where that character is a second digit or the line break.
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

/// Reads a valid piece that is written as `\nt r x` or `\nt r xx`, with a line break after it.
/// `ends[4 * t + r]` is the first x at which piece t with r turns no longer fits in the field.
#[inline]
fn read_clean_piece(text: &mut &[u8], ends: &[u8; 32]) -> Option<Piece> {
    let bytes = u64::from_le_bytes(*text.first_chunk()?);
    // In a clean line, the XOR zeroes the separators and turns each digit into its value.
    let line = bytes ^ u64::from_le_bytes(*b"\n0 0 00\0");
    let [_, kind, _, turns, _, first, second, _] = line.to_le_bytes();
    let column = COLUMNS[usize::from(first & 15) + 16 * usize::from(second & 63)];
    // Arithmetic, not a branch: the number of digits cannot be predicted.
    let rest = &text[6 + (bytes >> 52 & 1) as usize..];
    let is_clean = line & 0xC0_F0FF_FCFF_F8FF == 0
        && column < ends[usize::from(kind & 7) * 4 + usize::from(turns & 3)]
        && rest[0] == b'\n';
    is_clean.then(|| {
        *text = rest;
        Piece { kind, turns, column }
    })
}

#[cold]
fn read_any_piece(
    scanner: &mut Scanner<'_>,
    game: usize,
    width: usize,
    number: usize,
    count: usize,
) -> Result<Piece, InputError> {
    let mut field = |name, range| {
        let what = format_args!("{name} of piece {number} of {count} in game {game}");
        scanner.number(what, range).map(|value| value as u8)
    };
    let (kind, turns) = (field("t", 1..=7)?, field("r", 0..=3)?);
    let piece = Piece { kind, turns, column: field("x", 0..=width - 1)? };
    if usize::from(piece.column) + piece.width() > width {
        let (wide, x) = (piece.width(), piece.column);
        let cause = format!("it is {wide} wide, x is {x} and W is {width}");
        return Err(scanner.error(format!("piece {number} of game {game} does not fit: {cause}")));
    }
    Ok(piece)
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
