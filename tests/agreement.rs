//! The fast engines against the references, on a campaign's cases. `cargo mutants` runs this alone.

#![cfg(feature = "puzzles")]

use twinfall::Problem;
use twinfall::internal::{Ball, Mineral, Puzzle, Seeding, Sizes, Tetris, fuzz};
use twinfall_reference::mineral::Hooks;

const CASES: u64 = 3000;

fn campaign<P: Puzzle>(puzzle: P) {
    for index in 0..CASES {
        let case = Seeding::new(1, Sizes::Mixed).generate(&puzzle, index);
        if puzzle.can_afford(&case) {
            assert!(puzzle.fast(&case) == puzzle.reference(&case), "{}", puzzle.write_case(&case));
        }
    }
}

#[test]
fn tetris() {
    campaign(Tetris);
}

#[test]
fn ball() {
    campaign(Ball);
}

#[test]
fn mineral() {
    campaign(Mineral(Hooks::Allowed));
}

/// Mineral's engine also decides what `solve` refuses. Throws in another order are often invalid,
/// and `mineral` must refuse the hooks of `mineral2`.
#[test]
fn mineral_refuses_what_the_reference_refuses() {
    let puzzle = Mineral(Hooks::Allowed);
    for index in 0..CASES {
        let mut case = Seeding::new(1, Sizes::Small).generate(&puzzle, index);
        fuzz::check_parsers(puzzle.write_case(&case).as_bytes());
        case.heights.reverse();
        fuzz::check_parsers(puzzle.write_case(&case).as_bytes());
    }
}
