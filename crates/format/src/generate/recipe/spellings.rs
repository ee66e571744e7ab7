//! The shapes that a recipe may give words and grids.

use super::collisions::words_of_java;
use crate::generate::grids::Grid;
use crate::generate::words::{FIBONACCI, PALINDROME, RANDOM_SHAPE, THUE_MORSE, symbols};
use twinfall_core::choice::Choices;

/// A word that is wanted.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub length: usize,
    pub letters: &'a [char],
    /// Its position in its list.
    pub row: usize,
}

/// Gives each letter's place in the alphabet.
pub type Spell = fn(&mut Choices<'_>, Place<'_>) -> Vec<usize>;

fn each(place: Place<'_>, symbol: impl Fn(usize) -> usize) -> Vec<usize> {
    (0..place.length).map(symbol).collect()
}

/// The row's number, with the alphabet as its digits and the lowest one first.
fn numbered(place: Place<'_>) -> Vec<usize> {
    let base = place.letters.len();
    let rests = std::iter::successors(Some(place.row), |it| Some(it / base));
    rests.map(|it| it % base).take(place.length).collect()
}

pub const SPELLINGS: [(&str, Spell); 16] = [
    ("is random", |choices, it| symbols(choices, RANDOM_SHAPE, it.length, it.letters.len())),
    ("is one letter again and again", |_, it| each(it, |_| 0)),
    ("is one letter but for its last", |_, it| each(it, |at| usize::from(at + 1 == it.length))),
    ("has period two", |_, it| each(it, |at| at % 2)),
    ("is a run of one letter and a run of another", |_, it| each(it, |at| 2 * at / it.length)),
    ("has words that collide in Java's hash tables", |_, it| {
        words_of_java(it.letters, it.length, it.row)
    }),
    ("has words that differ only at their ends", |_, it| numbered(it).into_iter().rev().collect()),
    ("is one letter but for its first", |_, it| each(it, |at| usize::from(at == 0))),
    ("is one letter but for its middle", |_, it| each(it, |at| usize::from(at == it.length / 2))),
    ("is random in two letters", |choices, it| symbols(choices, RANDOM_SHAPE, it.length, 2)),
    ("is a Fibonacci word", |choices, it| symbols(choices, FIBONACCI, it.length, 2)),
    ("is a Thue–Morse word", |choices, it| symbols(choices, THUE_MORSE, it.length, 2)),
    ("is a palindrome", |choices, it| symbols(choices, PALINDROME, it.length, it.letters.len())),
    ("runs through its alphabet again and again", |_, it| each(it, |at| at)),
    ("has ever longer runs of one letter", |_, it| {
        each(it, |at| usize::from(at.isqrt().pow(2) == at))
    }),
    ("has words that differ only at their starts", |_, it| numbered(it)),
];

pub const GRIDS: [(&str, Option<Grid>); 10] = [
    ("", None),
    ("is an empty grid", Some(Grid::of(0, false))),
    ("is one winding corridor", Some(Grid::of(4, false))),
    ("is a grid with a few walls", Some(Grid::of(2, false))),
    ("is a maze", Some(Grid::of(6, false))),
    ("is a chessboard", Some(Grid::of(8, false))),
    ("is one corridor that winds up and down", Some(Grid::of(4, true))),
    ("is rings within rings", Some(Grid::of(9, false))),
    ("is stripes", Some(Grid::of(10, false))),
    ("is upright stripes", Some(Grid::of(10, true))),
];
