//! Faults that really hang or really kill the process, to prove that twinfall survives them. They
//! do not test the generators, so the `faults` command does not score them.

use super::{Fault, Puzzle};
use std::hint::black_box;
use std::sync::Arc;

pub fn all<P: Puzzle>(puzzle: P) -> [Fault<P>; 3] {
    let fault = |name, mistake, trouble: fn()| Fault {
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
        fault("drill-hang", "spins for ever on an input of three moves", spin),
        fault("drill-abort", "aborts on an input of three moves", || std::process::abort()),
        fault("drill-overflow", "overflows the stack on an input of three moves", descend),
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
