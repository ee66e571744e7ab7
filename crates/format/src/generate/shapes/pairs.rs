//! The shapes of two numbers in each row, as ranges or as points.

use super::lists::List;
use super::orders::shuffle;
use super::polygons::{Offset, convex_figure, fit};
use super::{Shape, of_class};
use crate::check::polygon::Point;
use crate::number::Number::Int;
use Class::{Points, Ranges};
use twinfall_core::choice::Choices;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// A random case uses the shape where a rule says that `l <= r`.
    Ranges,
    Points,
}

type Axes<'a> = [List<'a>; 2];
/// Gives `None` if the shape does not fit into the ranges.
type Build = fn(&mut Choices<'_>, &Axes<'_>) -> Option<Vec<Point>>;

pub const PAIRS: &[Shape<Build, Class>] = &[
    of_class(Points, 0, "is random", |_, _| None),
    of_class(Ranges, 25, "always spans its whole range", |choices, it| long_ranges(choices, it, 0)),
    of_class(Ranges, 2, "spans nearly its whole range", |choices, it| {
        long_ranges(choices, it, (it[0].high - it[0].low) as u64 / 16)
    }),
    of_class(Ranges, 1, "closes in from the two ends of its range", |_, it @ [x, y]| {
        rows(it, |at| [x.spread(at / 2), y.high - (y.spread(at / 2) - y.low)])
    }),
    of_class(Points, 1, "rises along the diagonal", |_, it @ [x, y]| {
        rows(it, |at| [x.spread(at), y.spread(at)])
    }),
    of_class(Ranges, 1, "is long and short in turns", |_, it @ [x, y]| {
        rows(it, |at| [x.spread(at / 2), if at % 2 == 0 { y.high } else { y.spread(at / 2) }])
    }),
    of_class(Points, 1, "has pairs that collide in Java's hash tables", |_, it @ [x, y]| {
        let step = |at| at as i64 % ((y.high - y.low) / 31 + 1);
        rows(it, |at| [x.near_one() + step(at), y.high - 31 * step(at)])
    }),
    of_class(Points, 1, "fills a small square", |_, it @ [x, y]| {
        let cells = lattice(x.count);
        rows(it, |at| [x.near_one() + cells[at][0], y.near_one() + cells[at][1]])
    }),
    of_class(Points, 1, "lies on a parabola", |_, it @ [x, y]| {
        let height = |at| (y.high - y.low) as f64 * (at as f64 / x.count as f64).powi(2);
        rows(it, |at| [x.spread(at), y.low + height(at) as i64])
    }),
    of_class(Points, 60, "lies on a line, but for at most one point", |choices, it| {
        let [x, y] = choices.pick(&[[1, 0], [0, 1], [1, 1], [1, -1], [2, 1], [3, -7]]);
        let exception = choices.below(2 * it[0].count) as i64;
        let line = (0..it[0].count as i64).map(|at| [at * x, at * y + i64::from(at == exception)]);
        fitted(line.collect(), choices, it)
    }),
    of_class(Points, 30, "fills a lattice", |choices, it| {
        fitted(lattice(it[0].count), choices, it)
    }),
    of_class(Points, 30, "is in convex position", |choices, it| {
        fitted(circle(choices, it[0].count), choices, it)
    }),
    of_class(Points, 30, "is always in a corner", |choices, [x, y]| {
        Some((0..x.count).map(|_| [x, y].map(|it| choices.pick(&it.bounds()))).collect())
    }),
    of_class(Points, 30, "has a few points again and again", |choices, it| {
        let count = choices.between(1..=3);
        let pool = Vec::from_iter((0..count).map(|_| [(); 2].map(|()| choices.draw(3) as i64)));
        fitted((0..it[0].count).map(|_| choices.pick(&pool)).collect(), choices, it)
    }),
    of_class(Ranges, 75, "starts and ends near its bounds", |choices, it| {
        let slack = choices.pick(&[1, 1, 9]);
        long_ranges(choices, it, slack)
    }),
];

/// Builds each row from its index, and moves the values into their ranges.
fn rows([x, y]: &Axes<'_>, row: impl FnMut(usize) -> [i64; 2]) -> Option<Vec<Point>> {
    let within = |[a, b]: [i64; 2]| [x.range.nearest(Int(a)), y.range.nearest(Int(b))];
    Some((0..x.count).map(row).map(within).collect())
}

/// Ranges whose ends are at most `slack` away from the bounds.
fn long_ranges(choices: &mut Choices<'_>, [x, y]: &Axes<'_>, slack: u64) -> Option<Vec<Point>> {
    let mut gap = || Int(choices.draw(slack) as i64);
    let row = |_| [x.range.nearest(&x.range.low + &gap()), y.range.nearest(&y.range.high - &gap())];
    Some((0..x.count).map(row).collect())
}

fn fitted(figure: Vec<Offset>, choices: &mut Choices<'_>, axes: &Axes<'_>) -> Option<Vec<Point>> {
    fit(choices, &figure, axes.each_ref().map(|it| &it.range))
}

fn lattice(count: usize) -> Vec<Offset> {
    let side = count.isqrt() + 1;
    (0..count).map(|at| [(at / side) as i64, (at % side) as i64]).collect()
}

/// Up to 12 points lie exactly on a circle. More are the corners of a convex polygon.
fn circle(choices: &mut Choices<'_>, count: usize) -> Vec<Offset> {
    let half: [Offset; 6] = [[5, 0], [4, 3], [3, 4], [0, 5], [-3, 4], [-4, 3]];
    let mut points = [half, half.map(|[x, y]| [-x, -y])].concat();
    shuffle(choices, &mut points);
    points.get(..count).map_or_else(|| convex_figure(choices, count), Vec::from)
}
