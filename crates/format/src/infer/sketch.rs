//! A format that is being learned.

use super::hypothesis::Rule;
use super::outline::{Kind, Outline};
use super::patterns::{Fit, Vocabulary};
use crate::format::Format;
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::syntax::Property;
use std::sync::Arc;

/// Comments line up here, unless a rule is longer.
const COMMENT_COLUMN: usize = 28;
const MOST_OBSTACLES: usize = 12;

/// What one name may hold.
#[derive(Clone)]
pub struct Domain {
    /// Of its values or, for text, of their lengths.
    pub range: Interval,
    pub vocabulary: Arc<Vocabulary>,
    pub fit: Fit,
}

#[derive(Clone)]
pub struct Sketch {
    pub outline: Arc<Outline>,
    /// One for each of the outline's names.
    pub domains: Vec<Domain>,
    pub rules: Vec<Rule>,
}

/// What a line of a printed format is about.
#[derive(Clone, Copy)]
pub enum Topic {
    Range(usize),
    Pattern,
    Rule,
}

/// A number as a statement would write it.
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

impl Sketch {
    /// It allows nothing until inputs are added.
    pub fn new(outline: Outline) -> Self {
        let domain =
            Domain { range: Interval::EMPTY, vocabulary: Arc::default(), fit: Fit::Letters };
        Self {
            domains: vec![domain; outline.names.len()],
            outline: Arc::new(outline),
            rules: Vec::new(),
        }
    }

    /// Makes the domains hold a valid input.
    pub fn widen(&mut self, table: &Table) {
        for (domain, name) in self.domains.iter_mut().zip(&self.outline.names) {
            domain.range = domain.range.clone().hull(table.range(name.slot));
            if name.is_text() {
                Arc::make_mut(&mut domain.vocabulary).add(&table.values[name.slot]);
            }
        }
    }

    /// Raises a name's upper bound to that of the name which is its `ceiling`, less the gap.
    pub fn raise_to(&mut self, number: usize, ceiling: Option<(usize, i64)>) {
        if let Some((other, gap)) = ceiling {
            let high = &self.domains[other].range.high - &Int(gap);
            let range = &mut self.domains[number].range;
            range.high = high.max(range.high.clone());
        }
    }

    /// Adds a rule after those that it needs, as far as they are among `known`.
    pub fn add_rule<'a>(&mut self, rule: &Rule, known: impl Iterator<Item = &'a Rule>) {
        for rule in
            known.filter(|it| rule.needs.contains(&it.text)).map(Rule::clone).chain([rule.clone()])
        {
            if self.rules.iter().all(|it| it.text != rule.text) {
                self.rules.push(rule);
            }
        }
    }

    pub fn without_rules(&self) -> Self {
        Self { rules: Vec::new(), ..self.clone() }
    }

    pub fn pattern(&self, number: usize) -> Option<String> {
        let (name, Domain { vocabulary, fit, .. }) =
            (&self.outline.names[number], &self.domains[number]);
        [Fit::List, Fit::Shape, Fit::Letters]
            .into_iter()
            .filter(|it| it <= fit)
            .find_map(|it| vocabulary.pattern(name, it))
    }

    /// A rule such as `K <= N` that makes a name's own upper bound needless.
    pub fn ceiling(&self, number: usize) -> Option<&Rule> {
        self.rules.iter().find(|rule| {
            rule.subject == number
                && rule.ceiling.is_some_and(|(other, gap)| {
                    &self.domains[number].range.high + &Int(gap) >= self.domains[other].range.high
                })
        })
    }

    /// The bounds of a name, as one line.
    pub fn bounds(&self, number: usize) -> String {
        let (term, range) = (&self.outline.names[number].term, &self.domains[number].range);
        match self.ceiling(number) {
            _ if range.is_empty() => format!("{term} == 1"),
            Some(rule) => format!("{} <= {}", spelled(&range.low), rule.text),
            None if range.low == range.high => format!("{term} == {}", spelled(&range.low)),
            None => format!("{} <= {term} <= {}", spelled(&range.low), spelled(&range.high)),
        }
    }

    /// The format, with a comment wherever `remark` has one.
    pub fn text(&self, remark: impl Fn(Topic) -> Option<String>) -> String {
        let (mut text, mut said) = (format!("{}\n", self.outline.layout), Vec::new());
        let mut say = |line: String, topic: Option<Topic>| {
            text += &match topic.and_then(&remark) {
                Some(comment) => format!("{line:COMMENT_COLUMN$}  # {comment}\n"),
                None => format!("{line}\n"),
            }
        };
        for (number, name) in self.outline.names.iter().enumerate() {
            match (&name.kind, self.pattern(number)) {
                (_, Some(pattern)) => {
                    say(format!("{} is /{pattern}/", name.text), Some(Topic::Pattern))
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

    /// A format is refused if no case can be made for it. So this drops rules: a single one if that will do.
    pub fn make_satisfiable(&mut self) -> Option<()> {
        while self.format().is_none() {
            let is_obstacle = |&at: &usize| {
                let mut others = self.clone();
                others.rules.remove(at);
                others.format().is_some()
            };
            let last = self.rules.len().checked_sub(1)?;
            self.rules.remove((0..=last).take(MOST_OBSTACLES).find(is_obstacle).unwrap_or(last));
        }
        Some(())
    }

    /// `None` if no input can meet it.
    pub fn format(&self) -> Option<Format> {
        Format::parse(&self.text(|_| None)).ok()
    }
}
