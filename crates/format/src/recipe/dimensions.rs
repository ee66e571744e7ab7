//! Finds the dimensions of a format's recipes, and describes a recipe in words.
//!
//! A dimension is one aspect of one variable, such as the order of the list `A`. Its options are
//! the shapes in that aspect's table that the variable can have.

use super::scale::{counts_tests, is_scalable_size};
use crate::generate::selection::{Aspect, Selection, properties_of};
use crate::generate::shapes::graphs::{DIRECTIONS, GRAPHS, LABELS, allows};
use crate::generate::shapes::grids::GRIDS;
use crate::generate::shapes::lists::VALUES;
use crate::generate::shapes::numbers::{NUMBERS, SIZE_SHAPES};
use crate::generate::shapes::orders::{ORDERS, ROW_ORDERS};
use crate::generate::shapes::pairs::PAIRS;
use crate::generate::shapes::words::WORDS;
use crate::generate::shapes::{MIXES, Shape};
use crate::model::{Model, Property, ROOT, Role, Var, bit};
use crate::number::Number::Int;
use crate::syntax::Joint;

/// For each option, its index in the aspect's table and its phrase. The first is the default.
type Options = Vec<(usize, String)>;

pub struct Dimension {
    pub var: Var,
    pub aspect: Aspect,
    pub options: Options,
}

pub struct Dimensions {
    pub all: Vec<Dimension>,
    /// For each variable, the one with which it may form an edge, a point or a range.
    partners: Vec<Option<Var>>,
}

fn options_of<F, C>(table: &[Shape<F, C>]) -> Options {
    table.iter().map(|it| it.phrase.into()).enumerate().collect()
}

/// The options for mixing the `lines` lines of a `one of`. A mix that favours one line, such as
/// "are all of kind 2", is listed once for each line.
fn mix_options(lines: usize) -> Options {
    let option = |at: usize| {
        let (line, phrase) = (at / MIXES.len() + 1, MIXES[at % MIXES.len()].phrase);
        (line == 1 || phrase.contains("{}")).then(|| (at, phrase.replace("{}", &line.to_string())))
    };
    (0..lines * MIXES.len()).filter_map(option).collect()
}

/// Whether a variable is a list of numbers whose properties leave a recipe free to choose them.
fn is_free_list(model: &Model, var: Var) -> bool {
    let info = &model.vars[var];
    let leaves_free = |it: &Property| match it.vars.len() {
        1 => it.within == model.block_of(var).parent,
        _ => it.joint == Joint::Distinct,
    };
    let is_number = info.role == Role::Word && !info.is_text && !info.is_size;
    is_number && model.is_column(var) && properties_of(model, var).all(leaves_free)
}

/// Pairs the ends of a graph's edges, and adjacent numbers of a row that have similar bounds.
fn find_partners(model: &Model) -> Vec<Option<Var>> {
    let mut partners = vec![None; model.vars.len()];
    for property in model.properties.iter().filter(|it| it.joint.is_of_graphs()) {
        if let [a, b] = property.vars[..] {
            let (first, second) = if model.vars[a].role == Role::Counter { (b, a) } else { (a, b) };
            partners[first].get_or_insert(second);
        }
    }
    for two in model.blocks.iter().flat_map(|it| it.vars.windows(2)) {
        let (a, b) = (&model.vars[two[0]], &model.vars[two[1]]);
        let is_open = |&var: &Var| {
            is_free_list(model, var) && properties_of(model, var).all(|it| it.vars.len() > 1)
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
        for (var, info) in model.vars.iter().enumerate() {
            let is_size = is_scalable_size(model, var);
            let is_single = info.role == Role::Word && !info.is_text && !model.is_column(var);
            if is_size || (is_single && info.range.low < info.range.high) {
                let mut options =
                    options_of(if is_size { &NUMBERS[..SIZE_SHAPES] } else { NUMBERS });
                // Two numbers are least by default: the count of tests, because a single test has
                // the most room, and the first single vertex, which is usually where a search starts.
                let is_start =
                    !is_size && !info.steady.is_empty() && std::mem::take(&mut lacks_start);
                if is_start || counts_tests(model, var) {
                    options.swap(0, 1);
                }
                dimensions.add(var, Aspect::Number, options);
            }
            if dimensions.partners[var].is_some() {
                dimensions.add_for_pair(model, var);
            }
            dimensions.add_for_values(model, var);
        }
        dimensions
    }

    fn add(&mut self, var: Var, aspect: Aspect, options: Options) {
        self.all.push(Dimension { var, aspect, options });
    }

    fn add_for_pair(&mut self, model: &Model, var: Var) {
        let joints = Vec::from_iter(properties_of(model, var).map(|it| it.joint));
        let is_graph = joints.iter().any(|it| it.is_of_graphs());
        let mut options = if is_graph { Vec::new() } else { options_of(PAIRS) };
        let may_be_graph = is_graph || !model.vars[var].steady.is_empty();
        if may_be_graph {
            // Both tables start with "is random". Graphs are tried soon, right after whole ranges.
            let graphs = options_of(GRAPHS).into_iter().skip(usize::from(!is_graph));
            let graphs = graphs.filter(|it| allows(&joints, GRAPHS[it.0].class));
            let at = options.len().min(2);
            options.splice(at..at, graphs.map(|(shape, phrase)| (PAIRS.len() + shape, phrase)));
        }
        self.add(var, Aspect::Pair, options);
        if may_be_graph {
            self.add(var, Aspect::Labels, options_of(LABELS));
            self.add(var, Aspect::Direction, options_of(DIRECTIONS));
        }
        self.add(var, Aspect::RowOrder, options_of(ROW_ORDERS));
    }

    fn add_for_values(&mut self, model: &Model, var: Var) {
        let (info, block) = (&model.vars[var], model.block_of(var));
        let is_free = is_free_list(model, var);
        let is_matrix =
            block.is_list && block.parent != ROOT && !model.blocks[block.parent].is_tests;
        let is_grid = match info.is_text {
            true => model.is_column(var) && !is_scalable_size(model, var),
            false => is_matrix && is_free && properties_of(model, var).count() == 0,
        };
        if is_grid {
            self.add(var, Aspect::Grid, options_of(GRIDS));
        }
        if info.is_text {
            self.add(var, Aspect::Word, options_of(WORDS));
        }
        if info.is_text || is_grid {
            let options = vec![(0, String::new()), (1, "has its alphabet reversed".into())];
            self.add(var, Aspect::Alphabet, options);
        }
        if is_free {
            self.add(var, Aspect::Values, options_of(VALUES));
        }
        if is_free && info.order.is_none() {
            self.add(var, Aspect::Order, options_of(ORDERS));
        }
        if info.role == Role::Choice {
            self.add(var, Aspect::Mix, mix_options(info.range.count()));
        }
    }

    /// The shapes that these options stand for. No size has a value yet.
    pub fn select(&self, options: &[usize]) -> Selection {
        let mut selection = Selection::default();
        selection.shapes.resize(self.partners.len(), Default::default());
        selection.sizes.resize(self.partners.len(), None);
        for (it, &option) in self.all.iter().zip(options) {
            selection.shapes[it.var][it.aspect as usize] = Some(it.options[option].0);
        }
        selection
    }

    /// Whether the other options make the dimension at this index irrelevant.
    pub fn has_no_effect(&self, at: usize, options: &[usize]) -> bool {
        let Dimension { var, aspect, .. } = self.all[at];
        let shape = |var, aspect| {
            let at = self.all.iter().position(|it| it.var == var && it.aspect == aspect);
            at.map_or(0, |at| self.all[at].options[options[at]].0)
        };
        let is_in_shaped_pair = |(first, &partner): (Var, &Option<Var>)| {
            (var == first || Some(var) == partner) && shape(first, Aspect::Pair) > 0
        };
        match aspect {
            Aspect::Labels | Aspect::Direction => shape(var, Aspect::Pair) < PAIRS.len(),
            Aspect::RowOrder => shape(var, Aspect::Pair) == 0,
            Aspect::Word => shape(var, Aspect::Grid) > 0,
            Aspect::Alphabet => shape(var, Aspect::Grid) + shape(var, Aspect::Word) == 0,
            Aspect::Values | Aspect::Order => {
                shape(var, Aspect::Grid) > 0
                    || self.partners.iter().enumerate().any(is_in_shaped_pair)
            }
            _ => false,
        }
    }

    /// One phrase for each variable or pair that has other options than the defaults: "A is sorted".
    pub fn phrases(&self, model: &Model, options: &[usize]) -> Vec<String> {
        let (mut phrases, mut last_subject) = (Vec::<String>::new(), String::new());
        for (it, &option) in self.all.iter().zip(options).filter(|it| *it.1 > 0) {
            let (info, phrase) = (&model.vars[it.var], &it.options[option].1);
            let partner = self.partners[it.var].map_or("", |it| &model.vars[it].name);
            let subject = match it.aspect {
                Aspect::Pair | Aspect::Labels | Aspect::Direction | Aspect::RowOrder => {
                    format!("({}, {partner})", info.name)
                }
                Aspect::Number if info.is_text => model.measure_of(it.var),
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
