//! Proposes rules about a single number, and about how it compares with earlier variables.

use super::{Catalog, ends};
use crate::infer::hypothesis::Prior::{self, *};
use crate::infer::hypothesis::WithFewSamples::{AtLeastPossible, AtMostPossible};
use crate::model::BlockInfo;
use crate::number::Number::{self, Int};
use crate::value::Value;
use itertools::{Itertools, iproduct};
use std::collections::BTreeSet;

/// A layout with more variables than this gets no rules about three variables, because there would
/// be too many to test.
const MAX_VARS_FOR_TRIPLES: usize = 24;
/// Fewer pairs than this are too often in order by coincidence.
const MIN_RANGES: usize = 4;
const MAX_SET_MEMBERS: usize = 12;

pub fn at_most(x: &str, bound: &str) -> (Prior, String) {
    (Reached(format!("{x} < {bound}")), format!("{x} <= {bound}"))
}

pub fn below(x: &str, bound: &str) -> (Prior, String) {
    (Reached(format!("{x} + 1 < {bound}")), format!("{x} < {bound}"))
}

impl Catalog<'_> {
    pub(super) fn compare(&mut self) {
        let mut others = self.visible();
        others.retain(|&it| self.name(it).has_range() && self.name(self.subject).has_range());
        for other in ends(&others, 3, 5) {
            self.compare_with(other);
        }
        others.retain(|&it| !self.name(it).is_text());
        if self.name(self.subject).is_text() || self.learned.domains.len() > MAX_VARS_FOR_TRIPLES {
            return;
        }
        let x = &self.name(self.subject).term;
        let terms = Vec::from_iter(ends(&others, 2, 3).into_iter().map(|it| &self.name(it).term));
        for (z, y) in terms.iter().enumerate().flat_map(|(at, z)| iproduct!([z], &terms[..at])) {
            let (sum, product) = (format!("{y} + {z}"), format!("{y}*{z}"));
            self.add_chain([at_most(x, &product), below(x, &product)]);
            self.add_chain([at_most(x, &sum), below(x, &sum), (Unusual, format!("{x} == {sum}"))]);
            self.add_chain([at_most(&sum, x)]);
            for (whole, part) in [(y, z), (z, y)] {
                let both = format!("{part} + {x}");
                let equal = (Unusual, format!("{both} == {whole}"));
                let weakest = at_most(&both, &format!("{whole} + 1"));
                self.add_chain([weakest, at_most(&both, whole), below(&both, whole), equal]);
                self.add_chain([at_most(whole, &both), below(whole, &both)]);
            }
            self.add(Unlikely, format!("{x} != 0 or {y} != 0 or {z} != 0"));
        }
        self.of_points(&others);
        self.by_kind_of_row(&others);
    }

    fn compare_with(&mut self, other: usize) {
        let (own, name, schema) = (self.name(self.subject), self.name(other), &self.learned.schema);
        let (x, y, low) = (&own.term, &name.term, &self.range(self.subject).low);
        let start = self.rules.len();
        // A single number K after a count N is usually at most N, even if no sample has K near N.
        let is_single = !own.is_size && !schema.is_column(own) && self.is_integer(self.subject);
        let is_assumed = (name.is_size || self.counts_vertices(other))
            && !name.is_text()
            && is_single
            && *low >= Int(0);
        let near = match *low < Int(0) {
            _ if is_assumed => Assumed,
            true => Unusual,
            // Small samples seldom reach a bound. A list that gets half as high most likely holds indices.
            false
                if name.is_size
                    && schema.is_column(own)
                    && !self.is_in_same_row(other)
                    && self.range(other).high <= Int(20) =>
            {
                Near(format!("2*{x} < {y} or {y} <= 2"))
            }
            false => Near(format!("10*{x} < 9*{y} or {y} <= 2")),
        };
        let is_from_zero = *low == Int(0) && schema.is_column(own) && !self.is_in_same_row(other);
        let strict = if is_from_zero {
            (Near(format!("{x} + 1 < {y} or {y} <= 2")), format!("{x} < {y}"))
        } else {
            below(x, y)
        };
        // Problems so often forbid equal values in one row, such as the two ends of an edge, that
        // the rule needs little support.
        let is_row = schema.is_column(own) && schema.is_column(name);
        let is_far = format!("10*abs({x} - {y}) > abs({y}) + 10 or {y} <= 2");
        self.add(if is_row { Near(is_far) } else { Usual }, format!("{x} != {y}"));
        self.add_chain([
            at_most(x, &format!("{y} + 1")),
            (near, format!("{x} <= {y}")),
            strict,
            below(&format!("{x} + 1"), y),
        ]);
        self.rules[start + 2].ceiling = Some((other, 0));
        self.rules[start + 3].ceiling = Some((other, 1));
        let at_least = (self.prior_of_range(other, Usual, ""), format!("{y} <= {x}"));
        self.add_chain([at_most(&format!("{y} - 1"), x), at_least, below(y, x)]);
        for strict in [3, 4, 7] {
            self.rules[start + strict].implies.push(format!("{x} != {y}"));
        }
        // Two numbers side by side are often in order, even if the samples never have them close.
        if other + 1 == self.subject && self.is_in_same_row(other) && !own.is_size && !name.is_size
        {
            for at in [2, 3, 6, 7] {
                self.rules[start + at].with_few_samples = AtLeastPossible;
            }
        } else if self.is_coincidence_of_small_samples(other) {
            self.rules[start..].iter_mut().for_each(|it| it.with_few_samples = AtMostPossible);
        }
        let are_single = !schema.is_column(own) && !schema.is_column(name);
        let are_words = own.is_text() && name.is_text();
        if are_single && !own.is_text() && !name.is_text() {
            // Values from a wide range never collide in a few samples.
            self.rules[start].with_few_samples = AtLeastPossible;
            // Authors like samples such as `3 3` and `1000 1000`.
            if self.values(self.subject).eq(self.values(other)) {
                self.rules[start..].iter_mut().for_each(|it| it.with_few_samples = AtMostPossible);
            }
        }
        let weaker = Vec::from_iter([1, 2, 5, 6].map(|it| self.rules[start + it].text.clone()));
        let equal = self.add(if are_words { Usual } else { Unusual }, format!("{x} == {y}"));
        equal.implies = weaker;
        if are_single && !are_words {
            equal.with_few_samples = AtMostPossible;
        }
        if self.is_integer(self.subject) && self.is_integer(other) {
            let pairs = format!("{y}*({y} - 1)");
            let half = format!("{pairs}/2");
            let bounds = [format!("{y}*{y}"), format!("{y}*({y} + 1)/2"), pairs, half];
            self.add_chain(bounds.iter().map(|bound| at_most(x, bound)));
            self.add_chain([at_most(x, &format!("2*{y}"))]);
            self.add_chain([at_most(x, &format!("{y}/2")), at_most(x, &format!("{y}/3"))]);
            if self.range(other).low >= Int(0) && self.range(other).high <= Int(64) {
                self.add_chain([at_most(x, &format!("2^{y}")), below(x, &format!("2^{y}"))]);
            }
            self.add(Unusual, format!("{y} % {x} == 0"));
            self.add(Unusual, format!("{x} % {y} == 0"));
            self.add(Rare, format!("gcd({y}, {x}) == 1"));
            self.add(Unlikely, format!("{x} != 0 or {y} != 0"));
            if *low < Int(0) {
                self.add_chain([at_most(&format!("abs({x})"), y)]);
            }
        }
        let is_base = self.range(other).low >= Int(2) && self.range(other).high <= Int(36);
        if self.is_integer(other) && is_base && own.places() == 0 {
            self.add(Unusual, format!("base({}) <= {y}", own.text));
        }
        if self.counts_tests(other) {
            self.rules[start..].iter_mut().for_each(|it| it.prior = Unlikely);
        }
    }

    /// Whether a variable is the N of `N M ...` with M edges. It counts no line.
    fn counts_vertices(&self, number: usize) -> bool {
        let is_vertex = |it: usize| {
            self.is_column(it)
                && self.is_integer(it)
                && self.range(it).low >= Int(0)
                && self.range(it).high <= self.range(number).high
        };
        let are_ends = |(u, v)| is_vertex(u) && is_vertex(v) && self.block(u) == self.block(v);
        number == 0 && (0..self.learned.domains.len()).tuple_windows().any(are_ends)
    }

    /// Whether a bound by `other` most likely holds only because all numbers in a sample are small. In
    /// `N M` with M edges, a vertex is often at most M, and M at most N.
    fn is_coincidence_of_small_samples(&self, other: usize) -> bool {
        let counts_rows = |number: usize, block: &BlockInfo| {
            block.vars.len() > 1 && block.count.var() == Some(self.name(number).var)
        };
        let has_better_bound = |&it: &usize| {
            it != other
                && !self.is_column(it)
                && self.range(it).high >= self.range(self.subject).high
        };
        let own = self.model.block_of(self.name(self.subject).var);
        self.model.blocks.iter().any(|it| counts_rows(self.subject, it))
            || (counts_rows(other, own) && self.visible().iter().any(has_better_bound))
    }

    /// The prior of `l <= r`, where `r` is the subject and `other` may be `l`. Two positions that
    /// stand side by side in each row are so often a range that the rule needs no support.
    fn prior_of_range(&self, other: usize, otherwise: Prior, only: &str) -> Prior {
        let (l, r) = (&self.name(other).term, &self.name(self.subject).term);
        let is_size = |&it: &usize| {
            !self.is_column(it) && self.range(it).high >= self.range(self.subject).high
        };
        let is_range = other + 1 == self.subject
            && self.is_column(other)
            && self.is_in_same_row(other)
            && !self.name(other).is_size
            && self.values(other).count() >= MIN_RANGES
            && self.visible().iter().any(is_size);
        if is_range { Near(format!("{r} <= {l} {only}")) } else { otherwise }
    }

    /// Proposes that points in one row are different and not collinear, taking the subject as the
    /// last y.
    fn of_points(&mut self, others: &[usize]) {
        let is_coordinate = |&it: &usize| self.is_in_same_row(it) && !self.name(it).is_size;
        let row =
            others.iter().copied().chain([self.subject]).rev().take_while(is_coordinate).take(8);
        let row = Vec::from_iter(row.map(|it| &self.name(it).term));
        let points = Vec::from_iter(row.chunks_exact(2).map(|it| (it[1], it[0])));
        for (at, (a, b)) in points.iter().enumerate().skip(1) {
            let (x, y) = points[0];
            // Random points never coincide, so samples cannot show whether the statement forbids
            // it.
            let nearest = if row.len() % 2 == 0 { Assumed } else { Usual };
            self.add(if at == 1 { nearest } else { Unusual }, format!("({a}, {b}) != ({x}, {y})"));
            for (c, d) in &points[at + 1..] {
                self.add(Unusual, format!("({a} - {x})*({d} - {y}) != ({b} - {y})*({c} - {x})"));
            }
        }
    }

    /// Proposes rules that hold only for one kind of query, in rows whose first number gives the
    /// kind.
    fn by_kind_of_row(&mut self, others: &[usize]) {
        let Some(&tag) = others.iter().find(|&&it| self.is_in_same_row(it)) else { return };
        let (range, x) = (self.range(tag), &self.name(self.subject).term);
        if !self.is_column(tag) || !self.is_integer(tag) || !(2..=4).contains(&range.count()) {
            return;
        }
        for kind in (0..range.count()).map(|it| &range.low + &it.into()) {
            let only = format!("if {} == {kind}", self.name(tag).term);
            for other in ends(others, 2, 2).into_iter().filter(|&it| it != tag) {
                let y = &self.name(other).term;
                self.add(Unusual, format!("{x} != {y} {only}"));
                self.add_chain(["<=", "<"].map(|sign| (Unusual, format!("{x} {sign} {y} {only}"))));
                let is_range = self.prior_of_range(other, Unusual, &only);
                let chain = [(is_range, "<="), (Unusual, "<")];
                self.add_chain(
                    chain.map(|(prior, sign)| (prior, format!("{y} {sign} {x} {only}"))),
                );
            }
            self.add_chain([0, 1].map(|least| (Unusual, format!("{least} <= {x} {only}"))));
            self.add(Unusual, format!("{x} <= 1 {only}"));
        }
    }

    pub(super) fn of_number(&mut self) {
        let (name, range) = (self.name(self.subject), self.range(self.subject));
        let x = &name.text;
        if range.low < Int(0) && range.high > Int(0) {
            self.add(Unusual, format!("{x} != 0")).with_few_samples = AtLeastPossible;
        }
        if !self.is_integer(self.subject) {
            return;
        }
        let values = BTreeSet::from_iter(self.values(self.subject).filter_map(Value::number));
        // A few values, such as a generator's favourite sizes, can all be odd or prime by
        // coincidence.
        let likely = |prior| if values.len() >= 5 { prior } else { Unlikely };
        for sort in ["even", "odd", "prime", "power of two", "square"] {
            let rule = self.add(likely(Unusual), format!("{x} is {sort}"));
            if sort == "prime" && values.len() >= 2 && range.high > Int(7) {
                rule.with_few_samples = AtLeastPossible;
            }
        }
        if range.low >= Int(0) && range.high >= Int(100) {
            self.add_chain([8, 2].map(|base| (likely(Rare), format!("base({x}) <= {base}"))));
        }
        let gap = |gcd: Number, value: &&Number| gcd.gcd(&(*value - &range.low)).unwrap_or(gcd);
        let step = values.iter().fold(Int(0), gap);
        for step in BTreeSet::from([Int(3), Int(4), Int(5), Int(10), Int(100), step.clone()]) {
            if let Some(rest) = range.low.remainder(&step).filter(|_| step > Int(2)) {
                self.add(likely(Unusual), format!("{x} % {step} == {rest}"));
            }
        }
        if range.low >= Int(10_000) && range.low.to_string().len() == range.high.to_string().len() {
            self.add(Unusual, format!("1 <= {x}/100 % 100 <= 12 and 1 <= {x} % 100 <= 31"));
        }
        let max_members = if name.is_size { 3 } else { MAX_SET_MEMBERS };
        if values.len() <= max_members && range.count() > values.len() {
            // A value that occurs once, such as the size of one large file, does not suggest a
            // fixed set of values.
            let counts = self.values(self.subject).counts();
            let per_value = counts.values().sum::<usize>() / values.len().max(1);
            let prior = match counts.values().all(|&it| it > 1) {
                // Two values with a gap between them, such as -1 and 1, are mostly codes.
                true if values.len() == 2 && per_value >= 3 && !name.is_size => Usual,
                true if per_value >= 8 => Unusual,
                _ => Unlikely,
            };
            self.add(prior, format!("{x} in {{{}}}", values.iter().join(", ")));
        }
    }
}
