//! The mutators of the cargo-fuzz targets. Whatever bytes they are given, they make a valid case of
//! the size that their target uses.

use super::encoding;
use crate::puzzles::Puzzle;
use twinfall_core::choice::{Choices, Size};

/// One generated case in this many is of medium size. It costs as much as ten small ones.
const CASES_PER_MEDIUM_CASE: usize = 16;
/// Above this length, an input's chance of being edited falls in proportion to its length. Long
/// inputs gather in a fuzzer's corpus, and would otherwise take all the time.
const CHEAP_BYTES: usize = 100;
/// An edit may make a case invalid, or too long. Then it is tried again, this many times in all.
const MAX_ATTEMPTS: usize = 8;
/// This many bytes are enough for a large case, whose grid and moves are seeded from a few choices.
const CHOICE_BYTES: usize = 1024;

/// A case of at most `room` bytes: an edit of `bytes`, or a new small or medium one.
pub fn small<P: Puzzle>(puzzle: &P, bytes: &[u8], room: usize, seed: u32) -> Option<Vec<u8>> {
    let choices = &mut Choices::seeded(seed.into(), 0);
    // Only an edit can shorten a case, which `cargo fuzz tmin` asks for.
    let wants_edit = room < bytes.len()
        || (choices.chance(1, 2) && choices.chance(CHEAP_BYTES, bytes.len().max(1)));
    let parent = (wants_edit && encoding::is_text(bytes)).then(|| encoding::read(puzzle, bytes));
    let attempt = |_| {
        let case = match &parent {
            Some(Ok(parent)) => edit(puzzle, parent, choices)?,
            _ if choices.chance(1, CASES_PER_MEDIUM_CASE) => puzzle.generate(choices, Size::Medium),
            _ => puzzle.generate(choices, Size::Small),
        };
        Some(encoding::write(puzzle, &case)).filter(|new| new.len() <= room && new != bytes)
    };
    (0..MAX_ATTEMPTS).find_map(attempt)
}

fn edit<P: Puzzle>(puzzle: &P, case: &P::Case, choices: &mut Choices<'_>) -> Option<P::Case> {
    let edited = match choices.below(8) {
        0 => puzzle.first_moves(case, choices.between(1..=puzzle.moves(case))),
        1..4 => puzzle.grow(case, choices),
        _ => puzzle.nudge(case, choices),
    };
    puzzle.is_valid(&edited).then_some(edited)
}

/// The choices of a large case, in at most `room` bytes: `bytes` with one changed, or new ones.
pub fn large<P: Puzzle>(_: &P, bytes: &[u8], room: usize, seed: u32) -> Option<Vec<u8>> {
    let choices = &mut Choices::seeded(seed.into(), 0);
    let size = if choices.chance(1, 16) { Size::Max } else { Size::Large };
    let mut rest = bytes.get(2..).unwrap_or_default().to_vec();
    if rest.is_empty() || encoding::is_text(bytes) || choices.chance(3, 4) {
        rest = (0..CHOICE_BYTES).map(|_| choices.below(256) as u8).collect();
    } else {
        // A generator may read only the first few bytes, so early ones are changed more often.
        let prefix = choices.between(1..=rest.len()) >> choices.below(6);
        rest[choices.below(prefix.max(1))] = choices.below(256) as u8;
    }
    rest.truncate(room.checked_sub(2)?);
    Some([&Choices::fuzz_size_bytes(size)[..], &rest].concat())
}
