//! The traits that a format's recipes have, and their options in words.

use super::amounts::{self, AMOUNTS, SIZE_AMOUNTS};
use super::lists::{ORDERS, VALUES};
use super::networks::{DIRECTIONS, LABELS, NETWORKS, ROW_ORDERS};
use super::pairs::PAIRS;
use super::spellings::{GRIDS, SPELLINGS};
use crate::generate::graphs::Needs;
use crate::model::{Item, Model, Property, ROOT, Role, Slot, bit};
use crate::number::Number::Int;
use crate::syntax::Joint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Of a size, or of a number that stands alone.
    Amount,
    Values,
    Order,
    /// Of two numbers in a row.
    Pair,
    Labels,
    Direction,
    RowOrder,
    Spelling,
    Alphabet,
    Grid,
    /// Of the lines of a `one of`.
    Mix,
}

pub const KINDS: usize = Kind::Mix as usize + 1;

pub struct Trait {
    pub slot: Slot,
    pub kind: Kind,
    /// Each with its place in the table of its kind, and its words.
    pub options: Vec<(usize, String)>,
}

/// The second of two slots that may be an edge, a point or a range.
#[derive(Clone, Copy)]
pub struct Partner {
    pub slot: Slot,
    /// The number of the property that makes them a graph.
    pub property: Option<usize>,
    pub needs: Needs,
}

pub struct Traits {
    pub all: Vec<Trait>,
    pub partners: Vec<Option<Partner>>,
    /// The slots whose value at the limits a scale is taken of.
    pub has_peak: Vec<bool>,
}

fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<(usize, String)> {
    words.into_iter().map(String::from).enumerate().collect()
}

/// Whether a slot has many values in one test.
pub fn is_column(model: &Model, slot: Slot) -> bool {
    model.slots[slot].scope != ROOT && !model.scope_of(slot).is_tests
}

pub fn properties(model: &Model, slot: Slot) -> impl Iterator<Item = &Property> + Clone {
    model.properties.iter().filter(move |it| it.slots.contains(&slot))
}

/// Whether a recipe may choose a column's values, as no property needs them planned in its own way.
fn is_free(model: &Model, slot: Slot) -> bool {
    let info = &model.slots[slot];
    let allows = |it: &Property| match it.slots.len() {
        1 => it.within == model.scope_of(slot).parent,
        _ => it.joint == Joint::Distinct,
    };
    let is_number = info.role == Role::Word && !info.is_text && !info.is_size;
    is_number && is_column(model, slot) && properties(model, slot).all(allows)
}

fn partners(model: &Model) -> Vec<Option<Partner>> {
    let mut partners = vec![None; model.slots.len()];
    for (number, property) in model.properties.iter().enumerate() {
        if let (&[a, b], true) = (&property.slots[..], property.joint.is_of_graphs()) {
            let needs = Needs::of(|joint| properties(model, a).any(|it| it.joint == joint));
            let (first, slot) = if model.slots[a].role == Role::Counter { (b, a) } else { (a, b) };
            partners[first].get_or_insert(Partner { slot, property: Some(number), needs });
        }
    }
    for scope in &model.scopes {
        let mut taken = None;
        for two in scope.slots.windows(2) {
            let (a, b) = (&model.slots[two[0]], &model.slots[two[1]]);
            let is_open = |&slot: &Slot| {
                is_free(model, slot) && properties(model, slot).all(|it| it.slots.len() > 1)
            };
            let are_alike = (&a.range.high - &b.range.high).abs() <= Int(1)
                || (!a.steady.is_empty() && !b.steady.is_empty());
            let are_beside = !a.is_optional || a.companions & bit(two[1]) != 0;
            if taken != Some(two[0]) && two.iter().all(is_open) && are_alike && are_beside {
                partners[two[0]] =
                    Some(Partner { slot: two[1], property: None, needs: Needs::default() });
                taken = Some(two[1]);
            }
        }
    }
    partners
}

fn lines_to_choose(items: &[Item], slot: Slot) -> usize {
    let own = |item: &Item| match item {
        Item::OneOf(choice, lines) if *choice == slot => lines.len(),
        Item::Repeat(_, body) => lines_to_choose(body, slot),
        _ => 0,
    };
    items.iter().map(own).sum()
}

fn mixes(lines: usize) -> Vec<(usize, String)> {
    let each = (1..=lines).flat_map(|line| {
        [
            format!("are all of kind {line}"),
            format!("are of kind {line} in the first half, and of the others then"),
        ]
    });
    ["are mixed".into(), "take turns".into()].into_iter().chain(each).enumerate().collect()
}

impl Traits {
    pub fn of(model: &Model) -> Self {
        let has_peak = (0..model.slots.len()).map(|it| amounts::has_peak(model, it)).collect();
        let mut traits = Self { all: Vec::new(), partners: partners(model), has_peak };
        let mut wants_start = traits.partners.iter().any(Option::is_some);
        for (slot, info) in model.slots.iter().enumerate() {
            let is_single = info.role == Role::Word && !info.is_text && !is_column(model, slot);
            if traits.has_peak[slot] || (is_single && info.range.low < info.range.high) {
                let count = if traits.has_peak[slot] { SIZE_AMOUNTS } else { AMOUNTS.len() };
                let mut options = listed(AMOUNTS[..count].iter().map(|it| it.0));
                // One test has the most room, and the first vertex that is named is most often a start.
                let is_start = !traits.has_peak[slot]
                    && !info.steady.is_empty()
                    && std::mem::take(&mut wants_start);
                if is_start || amounts::counts_tests(model, slot) {
                    options.swap(0, 1);
                }
                traits.add(slot, Kind::Amount, options);
            }
            traits.add_pair(model, slot);
            traits.add_shapes(model, slot);
        }
        traits
    }

    fn add(&mut self, slot: Slot, kind: Kind, options: Vec<(usize, String)>) {
        self.all.push(Trait { slot, kind, options });
    }

    /// In the table of pairs, the networks follow the other shapes.
    fn add_pair(&mut self, model: &Model, slot: Slot) {
        let Some(Partner { property, needs, .. }) = self.partners[slot] else { return };
        let has_networks = property.is_some() || !model.slots[slot].steady.is_empty();
        let mut options = listed(PAIRS.iter().map(|it| it.0).filter(|_| property.is_none()));
        let networks = NETWORKS.iter().enumerate().skip(usize::from(property.is_none()));
        let networks = networks.filter(|it| has_networks && (it.1.is_tree || !needs.is_forest));
        let networks = networks.map(|(at, it)| (PAIRS.len() + at, it.words.into()));
        let at = options.len().min(2);
        options.splice(at..at, networks);
        self.add(slot, Kind::Pair, options);
        if has_networks {
            self.add(slot, Kind::Labels, listed(LABELS));
            self.add(slot, Kind::Direction, listed(DIRECTIONS));
        }
        self.add(slot, Kind::RowOrder, listed(ROW_ORDERS));
    }

    fn add_shapes(&mut self, model: &Model, slot: Slot) {
        let (info, scope) = (&model.slots[slot], model.scope_of(slot));
        let is_grid = match info.is_text {
            true => is_column(model, slot) && !self.has_peak[slot],
            false => scope.is_list && scope.parent != ROOT && !model.scopes[scope.parent].is_tests,
        };
        if is_grid
            && (info.is_text || (is_free(model, slot) && properties(model, slot).count() == 0))
        {
            self.add(slot, Kind::Grid, listed(GRIDS.iter().map(|it| it.0)));
        }
        if info.is_text {
            self.add(slot, Kind::Spelling, listed(SPELLINGS.iter().map(|it| it.0)));
        }
        if info.is_text || (is_grid && is_free(model, slot)) {
            self.add(slot, Kind::Alphabet, listed(["", "has its alphabet reversed"]));
        }
        if is_free(model, slot) {
            self.add(slot, Kind::Values, listed(VALUES.iter().map(|it| it.0)));
            if info.order.is_none() {
                self.add(slot, Kind::Order, listed(ORDERS.iter().map(|it| it.0)));
            }
        } else if info.role == Role::Choice {
            self.add(slot, Kind::Mix, mixes(lines_to_choose(&model.items, slot)));
        }
    }

    /// The place in its table of the option that a slot has for a kind of trait, or 0.
    pub fn picked(&self, picks: &[usize], slot: Slot, kind: Kind) -> usize {
        let at = self.all.iter().position(|it| it.slot == slot && it.kind == kind);
        at.map_or(0, |at| self.all[at].options[picks[at]].0)
    }

    /// Whether a trait changes nothing beside the other picks.
    pub fn is_idle(&self, at: usize, picks: &[usize]) -> bool {
        let Trait { slot, kind, .. } = self.all[at];
        let picked = |slot, kind| self.picked(picks, slot, kind);
        let is_paired = |(first, partner): (Slot, &Option<Partner>)| {
            partner.is_some_and(|it| slot == first || slot == it.slot)
                && picked(first, Kind::Pair) > 0
        };
        match kind {
            Kind::Labels | Kind::Direction => picked(slot, Kind::Pair) < PAIRS.len(),
            Kind::RowOrder => picked(slot, Kind::Pair) == 0,
            Kind::Spelling => picked(slot, Kind::Grid) > 0,
            Kind::Alphabet => picked(slot, Kind::Grid) + picked(slot, Kind::Spelling) == 0,
            Kind::Values | Kind::Order => {
                picked(slot, Kind::Grid) > 0 || self.partners.iter().enumerate().any(is_paired)
            }
            _ => false,
        }
    }

    /// One for each name that has a pick other than the plain one, such as "A is sorted".
    pub fn phrases(&self, model: &Model, picks: &[usize]) -> Vec<String> {
        let mut phrases = Vec::<(String, Vec<&str>)>::new();
        for (Trait { slot, kind, options }, &pick) in
            self.all.iter().zip(picks).filter(|it| *it.1 > 0)
        {
            let name = &model.slots[*slot].name;
            let subject = match (kind, self.partners[*slot]) {
                (Kind::Pair | Kind::Labels | Kind::Direction | Kind::RowOrder, Some(partner)) => {
                    format!("({name}, {})", model.slots[partner.slot].name)
                }
                (Kind::Amount, _) if model.slots[*slot].is_text => model.measure_of(*slot),
                (Kind::Mix, _) => "the lines of `one of`".into(),
                _ => name.clone(),
            };
            match phrases.last_mut().filter(|it| it.0 == subject) {
                Some((_, words)) => words.push(&options[pick].1),
                None => phrases.push((subject, vec![&options[pick].1])),
            }
        }
        phrases
            .iter()
            .map(|(subject, words)| format!("{subject} {}", words.join(", and ")))
            .collect()
    }
}
