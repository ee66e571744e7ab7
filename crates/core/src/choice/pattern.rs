//! Strings that match a regular expression.

use super::{Choices, Values};
use regex_syntax::hir::{Class, Hir, HirKind, Look};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// A generator may build a new pattern for each case.
const MOST_KEPT: usize = 256;

thread_local! {
    static PARSED: RefCell<HashMap<String, Rc<Hir>>> = RefCell::default();
}

#[track_caller]
fn parse(pattern: &str) -> Rc<Hir> {
    if let Some(known) = PARSED.with_borrow(|it| it.get(pattern).cloned()) {
        return known;
    }
    let parsed = match regex_syntax::parse(pattern) {
        Ok(parsed) => Rc::new(parsed),
        Err(error) => panic!("{error}"),
    };
    let is_anchor = |it| matches!(it, Look::Start | Look::End);
    assert!(
        parsed.properties().look_set().iter().all(is_anchor),
        "in a pattern, only ^ and $ may match a place: {pattern}"
    );
    PARSED.with_borrow_mut(|all| {
        if all.len() == MOST_KEPT {
            all.clear();
        }
        all.insert(pattern.into(), Rc::clone(&parsed));
    });
    parsed
}

impl Choices<'_> {
    #[track_caller]
    pub(super) fn draw_match(&mut self, pattern: &str) -> String {
        let mut text = String::new();
        self.add_match(&parse(pattern), &mut text);
        text
    }

    fn add_match(&mut self, pattern: &Hir, text: &mut String) {
        match pattern.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => *text += &String::from_utf8_lossy(&literal.0),
            HirKind::Class(class) => {
                let ranges: Vec<_> = match class {
                    Class::Unicode(it) => {
                        it.iter().map(|it| it.start().into()..=it.end().into()).collect()
                    }
                    Class::Bytes(it) => {
                        it.iter().map(|it| it.start().into()..=it.end().into()).collect()
                    }
                };
                text.push(self.letter(&ranges));
            }
            HirKind::Repetition(it) => {
                let count = it.min as usize..=it.max.map_or(usize::MAX, |max| max as usize);
                self.vec(count, |choices| choices.add_match(&it.sub, text));
            }
            HirKind::Capture(it) => self.add_match(&it.sub, text),
            HirKind::Concat(parts) => parts.iter().for_each(|it| self.add_match(it, text)),
            HirKind::Alternation(branches) => self.nested(|choices| {
                let branch = choices.weighted(&vec![1; branches.len()]);
                choices.add_match(&branches[branch], text);
            }),
        }
    }
}
