//! Parses the regular expressions that describe words, such as `/[a-z]{N}/`.
//!
//! The regex crate can parse them but cannot match them, because their counts depend on the input
//! and are often far above its limits.

mod expand;
mod matching;

use crate::syntax::{At, Result};
use itertools::Itertools;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{self, Hir, HirKind, Look};
use std::ops::RangeInclusive;

/// The regex parser takes only numbers as counts. So the expression with index `i` is replaced by
/// this number plus `i`.
const FIRST_STAND_IN: u32 = 1_000_000;
const MAX_NESTING: u32 = 24;
/// If a class has no printable ASCII letter, words are generated from at most this many of its
/// letters.
const OTHER_LETTERS: usize = 64;

#[derive(Debug)]
pub struct Pattern {
    pub root: Part,
    /// The pattern allows spaces, so its word is the whole rest of the line.
    pub has_space: bool,
}

#[derive(Debug)]
pub enum Part {
    Letter(Class),
    Sequence(Vec<Part>),
    Choice(Vec<Part>),
    Repeat(Box<Part>, Count, Option<Count>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Fixed(usize),
    /// The index of an expression in braces.
    Written(usize),
}

#[derive(Debug)]
pub struct Class {
    ranges: Vec<RangeInclusive<char>>,
    /// The letters of the class that generated words use, in order.
    pub letters: Vec<char>,
}

impl Class {
    fn new(ranges: Vec<RangeInclusive<char>>, has_space: bool) -> Self {
        let mut class = Self { ranges, letters: Vec::new() };
        class.letters =
            (if has_space { ' ' } else { '!' }..='~').filter(|&it| class.contains(it)).collect();
        if class.letters.is_empty() {
            let all = class.ranges.iter().cloned().flatten();
            let is_plain = |it: &char| {
                !it.is_whitespace() && !it.is_control() && !matches!(it, '\u{FEFF}' | '\u{200B}')
            };
            class.letters = all.filter(is_plain).take(OTHER_LETTERS).collect();
        }
        class
    }

    fn contains(&self, letter: char) -> bool {
        let at = self.ranges.partition_point(|it| *it.end() < letter);
        self.ranges.get(at).is_some_and(|it| it.contains(&letter))
    }
}

/// Replaces each count in braces by a stand-in number, and returns the text and the position of
/// each count.
fn without_counts(text: &str, at: At) -> Result<(String, Vec<(String, At)>)> {
    let (mut plain, mut counts, mut classes, mut rest) = (String::new(), Vec::new(), 0, text);
    while let Some(first) = rest.chars().next() {
        let at =
            At { column: at.column + 1 + text[..text.len() - rest.len()].chars().count(), ..at };
        let mut length = first.len_utf8();
        match first {
            '\\' if rest[1..].starts_with(['p', 'P', 'x', 'u']) && rest[2..].starts_with('{') => {
                length = rest.find('}').map_or(length, |it| it + 1)
            }
            '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' => classes += 1,
            ']' if classes > 0 => classes -= 1,
            '{' if classes == 0 => {
                let (mut depth, mut comma) = (0, None);
                let end = rest.char_indices().find(|&(at, letter)| {
                    depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
                    comma = comma.or((depth == 1 && letter == ',').then_some(at));
                    depth == 0
                });
                let unclosed =
                    || at.error("this brace is never closed; the letter itself is `\\{`");
                let (end, _) = end.ok_or_else(unclosed)?;
                let parts = comma.map_or(vec![&rest[1..end]], |comma| {
                    vec![&rest[1..comma], &rest[comma + 1..end]]
                });
                let stand_in = |(number, part): (usize, &str)| match (number, part.trim()) {
                    (0, "") => "0".into(),
                    (_, "") => String::new(),
                    _ => {
                        counts.push((part.into(), At { column: at.column + 1, ..at }));
                        (FIRST_STAND_IN as usize + counts.len() - 1).to_string()
                    }
                };
                plain += &format!("{{{}}}", parts.into_iter().enumerate().map(stand_in).join(","));
                rest = &rest[end + 1..];
                continue;
            }
            _ => {}
        }
        plain += &rest[..length];
        rest = &rest[length..];
    }
    Ok((plain, counts))
}

impl Pattern {
    /// Parses a pattern. Also returns the text and the position of each expression in its braces.
    pub fn parse(text: &str, at: At) -> Result<(Self, Vec<(String, At)>)> {
        let (plain, counts) = without_counts(text, at)?;
        let hir = ParserBuilder::new().nest_limit(MAX_NESTING).build().parse(&plain).map_err(|error| {
            let cause = match &error {
                regex_syntax::Error::Parse(error) => error.kind().to_string(),
                regex_syntax::Error::Translate(error) => error.kind().to_string(),
                other => other.to_string(),
            };
            at.error(format!("this pattern is not valid: {cause}; a sign that is meant as a letter needs a `\\` before it"))
        })?;
        // A space in a negated class, as in `[^ ]`, does not make the pattern allow spaces.
        let mut pattern =
            Self { root: Part::new(&hir, plain.contains(' '), at)?, has_space: false };
        pattern.has_space = pattern.classes().iter().any(|it| it.letters.contains(&' '));
        Ok((pattern, counts))
    }

    pub fn classes(&self) -> Vec<&Class> {
        self.root.classes()
    }

    pub fn is_one_letter(&self) -> bool {
        matches!(self.root, Part::Letter(_))
    }

    /// The index of the expression that gives the word's length, such as N in `[a-z]{N}`. `None`
    /// unless the pattern is one letter class with such an exact count.
    pub fn fixed_by(&self) -> Option<usize> {
        let Part::Repeat(part, Count::Written(count), most) = &self.root else { return None };
        let is_fixed = *most == Some(Count::Written(*count)) && matches!(**part, Part::Letter(_));
        is_fixed.then_some(*count)
    }
}

impl Part {
    fn new(hir: &Hir, has_space: bool, at: At) -> Result<Self> {
        let all = |parts: &[Hir]| {
            parts.iter().map(|it| Self::new(it, has_space, at)).collect::<Result<_>>()
        };
        let letter = |ranges| Self::Letter(Class::new(ranges, has_space));
        let count = |count: u32| match count.checked_sub(FIRST_STAND_IN) {
            Some(number) => Count::Written(number as usize),
            None => Count::Fixed(count as usize),
        };
        let part = match hir.kind() {
            HirKind::Empty | HirKind::Look(Look::Start | Look::End) => Self::Sequence(Vec::new()),
            HirKind::Look(_) => return at.fail(
                "a pattern matches a whole word, so it needs no `\\b` or the like: leave that out",
            ),
            HirKind::Literal(hir::Literal(bytes)) => {
                let text = String::from_utf8_lossy(bytes);
                let letters = text.chars().map(|it| letter(vec![it..=it]));
                letters.exactly_one().unwrap_or_else(|all| Self::Sequence(all.collect()))
            }
            HirKind::Class(hir::Class::Unicode(class)) => {
                letter(class.iter().map(|it| it.start()..=it.end()).collect())
            }
            HirKind::Class(hir::Class::Bytes(class)) => {
                letter(class.iter().map(|it| it.start().into()..=it.end().into()).collect())
            }
            HirKind::Repetition(repeat) => {
                let part = Self::new(&repeat.sub, has_space, at)?;
                Self::Repeat(Box::new(part), count(repeat.min), repeat.max.map(count))
            }
            HirKind::Capture(group) => Self::new(&group.sub, has_space, at)?,
            HirKind::Concat(parts) => Self::Sequence(all(parts)?),
            HirKind::Alternation(parts) => Self::Choice(all(parts)?),
        };
        if part.classes().iter().any(|it| it.letters.is_empty()) {
            return at.fail("a part of this pattern matches no letter that a word can have; for a space, write one");
        }
        Ok(part)
    }

    fn classes(&self) -> Vec<&Class> {
        match self {
            Self::Letter(class) => vec![class],
            Self::Sequence(parts) | Self::Choice(parts) => {
                parts.iter().flat_map(Self::classes).collect()
            }
            Self::Repeat(part, ..) => part.classes(),
        }
    }
}

/// The least and the greatest count of a repetition, given the values of the pattern's expressions.
fn times(least: Count, most: Option<Count>, counts: &[usize]) -> (usize, usize) {
    let value = |count| match count {
        Count::Fixed(count) => count,
        Count::Written(number) => counts[number],
    };
    (value(least), most.map_or(usize::MAX, value))
}
