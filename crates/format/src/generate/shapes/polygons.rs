//! Builds simple and convex polygons, and fits figures into a box of two ranges.

use super::numbers::{log_uniform_count, uniform};
use super::orders::shuffle;
use crate::check::polygon::{Point, turn};
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use itertools::Itertools;
use num_integer::Integer;
use twinfall_core::choice::Choices;

/// A point of a figure that has not been fitted into its box yet.
pub type Offset = [i64; 2];
pub type Ranges<'a> = [&'a Interval; 2];

/// Moves a figure into the box, and may enlarge it to fill the box. `None` if it does not fit.
pub fn fit(choices: &mut Choices<'_>, figure: &[Offset], ranges: Ranges<'_>) -> Option<Vec<Point>> {
    let along = |axis: usize| figure.iter().map(move |it| it[axis]);
    let least = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let widths = [0, 1].map(|axis| Int(along(axis).max().unwrap_or(0) - least[axis]));
    let most_along = |axis: usize| (&ranges[axis].high - &ranges[axis].low).divide(&widths[axis]);
    let most_scale = (0..2).filter_map(most_along).min().unwrap_or(Int(1));
    if most_scale < Int(1) {
        return None;
    }
    let any = uniform(choices, &Interval { low: Int(1), high: most_scale.clone() });
    let scale = choices.pick(&[Int(1), most_scale, any]);
    let corner = [0, 1].map(|axis| {
        let high = &ranges[axis].high - &(&widths[axis] * &scale);
        let room = Interval { low: ranges[axis].low.clone(), high };
        let (any, origin) = (uniform(choices, &room), room.nearest(Int(0)));
        choices.pick(&[origin.clone(), origin, room.low, room.high, any])
    });
    let moved = |it: &Offset, axis: usize| &corner[axis] + &(&Int(it[axis] - least[axis]) * &scale);
    Some(figure.iter().map(|it| [moved(it, 0), moved(it, 1)]).collect())
}

/// The corners of a small convex polygon. It has short sides in different directions, each with its
/// opposite, in the order of their angles.
pub fn convex_figure(choices: &mut Choices<'_>, count: usize) -> Vec<Offset> {
    let wanted = count.div_ceil(2);
    let directions = |length: i64| {
        let steps = (1 - length..=length).map(move |x| [x, length - x.abs()]);
        steps.filter(|it| it[0].gcd(&it[1]) == 1)
    };
    let spare = choices.pick(&[0, wanted, 8]);
    let mut sides = Vec::from_iter((1..).flat_map(directions).take(wanted + spare));
    shuffle(choices, &mut sides);
    sides.truncate(wanted);
    sides.sort_by(|a, b| (b[0] * a[1]).cmp(&(a[0] * b[1])));
    let all = sides.iter().copied().chain(sides.iter().map(|it| it.map(|it| -it)));
    let corners = all.scan([0, 0], |at, side| {
        *at = [at[0] + side[0], at[1] + side[1]];
        Some(*at)
    });
    corners.take(count).collect()
}

/// Up to `count` different points in sorted order, either near the origin or anywhere in the box.
fn random_points(choices: &mut Choices<'_>, count: usize, ranges: Ranges<'_>) -> Vec<Point> {
    let radius = Number::from(log_uniform_count(choices, 30) + count);
    let window = Interval { low: -&radius, high: radius };
    let near_zero =
        |it: &Interval| Interval::point(it.nearest(Int(0))).add(&window).intersect(it.clone());
    let ranges =
        if choices.chance(1, 2) { ranges.map(near_zero) } else { ranges.map(Clone::clone) };
    let points = (0..count).map(|_| ranges.each_ref().map(|it| uniform(choices, it)));
    points.sorted().dedup().collect()
}

/// The convex hull of sorted points, counter-clockwise.
fn convex_hull(points: &[Point]) -> Vec<Point> {
    let half = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for point in points {
            while matches!(&chain[..], [.., a, b] if turn(a, b, point) <= 0) {
                chain.pop();
            }
            chain.push(point.clone());
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

pub fn polygon(
    choices: &mut Choices<'_>,
    count: usize,
    ranges: Ranges<'_>,
    is_convex: bool,
) -> Option<Vec<Point>> {
    let mut corners = if !is_convex && choices.chance(3, 4) {
        // The polygon passes the points below the line between the outermost two, and returns above.
        let points = random_points(choices, count, ranges);
        let (first, last) = (points.first()?.clone(), points.last()?.clone());
        let (below, above): (Vec<_>, Vec<_>) =
            points.into_iter().partition(|it| turn(&first, &last, it) < 0 || *it == first);
        below.into_iter().chain(above.into_iter().rev()).collect()
    } else if count <= 10 && choices.chance(2, 3) {
        convex_hull(&random_points(choices, count * count, ranges))
    } else {
        Vec::new()
    };
    while corners.len() > count {
        corners.remove(choices.below(corners.len()));
    }
    if corners.len() < count {
        let figure = convex_figure(choices, count);
        corners = fit(choices, &figure, ranges)?;
    }
    corners.rotate_left(choices.below(count));
    Some(corners)
}
