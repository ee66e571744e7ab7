//! Strings that match a regular expression.

use super::Choices;
use super::text::Letters;
use regex_syntax::hir::{Class, Hir, HirKind, Look};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The cache is limited, because a generator may build a new pattern for each case.
const MAX_CACHED_PATTERNS: usize = 256;

enum Pattern {
    Text(String),
    Letter(Letters),
    Repeat(RangeInclusive<usize>, Box<Self>),
    Sequence(Vec<Self>),
    Branches(Vec<Self>),
}

impl Pattern {
    fn of(parsed: &Hir) -> Self {
        let letter = |ranges: Vec<_>| Self::Letter(Letters::new(&ranges));
        match parsed.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::Text(String::new()),
            HirKind::Literal(it) => Self::Text(String::from_utf8_lossy(&it.0).into()),
            HirKind::Class(Class::Unicode(class)) => {
                letter(class.iter().map(|it| it.start().into()..=it.end().into()).collect())
            }
            HirKind::Class(Class::Bytes(class)) => {
                letter(class.iter().map(|it| it.start().into()..=it.end().into()).collect())
            }
            HirKind::Repetition(it) => {
                let count = it.min as usize..=it.max.map_or(usize::MAX, |max| max as usize);
                Self::Repeat(count, Box::new(Self::of(&it.sub)))
            }
            HirKind::Capture(it) => Self::of(&it.sub),
            HirKind::Concat(all) => Self::Sequence(all.iter().map(Self::of).collect()),
            HirKind::Alternation(all) => Self::Branches(all.iter().map(Self::of).collect()),
        }
    }
}

thread_local! {
    static PARSED: RefCell<HashMap<String, Rc<Pattern>>> = RefCell::default();
}

#[track_caller]
fn parse(pattern: &str) -> Rc<Pattern> {
    if let Some(known) = PARSED.with_borrow(|it| it.get(pattern).cloned()) {
        return known;
    }
    let parsed = match regex_syntax::parse(pattern) {
        Ok(parsed) => parsed,
        Err(error) => panic!("{error}"),
    };
    let is_anchor = |it| matches!(it, Look::Start | Look::End);
    let has_only_anchors = parsed.properties().look_set().iter().all(is_anchor);
    assert!(has_only_anchors, "in a pattern, only ^ and $ may match a place: {pattern}");
    let parsed = Rc::new(Pattern::of(&parsed));
    PARSED.with_borrow_mut(|all| {
        if all.len() == MAX_CACHED_PATTERNS {
            all.clear();
        }
        all.insert(pattern.into(), Rc::clone(&parsed));
    });
    parsed
}

impl Choices<'_> {
    /// A string that a regular expression matches as a whole. It needs the feature `patterns`.
    ///
    /// # Panics
    /// If the pattern is not valid, or has a boundary such as `\b`.
    #[track_caller]
    pub fn matching(&mut self, pattern: &str) -> String {
        let mut text = String::new();
        self.add_match(&parse(pattern), &mut text);
        text
    }

    fn add_match(&mut self, pattern: &Pattern, text: &mut String) {
        match pattern {
            Pattern::Text(own) => *text += own,
            Pattern::Letter(letters) => text.push(self.letter(letters)),
            Pattern::Repeat(count, part) => {
                drop(self.vec(count.clone(), |it| it.add_match(part, text)))
            }
            Pattern::Sequence(parts) => parts.iter().for_each(|it| self.add_match(it, text)),
            Pattern::Branches(branches) => self.nested(|choices| {
                let branch = choices.weighted(&vec![1; branches.len()]);
                choices.add_match(&branches[branch], text);
            }),
        }
    }
}
