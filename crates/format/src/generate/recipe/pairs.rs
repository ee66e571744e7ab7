//! The shapes that a recipe may give two numbers of a row, as ranges or as points.

use super::lists::Column;
use twinfall_core::choice::Choices;

/// Makes the row at a place.
type Pair = fn(&mut Choices<'_>, &[Column<'_>; 2], usize) -> [i64; 2];

pub const PAIRS: [(&str, Pair); 9] = [
    ("is random", |choices, [x, y], _| [x.any(choices), y.any(choices)]),
    ("always spans its whole range", |_, [x, y], _| [x.low, y.high]),
    ("spans nearly its whole range", |choices, [x, y], _| {
        let mut slack = || choices.draw((x.high - x.low) as u64 / 16) as i64;
        [x.low + slack(), y.high - slack()]
    }),
    ("closes in from the two ends of its range", |_, [x, y], at| {
        [x.spread(at / 2), y.high - (y.spread(at / 2) - y.low)]
    }),
    ("rises along the diagonal", |_, [x, y], at| [x.spread(at), y.spread(at)]),
    ("is long and short in turns", |_, [x, y], at| {
        [x.spread(at / 2), if at % 2 == 0 { y.high } else { y.spread(at / 2) }]
    }),
    ("has pairs that collide in Java's hash tables", |_, [x, y], at| {
        let step = at as i64 % ((y.high - y.low) / 31 + 1);
        [x.first() + step, y.high - 31 * step]
    }),
    ("fills a small square", |_, [x, y], at| {
        let side = x.count.isqrt() + 1;
        [x.first() + (at / side) as i64, y.first() + (at % side) as i64]
    }),
    ("lies on a parabola", |_, [x, y], at| {
        let share = at as f64 / x.count as f64;
        [x.spread(at), y.low + ((y.high - y.low) as f64 * share * share) as i64]
    }),
];
