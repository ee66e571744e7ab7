//! The trees and graphs of recipes, some with weights that make shortest paths hard to find.

use crate::generate::graphs::Needs;
use crate::generate::numbers::shuffle;
use foldhash::HashSet;
use twinfall_core::choice::Choices;

/// From the lesser vertex to the greater, so that a graph has no cycle unless its edges are turned.
#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: [usize; 2],
    /// From 1 on. `usize::MAX` stands for the greatest.
    pub weight: usize,
}

pub struct Network {
    pub words: &'static str,
    pub is_tree: bool,
    pub has_weights: bool,
    /// How many vertices so many edges are enough for.
    vertices: fn(usize) -> usize,
    /// On so many vertices. Those of a spanning tree come first, and about so many are wanted.
    edges: fn(&mut Choices<'_>, usize, usize) -> Vec<Edge>,
}

pub const LABELS: [&str; 3] = ["", "is labelled backwards", "is labelled at random"];
pub const DIRECTIONS: [&str; 3] = ["", "has its edges turned", "has its edges turned at random"];
pub const ROW_ORDERS: [&str; 3] = ["", "has its rows reversed", "has its rows shuffled"];

/// The rows of the grid in which a queue revisits vertices most often.
const NARROW: usize = 8;

fn edge(a: usize, b: usize, weight: usize) -> Edge {
    Edge { ends: [a, b], weight }
}

fn tree(vertices: usize, mut parent: impl FnMut(usize) -> usize) -> Vec<Edge> {
    (1..vertices).map(|it| edge(parent(it), it, 1)).collect()
}

impl Network {
    const fn tree(
        words: &'static str,
        edges: fn(&mut Choices<'_>, usize, usize) -> Vec<Edge>,
    ) -> Self {
        Self { words, is_tree: true, has_weights: false, vertices: |edges| edges + 1, edges }
    }

    /// One with about two edges for each vertex.
    const fn graph(
        words: &'static str,
        edges: fn(&mut Choices<'_>, usize, usize) -> Vec<Edge>,
    ) -> Self {
        Self { words, is_tree: false, has_weights: false, vertices: |edges| edges / 2 + 2, edges }
    }

    const fn weighted(self) -> Self {
        Self { has_weights: true, ..self }
    }
}

pub const NETWORKS: [Network; 15] = [
    Network::tree("is random", |choices, vertices, count| {
        let mut edges = tree(vertices, |it| choices.below(it));
        for _ in 0..if vertices > 1 { 2 * count.saturating_sub(vertices - 1) } else { 0 } {
            let (a, b) = (choices.below(vertices), choices.below(vertices));
            edges.extend((a != b).then(|| edge(a.min(b), a.max(b), 1)));
        }
        edges
    }),
    Network::tree("is a path", |_, vertices, _| tree(vertices, |it| it - 1)),
    Network::tree("is a star", |_, vertices, _| tree(vertices, |_| 0)),
    // The far end is reached first, and then each pass over a queue shortens every way by one.
    Network::graph(
        "is a path with a longer way from its start to each vertex, which defeats SPFA",
        |_, vertices, _| {
            let direct = (1..vertices).rev().map(|it| edge(0, it, 2 * it));
            direct.chain((2..vertices).map(|it| edge(it - 1, it, 1))).collect()
        },
    )
    .weighted(),
    Network::graph(
        "has a hub that ever shorter ways lead to, which fills a heap with stale entries",
        |_, vertices, _| {
            let hub = vertices / 2;
            let way = |it: usize| edge(it, hub, 2 * (hub - it) + hub);
            let first = (1..vertices).map(|it| match it.cmp(&hub) {
                std::cmp::Ordering::Less => edge(0, it, it),
                std::cmp::Ordering::Equal => way(usize::from(hub > 1)),
                std::cmp::Ordering::Greater => edge(hub, it, 1),
            });
            first.chain((2..hub).map(way)).collect()
        },
    )
    .weighted(),
    Network::graph(
        "is a narrow grid with random weights along it, which defeats SPFA",
        |choices, vertices, _| grid(vertices, NARROW, || 1 + choices.below(100_000)),
    )
    .weighted(),
    Network::tree("is a caterpillar", |_, vertices, _| tree(vertices, |it| (it - 1) & !1)),
    Network::tree("is a broom", |_, vertices, _| tree(vertices, |it| (it - 1).min(vertices / 2))),
    Network::tree("is a binary tree", |_, vertices, _| tree(vertices, |it| (it - 1) / 2)),
    Network::tree("joins equal parts again and again", |_, vertices, _| {
        let mut edges = tree(vertices, |it| it & (it - 1));
        edges.sort_by_key(|it| it.ends[1].trailing_zeros());
        edges
    }),
    Network::tree("is two paths from one vertex", |_, vertices, _| {
        tree(vertices, |it| if it == vertices / 2 + 1 { 0 } else { it - 1 })
    }),
    Network::tree("is many paths from one vertex", |_, vertices, _| {
        tree(vertices, |it| it.saturating_sub(vertices.isqrt()))
    }),
    Network::graph("is a square grid", |_, vertices, _| grid(vertices, vertices.isqrt(), || 1)),
    Network::graph("is a chain of diamonds, with very many ways through it", |_, vertices, _| {
        let mut edges = tree(vertices, |it| if it % 3 == 2 { it - 2 } else { it - 1 });
        edges.extend((3..vertices).step_by(3).map(|it| edge(it - 2, it, 1)));
        edges
    }),
    Network {
        vertices: |edges| (2 * edges).isqrt() + 2,
        ..Network::graph("has a clique", |_, vertices, count| {
            let clique = (2..vertices).flat_map(|b| (0..b - 1).map(move |a| edge(a, b, 1)));
            tree(vertices, |it| it - 1).into_iter().chain(clique.take(count)).collect()
        })
    },
];

/// Column after column. The edges within a column weigh 1.
fn grid(vertices: usize, rows: usize, mut weight: impl FnMut() -> usize) -> Vec<Edge> {
    let mut along = |it: usize| edge(it - rows, it, weight());
    let first =
        (1..vertices).map(|it| if it % rows == 0 { along(it) } else { edge(it - 1, it, 1) });
    let mut edges = Vec::from_iter(first);
    edges.extend((rows..vertices).filter(|it| it % rows > 0).map(along));
    edges
}

impl Network {
    /// So many edges on some of `all` vertices, or fewer if there are no more. `picks` are those for
    /// the labels and the direction.
    pub fn make(
        &self,
        choices: &mut Choices<'_>,
        all: usize,
        count: usize,
        needs: Needs,
        picks: [usize; 2],
    ) -> Vec<Edge> {
        let used = all.min(if needs.is_connected { count + 1 } else { (self.vertices)(count) });
        let own = (self.edges)(choices, used, count);
        // Spare edges join near vertices and weigh much, which keeps the shape and its shortest paths.
        let near = (1..all).flat_map(|gap| (gap..all).map(move |b| edge(b - gap, b, usize::MAX)));
        let back = near.clone().map(|it| edge(it.ends[1], it.ends[0], it.weight));
        let is_unique = (needs.is_simple || needs.is_directed_simple) && count >= used;
        let mut seen = HashSet::default();
        let offers = own
            .into_iter()
            .chain(near)
            .chain(back.filter(|_| !needs.is_simple && !needs.is_acyclic));
        let mut edges =
            Vec::from_iter(offers.filter(|it| !is_unique || seen.insert(it.ends)).take(count));

        let mut labels =
            Vec::from_iter(0..edges.iter().flat_map(|it| it.ends).max().map_or(0, |it| it + 1));
        // The last vertex is often the goal.
        labels.last_mut().into_iter().for_each(|it| *it = all - 1);
        match picks[0] {
            1 => labels.reverse(),
            2 => shuffle(choices, &mut labels),
            _ => {}
        }
        let may_mix = !needs.is_acyclic && !needs.is_directed_simple;
        for edge in &mut edges {
            edge.ends = edge.ends.map(|it| labels[it]);
            if picks[1] == 1 || (picks[1] == 2 && may_mix && choices.chance(1, 2)) {
                edge.ends.reverse();
            }
        }
        edges
    }
}

pub fn order_rows<T>(choices: &mut Choices<'_>, rows: &mut [T], pick: usize) {
    match pick {
        1 => rows.reverse(),
        2 => shuffle(choices, rows),
        _ => {}
    }
}
