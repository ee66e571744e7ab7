//! The rules that problems tend to have, written out for one sketch. Of two that say much the same,
//! the weaker comes first.

mod columns;
mod numbers;
mod texts;

use super::hypothesis::{Prior, Rule};
use super::outline::{Kind, Name};
use super::sketch::Sketch;
use crate::interval::Interval;
use crate::model::{Model, ROOT, Scope, bit};
use crate::state::Table;
use crate::value::Value;

struct Catalog<'a> {
    sketch: &'a Sketch,
    model: &'a Model,
    /// Some valid inputs, which suggest the constants of rules.
    tables: &'a [&'a Table],
    /// The number of the name whose rules are being added.
    subject: usize,
    rules: Vec<Rule>,
}

pub fn rules(sketch: &Sketch, tables: &[&Table]) -> Vec<Rule> {
    let mut catalog =
        Catalog { sketch, model: sketch.outline.model(), tables, subject: 0, rules: Vec::new() };
    for (subject, name) in sketch.outline.names.iter().enumerate() {
        if sketch.domains[subject].range.is_empty() {
            continue;
        }
        catalog.subject = subject;
        catalog.compare();
        match name.kind {
            Kind::Number(..) => catalog.of_number(),
            Kind::Text { .. } => catalog.of_text(),
            Kind::Length => continue,
        }
        if sketch.outline.is_column(name) {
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

    /// Adds rules of which each implies those before it.
    fn add_chain(&mut self, chain: impl IntoIterator<Item = (Prior, String)>) {
        let mut weaker = Vec::new();
        for (prior, text) in chain {
            self.add(prior, text.clone()).implies = weaker.clone();
            weaker.push(text);
        }
    }

    fn name(&self, number: usize) -> &'a Name {
        &self.sketch.outline.names[number]
    }

    fn range(&self, number: usize) -> &'a Interval {
        &self.sketch.domains[number].range
    }

    fn scope(&self, number: usize) -> Scope {
        self.model.slots[self.name(number).slot].scope
    }

    fn is_integer(&self, number: usize) -> bool {
        self.name(number).kind == Kind::Number(0, 0)
    }

    fn values(&self, number: usize) -> impl Iterator<Item = &'a Value> + use<'a> {
        let slot = self.name(number).slot;
        let values = self.tables.iter().flat_map(move |it| it.values[slot].iter().take(2000));
        values.filter(|it| **it != Value::Absent)
    }

    /// The earlier names that have one value wherever the subject has one.
    fn visible(&self) -> Vec<usize> {
        let own = self.name(self.subject).slot;
        let is_visible = |&other: &usize| {
            let info = &self.model.slots[self.name(other).slot];
            self.model.scope_of(own).path & bit(info.scope) != 0
                && (!info.is_optional || info.companions & bit(own) != 0)
                && !self.range(other).is_empty()
        };
        (0..self.subject).filter(is_visible).collect()
    }

    /// The earlier columns that are finished before the subject's, the nearest first.
    fn earlier_columns(&self) -> impl Iterator<Item = usize> + use<'a, '_> {
        let is_apart = |&other: &usize| {
            let name = self.name(other);
            self.sketch.outline.is_column(name)
                && !self.model.is_within(self.scope(self.subject), self.scope(other))
                && name.kind != Kind::Length
                && name.is_text() == self.name(self.subject).is_text()
        };
        (0..self.subject).rev().filter(is_apart).take(4)
    }

    /// Whether another name's list goes with the subject's, element by element.
    fn is_parallel(&self, other: usize) -> bool {
        let [own, other] = [self.subject, other].map(|it| &self.model.scopes[self.scope(it)]);
        own.parent == other.parent && own.count == other.count
    }

    /// Whether the subject's rows lie within those of another block that is not one of tests.
    fn is_matrix(&self) -> bool {
        let parent = self.model.scopes[self.scope(self.subject)].parent;
        parent != ROOT && !self.model.scopes[parent].is_tests
    }
}

/// The first few and the last few.
fn ends(all: &[usize], first: usize, last: usize) -> Vec<usize> {
    let is_near = |&(at, _): &(usize, &usize)| at < first || at + last >= all.len();
    all.iter().enumerate().filter(is_near).map(|it| *it.1).collect()
}
