//! Proposes rules about all values of a list together, such as `sorted`, a bound on the sum, or
//! `tree`.

use super::numbers::{at_most, below};
use super::{Catalog, ends};
use crate::infer::hypothesis::Prior::{self, *};
use crate::infer::hypothesis::WithFewSamples::*;
use crate::number::Number::Int;
use crate::value::Value;
use std::collections::BTreeSet;

impl Catalog<'_> {
    pub(super) fn of_column(&mut self) {
        let name = self.name(self.subject);
        let (x, is_optional) = (&name.text, self.model.vars[name.var].is_optional);
        let is = |property: &str| format!("{x} is {property}");
        self.add_chain([(Unusual, format!("{x}[i] != {x}[i+1]")), (Usual, is("distinct"))]);
        // Names are mostly distinct, and a few samples cannot show it.
        if let Some(distinct) = self.rules.last_mut().filter(|_| name.is_text() && name.has_range())
        {
            distinct.with_few_samples = AtLeastPossible;
        }
        if self.is_matrix() {
            self.add(Usual, is("distinct overall")).implies =
                vec![is("distinct"), format!("{x}[i] != {x}[i+1]")];
        }
        for (weak, strict) in [("sorted", "increasing"), ("nonincreasing", "decreasing")] {
            let first = self.rules.len();
            self.add(Usual, is(weak));
            self.add(Usual, is(strict)).implies =
                vec![is(weak), is("distinct"), format!("{x}[i] != {x}[i+1]")];
            self.doubt_order_of_rows(first);
        }
        let apart = |it| (it, if self.is_parallel(it) { Usual } else { Rare });
        for (other, prior) in Vec::from_iter(self.earlier_columns().map(apart)) {
            self.add(Unusual, format!("{x} not in {}", self.name(other).text));
            self.of_members(other, prior);
        }
        let is_in_other_line = |&other: &usize| {
            let own = self.name(other);
            is_optional
                && other != self.subject
                && self.is_in_same_row(other)
                && own.is_text() == name.is_text()
                && self.model.vars[own.var].companions & crate::model::bit(name.var) == 0
        };
        let others = (0..self.learned.domains.len()).filter(is_in_other_line);
        for other in Vec::from_iter(others.take(8)) {
            let first = self.rules.len();
            self.of_members(other, Unusual);
            // A query mostly asks about what an earlier one has added.
            self.rules[first..].iter_mut().for_each(|it| it.with_few_samples = AtLeastPossible);
        }
        if !name.is_text() {
            self.of_sums_and_places();
            self.of_pairs();
        }
    }

    /// Marks the rules from `first` on, which are about the order of the subject's rows. An author
    /// lists edges or pairs in a tidy order, though the statement seldom promises one.
    fn doubt_order_of_rows(&mut self, first: usize) {
        if self.model.block_of(self.name(self.subject).var).vars.len() > 1 {
            self.rules[first..].iter_mut().for_each(|it| it.with_few_samples = AtMostPossible);
        }
    }

    /// Proposes `x in y`, and the stronger `x is taken from y`.
    fn of_members(&mut self, other: usize, prior_of_taking: Prior) {
        let (x, y) = (&self.name(self.subject).text, &self.name(other).text);
        let taking = (prior_of_taking, format!("{x} is taken from {y}"));
        self.add_chain([(Unusual, format!("{x} in {y}")), taking]);
    }

    fn of_sums_and_places(&mut self) {
        let (name, range) = (self.name(self.subject), self.range(self.subject));
        let (x, is_matrix) = (&name.text, self.is_matrix());
        let is_outer = |&it: &usize| !self.is_in_same_row(it) && !self.name(it).is_text();
        let outer = Vec::from_iter(self.visible().into_iter().filter(is_outer));
        for other in ends(&outer, 2, 3) {
            let (y, sum) = (&self.name(other).term, format!("sum({x})"));
            let limits = [format!("{sum} <= {y}"), format!("{y} <= {sum}")];
            let is_far = format!("10*{sum} < 9*{y} or {y} <= 2 or len({x}) < 2");
            self.add(Near(is_far), limits[0].clone());
            self.add(Reached(format!("{y} < {sum} or len({x}) < 2")), limits[1].clone());
            self.add(Usual, format!("{sum} == {y}")).implies = limits.into();
        }
        // For a variable of one kind of query, this rule also says that such a query exists.
        self.add_chain([1, 2].map(|least| (Unlikely, format!("{least} <= sum({x})"))));
        if !self.is_integer(self.subject) || self.model.vars[name.var].is_optional {
            return;
        }
        self.add(Unusual, format!("sum({x}) % 2 == 0"));
        self.add(Unusual, format!("sum({x}) % len({x}) == 0"));
        let count = &self.model.block_of(name.var).count;
        let size = outer.iter().map(|&it| self.name(it)).find(|it| count.var() == Some(it.var));
        let size = size.map(|it| &it.term);
        if let (Some(size), Some(first @ (0 | 1))) = (size, range.low.int()) {
            let rule = self.add(Usual, format!("{x} is permutation"));
            rule.floor = format!("{first} <= {x}");
            rule.needs = vec![format!("{x} {} {size}", if first == 0 { "<" } else { "<=" })];
            rule.implies = vec![format!("{x} is distinct"), format!("{x}[i] != {x}[i+1]")];
        }
        let cell = format!("{x}[i]{}", if is_matrix { "[j]" } else { "" });
        self.add(Unusual, format!("{cell} != i"));
        self.add(Unusual, format!("{cell} != i + 1"));
        self.add(Unusual, format!("{cell} != i - 1"));
        let first = self.rules.len();
        self.add_chain([at_most(&cell, "i"), below(&cell, "i")]);
        self.doubt_order_of_rows(first);
        if is_matrix {
            self.add(Usual, format!("{x}[i][j] == {x}[j][i]"));
            self.add(Usual, format!("{x}[i][i] == 0"));
            self.add(Unusual, format!("{x}[i][i] == 1"));
            self.add(Unusual, format!("{x}[i][j] != 0 if i != j"));
        }
        if self.model.block_of(name.var).parent != crate::model::ROOT || name.is_size {
            self.add(if name.is_size { Usual } else { Unlikely }, format!("{x}[i] == {x}[i+1]"));
        }
        // The first and last values of a list, and its small values, often mark a start, a goal or
        // a root.
        let values = self.tables.iter().map(|it| &it.values[name.var]).find(|it| !it.is_empty());
        let places = match is_matrix {
            true => [format!("{x}[1][1]"), format!("{x}[rows({x})][len({x})]")],
            false => [format!("{x}[1]"), format!("{x}[len({x})]")],
        };
        let ends = values.into_iter().flat_map(|it| it.first().into_iter().chain(it.last()));
        for (place, value) in places.iter().zip(ends.filter_map(Value::number)) {
            self.add(Rare, format!("{place} == {value}"));
            for mark in [0, -1].into_iter().filter(|&it| range.low <= Int(it)) {
                self.add(Unlikely, format!("{place} != {mark}"));
            }
        }
        let marks = self.values(self.subject).filter_map(Value::int);
        let is_mark = range.count() <= 12;
        let greatest_mark = if is_mark { 9 } else { 1 };
        for mark in BTreeSet::from_iter(marks.filter(|it| (-2..=greatest_mark).contains(it))) {
            let count = format!("count({x}, {mark})");
            let count = if is_matrix { format!("sum({count})") } else { count };
            let some = if is_mark { Often(format!("{count} != 1")) } else { Unlikely };
            self.add_chain([(some, format!("{count} >= 1")), (Unusual, format!("{count} == 1"))]);
        }
    }

    /// Proposes rules for the subject and the variable before it, taken as an edge, a point or an
    /// interval.
    fn of_pairs(&mut self) {
        let is_partner = |&it: &usize| {
            let is_numbers = !self.name(it).is_text() && !self.range(it).is_empty();
            is_numbers && self.is_parallel(it) && self.is_column(it)
        };
        let Some(other) = self.subject.checked_sub(1).filter(is_partner) else { return };
        let (x, y) = (&self.name(other).text, &self.name(self.subject).text);
        if !self.is_in_same_row(other) {
            self.add(Usual, format!("{x}[i] != {y}[i]"));
            self.add_chain(["<=", "<"].map(|sign| (Usual, format!("{x}[i] {sign} {y}[i]"))));
            self.add_chain(["<=", "<"].map(|sign| (Usual, format!("{y}[i] {sign} {x}[i]"))));
        } else if !self.visible().contains(&other) {
            return;
        } else {
            self.add_chain(["<=", "<"].map(|sign| (Unusual, format!("{y}[i] {sign} {x}[i+1]"))));
        }
        let is = |property: &str| format!("({x}, {y}) is {property}");
        self.add(Near(format!("len({y}) < 3")), is("distinct"));
        self.add(Unusual, is("sorted"));
        // A few edges of a graph often make a polygon when they are read as points.
        let is_from_one = [other, self.subject].iter().all(|&it| self.range(it).low >= Int(1));
        let count = self.model.block_of(self.name(other).var).count.var();
        let counts_vertices = |&it: &usize| {
            !self.is_in_same_row(it)
                && Some(self.name(it).var) != count
                && [other, self.subject]
                    .iter()
                    .all(|&end| self.range(end).high <= self.range(it).high)
        };
        let are_edges = is_from_one && self.visible().iter().any(counts_vertices);
        for pair in [format!("({x}, {y})"), format!("({y}, {x})")] {
            let simple = format!("{pair} is simple polygon");
            self.add(if are_edges { Unusual } else { Usual }, simple.clone()).implies =
                vec![is("distinct")];
            let convex = self.add(Unusual, format!("{pair} is convex polygon"));
            convex.implies = vec![simple, is("distinct")];
            convex.with_few_samples = if are_edges { BySupport } else { AtLeastPossible };
        }
        let least = self.range(other).low.clone().min(self.range(self.subject).low.clone());
        let is_size =
            |&it: &usize| !self.is_in_same_row(it) && self.is_integer(it) && !self.counts_tests(it);
        let sizes = Vec::from_iter(self.visible().into_iter().filter(is_size).take(3));
        let are_ids = self.is_integer(other) && self.is_integer(self.subject) && least >= Int(0);
        for size in sizes.into_iter().filter(|_| are_ids) {
            let (size, is_from_zero) = (&self.name(size).term, least == Int(0));
            let (first, sign) = if is_from_zero { (0, "<") } else { (1, "<=") };
            let needs = vec![format!("{x} {sign} {size}"), format!("{y} {sign} {size}")];
            // Each property has its prior, and the number of properties just before it that it
            // implies.
            let properties = [
                ("directed simple", Usual, 0),
                ("simple", Usual, 1),
                ("forest", Usual, 2),
                ("connected", Usual, 0),
                ("tree", Assumed, 4),
                ("acyclic", Unusual, 0),
            ];
            for (at, (property, prior, implied)) in properties.iter().enumerate() {
                let rule = self.add(prior.clone(), is(property));
                (rule.needs, rule.floor) = (needs.clone(), format!("{first} <= {x}, {y}"));
                rule.implies = properties[at - implied..at].iter().map(|it| is(it.0)).collect();
                if !["connected", "acyclic"].contains(property) {
                    rule.implies.push(is("distinct"));
                    rule.implies.extend([format!("{y} != {x}"), format!("{x}[i] != {y}[i]")]);
                }
                if ["forest", "tree"].contains(property) {
                    rule.implies.push(is("acyclic"));
                }
            }
        }
    }
}
