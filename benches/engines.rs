//! Each fast engine against its reference, at the largest size that both can afford.

use std::hint::black_box;
use std::time::Instant;
use twinfall::Problem;
use twinfall::internal::{Ball, Mineral, Puzzle, Seeding, Sizes, Tetris};
use twinfall_reference::mineral::Hooks;

const ROUNDS: usize = 5;

/// The first eight cases of seed 1 that have every dimension at its limit.
fn at_limits<P: Puzzle>(puzzle: &P) -> Vec<P::Case> {
    (0..8).map(|case| Seeding::new(1, Sizes::Max).generate(puzzle, 4 * case)).collect()
}

/// Prints the round with the median ratio. The engines take turns, so both meet the same noise.
fn compare<P: Puzzle>(puzzle: &P, reference: fn(&P, &P::Case) -> P::Output, cases: &[P::Case]) {
    let milliseconds = |solve: fn(&P, &P::Case) -> P::Output| {
        let started = Instant::now();
        cases.iter().for_each(|case| drop(black_box(solve(puzzle, black_box(case)))));
        1000.0 * started.elapsed().as_secs_f64()
    };
    let mut rounds = [(); ROUNDS].map(|()| [reference, P::fast].map(milliseconds));
    rounds.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    let [slow, fast] = rounds[ROUNDS / 2];
    println!("| {} | {slow:.1} ms | {fast:.3} ms | {:.0}× |", puzzle.name(), slow / fast);
}

fn main() {
    println!("| Puzzle | Reference | Fast | Ratio |\n|---|--:|--:|--:|");
    compare(&Tetris, |_, case| twinfall_reference::tetris::solve(case), &at_limits(&Tetris));
    let mineral = Mineral(Hooks::Allowed);
    compare(&mineral, Mineral::reference, &at_limits(&mineral));
    // All 500,000 turns would take the reference minutes for each case.
    let balls: Vec<_> = at_limits(&Ball).iter().map(|case| Ball.first_moves(case, 100)).collect();
    compare(&Ball, Ball::reference, &balls);
}
