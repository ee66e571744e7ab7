//! Proposes the rules that contest problems commonly have, written with the names of one learned
//! format.
//!
//! If one rule implies another, the weaker is listed first.

mod columns;
mod numbers;
mod texts;

use super::hypothesis::{Prior, Rule};
use super::learned::LearnedFormat;
use super::schema::{Kind, Name};
use crate::interval::Interval;
use crate::model::{Block, Model, ROOT, bit};
use crate::state::Table;
use crate::value::Value;

struct Catalog<'a> {
    learned: &'a LearnedFormat,
    model: &'a Model,
    /// Some valid inputs, which suggest the constants of rules.
    tables: &'a [&'a Table],
    /// The index in the schema of the variable that rules are being proposed for.
    subject: usize,
    rules: Vec<Rule>,
}

pub fn rules(learned: &LearnedFormat, tables: &[&Table]) -> Vec<Rule> {
    let mut catalog =
        Catalog { learned, model: learned.schema.model(), tables, subject: 0, rules: Vec::new() };
    for (subject, name) in learned.schema.names.iter().enumerate() {
        if learned.domains[subject].range.is_empty() {
            continue;
        }
        catalog.subject = subject;
        catalog.compare();
        match name.kind {
            Kind::Number(..) => catalog.of_number(),
            Kind::Text { .. } => catalog.of_text(),
            Kind::Length => continue,
        }
        if learned.schema.is_column(name) {
            catalog.of_column();
        }
    }
    catalog.rules
}

impl<'a> Catalog<'a> {
    fn add(&mut self, prior: Prior, text: String) -> &mut Rule {
        let at = self.rules.len();
        self.rules.push(Rule { text, subject: self.subject, prior, ..Rule::default() });
        &mut self.rules[at]
    }

    /// Adds rules in order of strength: each one implies all those before it.
    fn add_chain(&mut self, chain: impl IntoIterator<Item = (Prior, String)>) {
        let mut weaker = Vec::new();
        for (prior, text) in chain {
            self.add(prior, text.clone()).implies = weaker.clone();
            weaker.push(text);
        }
    }

    fn name(&self, number: usize) -> &'a Name {
        &self.learned.schema.names[number]
    }

    fn range(&self, number: usize) -> &'a Interval {
        &self.learned.domains[number].range
    }

    fn block(&self, number: usize) -> Block {
        self.model.vars[self.name(number).var].block
    }

    fn is_in_same_row(&self, other: usize) -> bool {
        self.block(other) == self.block(self.subject)
    }

    fn is_column(&self, number: usize) -> bool {
        self.model.is_column(self.name(number).var)
    }

    fn counts_tests(&self, number: usize) -> bool {
        self.learned.schema.has_tests && number == 0
    }

    fn is_integer(&self, number: usize) -> bool {
        self.name(number).kind == Kind::Number(0, 0)
    }

    fn values(&self, number: usize) -> impl Iterator<Item = &'a Value> + use<'a> {
        let var = self.name(number).var;
        let values = self.tables.iter().flat_map(move |it| it.values[var].iter().take(2000));
        values.filter(|it| **it != Value::Absent)
    }

    /// The earlier variables that have exactly one value for each value of the subject.
    fn visible(&self) -> Vec<usize> {
        let own = self.name(self.subject).var;
        let is_visible = |&other: &usize| {
            let info = &self.model.vars[self.name(other).var];
            self.model.block_of(own).path & bit(info.block) != 0
                && (!info.is_optional || info.companions & bit(own) != 0)
                && !self.range(other).is_empty()
        };
        (0..self.subject).filter(is_visible).collect()
    }

    /// The lists that end before the subject's list starts, the nearest first.
    fn earlier_columns(&self) -> impl Iterator<Item = usize> + use<'a, '_> {
        let is_apart = |&other: &usize| {
            let name = self.name(other);
            self.is_column(other)
                && !self.model.is_within(self.block(self.subject), self.block(other))
                && name.kind != Kind::Length
                && name.is_text() == self.name(self.subject).is_text()
        };
        (0..self.subject).rev().filter(is_apart).take(4)
    }

    /// Whether another variable's list has the same count as the subject's, so that their elements
    /// pair up.
    fn is_parallel(&self, other: usize) -> bool {
        let [own, other] = [self.subject, other].map(|it| &self.model.blocks[self.block(it)]);
        own.parent == other.parent && own.count == other.count
    }

    /// Whether the subject's list is nested in a `repeat`, other than the `repeat` of tests.
    fn is_matrix(&self) -> bool {
        let parent = self.model.blocks[self.block(self.subject)].parent;
        parent != ROOT && !self.model.blocks[parent].is_tests
    }
}

/// The `first` items at the start and the `last` items at the end.
fn ends(all: &[usize], first: usize, last: usize) -> Vec<usize> {
    let is_near = |&(at, _): &(usize, &usize)| at < first || at + last >= all.len();
    all.iter().enumerate().filter(is_near).map(|it| *it.1).collect()
}
