//! Shapes of trees and graphs.

use super::numbers::{scattered, shuffle};
use crate::syntax::Joint;
use foldhash::HashSet;
use twinfall_core::choice::Choices;

pub type Edge = (usize, usize);

/// What a graph must be.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub is_connected: bool,
    pub is_forest: bool,
    pub is_acyclic: bool,
    pub is_simple: bool,
    /// It may have an edge and its reverse, but no edge twice.
    pub is_directed_simple: bool,
}

impl Needs {
    pub fn of(has: impl Fn(Joint) -> bool) -> Self {
        Self {
            is_connected: has(Joint::Tree) || has(Joint::Connected),
            is_forest: has(Joint::Tree) || has(Joint::Forest),
            is_acyclic: has(Joint::Acyclic),
            is_simple: has(Joint::Simple),
            is_directed_simple: has(Joint::DirectedSimple) || has(Joint::Distinct),
        }
    }
}

/// Edges that join each vertex from 1 on to an earlier one.
pub fn tree(choices: &mut Choices<'_>, vertices: usize) -> Vec<Edge> {
    let (shape, any) = (choices.below(10), scattered(choices, vertices).max(1));
    let (part, width) =
        (choices.pick(&[vertices / 2 + 1, any]), choices.pick(&[2, 2, 3, vertices.isqrt() + 1]));
    let parent = |vertex: usize| match shape {
        0 | 1 => vertex - 1,
        2 => 0,
        // A caterpillar, a broom and a spider.
        3 if vertex >= part => choices.below(part),
        3 | 4 => (vertex - 1).min(part - 1),
        5 => vertex.saturating_sub(width),
        6 => (vertex - 1) / width,
        7 => vertex - 1 - choices.below(vertex.min(width + 1)),
        _ => choices.below(vertex),
    };
    (1..vertices).map(parent).zip(1..).collect()
}

/// The edges of one shape, in an order in which each start of them has that shape too.
fn pattern<'a>(
    choices: &'a mut Choices<'_>,
    vertices: usize,
) -> Box<dyn Iterator<Item = Edge> + 'a> {
    let (side, half, part) =
        (vertices.isqrt(), vertices.div_ceil(2), scattered(choices, vertices).max(1));
    let (shape, endless) = (choices.below(14), 0..usize::MAX);
    if (8..12).contains(&shape) {
        return Box::new(tree(choices, vertices).into_iter());
    }
    let mut below = |count| choices.below(count);
    match shape {
        0 => Box::new((0..vertices).map(move |at| (at, (at + 1) % vertices))),
        1 => Box::new((1..vertices).flat_map(|b| (0..b).map(move |a| (a, b)))),
        2 => {
            let edges = (0..vertices).flat_map(move |at| [(at, at + 1), (at, at + side)]);
            Box::new(edges.filter(move |&(a, b)| b < vertices && (b == a + side || b % side > 0)))
        }
        3 => Box::new(
            endless.map(move |_| (below(half), vertices - 1 - below((vertices - half).max(1)))),
        ),
        // Separate parts, edges between near neighbours, and a few edges again and again.
        4 => Box::new(endless.map(move |_| {
            let a = below(vertices);
            (a, (a / part * part + below(part)).min(vertices - 1))
        })),
        5 => {
            Box::new((1..vertices).flat_map(move |gap| (gap..vertices).map(move |b| (b - gap, b))))
        }
        6 => Box::new(endless.map(move |_| (below(vertices.min(3)), below(vertices.min(3))))),
        7 => Box::new((0..vertices).flat_map(move |a| (a + 1..vertices).map(move |b| (a, b)))),
        _ => Box::new(std::iter::empty()),
    }
}

/// So many edges on the vertices from 0, or fewer if there are no more.
pub fn graph(choices: &mut Choices<'_>, vertices: usize, count: usize, needs: Needs) -> Vec<Edge> {
    let mut edges =
        if needs.is_connected || needs.is_forest { tree(choices, vertices) } else { Vec::new() };
    if edges.len() > count {
        shuffle(choices, &mut edges);
        edges.truncate(count);
    }
    let is_directed = !needs.is_simple && !needs.is_acyclic;
    let is_unique = needs.is_simple || needs.is_directed_simple;
    if edges.len() < count && !needs.is_forest {
        let allows_loops =
            !is_unique && !needs.is_acyclic && (vertices == 1 || choices.chance(1, 2));
        let mut seen: HashSet<_> = edges.iter().copied().filter(|_| is_unique).collect();
        let mut add = |edges: &mut Vec<Edge>, offers: &mut dyn Iterator<Item = Edge>| {
            let offers =
                offers.map(|(a, b)| if is_directed { (a, b) } else { (a.min(b), a.max(b)) });
            let missing = count - edges.len();
            edges.extend(
                offers
                    .filter(|&(a, b)| {
                        (a != b || allows_loops) && (!is_unique || seen.insert((a, b)))
                    })
                    .take(missing),
            );
        };
        add(&mut edges, &mut pattern(choices, vertices).take(2 * count));
        add(
            &mut edges,
            &mut (0..3 * count + 20).map(|_| (choices.below(vertices), choices.below(vertices))),
        );
        add(&mut edges, &mut (0..vertices).flat_map(|a| (0..vertices).map(move |b| (a, b))));
    }
    match choices.below(4) {
        0 | 1 => {}
        2 => edges.iter_mut().for_each(|it| *it = (it.1, it.0)),
        _ if needs.is_acyclic || needs.is_directed_simple => {}
        _ => edges.iter_mut().filter(|_| choices.chance(1, 2)).for_each(|it| *it = (it.1, it.0)),
    }
    match choices.below(4) {
        0 | 1 => {}
        2 => edges.reverse(),
        _ => shuffle(choices, &mut edges),
    }
    edges
}

/// A label below `all` for each of so many vertices: in order, reversed or at random.
pub fn labels(choices: &mut Choices<'_>, vertices: usize, all: usize) -> Vec<usize> {
    let gap = choices.pick(&[1, all / vertices]);
    let mut labels: Vec<_> = (0..vertices).map(|it| it * gap).collect();
    // The last vertex is often the goal.
    labels[vertices - 1] = all - 1;
    match choices.below(5) {
        0 | 1 => {}
        2 => labels.reverse(),
        _ => shuffle(choices, &mut labels),
    }
    labels
}
