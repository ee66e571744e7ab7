//! The body of the cargo-fuzz target `parse`.

use crate::puzzles::{Engine, all};

/// Feeds raw bytes to every parser. What is accepted must print and read back as itself, and
/// `solve`, which checks validity its own way, must accept and refuse the same inputs.
pub fn check_parsers(bytes: &[u8]) {
    for puzzle in all() {
        let solve = |bytes, engine| puzzle.solve(bytes, engine).expect("it is not a fault");
        let (clean, answer) = (puzzle.clean(bytes), solve(bytes, Engine::Fast));
        assert_eq!(clean.as_ref().err(), answer.as_ref().err(), "{}", puzzle.name());
        if let Ok(clean) = &clean {
            assert_eq!(puzzle.clean(clean).as_ref(), Ok(clean), "{}", puzzle.name());
            if puzzle.is_affordable(clean) {
                assert_eq!(answer, solve(clean, Engine::Reference), "{}", puzzle.name());
            }
        }
    }
}
