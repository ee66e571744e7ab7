//! Each fast engine against its reference, at the largest size that both can afford.

use criterion::{Criterion, criterion_group, criterion_main};
use std::hint::black_box;
use twinfall::Problem;
use twinfall::internal::{Ball, Mineral, Puzzle, Sizes, Source, Tetris};
use twinfall_reference::mineral::Hooks;

/// The first eight cases of seed 1 that have every dimension at its limit.
fn at_limits<P: Puzzle>(puzzle: &P) -> Vec<P::Case> {
    (0..8).map(|case| Source::new(1, Sizes::Max).generate(puzzle, 4 * case)).collect()
}

fn compare<P: Puzzle>(
    criterion: &mut Criterion,
    name: &str,
    puzzle: &P,
    reference: fn(&P, &P::Case) -> P::Output,
    cases: &[P::Case],
) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    for (engine, solve) in [("reference", reference), ("fast", P::fast)] {
        group.bench_function(engine, |bencher| {
            bencher.iter(|| {
                cases.iter().for_each(|case| drop(black_box(solve(puzzle, black_box(case)))))
            });
        });
    }
}

fn engines(criterion: &mut Criterion) {
    compare(
        criterion,
        "tetris",
        &Tetris,
        |_, case| twinfall_reference::tetris::solve(case),
        &at_limits(&Tetris),
    );
    let mineral = Mineral(Hooks::Allowed);
    compare(criterion, "mineral", &mineral, Mineral::reference, &at_limits(&mineral));
    // All 500,000 turns would take the reference minutes for each case.
    let balls: Vec<_> = at_limits(&Ball).iter().map(|case| Ball.first_moves(case, 100)).collect();
    compare(criterion, "ball", &Ball, Ball::reference, &balls);
}

criterion_group!(benches, engines);
criterion_main!(benches);
