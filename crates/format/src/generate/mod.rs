//! Makes valid inputs by construction.
//!
//! The maker goes through the layout, and works out what the rules leave open for each word. A
//! chooser picks within that: at random, in order, or as near as it can to an earlier input.

mod columns;
mod enumerate;
mod graphs;
mod grids;
mod lists;
mod mend;
mod numbers;
mod order;
mod plans;
mod points;
mod properties;
mod random;
mod recipe;
mod repair;
mod sizes;
mod words;

pub use enumerate::{Enumeration, Step};
pub use mend::{Wish, mend};
pub use random::{Aim, Effort, generate};
pub use recipe::{Lead, Recipe, Recipes, Scale};
pub use sizes::least_bytes;

use crate::interval::Interval;
use crate::model::{Block, Field, Item, Line, Model, ROOT, Var, bit, members};
use crate::narrow::Goal;
use crate::number::Number::{self, Int};
use crate::read::may_fit;
use crate::state::State;
use crate::stock::Stock;
use crate::syntax::Joint;
use crate::value::Value;
use foldhash::HashSet;
use foldhash::fast::FixedState;
use std::hash::{BuildHasher, Hash, Hasher};
use twinfall_core::interrupt;

/// Sizes are held back so that an input stays near this many bytes.
pub const INPUT_CAP: usize = 16 << 20;

/// An input that is being made.
pub struct Draft<'a> {
    pub state: State<'a>,
    pub text: String,
    /// The rule that was in the way last.
    pub obstacle: Option<usize>,
    /// How many drafts were thrown away before this one.
    pub failures: usize,
}

pub trait Chooser {
    /// How often a row is made before its group is given up.
    const TRIES: usize = 1;

    fn begin_group(&mut self, _draft: &mut Draft<'_>, _block: Block) {}

    /// `tries` is how often this row has failed.
    fn begin_row(&mut self, _draft: &mut Draft<'_>, _block: Block, _tries: usize) {}

    /// Whether a row that meets its constraints is worth going on from.
    fn accepts_row(&mut self, _draft: &mut Draft<'_>, _block: Block) -> bool {
        true
    }

    /// One of so many lines of a `one of`.
    fn line(&mut self, draft: &mut Draft<'_>, choice: Var, lines: usize) -> usize;

    /// A value that the draft accepts. `range` holds all such numbers or, for a word, all such lengths.
    fn value(&mut self, draft: &mut Draft<'_>, var: Var, range: Interval) -> Option<Value>;

    /// All values of a group at once, for each of its variables, if the chooser has them at hand.
    fn columns(
        &mut self,
        _draft: &Draft<'_>,
        _block: Block,
        _rows: usize,
    ) -> Option<Vec<Vec<Number>>> {
        None
    }
}

impl<'a> Draft<'a> {
    /// The first constraint that cannot hold if the focus has this value.
    #[inline]
    pub fn objection(&mut self, var: Var, value: &Value) -> Option<usize> {
        let (model, state) = (self.state.model, &mut self.state);
        if model.vars[var].varying.is_empty() {
            return None;
        }
        state.table.values[var].push(value.clone());
        let broken = model.vars[var]
            .varying
            .iter()
            .copied()
            .find(|&it| !state.can_hold(&model.constraints[it], None));
        state.table.values[var].pop();
        self.obstacle = broken.map(|it| model.constraints[it].rule).or(self.obstacle);
        broken
    }

    /// The rules for the focus's word that apply, each with the values of its counts.
    pub fn patterns(&mut self, var: Var) -> Vec<(&'a crate::model::PatternRule, Vec<usize>)> {
        let (state, mut rules) = (&mut self.state, Vec::new());
        for rule in &state.model.vars[var].patterns {
            if state.meets(rule.condition.as_ref()) {
                rules.push((
                    rule,
                    rule.counts.iter().map(|it| state.interval(it).low.count()).collect(),
                ));
            }
        }
        rules
    }

    pub fn accepts_word(&mut self, var: Var, word: &Value, lengths: &Interval) -> bool {
        let broken = self
            .patterns(var)
            .into_iter()
            .find(|(rule, counts)| !rule.pattern.matches(word.letters(), counts));
        self.obstacle = broken.as_ref().map(|it| it.0.rule).or(self.obstacle);
        broken.is_none()
            && lengths.contains(&word.magnitude())
            && self.objection(var, word).is_none()
    }
}

struct Maker<'a, 'b, C> {
    draft: Draft<'a>,
    chooser: &'b mut C,
    /// For each property that forbids repeats, hashes of the rows so far.
    taken: Vec<HashSet<u64>>,
    /// For each `is taken from`, what is left.
    stocks: Vec<Stock>,
    /// How many more rows may fail.
    fuel: usize,
    most_bytes: usize,
    /// How many more words may be chosen, those of rows that fail included.
    words: usize,
}

/// Makes one input that meets every rule. An error holds the rule that was in the way, if one was.
fn make<'a>(
    model: &'a Model,
    chooser: &mut impl Chooser,
    Effort { most_bytes, words, .. }: Effort,
) -> Result<Draft<'a>, Option<usize>> {
    let draft =
        Draft { state: State::new(model), text: String::new(), obstacle: None, failures: 0 };
    let mut maker = Maker {
        draft,
        chooser,
        taken: vec![HashSet::default(); model.properties.len()],
        stocks: vec![Stock::default(); model.takings.len()],
        fuel: 400,
        most_bytes,
        words,
    };
    maker.begin_group(ROOT);
    let is_made = maker.items(&model.items).is_some();
    let mut draft = maker.draft;
    if !is_made {
        return Err(draft.obstacle);
    }
    draft.state.check((1 << 21) + 16 * draft.text.len()).map_err(|breach| Some(breach.rule))?;
    Ok(draft)
}

impl<C: Chooser> Maker<'_, '_, C> {
    fn items(&mut self, items: &[Item]) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(line) => self.line(line),
            Item::OneOf(choice, lines) => {
                let (chosen, start) = (
                    self.chooser.line(&mut self.draft, *choice, lines.len()),
                    self.draft.text.len(),
                );
                self.draft.state.choose_line(*choice, lines, chosen);
                self.line(&lines[chosen])?;
                // A line is read as the first that it fits.
                let (model, text) = (self.draft.state.model, &self.draft.text[start..]);
                let has_no_list =
                    |line: &&Line| !line.fields.iter().any(|it| matches!(it, Field::List(_)));
                (!lines[..chosen].iter().filter(has_no_list).any(|it| may_fit(model, it, text)))
                    .then_some(())
            }
            Item::Repeat(block, body) => {
                let until = self.draft.state.model.blocks[*block].until.as_deref();
                let is_single = |it: &Field| matches!(it, Field::Single(_));
                let is_flat =
                    matches!(&body[..], [Item::Line(line)] if line.fields.iter().all(is_single));
                self.group(*block, (is_flat && until.is_none()).then_some('\n'), |maker| {
                    let start = maker.draft.text.len();
                    maker.items(body)?;
                    (until.is_none()
                        || maker.draft.text[start..].trim_start().lines().next() != until)
                        .then_some(())
                })?;
                self.draft.text.extend(until.into_iter().flat_map(|it| [it, "\n"]));
                Some(())
            }
        })
    }

    fn line(&mut self, line: &Line) -> Option<()> {
        let (model, start) = (self.draft.state.model, self.draft.text.len());
        self.draft.state.coming = line.vars;
        for field in &line.fields {
            match field {
                Field::Literal(word) => self.draft.text.extend([word, " "]),
                Field::Single(var) => self.word(*var)?,
                Field::List(block) => self.group(*block, Some(' '), |maker| {
                    model.blocks[*block].vars.iter().try_for_each(|&var| maker.word(var))
                })?,
            }
        }
        self.draft.state.coming = 0;
        // Every word has a space after it.
        if self.draft.text.len() > start {
            self.draft.text.pop();
        }
        self.draft.text.push('\n');
        Some(())
    }

    /// Works out the ranges that hold for a whole group.
    fn begin_group(&mut self, block: Block) {
        for var in members(self.draft.state.model.blocks[block].own) {
            let (range, obstacle) = self.draft.state.steady_range(var);
            (self.draft.state.ranges[var], self.draft.obstacle) =
                (range, obstacle.or(self.draft.obstacle));
        }
        self.chooser.begin_group(&mut self.draft, block);
    }

    /// `row_end` is set if a row is nothing but its variables' words, with that after them.
    fn group(
        &mut self,
        block: Block,
        row_end: Option<char>,
        mut make_row: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (model, info) = (self.draft.state.model, &self.draft.state.model.blocks[block]);
        if let Some(length) = info.length {
            let value = self.choose(length)?;
            self.draft.state.table.values[length].push(value);
        }
        let count = self.draft.state.interval(&info.count).low.count();
        if count > self.most_bytes {
            return None;
        }
        let rows = self.draft.state.open_group(block, count);
        let unique = model
            .properties
            .iter()
            .enumerate()
            .filter(|it| it.1.block == block && it.1.forbids_repeats());
        let unique: Vec<_> =
            unique.filter(|it| self.draft.state.meets(it.1.condition.as_ref())).collect();
        for (number, property) in &unique {
            if self
                .draft
                .state
                .table
                .rows_within(model, block, property.within, self.draft.state.rows[property.within])
                .start
                == rows.start
            {
                self.taken[*number].clear();
            }
        }
        for (stock, taking) in self.stocks.iter_mut().zip(&model.takings) {
            if model.vars[taking.holder].block == block {
                *stock = Stock::default();
            }
        }
        self.begin_group(block);
        let vars = members(info.inner).fold(0, |all, inner| all | model.blocks[inner].own);
        let is_made = row_end.is_some_and(|end| self.columns(block, count, end));
        if self.draft.text.len() > self.most_bytes {
            return None;
        }
        for row in if is_made { 0..0 } else { rows } {
            let (start, coming) = (self.draft.text.len(), self.draft.state.coming);
            for tries in 0.. {
                self.draft.state.begin_row(block, row);
                self.chooser.begin_row(&mut self.draft, block, tries);
                if make_row(self).is_some()
                    && unique.iter().all(|it| self.is_new(it.0))
                    && self.chooser.accepts_row(&mut self.draft, block)
                {
                    break;
                } else if tries + 1 == C::TRIES
                    || self.words == 0
                    || self.draft.text.len() > self.most_bytes
                {
                    return None;
                }
                self.fuel = self.fuel.checked_sub(1 + (self.draft.text.len() - start) / 64)?;
                self.draft.text.truncate(start);
                self.draft.state.take_back(block, vars, info.inner & !bit(block));
                self.draft.state.coming = coming;
            }
            self.fuel += 3;
            if row % 4096 == 4095 && interrupt::requested() {
                return None;
            }
        }
        self.draft.state.close_group(block);
        members(info.own)
            .for_each(|var| self.draft.state.ranges[var] = model.vars[var].range.clone());
        Some(())
    }

    /// Whether the current row differs from the earlier ones, as a property demands.
    fn is_new(&mut self, number: usize) -> bool {
        let (state, property) = (&self.draft.state, &self.draft.state.model.properties[number]);
        let values = property
            .vars
            .iter()
            .map(|&var| state.table.values[var].get(state.rows[state.model.vars[var].block]));
        if property.vars.is_empty()
            || values.clone().any(|it| it.is_none_or(|it| *it == Value::Absent))
        {
            return true;
        }
        let mut hasher = FixedState::default().build_hasher();
        match property.joint {
            Joint::Simple => (values.clone().min(), values.max()).hash(&mut hasher),
            _ => values.for_each(|it| it.hash(&mut hasher)),
        }
        let is_new = self.taken[number].insert(hasher.finish());
        self.draft.obstacle = if is_new { self.draft.obstacle } else { Some(property.rule) };
        is_new
    }

    #[inline]
    fn choose(&mut self, var: Var) -> Option<Value> {
        let (model, state) = (self.draft.state.model, &mut self.draft.state);
        let (info, mut range) = (&model.vars[var], state.ranges[var].clone());
        self.words = self.words.checked_sub(1)?;
        state.focus = Some(var);
        for constraint in info.varying.iter().map(|&it| &model.constraints[it]) {
            range = state.narrow_by(constraint, Goal::of(info), range);
            if range.is_empty() {
                self.draft.obstacle = Some(constraint.rule);
                return None;
            }
        }
        if let Some(property) = info.order.map(|it| &model.properties[it]) {
            range = order::ordered(state, property, var, range);
            self.draft.obstacle = range.is_empty().then_some(property.rule).or(self.draft.obstacle);
        }
        if info.is_length() && !info.may_be_empty && range.high >= Int(1) {
            range.low = range.low.max(Int(1));
        }
        let mut value =
            if range.is_empty() { None } else { self.chooser.value(&mut self.draft, var, range) };
        self.draft.state.focus = None;
        for (stock, taking) in
            self.stocks.iter_mut().zip(&model.takings).filter(|it| it.1.taker == var)
        {
            stock.update(&self.draft.state, taking);
            value = stock.nearest(&value?).cloned();
            self.draft.obstacle = value.is_none().then_some(taking.rule).or(self.draft.obstacle);
        }
        value
    }

    #[inline]
    fn word(&mut self, var: Var) -> Option<()> {
        let (value, text) = (self.choose(var)?, &mut self.draft.text);
        match &value {
            Value::Number(number) => number.write(self.draft.state.model.vars[var].places.0, text),
            word => text.extend(word.letters()),
        }
        if value.number().is_some() || !value.letters().is_empty() {
            text.push(' ');
        }
        self.draft.state.table.values[var].push(value);
        (text.len() <= self.most_bytes).then_some(())
    }
}
