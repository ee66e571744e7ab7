//! Holds a format while it is being learned: a schema, a range for each variable, and rules. It can
//! print itself as the text of a format.

use super::hypothesis::Rule;
use super::patterns::{Fit, Vocabulary};
use super::schema::{Kind, Schema};
use crate::format::Format;
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::syntax::Property;
use crate::value::Value;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Comments are aligned at this column, unless a rule is longer.
const COMMENT_COLUMN: usize = 28;
/// When the rules contradict each other, at most this many are removed in turn, to see whether one
/// of them alone is the cause.
const MAX_OBSTACLES: usize = 12;

/// The values that one variable may have.
#[derive(Clone)]
pub struct Domain {
    /// The range of the values or, for text, of their lengths.
    pub range: Interval,
    pub vocabulary: Arc<Vocabulary>,
    pub fit: Fit,
}

#[derive(Clone)]
pub struct LearnedFormat {
    pub schema: Arc<Schema>,
    /// One domain for each variable of the schema.
    pub domains: Vec<Domain>,
    pub rules: Vec<Rule>,
}

/// What a line of a printed format is about.
#[derive(Clone, Copy)]
pub enum Topic {
    Range(usize),
    Pattern(usize),
    Rule,
}

/// Writes a number as a statement would, such as `2*10^5`.
pub fn spelled(number: &Number) -> String {
    let text = number.to_string();
    let digits = text.trim_end_matches('0');
    match (digits, text.len() - digits.len()) {
        _ if !number.is_integer() => text,
        ("1" | "-1", zeros @ 4..) => format!("{digits}0^{zeros}"),
        (_, zeros @ 5..) if digits.len() <= 3 => format!("{digits}*10^{zeros}"),
        _ => text,
    }
}

impl LearnedFormat {
    /// A format with no rules, which allows no value until [`Self::widen`] has added an input.
    pub fn new(schema: Schema) -> Self {
        let domain =
            Domain { range: Interval::EMPTY, vocabulary: Arc::default(), fit: Fit::Letters };
        let domains = vec![domain; schema.names.len()];
        Self { domains, schema: Arc::new(schema), rules: Vec::new() }
    }

    /// Widens the domains so that they include all values of a valid input.
    pub fn widen(&mut self, table: &Table) {
        for (domain, name) in self.domains.iter_mut().zip(&self.schema.names) {
            domain.range = domain.range.clone().hull(table.range(name.var));
            if name.is_text() {
                Arc::make_mut(&mut domain.vocabulary).add(&table.values[name.var]);
            }
        }
    }

    /// Gives one list of words to the variables that share a word with a fixed list. If two players
    /// have shown only `rock` and `paper`, then the third one's `scissors` is no free text.
    pub fn share_keywords(&mut self) {
        let lists = Vec::from_iter(self.domains.iter().filter(|it| it.fit == Fit::List));
        let keywords = BTreeSet::from_iter(lists.iter().flat_map(|it| it.vocabulary.words.clone()));
        let has_keyword = |domain: &Domain| {
            domain.vocabulary.words.iter().any(|it| it.len() >= 3 && keywords.contains(it))
        };
        let mut sharing = Vec::from_iter(self.domains.iter_mut().filter(|it| has_keyword(it)));
        if sharing.iter().all(|it| it.fit == Fit::List) {
            return;
        }
        let (mut range, mut vocabulary) = (Interval::EMPTY, Vocabulary::default());
        for domain in &sharing {
            range = range.hull(domain.range.clone());
            vocabulary
                .add(&Vec::from_iter(domain.vocabulary.words.iter().cloned().map(Value::word)));
        }
        let shared = Domain { range, vocabulary: Arc::new(vocabulary), fit: Fit::List };
        sharing.iter_mut().for_each(|it| **it = shared.clone());
    }

    /// Raises a variable's upper bound to the upper bound of `other` minus `gap`, if `ceiling` is
    /// `(other, gap)`.
    pub fn raise_to(&mut self, number: usize, ceiling: Option<(usize, i64)>) {
        if let Some((other, gap)) = ceiling {
            let high = &self.domains[other].range.high - &Int(gap);
            let range = &mut self.domains[number].range;
            range.high = high.max(range.high.clone());
        }
    }

    /// Adds a rule, preceded by those of the `known` rules that it needs.
    pub fn add_rule<'a>(&mut self, rule: &'a Rule, known: impl Iterator<Item = &'a Rule>) {
        for rule in known.filter(|it| rule.needs.contains(&it.text)).chain([rule]) {
            if self.rules.iter().all(|it| it.text != rule.text) {
                self.rules.push(rule.clone());
            }
        }
    }

    pub fn without_rules(&self) -> Self {
        Self { rules: Vec::new(), ..self.clone() }
    }

    pub fn pattern(&self, number: usize) -> Option<String> {
        let Domain { vocabulary, fit, .. } = &self.domains[number];
        let mut fits = [Fit::List, Fit::Shape, Fit::Letters].into_iter().filter(|it| it <= fit);
        fits.find_map(|it| vocabulary.pattern(&self.schema.names[number], it))
    }

    /// A rule such as `K <= N` that makes a variable's own upper bound unnecessary.
    pub fn ceiling(&self, number: usize) -> Option<&Rule> {
        let high = |it: usize| &self.domains[it].range.high;
        let is_tight = |(other, gap)| high(number) + &Int(gap) >= *high(other);
        self.rules.iter().find(|rule| rule.subject == number && rule.ceiling.is_some_and(is_tight))
    }

    /// The bounds of a variable, as one line of a format.
    pub fn bounds(&self, number: usize) -> String {
        let (term, range) = (&self.schema.names[number].term, &self.domains[number].range);
        match self.ceiling(number) {
            _ if range.is_empty() => format!("{term} == 1"),
            Some(rule) => format!("{} <= {}", spelled(&range.low), rule.text),
            None if range.low == range.high => format!("{term} == {}", spelled(&range.low)),
            None => format!("{} <= {term} <= {}", spelled(&range.low), spelled(&range.high)),
        }
    }

    /// The text of the format. Each line gets the comment that `remark` gives for it, if any.
    pub fn text(&self, remark: impl Fn(Topic) -> Option<String>) -> String {
        let (mut text, mut said) = (format!("{}\n", self.schema.layout), Vec::new());
        let mut say = |line: String, topic: Option<Topic>| {
            text += &match topic.and_then(&remark) {
                Some(comment) => format!("{line:COMMENT_COLUMN$}  # {comment}\n"),
                None => format!("{line}\n"),
            }
        };
        for (number, name) in self.schema.names.iter().enumerate() {
            match (&name.kind, self.pattern(number)) {
                (_, Some(pattern)) => {
                    say(format!("{} is /{pattern}/", name.text), Some(Topic::Pattern(number)))
                }
                (&Kind::Number(least, most @ 1..), _) => {
                    say(format!("{} is {}", name.text, Property::Real(least, Some(most))), None)
                }
                _ => {}
            }
            if name.has_range() && self.domains[number].fit != Fit::List {
                say(self.bounds(number), Some(Topic::Range(number)));
                said.extend(self.ceiling(number).map(|it| &it.text));
            }
        }
        for rule in &self.rules {
            for line in rule.needs.iter().chain([&rule.text]) {
                if !said.contains(&line) {
                    said.push(line);
                    say(line.clone(), Some(Topic::Rule));
                }
            }
        }
        text
    }

    /// Drops rules until the format no longer contradicts itself, preferring a single rule whose
    /// removal is enough. `None` if even dropping all rules does not help.
    pub fn make_satisfiable(&mut self) -> Option<()> {
        while self.format().is_none() {
            let is_obstacle = |&at: &usize| {
                let mut others = self.clone();
                others.rules.remove(at);
                others.format().is_some()
            };
            let last = self.rules.len().checked_sub(1)?;
            self.rules.remove((0..=last).take(MAX_OBSTACLES).find(is_obstacle).unwrap_or(last));
        }
        Some(())
    }

    /// Parses the format's text. `None` if no input can meet its rules.
    pub fn format(&self) -> Option<Format> {
        Format::parse(&self.text(|_| None)).ok()
    }
}
