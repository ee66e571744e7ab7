//! The traits that a format's recipes have, and their options in words.

use super::amounts::{self, AMOUNTS, SIZE_AMOUNTS};
use super::lists::{ORDERS, VALUES};
use super::networks::{DIRECTIONS, LABELS, NETWORKS, ROW_ORDERS};
use super::pairs::PAIRS;
use super::spellings::{GRIDS, SPELLINGS};
use crate::generate::graphs::Needs;
use crate::model::{Item, Model, Property, ROOT, Role, Var, bit};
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
    pub var: Var,
    pub kind: Kind,
    /// Each with its place in the table of its kind, and its words.
    pub options: Vec<(usize, String)>,
}

/// The second of two variables that may be an edge, a point or a range.
#[derive(Clone, Copy)]
pub struct Partner {
    pub var: Var,
    /// The number of the property that makes them a graph.
    pub property: Option<usize>,
    pub needs: Needs,
}

pub struct Traits {
    pub all: Vec<Trait>,
    pub partners: Vec<Option<Partner>>,
    /// The variables whose value at the limits a scale is taken of.
    pub has_peak: Vec<bool>,
}

fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<(usize, String)> {
    words.into_iter().map(String::from).enumerate().collect()
}

/// Whether a variable has many values in one test.
pub fn is_column(model: &Model, var: Var) -> bool {
    model.vars[var].block != ROOT && !model.block_of(var).is_tests
}

pub fn properties(model: &Model, var: Var) -> impl Iterator<Item = &Property> + Clone {
    model.properties.iter().filter(move |it| it.vars.contains(&var))
}

/// Whether a recipe may choose a column's values, as no property needs them planned in its own way.
fn is_free(model: &Model, var: Var) -> bool {
    let info = &model.vars[var];
    let allows = |it: &Property| match it.vars.len() {
        1 => it.within == model.block_of(var).parent,
        _ => it.joint == Joint::Distinct,
    };
    let is_number = info.role == Role::Word && !info.is_text && !info.is_size;
    is_number && is_column(model, var) && properties(model, var).all(allows)
}

fn partners(model: &Model) -> Vec<Option<Partner>> {
    let mut partners = vec![None; model.vars.len()];
    for (number, property) in model.properties.iter().enumerate() {
        if let (&[a, b], true) = (&property.vars[..], property.joint.is_of_graphs()) {
            let needs = Needs::of(|joint| properties(model, a).any(|it| it.joint == joint));
            let (first, var) = if model.vars[a].role == Role::Counter { (b, a) } else { (a, b) };
            partners[first].get_or_insert(Partner { var, property: Some(number), needs });
        }
    }
    for block in &model.blocks {
        let mut taken = None;
        for two in block.vars.windows(2) {
            let (a, b) = (&model.vars[two[0]], &model.vars[two[1]]);
            let is_open = |&var: &Var| {
                is_free(model, var) && properties(model, var).all(|it| it.vars.len() > 1)
            };
            let are_alike = (&a.range.high - &b.range.high).abs() <= Int(1)
                || (!a.steady.is_empty() && !b.steady.is_empty());
            let are_beside = !a.is_optional || a.companions & bit(two[1]) != 0;
            if taken != Some(two[0]) && two.iter().all(is_open) && are_alike && are_beside {
                partners[two[0]] =
                    Some(Partner { var: two[1], property: None, needs: Needs::default() });
                taken = Some(two[1]);
            }
        }
    }
    partners
}

fn lines_to_choose(items: &[Item], var: Var) -> usize {
    let own = |item: &Item| match item {
        Item::OneOf(choice, lines) if *choice == var => lines.len(),
        Item::Repeat(_, body) => lines_to_choose(body, var),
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
        let has_peak = (0..model.vars.len()).map(|it| amounts::has_peak(model, it)).collect();
        let mut traits = Self { all: Vec::new(), partners: partners(model), has_peak };
        let mut wants_start = traits.partners.iter().any(Option::is_some);
        for (var, info) in model.vars.iter().enumerate() {
            let is_single = info.role == Role::Word && !info.is_text && !is_column(model, var);
            if traits.has_peak[var] || (is_single && info.range.low < info.range.high) {
                let count = if traits.has_peak[var] { SIZE_AMOUNTS } else { AMOUNTS.len() };
                let mut options = listed(AMOUNTS[..count].iter().map(|it| it.0));
                // One test has the most room, and the first vertex that is named is most often a start.
                let is_start = !traits.has_peak[var]
                    && !info.steady.is_empty()
                    && std::mem::take(&mut wants_start);
                if is_start || amounts::counts_tests(model, var) {
                    options.swap(0, 1);
                }
                traits.add(var, Kind::Amount, options);
            }
            traits.add_pair(model, var);
            traits.add_shapes(model, var);
        }
        traits
    }

    fn add(&mut self, var: Var, kind: Kind, options: Vec<(usize, String)>) {
        self.all.push(Trait { var, kind, options });
    }

    /// In the table of pairs, the networks follow the other shapes.
    fn add_pair(&mut self, model: &Model, var: Var) {
        let Some(Partner { property, needs, .. }) = self.partners[var] else { return };
        let has_networks = property.is_some() || !model.vars[var].steady.is_empty();
        let mut options = listed(PAIRS.iter().map(|it| it.0).filter(|_| property.is_none()));
        let networks = NETWORKS.iter().enumerate().skip(usize::from(property.is_none()));
        let networks = networks.filter(|it| has_networks && (it.1.is_tree || !needs.is_forest));
        let networks = networks.map(|(at, it)| (PAIRS.len() + at, it.words.into()));
        let at = options.len().min(2);
        options.splice(at..at, networks);
        self.add(var, Kind::Pair, options);
        if has_networks {
            self.add(var, Kind::Labels, listed(LABELS));
            self.add(var, Kind::Direction, listed(DIRECTIONS));
        }
        self.add(var, Kind::RowOrder, listed(ROW_ORDERS));
    }

    fn add_shapes(&mut self, model: &Model, var: Var) {
        let (info, block) = (&model.vars[var], model.block_of(var));
        let is_grid = match info.is_text {
            true => is_column(model, var) && !self.has_peak[var],
            false => block.is_list && block.parent != ROOT && !model.blocks[block.parent].is_tests,
        };
        if is_grid && (info.is_text || (is_free(model, var) && properties(model, var).count() == 0))
        {
            self.add(var, Kind::Grid, listed(GRIDS.iter().map(|it| it.0)));
        }
        if info.is_text {
            self.add(var, Kind::Spelling, listed(SPELLINGS.iter().map(|it| it.0)));
        }
        if info.is_text || (is_grid && is_free(model, var)) {
            self.add(var, Kind::Alphabet, listed(["", "has its alphabet reversed"]));
        }
        if is_free(model, var) {
            self.add(var, Kind::Values, listed(VALUES.iter().map(|it| it.0)));
            if info.order.is_none() {
                self.add(var, Kind::Order, listed(ORDERS.iter().map(|it| it.0)));
            }
        } else if info.role == Role::Choice {
            self.add(var, Kind::Mix, mixes(lines_to_choose(&model.items, var)));
        }
    }

    /// The place in its table of the option that a variable has for a kind of trait, or 0.
    pub fn picked(&self, picks: &[usize], var: Var, kind: Kind) -> usize {
        let at = self.all.iter().position(|it| it.var == var && it.kind == kind);
        at.map_or(0, |at| self.all[at].options[picks[at]].0)
    }

    /// Whether a trait changes nothing beside the other picks.
    pub fn is_idle(&self, at: usize, picks: &[usize]) -> bool {
        let Trait { var, kind, .. } = self.all[at];
        let picked = |var, kind| self.picked(picks, var, kind);
        let is_paired = |(first, partner): (Var, &Option<Partner>)| {
            partner.is_some_and(|it| var == first || var == it.var) && picked(first, Kind::Pair) > 0
        };
        match kind {
            Kind::Labels | Kind::Direction => picked(var, Kind::Pair) < PAIRS.len(),
            Kind::RowOrder => picked(var, Kind::Pair) == 0,
            Kind::Spelling => picked(var, Kind::Grid) > 0,
            Kind::Alphabet => picked(var, Kind::Grid) + picked(var, Kind::Spelling) == 0,
            Kind::Values | Kind::Order => {
                picked(var, Kind::Grid) > 0 || self.partners.iter().enumerate().any(is_paired)
            }
            _ => false,
        }
    }

    /// One for each name that has a pick other than the plain one, such as "A is sorted".
    pub fn phrases(&self, model: &Model, picks: &[usize]) -> Vec<String> {
        let mut phrases = Vec::<(String, Vec<&str>)>::new();
        for (Trait { var, kind, options }, &pick) in
            self.all.iter().zip(picks).filter(|it| *it.1 > 0)
        {
            let name = &model.vars[*var].name;
            let subject = match (kind, self.partners[*var]) {
                (Kind::Pair | Kind::Labels | Kind::Direction | Kind::RowOrder, Some(partner)) => {
                    format!("({name}, {})", model.vars[partner.var].name)
                }
                (Kind::Amount, _) if model.vars[*var].is_text => model.measure_of(*var),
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
