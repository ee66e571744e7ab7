//! Lists the symmetries that exchange like parts: two numbers, two lists, or a grid's rows and
//! columns.

use super::outline::{Level, Outline};
use super::steps::Step;
use super::{Symmetry, SymmetryKind, joined};
use crate::model::{Var, bit};
use itertools::Itertools;

/// Two like names are swapped only if at most this many other like names stand between them.
const MAX_NAMES_BETWEEN: usize = 1;

/// Some pairs of variables that change places, and the grids that are transposed with them.
#[derive(Clone, Default)]
struct Exchange {
    pairs: Vec<(Var, Var)>,
    /// Each grid's variable, and the depth of its rows.
    grids: Vec<(Var, usize)>,
}

impl Exchange {
    fn has(&self, var: Var) -> bool {
        self.pairs.iter().any(|it| it.0 == var || it.1 == var)
    }

    /// Adds another exchange, unless both move the same variable.
    fn join(mut self, other: &Self) -> Self {
        if other.pairs.iter().all(|it| !self.has(it.0) && !self.has(it.1)) {
            self.pairs.extend(&other.pairs);
            self.grids.extend(&other.grids);
        }
        self
    }

    fn symmetry(&self, outline: &Outline<'_>) -> Option<Symmetry> {
        let name = |var| &outline.info(var).name;
        let pairs =
            joined(self.pairs.iter().map(|it| format!("{} with {}", name(it.0), name(it.1))));
        let grids = outline.names(self.grids.iter().map(|it| it.0));
        let (kind, phrase) = match (grids.is_empty(), pairs.is_empty()) {
            (true, true) => return None,
            (true, false) => (SymmetryKind::Swap, format!("swapping {pairs}")),
            (false, true) => (SymmetryKind::Transpose, format!("transposing {grids}")),
            (false, false) => {
                (SymmetryKind::Transpose, format!("transposing {grids} and swapping {pairs}"))
            }
        };
        let swaps = self.pairs.iter().sorted().map(|it| Step::Swap(it.0, it.1));
        let grids = self.grids.iter().map(|&(var, depth)| Step::Transpose { var, depth });
        Some(Symmetry::new(kind, phrase, swaps.chain(grids).collect()))
    }
}

pub fn list(outline: &Outline<'_>) -> Vec<Symmetry> {
    let by_distance = Vec::from_iter((0..=MAX_NAMES_BETWEEN).map(|it| exchanges(outline, it)));
    // In `x1 y1 x2 y2`, all neighbours at once swap the axes, and all others swap the points.
    let at_once =
        by_distance.iter().map(|all| all.iter().fold(Exchange::default(), Exchange::join));
    let squares = Exchange {
        grids: grids(outline, |a, b| a.length.is_some() && a.length == b.length),
        pairs: Vec::new(),
    };
    let with_squares = (!squares.grids.is_empty())
        .then(|| [squares.clone(), by_distance[0].iter().fold(squares, Exchange::join)]);
    let all = with_squares.into_iter().flatten().chain(by_distance.concat()).chain(at_once);
    all.filter_map(|it| it.symmetry(outline)).collect()
}

/// The exchange of each name with the like name that comes after `between` other like names.
fn exchanges(outline: &Outline<'_>, between: usize) -> Vec<Exchange> {
    let of_var = |&a: &Var| {
        let is_like =
            |&&b: &&Var| a < b && are_alike(outline, a, b) && have_same_lengths(outline, a, b);
        exchange(outline, a, *outline.words.iter().filter(is_like).nth(between)?)
    };
    outline.words.iter().filter_map(of_var).collect()
}

fn are_alike(outline: &Outline<'_>, a: Var, b: Var) -> bool {
    let shape = |var| (outline.depth(var), outline.levels_of(var).len());
    let is_in_same_lines = outline.info(a).rivals & bit(b) == 0;
    outline.have_like_values(a, b) && shape(a) == shape(b) && is_in_same_lines
}

fn have_same_lengths(outline: &Outline<'_>, a: Var, b: Var) -> bool {
    let lengths = |var| Vec::from_iter(outline.levels_of(var).into_iter().map(|it| &it.length));
    lengths(a) == lengths(b)
}

/// The variables with two levels in a row that pass the test.
fn grids(outline: &Outline<'_>, is_grid: impl Fn(&Level, &Level) -> bool) -> Vec<(Var, usize)> {
    let neighbours = outline.levels.iter().tuple_windows();
    let grids = neighbours.filter(|(a, b)| a.var == b.var && is_grid(a, b));
    grids.map(|it| (it.0.var, it.0.depth)).unique_by(|it| it.0).collect()
}

/// Swaps two names along with all that they count or bound. `None` if those do not match.
fn exchange(outline: &Outline<'_>, a: Var, b: Var) -> Option<Exchange> {
    let counts = |count: Var, level: &Level| {
        level.length.as_ref().is_some_and(|it| it.vars & bit(count) != 0)
    };
    let grids = grids(outline, |rows, columns| {
        (counts(a, rows) && counts(b, columns)) || (counts(b, rows) && counts(a, columns))
    });
    let dependents = |count: Var| {
        let depends = |&var: &Var| {
            outline.levels_of(var).iter().any(|it| counts(count, it))
                || outline.ceiling(var).is_some_and(|it| it.var == count)
        };
        let others =
            outline.words.iter().copied().filter(|&var| grids.iter().all(|it| it.0 != var));
        Vec::from_iter(others.filter(depends))
    };
    let (of_a, of_b) = (dependents(a), dependents(b));
    let is_match = |(&a, &b): (&Var, &Var)| !of_b.contains(&a) && are_alike(outline, a, b);
    let do_match = of_a.len() == of_b.len() && of_a.iter().zip(&of_b).all(is_match);
    let pairs = [(a, b)].into_iter().chain(of_a.iter().copied().zip(of_b.iter().copied()));
    do_match.then(|| Exchange { pairs: pairs.collect(), grids })
}
