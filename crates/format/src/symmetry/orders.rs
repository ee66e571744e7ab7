//! Lists the symmetries that put things in another order: lists, rows, letters and numbered items.

use super::outline::{Level, Outline, Source};
use super::steps::{Order, Step};
use super::{Symmetry, SymmetryKind, joined};
use crate::grammar::counting;
use crate::model::Var;
use itertools::Itertools;

const KEEPING_FIRST: Order = Order::Shuffled { first: 1, last: 0 };
const KEEPING_ENDS: Order = Order::Shuffled { first: 1, last: 1 };

pub fn list(outline: &Outline<'_>) -> Vec<Symmetry> {
    let mut all = Vec::new();
    for levels in moved_together(outline) {
        let what = described(outline, &levels);
        let new = |kind, verb, order| {
            Symmetry::new(kind, format!("{verb} {what}"), moves(&levels, order))
        };
        all.push(new(SymmetryKind::Reverse, "reversing", Order::Reversed));
        if levels.iter().map(|it| &it.length).all_equal() {
            all.push(new(SymmetryKind::Reorder, "reordering", Order::SHUFFLED));
        }
    }
    for &count in &outline.words {
        let ids = outline.ids(count);
        // A single number such as the K of `K <= N` is often an amount, and not an item.
        let columns = Vec::from_iter(ids.iter().copied().filter(|&it| outline.model.is_column(it)));
        let orders = [Order::Reversed, Order::SHUFFLED, KEEPING_FIRST, KEEPING_ENDS];
        let orders = if columns.is_empty() { &orders[..1] } else { &orders };
        for ids in [ids, columns] {
            all.extend(orders.iter().filter_map(|&it| renumbering(outline, count, &ids, it)));
        }
    }
    all
}

/// The sets of levels that may move as one: the lists of one length, each list alone, and all.
fn moved_together<'a>(outline: &'a Outline<'_>) -> Vec<Vec<&'a Level>> {
    let levels = || outline.levels.iter();
    let parallel = levels().map(|own| levels().filter(|it| it.length == own.length).collect_vec());
    let alone = levels().map(|own| levels().filter(|it| it.source == own.source).collect_vec());
    let sets = parallel.chain(alone).chain([levels().collect()]);
    let sets = sets.filter(|it| !it.is_empty() && !are_pointed_at(outline, it));
    sets.unique_by(|set| Vec::from_iter(set.iter().map(|it| it.source))).collect()
}

/// Whether another list holds positions in these levels, as a list of queries does. Those positions
/// would have to move too.
fn are_pointed_at(outline: &Outline<'_>, levels: &[&Level]) -> bool {
    let counts = levels.iter().filter_map(|it| it.length.as_ref()?.var());
    let mut ids = counts.flat_map(|count| outline.ids(count));
    ids.any(|id| outline.model.is_column(id) && levels.iter().all(|it| it.var != id))
}

pub fn moves(levels: &[&Level], order: Order) -> Vec<Step> {
    levels.iter().map(|it| Step::Move { var: it.var, depth: it.depth, order }).collect()
}

/// Such as `A and the letters of S`.
pub fn described(outline: &Outline<'_>, levels: &[&Level]) -> String {
    let of_source = |source: Source| {
        let own = Vec::from_iter(levels.iter().filter(|it| it.source == source));
        let names = outline.names(own.iter().map(|it| it.var));
        let is_inner = outline.levels_of(own[0].var).iter().any(|it| it.depth < own[0].depth);
        match source {
            Source::Letters(_) if is_inner => format!("the letters of each {names}"),
            Source::Letters(_) => format!("the letters of {names}"),
            Source::Rows(block) if outline.model.blocks[block].is_list && !is_inner => names,
            Source::Rows(_) if is_inner => format!("each row of {names}"),
            Source::Rows(_) => format!("the rows of {names}"),
        }
    };
    joined(levels.iter().map(|it| it.source).unique().map(of_source))
}

/// Gives the items that `count` counts new numbers, in `ids` and in the lists with one element for
/// each item.
fn renumbering(outline: &Outline<'_>, count: Var, ids: &[Var], order: Order) -> Option<Symmetry> {
    let least = ids.iter().filter_map(|&it| outline.info(it).range.low.int()).min()?;
    let ceilings = ids.iter().filter_map(|&it| outline.ceiling(it));
    let ceiling = ceilings.max_by_key(|it| it.shift)?;
    let lists_without = |missing: i64| {
        let shift = ceiling.shift.saturating_sub(least).saturating_add(1 - missing);
        let has_length = |level: &&Level| {
            let length = level.length.as_ref().and_then(|it| counting(outline.model, it));
            length == Some((count, 1, shift))
        };
        Vec::from_iter(outline.levels.iter().filter(has_length))
    };
    let mut lists = lists_without(0);
    let mut steps = moves(&lists, order);
    if order == KEEPING_FIRST {
        // A list such as `A[2..N]` has no element for the first item.
        let mut others = lists_without(1);
        others.retain(|it| outline.model.block_of(it.var).is_list);
        steps.extend(moves(&others, Order::SHUFFLED));
        lists.extend(others);
    }
    steps.extend(ids.iter().map(|&var| Step::Renumber { var, least, ceiling, order }));
    steps.extend(outline.restoring(ids));

    let names = outline.names(ids.iter().copied());
    let (kind, action, verb) = match order {
        Order::Reversed => {
            (SymmetryKind::Mirror, format!("counting {names} from the other end"), "reversing")
        }
        KEEPING_FIRST => (
            SymmetryKind::Renumber,
            format!("renumbering {names} apart from {least}"),
            "reordering",
        ),
        KEEPING_ENDS => {
            let action = format!("renumbering {names} apart from the first and the last number");
            (SymmetryKind::Renumber, action, "reordering")
        }
        _ => (SymmetryKind::Renumber, format!("renumbering {names}"), "reordering"),
    };
    let phrase = match lists.is_empty() {
        true => action,
        false => format!("{action} and {verb} {} to match", described(outline, &lists)),
    };
    Some(Symmetry::new(kind, phrase, steps))
}
