use super::{encoding, mutate, show};
use crate::puzzles::{Puzzle, ball::Ball, mineral::Mineral, tetris::Tetris};
use std::collections::HashSet;
use twinfall_core::choice::{Choices, Size};
use twinfall_reference::mineral::Hooks;

const ROOM: usize = 4096;

/// Mutates as libFuzzer does, starting from an empty corpus.
fn check_small_mutations<P: Puzzle>(puzzle: P) {
    let (mut bytes, mut seen) = (Vec::new(), HashSet::new());
    for seed in 0..1000 {
        // This is how `cargo fuzz tmin` asks for a shorter input.
        let room = if seed % 10 == 9 { bytes.len() - 1 } else { ROOM };
        let Some(new) = mutate::small(&puzzle, &bytes, room, seed) else { continue };
        let case = encoding::read(&puzzle, &new).unwrap();
        assert!(puzzle.is_valid(&case) && new.len() <= room, "{}", show(&puzzle, &new));
        assert_eq!(encoding::write(&puzzle, &case), new);
        seen.insert(new.clone());
        bytes = new;
    }
    assert!(seen.len() > 800, "{}", seen.len());
}

#[test]
fn small_mutations_are_valid_varied_and_fit_their_room() {
    check_small_mutations(Tetris);
    check_small_mutations(Ball);
    check_small_mutations(Mineral(Hooks::Forbidden));
    check_small_mutations(Mineral(Hooks::Allowed));
}

#[test]
fn large_mutations_are_of_both_large_sizes_and_no_other() {
    let (mut bytes, mut sizes) = (b"twinfall-fuzz 2\n1 1\nL\nL\n".to_vec(), Vec::new());
    for seed in 0..200 {
        bytes = mutate::large(&Ball, &bytes, 600, seed).unwrap();
        assert!(bytes.len() <= 600);
        sizes.push(Choices::from_bytes(&bytes).fuzz_size());
    }
    assert!(sizes.contains(&Size::Large) && sizes.contains(&Size::Max));
    assert!(!sizes.contains(&Size::Small) && !sizes.contains(&Size::Medium));
}

#[test]
fn a_crash_file_that_an_editor_saved_is_the_same_case() {
    for text in ["\ntwinfall-fuzz 2 1 1 L L", "\u{FEFF}twinfall-fuzz 2 \r\n1 1\r\nL\r\nL"] {
        assert_eq!(show(&Ball, text.as_bytes()), "1 1\nL\nL");
    }
}

#[test]
fn a_crash_file_that_cannot_be_read_says_why() {
    assert!(show(&Ball, b"twinfall-fuzz 3\n1 1\nL\nL\n").contains("from a newer twinfall"));
    assert!(show(&Ball, b"twinfall-fuzz 2\n1 1\n?\nL\n").contains("line 3"));
}
