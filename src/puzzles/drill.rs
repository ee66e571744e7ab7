//! Faults that really hang or really take the process down, to prove that the harness survives.
//! They test the harness, not the generators, so `faults` does not score them.

use super::{Fault, Puzzle};
use std::hint::black_box;
use std::sync::Arc;

pub fn drills<P: Puzzle>(puzzle: P) -> [Fault<P>; 3] {
    let drill = |name, mistake, trouble: fn()| Fault {
        name,
        mistake,
        solve: Arc::new(move |case: &P::Case| {
            if puzzle.moves(case) == 3 {
                trouble();
            }
            puzzle.fast(case)
        }),
    };
    [
        drill("drill-hang", "spins for ever on an input of three moves", spin),
        drill("drill-abort", "aborts on an input of three moves", || std::process::abort()),
        drill("drill-overflow", "overflows the stack on an input of three moves", descend),
    ]
}

fn spin() {
    while black_box(true) {}
}

fn descend() {
    let frame = black_box([0u8; 1024]);
    if black_box(true) {
        descend();
    }
    black_box(&frame);
}
