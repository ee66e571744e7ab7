//! Planted faults: deliberately wrong engines, on which the generators and shrinkers are measured.

use super::Puzzle;
use crate::codec::Solve;
use crate::problem::Problem;
use std::hint::black_box;
use std::sync::Arc;

/// Declares a puzzle's enum `Bug`, and the table `BUGS` with the name and description of each.
macro_rules! bugs {
    ($($variant:ident => $name:literal, $mistake:literal;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Bug { $($variant),* }

        pub const BUGS: &[(Bug, &str, &str)] = &[$((Bug::$variant, $name, $mistake)),*];
    };
}

pub(super) use bugs;

/// A deliberately wrong engine.
pub struct Fault<P: Problem> {
    pub name: &'static str,
    pub mistake: &'static str,
    pub solve: Solve<P>,
}

impl<P: Problem> Fault<P> {
    /// One fault for each row of `table`. `solve` is a solution that has the bug that it is given.
    pub(super) fn from_table<Bug: Copy + Send + Sync + 'static>(
        table: &[(Bug, &'static str, &'static str)],
        solve: fn(&P::Case, Bug) -> P::Output,
    ) -> Vec<Self> {
        let fault = |&(bug, name, mistake)| Self {
            name,
            mistake,
            solve: Arc::new(move |case: &P::Case| solve(case, bug)),
        };
        table.iter().map(fault).collect()
    }
}

/// Faults that really hang or really kill the process, to prove that twinfall survives them. They
/// do not test the generators, so the `faults` command does not score them.
pub fn fatal<P: Puzzle>(puzzle: P) -> [Fault<P>; 3] {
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
