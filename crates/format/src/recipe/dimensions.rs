//! Finds the dimensions of a format's recipes, and describes a recipe in words.
//!
//! A dimension is one aspect of one variable, such as the order of the list `A`. Its options are
//! the shapes in that aspect's table that the variable can have.

use super::scale::{counts_tests, is_scalable_size};
use crate::generate::selection::{Aspect, Selection, is_column, properties_of};
use crate::generate::shapes::graphs::{DIRECTIONS, GRAPHS, LABELS, allows};
use crate::generate::shapes::grids::GRIDS;
use crate::generate::shapes::lists::VALUES;
use crate::generate::shapes::numbers::{NUMBERS, SIZE_SHAPES};
use crate::generate::shapes::orders::{ORDERS, ROW_ORDERS};
use crate::generate::shapes::pairs::PAIRS;
use crate::generate::shapes::words::WORDS;
use crate::generate::shapes::{MIXES, Shape};
use crate::model::{Model, Property, ROOT, Role, Slot, bit};
use crate::number::Number::Int;
use crate::syntax::Joint;

/// For each option, its index in the aspect's table and its phrase. The first is the default.
type Options = Vec<(usize, String)>;

pub struct Dimension {
    pub slot: Slot,
    pub aspect: Aspect,
    pub options: Options,
}

pub struct Dimensions {
    pub all: Vec<Dimension>,
    /// For each variable, the one with which it may form an edge, a point or a range.
    partners: Vec<Option<Slot>>,
}

fn options_of<F, C>(table: &[Shape<F, C>]) -> Options {
    table.iter().map(|it| it.phrase.into()).enumerate().collect()
}

/// A mix that singles out a line is an option once for each line.
fn mix_options(lines: usize) -> Options {
    let option = |at: usize| {
        let (line, phrase) = (at / MIXES.len() + 1, MIXES[at % MIXES.len()].phrase);
        (line == 1 || phrase.contains("{}")).then(|| (at, phrase.replace("{}", &line.to_string())))
    };
    (0..lines * MIXES.len()).filter_map(option).collect()
}

/// Whether a variable is a list of numbers whose properties leave a recipe free to choose them.
fn is_free_list(model: &Model, slot: Slot) -> bool {
    let info = &model.slots[slot];
    let leaves_free = |it: &Property| match it.slots.len() {
        1 => it.within == model.scope_of(slot).parent,
        _ => it.joint == Joint::Distinct,
    };
    let is_number = info.role == Role::Word && !info.is_text && !info.is_size;
    is_number && is_column(model, slot) && properties_of(model, slot).all(leaves_free)
}

/// Pairs the ends of a graph's edges, and adjacent numbers of a row that have similar bounds.
fn find_partners(model: &Model) -> Vec<Option<Slot>> {
    let mut partners = vec![None; model.slots.len()];
    for property in model.properties.iter().filter(|it| it.joint.is_of_graphs()) {
        if let [a, b] = property.slots[..] {
            let (first, second) =
                if model.slots[a].role == Role::Counter { (b, a) } else { (a, b) };
            partners[first].get_or_insert(second);
        }
    }
    for two in model.scopes.iter().flat_map(|it| it.slots.windows(2)) {
        let (a, b) = (&model.slots[two[0]], &model.slots[two[1]]);
        let is_open = |&slot: &Slot| {
            is_free_list(model, slot) && properties_of(model, slot).all(|it| it.slots.len() > 1)
        };
        let are_alike = (&a.range.high - &b.range.high).abs() <= Int(1)
            || (!a.steady.is_empty() && !b.steady.is_empty());
        let share_lines = !a.is_optional || a.companions & bit(two[1]) != 0;
        if !partners.contains(&Some(two[0])) && two.iter().all(is_open) && are_alike && share_lines
        {
            partners[two[0]] = Some(two[1]);
        }
    }
    partners
}

impl Dimensions {
    pub fn of(model: &Model) -> Self {
        let mut dimensions = Self { all: Vec::new(), partners: find_partners(model) };
        let mut lacks_start = dimensions.partners.iter().any(Option::is_some);
        for (slot, info) in model.slots.iter().enumerate() {
            let is_size = is_scalable_size(model, slot);
            let is_single = info.role == Role::Word && !info.is_text && !is_column(model, slot);
            if is_size || (is_single && info.range.low < info.range.high) {
                let mut options =
                    options_of(if is_size { &NUMBERS[..SIZE_SHAPES] } else { NUMBERS });
                // Two numbers are least by default: the count of tests, because a single test has
                // the most room, and the first single vertex, which is usually where a search starts.
                let is_start =
                    !is_size && !info.steady.is_empty() && std::mem::take(&mut lacks_start);
                if is_start || counts_tests(model, slot) {
                    options.swap(0, 1);
                }
                dimensions.add(slot, Aspect::Number, options);
            }
            if dimensions.partners[slot].is_some() {
                dimensions.add_for_pair(model, slot);
            }
            dimensions.add_for_values(model, slot);
        }
        dimensions
    }

    fn add(&mut self, slot: Slot, aspect: Aspect, options: Options) {
        self.all.push(Dimension { slot, aspect, options });
    }

    fn add_for_pair(&mut self, model: &Model, slot: Slot) {
        let joints = Vec::from_iter(properties_of(model, slot).map(|it| it.joint));
        let is_graph = joints.iter().any(|it| it.is_of_graphs());
        let mut options = if is_graph { Vec::new() } else { options_of(PAIRS) };
        let may_be_graph = is_graph || !model.slots[slot].steady.is_empty();
        if may_be_graph {
            // Both tables start with "is random". Graphs are tried soon, right after whole ranges.
            let graphs = options_of(GRAPHS).into_iter().skip(usize::from(!is_graph));
            let graphs = graphs.filter(|it| allows(&joints, GRAPHS[it.0].class));
            let at = options.len().min(2);
            options.splice(at..at, graphs.map(|(shape, phrase)| (PAIRS.len() + shape, phrase)));
        }
        self.add(slot, Aspect::Pair, options);
        if may_be_graph {
            self.add(slot, Aspect::Labels, options_of(LABELS));
            self.add(slot, Aspect::Direction, options_of(DIRECTIONS));
        }
        self.add(slot, Aspect::RowOrder, options_of(ROW_ORDERS));
    }

    fn add_for_values(&mut self, model: &Model, slot: Slot) {
        let (info, scope) = (&model.slots[slot], model.scope_of(slot));
        let is_free = is_free_list(model, slot);
        let is_matrix =
            scope.is_list && scope.parent != ROOT && !model.scopes[scope.parent].is_tests;
        let is_grid = match info.is_text {
            true => is_column(model, slot) && !is_scalable_size(model, slot),
            false => is_matrix && is_free && properties_of(model, slot).count() == 0,
        };
        if is_grid {
            self.add(slot, Aspect::Grid, options_of(GRIDS));
        }
        if info.is_text {
            self.add(slot, Aspect::Word, options_of(WORDS));
        }
        if info.is_text || is_grid {
            let options = vec![(0, String::new()), (1, "has its alphabet reversed".into())];
            self.add(slot, Aspect::Alphabet, options);
        }
        if is_free {
            self.add(slot, Aspect::Values, options_of(VALUES));
        }
        if is_free && info.order.is_none() {
            self.add(slot, Aspect::Order, options_of(ORDERS));
        }
        if info.role == Role::Choice {
            self.add(slot, Aspect::Mix, mix_options(info.range.count()));
        }
    }

    /// The shapes that these options stand for. No size has a value yet.
    pub fn select(&self, options: &[usize]) -> Selection {
        let mut selection = Selection::default();
        selection.shapes.resize(self.partners.len(), Default::default());
        selection.sizes.resize(self.partners.len(), None);
        for (it, &option) in self.all.iter().zip(options) {
            selection.shapes[it.slot][it.aspect as usize] = Some(it.options[option].0);
        }
        selection
    }

    /// Whether the other options make the dimension at this index irrelevant.
    pub fn has_no_effect(&self, at: usize, options: &[usize]) -> bool {
        let Dimension { slot, aspect, .. } = self.all[at];
        let shape = |slot, aspect| {
            let at = self.all.iter().position(|it| it.slot == slot && it.aspect == aspect);
            at.map_or(0, |at| self.all[at].options[options[at]].0)
        };
        let is_in_shaped_pair = |(first, &partner): (Slot, &Option<Slot>)| {
            (slot == first || Some(slot) == partner) && shape(first, Aspect::Pair) > 0
        };
        match aspect {
            Aspect::Labels | Aspect::Direction => shape(slot, Aspect::Pair) < PAIRS.len(),
            Aspect::RowOrder => shape(slot, Aspect::Pair) == 0,
            Aspect::Word => shape(slot, Aspect::Grid) > 0,
            Aspect::Alphabet => shape(slot, Aspect::Grid) + shape(slot, Aspect::Word) == 0,
            Aspect::Values | Aspect::Order => {
                shape(slot, Aspect::Grid) > 0
                    || self.partners.iter().enumerate().any(is_in_shaped_pair)
            }
            _ => false,
        }
    }

    /// One phrase for each variable or pair that has other options than the defaults: "A is sorted".
    pub fn phrases(&self, model: &Model, options: &[usize]) -> Vec<String> {
        let (mut phrases, mut last_subject) = (Vec::<String>::new(), String::new());
        for (it, &option) in self.all.iter().zip(options).filter(|it| *it.1 > 0) {
            let (info, phrase) = (&model.slots[it.slot], &it.options[option].1);
            let partner = self.partners[it.slot].map_or("", |it| &model.slots[it].name);
            let subject = match it.aspect {
                Aspect::Pair | Aspect::Labels | Aspect::Direction | Aspect::RowOrder => {
                    format!("({}, {partner})", info.name)
                }
                Aspect::Number if info.is_text => model.measure_of(it.slot),
                Aspect::Mix => "the lines of `one of`".into(),
                _ => info.name.clone(),
            };
            match phrases.last_mut().filter(|_| subject == last_subject) {
                Some(last) => *last = format!("{last}, and {phrase}"),
                None => phrases.push(format!("{subject} {phrase}")),
            }
            last_subject = subject;
        }
        phrases
    }
}
