//! Shapes of points and polygons, within a box of two ranges.

use super::numbers::{scattered, shuffle, uniform};
use crate::check::polygon::{Point, turn};
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use num_integer::Integer;
use twinfall_core::choice::Choices;

type Offset = [i64; 2];

/// Moves a shape into the box, and perhaps blows it up to fill that. `None` if it does not fit.
fn placed(
    choices: &mut Choices<'_>,
    shape: &[Offset],
    ranges: &[Interval; 2],
) -> Option<Vec<Point>> {
    let least = [0, 1].map(|axis| shape.iter().map(|it| it[axis]).min().unwrap_or(0));
    let maxima =
        [0, 1].map(|axis| Int(shape.iter().map(|it| it[axis] - least[axis]).max().unwrap_or(0)));
    let most = (0..2)
        .filter_map(|axis| (&ranges[axis].high - &ranges[axis].low).divide(&maxima[axis]))
        .min()
        .unwrap_or(Int(1));
    if most < Int(1) {
        return None;
    }
    let any = uniform(choices, &Interval { low: Int(1), high: most.clone() });
    let scale = choices.pick(&[Int(1), most, any]);
    let corner = [0, 1].map(|axis| {
        let room = Interval {
            low: ranges[axis].low.clone(),
            high: &ranges[axis].high - &(&maxima[axis] * &scale),
        };
        let any = uniform(choices, &room);
        choices.pick(&[
            room.nearest(Int(0)),
            room.nearest(Int(0)),
            room.low.clone(),
            room.high.clone(),
            any,
        ])
    });
    Some(
        shape
            .iter()
            .map(|it| [0, 1].map(|axis| &corner[axis] + &(&Int(it[axis] - least[axis]) * &scale)))
            .collect(),
    )
}

/// Points in a line, on a lattice, on a circle, at the corners, or a few that coincide.
pub fn points(
    choices: &mut Choices<'_>,
    count: usize,
    ranges: &[Interval; 2],
) -> Option<Vec<Point>> {
    let numbers = 0..count as i64;
    let mut shape: Vec<Offset> = match choices.below(6) {
        0 | 1 => {
            let [x, y] = choices.pick(&[[1, 0], [0, 1], [1, 1], [1, -1], [2, 1], [3, -7]]);
            let odd = choices.below(2 * count) as i64;
            numbers.map(|at| [at * x, at * y + i64::from(at == odd)]).collect()
        }
        2 => numbers
            .map(|at| [at % (count.isqrt() as i64 + 1), at / (count.isqrt() as i64 + 1)])
            .collect(),
        3 if count <= 12 => {
            let mut circle = vec![[5, 0], [4, 3], [3, 4], [0, 5], [-3, 4], [-4, 3]];
            circle.extend(circle.clone().iter().map(|it| it.map(|it: i64| -it)));
            shuffle(choices, &mut circle);
            circle[..count].into()
        }
        3 => convex_shape(choices, count),
        4 => {
            let corner = |choices: &mut Choices<'_>| {
                ranges.clone().map(|it| choices.pick(&[it.low, it.high]))
            };
            return Some((0..count).map(|_| corner(choices)).collect());
        }
        _ => {
            let pool = Vec::from_iter(
                (0..choices.between(1..=3))
                    .map(|_| [choices.draw(3) as i64, choices.draw(3) as i64]),
            );
            numbers.map(|_| choices.pick(&pool)).collect()
        }
    };
    if choices.chance(1, 2) {
        shuffle(choices, &mut shape);
    }
    placed(choices, &shape, ranges)
}

/// Short sides in different directions, each with its opposite, in the order of their angles.
fn convex_shape(choices: &mut Choices<'_>, count: usize) -> Vec<Offset> {
    let wanted = count.div_ceil(2);
    let ring = |size: i64| {
        (1 - size..=size).map(move |x| [x, size - x.abs()]).filter(|it| it[0].gcd(&it[1]) == 1)
    };
    let mut sides: Vec<_> =
        (1..).flat_map(ring).take(wanted + choices.pick(&[0, wanted, 8])).collect();
    shuffle(choices, &mut sides);
    sides.truncate(wanted);
    sides.sort_by(|a, b| (b[0] * a[1]).cmp(&(a[0] * b[1])));
    let mut at = [0, 0];
    let all = sides.iter().copied().chain(sides.iter().map(|it| it.map(|it| -it)));
    let corners = all.map(|side| {
        at = [at[0] + side[0], at[1] + side[1]];
        at
    });
    corners.take(count).collect()
}

fn scatter(choices: &mut Choices<'_>, count: usize, ranges: &[Interval; 2]) -> Vec<Point> {
    let reach = Number::from(scattered(choices, 30) + count);
    let near_zero = |it: &Interval| {
        Interval::point(it.nearest(Int(0)))
            .add(&Interval { low: -&reach, high: reach.clone() })
            .intersect(it.clone())
    };
    let ranges =
        if choices.chance(1, 2) { ranges.each_ref().map(near_zero) } else { ranges.clone() };
    let mut points: Vec<_> =
        (0..count).map(|_| ranges.each_ref().map(|it| uniform(choices, it))).collect();
    points.sort();
    points.dedup();
    points
}

/// The convex hull of sorted points, counter-clockwise.
fn hull(points: &[Point]) -> Vec<Point> {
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
    ranges: &[Interval; 2],
    is_convex: bool,
) -> Option<Vec<Point>> {
    let mut corners = if !is_convex && choices.chance(3, 4) {
        // The points below the line between the two outermost, and then back along those above it.
        let points = scatter(choices, count, ranges);
        let (first, last) = (points.first()?.clone(), points.last()?.clone());
        let (below, above): (Vec<_>, Vec<_>) =
            points.into_iter().partition(|it| turn(&first, &last, it) < 0 || *it == first);
        below.into_iter().chain(above.into_iter().rev()).collect()
    } else if count <= 10 && choices.chance(2, 3) {
        hull(&scatter(choices, count * count, ranges))
    } else {
        Vec::new()
    };
    while corners.len() > count {
        corners.remove(choices.below(corners.len()));
    }
    if corners.len() < count {
        let shape = convex_shape(choices, count);
        corners = placed(choices, &shape, ranges)?;
    }
    corners.rotate_left(choices.below(count));
    Some(corners)
}
