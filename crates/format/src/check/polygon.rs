//! Checks polygons, with exact arithmetic.

use crate::number::Number::{self, Int};

pub type Point = [Number; 2];

fn cross(a: &Point, b: &Point, c: &Point) -> Number {
    &(&(&b[0] - &a[0]) * &(&c[1] - &a[1])) - &(&(&b[1] - &a[1]) * &(&c[0] - &a[0]))
}

/// 1 for a turn to the left, -1 for one to the right, and 0 for none.
pub fn turn(a: &Point, b: &Point, c: &Point) -> i64 {
    cross(a, b, c).sign()
}

/// Whether two segments have a point in common. Each segment must list its smaller end first.
fn meet([a, b]: [&Point; 2], [c, d]: [&Point; 2]) -> bool {
    let turns = [turn(a, b, c), turn(a, b, d), turn(c, d, a), turn(c, d, b)];
    if turns == [0; 4] {
        a <= d && c <= b
    } else {
        turns[0] * turns[1] <= 0 && turns[2] * turns[3] <= 0
    }
}

/// Why these distinct points are not a simple (or convex) polygon in counter-clockwise order.
/// `None` if they are one.
pub fn flaw(points: &[Point], is_convex: bool, steps: &mut usize) -> Option<&'static str> {
    let count = points.len();
    if count < 3 {
        return Some("it has fewer than three corners");
    }
    let corner = |at: usize| [at, at + 1, at + 2].map(|it| &points[it % count]);
    let corners = || (0..count).map(corner);
    if corners().fold(Int(0), |area, [a, b, _]| &area + &cross(&points[0], a, b)).sign() <= 0 {
        return Some("it is not counter-clockwise");
    }
    let turns_back = |[a, b, c]: &[&Point; 3]| (a < b) != (b < c);
    if is_convex {
        let is_round = corners().all(|[a, b, c]| turn(a, b, c) > 0);
        let goes_round_once = corners().filter(turns_back).count() == 2;
        return (!is_round || !goes_round_once)
            .then_some("it does not turn left at every corner, once around");
    } else if corners().any(|it| turns_back(&it) && turn(it[0], it[1], it[2]) == 0) {
        return Some("two of its sides overlap");
    }
    let side = |at: usize| [corner(at)[0].min(corner(at)[1]), corner(at)[0].max(corner(at)[1])];
    let (mut order, mut active) = (Vec::from_iter(0..count), Vec::new());
    order.sort_by_key(|&at| side(at)[0]);
    for at in order {
        active.retain(|&other| side(other)[1] >= side(at)[0]);
        let Some(left) = steps.checked_sub(active.len()) else { return Some(super::OUT_OF_STEPS) };
        *steps = left;
        let are_apart = |other: usize| ![1, count - 1].contains(&at.abs_diff(other));
        if active.iter().any(|&other| are_apart(other) && meet(side(at), side(other))) {
            return Some("two of its sides meet");
        }
        active.push(at);
    }
    None
}
