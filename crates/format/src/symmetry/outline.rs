//! What the symmetries need to know about a format's variables: their levels, and what bounds them.

use super::joined;
use super::parts::{blocks_around, has_part};
use super::steps::{Ceiling, Step};
use crate::grammar::counting;
use crate::model::{Block, Model, Node, Role, Var, VarInfo, bit};
use crate::syntax::{Comparison, Joint};
use itertools::Itertools;

/// What the elements of a level are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Rows(Block),
    Letters(Var),
}

/// One level of a variable's nested list.
#[derive(Clone)]
pub struct Level {
    pub var: Var,
    /// The number of levels above it.
    pub depth: usize,
    pub source: Source,
    /// `None` for a word whose length no name gives.
    pub length: Option<Node>,
}

pub struct Outline<'a> {
    pub model: &'a Model,
    /// The levels of all variables, except for a list of tests.
    pub levels: Vec<Level>,
    /// The variables that are words of the input.
    pub words: Vec<Var>,
}

fn levels_of(model: &Model, var: Var) -> Vec<Level> {
    let (info, blocks) = (&model.vars[var], blocks_around(model, var));
    let of_block = |(depth, &block): (usize, &Block)| {
        let length = Some(model.blocks[block].count.clone());
        let level = Level { var, depth, source: Source::Rows(block), length };
        (!model.blocks[block].is_tests).then_some(level)
    };
    let mut levels = Vec::from_iter(blocks.iter().enumerate().filter_map(of_block));
    if info.is_text && info.range.high.count() > 1 {
        let written = info.patterns.iter().find_map(|it| it.counts.get(it.pattern.fixed_by()?));
        let is_constant = info.range.low == info.range.high;
        let constant = is_constant.then(|| Node::number(info.range.low.clone()));
        let length = written.cloned().or(constant);
        levels.push(Level { var, depth: blocks.len(), source: Source::Letters(var), length });
    }
    levels
}

impl<'a> Outline<'a> {
    pub fn of(model: &'a Model) -> Self {
        let vars = (0..model.vars.len()).filter(|&it| has_part(model, it));
        let levels = vars.clone().flat_map(|var| levels_of(model, var)).collect();
        let words = vars.filter(|&it| model.vars[it].role == Role::Word).collect();
        Self { model, levels, words }
    }

    pub fn info(&self, var: Var) -> &'a VarInfo {
        &self.model.vars[var]
    }

    pub fn levels_of(&self, var: Var) -> Vec<&Level> {
        self.levels.iter().filter(|it| it.var == var).collect()
    }

    /// The number of lists and `repeat`s around a variable.
    pub fn depth(&self, var: Var) -> usize {
        blocks_around(self.model, var).len()
    }

    /// Such as `A, B and C`.
    pub fn names(&self, vars: impl IntoIterator<Item = Var>) -> String {
        let words = vars.into_iter().filter(|it| self.words.contains(it));
        joined(words.map(|it| self.info(it).name.clone()))
    }

    /// Whether the length of a list or of a word depends on the variable.
    pub fn is_count(&self, var: Var) -> bool {
        self.model.counts() & bit(var) != 0
    }

    /// The variables whose numbers can change while the layout stays as it is.
    pub fn numbers(&self) -> Vec<Var> {
        let is_free = |&var: &Var| !self.info(var).is_text && !self.is_count(var);
        self.words.iter().copied().filter(is_free).collect()
    }

    /// The name that bounds a variable from above, as N does both in `1 <= l <= r <= N`.
    pub fn ceiling(&self, var: Var) -> Option<Ceiling> {
        self.ceiling_within(var, self.words.len())
    }

    fn ceiling_within(&self, var: Var, steps: usize) -> Option<Ceiling> {
        let bounds = self.model.bounds_on(var, true).into_iter().filter(|it| !it.1.is_implied);
        bounds.filter_map(|it| counting(self.model, &it.0)).find_map(|(name, factor, shift)| {
            let is_peer = self.info(name).block == self.info(var).block && !self.is_count(name);
            let further = (is_peer && steps > 0).then(|| self.ceiling_within(name, steps - 1));
            let is_around = self.model.is_within(self.info(var).block, self.info(name).block);
            let is_outer = is_around && !(is_peer && self.model.is_column(name));
            let own = Ceiling { var: name, depth: self.depth(name), shift };
            further.flatten().or((factor == 1 && is_outer).then_some(own))
        })
    }

    /// The variables that hold numbers of items, such as vertices, of which `count` says how many
    /// there are.
    pub fn ids(&self, count: Var) -> Vec<Var> {
        let is_id = |&var: &Var| {
            self.info(var).made_places() == 0 && self.ceiling(var).is_some_and(|it| it.var == count)
        };
        self.numbers().into_iter().filter(is_id).collect()
    }

    /// Whether two variables have about the same range of numbers, or the same letters.
    pub fn have_like_values(&self, a: Var, b: Var) -> bool {
        let traits = |it: &VarInfo| {
            let letters = Vec::from_iter(it.letters().sorted().dedup());
            let size = (!it.is_text).then(|| (it.range.high.bits(), it.range.low.sign() < 0));
            (letters, size, it.places)
        };
        traits(self.info(a)) == traits(self.info(b))
    }

    /// The steps that restore rules such as `l <= r` and `A is sorted` once these variables have
    /// new values.
    pub fn restoring(&self, vars: &[Var]) -> Vec<Step> {
        let model = self.model;
        let is_below = |&(low, high): &(Var, Var)| {
            let is_less = |it| matches!(it, Comparison::Less | Comparison::AtMost);
            model.vars[low].block == model.vars[high].block
                && model.comparisons(low, high).any(is_less)
        };
        let pairs = vars.iter().copied().cartesian_product(vars.iter().copied()).filter(is_below);
        let sorting = |&key: &Var| {
            let Joint::Ordered(order) = model.properties[model.vars[key].order?].joint else {
                return None;
            };
            let is_descending = matches!(order, Comparison::Greater | Comparison::AtLeast);
            let (vars, depth) = (model.block_of(key).vars.clone(), self.depth(key).checked_sub(1)?);
            Some(Step::Sort { key, vars, depth, is_descending })
        };
        pairs
            .map(|(low, high)| Step::Order(low, high))
            .chain(vars.iter().filter_map(sorting))
            .collect()
    }
}
