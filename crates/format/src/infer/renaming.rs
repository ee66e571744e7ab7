//! Replaces the names that a learned layout was given by those that a solution reads its input into.
//!
//! A wrong name misleads more than an invented one, so names are taken only if the solution's reads
//! follow the layout word by word and loop by loop.

use crate::format::Format;
use crate::model::{Field, Item, Line, Model, Role, Var};
use crate::reads::Read;
use crate::syntax::is_reserved;
use std::collections::BTreeMap;

/// Rules use these as indices, so no value may be called so.
const INDICES: [&str; 2] = ["i", "j"];

/// The new name of each variable whose name changes, by its old one.
#[derive(Clone, Debug, Default)]
pub struct Renaming {
    names: BTreeMap<String, String>,
    /// The new names that the solution has too.
    from_source: Vec<String>,
}

/// How far the reads follow the layout.
enum Fit {
    Whole,
    /// They part inside a loop, as where a solution branches on the kind of a query.
    UntilLoop,
    None,
}

struct Matcher<'a> {
    model: &'a Model,
    reads: &'a [Read],
    /// The loops that are around all of the reads, less those that are around the whole layout.
    /// Many solutions keep a loop over tests for a problem that has only one.
    outer_loops: isize,
    found: Vec<(Var, &'a str)>,
}

impl<'a> Matcher<'a> {
    fn loops_of(&self, read: &Read) -> isize {
        read.loops as isize - self.outer_loops
    }

    fn take(&mut self, var: Option<Var>) {
        self.found.extend(var.zip(self.reads[0].name.as_deref()));
        self.reads = &self.reads[1..];
    }

    fn items(&mut self, items: &[Item], loops: isize) -> Fit {
        for item in items {
            let (before, next) = (self.found.len(), self.reads.first());
            let fit = match item {
                Item::Line(line) if self.line(line, loops).is_some() => continue,
                Item::Line(_) | Item::OneOf(..) => Fit::None,
                Item::Repeat(_, body) => self.items(body, loops + 1),
            };
            let starts_loop = next.is_some_and(|it| self.loops_of(it) > loops);
            match fit {
                Fit::Whole => {}
                Fit::None if starts_loop && matches!(item, Item::Repeat(..)) => {
                    self.found.truncate(before);
                    return Fit::UntilLoop;
                }
                fit => return fit,
            }
        }
        Fit::Whole
    }

    /// `None` unless the next reads take just this line.
    fn line(&mut self, line: &Line, loops: isize) -> Option<()> {
        // Each variable with the loops that its words need. A literal word has no variable.
        let words = line.fields.iter().flat_map(|field| match field {
            Field::Literal(_) => vec![(None, loops)],
            Field::Single(var) => vec![(Some(*var), loops)],
            Field::List(list) => {
                self.model.blocks[*list].vars.iter().map(|&it| (Some(it), loops + 1)).collect()
            }
        });
        let words = Vec::from_iter(words);
        for (at, &(var, needed)) in words.iter().enumerate() {
            let read = self.reads.first()?;
            let (own, is_last) = (self.loops_of(read), at + 1 == words.len());
            if read.is_line {
                // The elements of a list may be read one by one as if they were lines, as tuples are.
                (own == loops || own == needed).then_some(())?;
                self.take(var.filter(|_| is_last));
                break;
            }
            // A grid's row may be read letter by letter, and a list by one call.
            let is_text = var.is_some_and(|it| self.model.vars[it].is_text);
            (own == needed || (is_text && own == needed + 1) || (is_last && own == loops))
                .then_some(())?;
            self.take(var);
        }
        Some(())
    }
}

/// The variables that the reads give a name to.
fn matched<'a>(model: &'a Model, reads: &'a [Read]) -> Vec<(Var, &'a str)> {
    let starts_in_loop = matches!(model.items.first(), Some(Item::Repeat(..)));
    let Some(least) = reads.iter().map(|it| it.loops as isize).min() else { return Vec::new() };
    let outer_loops = (least - isize::from(starts_in_loop)).max(0);
    let mut matcher = Matcher { model, reads, outer_loops, found: Vec::new() };
    match matcher.items(&model.items, 0) {
        Fit::Whole if matcher.reads.is_empty() => matcher.found,
        Fit::UntilLoop => matcher.found,
        _ => Vec::new(),
    }
}

impl Renaming {
    pub(super) fn new(model: &Model, reads: &[Read]) -> Self {
        let is_counter =
            |name: &str| model.vars.iter().any(|it| it.role == Role::Counter && it.name == name);
        let mut renaming = Self::default();
        let found = matched(model, reads);
        for &(var, name) in &found {
            let is_usable = name.starts_with(|it: char| it.is_ascii_alphabetic())
                && name.is_ascii()
                && !name.ends_with('_')
                && !(is_reserved(name) || INDICES.contains(&name) || is_counter(name));
            // A solution may read several values into one variable, which then names none of them.
            if is_usable && found.iter().filter(|it| it.1 == name).count() == 1 {
                renaming.names.insert(model.vars[var].name.clone(), name.into());
                renaming.from_source.push(name.into());
            }
        }
        let old_names = model.vars.iter().filter(|it| it.role == Role::Word).map(|it| &it.name);
        for old in old_names.clone() {
            // An invented `N` beside the solution's `n` would be taken for the same value.
            let is_taken =
                |name: &str| renaming.names.values().any(|it| it.eq_ignore_ascii_case(name));
            if !renaming.names.contains_key(old) && is_taken(old) {
                let is_free = |it: &String| !is_taken(it) && old_names.clone().all(|old| old != it);
                let new = (2..).map(|number| format!("{old}{number}")).find(is_free);
                renaming.names.extend(new.map(|it| (old.clone(), it)));
            }
        }
        renaming
    }

    /// The renaming for a learned format's text.
    pub fn of_format(text: &str, reads: &[Read]) -> Self {
        let format = (!reads.is_empty()).then(|| Format::parse(text).ok()).flatten();
        format.map(|it| Self::new(&it.model, reads)).unwrap_or_default()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(super) fn is_from_source(&self, name: &str) -> bool {
        self.from_source.iter().any(|it| it == name)
    }

    pub(super) fn new_name<'a>(&'a self, old: &'a str) -> &'a str {
        self.names.get(old).map_or(old, String::as_str)
    }

    /// A learned format's text with the new names.
    pub fn apply(&self, text: &str) -> String {
        replace_names(text, |name| self.new_name(name).into())
    }

    /// A user's rule for the renamed format. `twinfall format --samples` knows no solution and prints
    /// the invented names, so a rule may use those too, unless the solution has the same name.
    pub fn apply_to_rule(&self, rule: &str) -> String {
        let is_new = |name: &str| self.names.values().any(|it| it == name);
        replace_names(rule, |name| if is_new(name) { name } else { self.new_name(name) }.into())
    }
}

/// Replaces each word of a format's text that may be a name. Comments and quoted words are left
/// alone, and so is a pattern apart from the counts in its braces.
pub(super) fn replace_names(text: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
    let (mut result, mut rest) = (String::new(), text);
    let (mut is_in_pattern, mut is_in_class, mut is_in_count) = (false, false, false);
    while let Some(first) = rest.chars().next() {
        let until = |end: char| rest[1..].find(end).map_or(rest.len(), |it| it + 2);
        let mut length = first.len_utf8();
        match first {
            _ if first.is_alphabetic() && (!is_in_pattern || is_in_count) => {
                let (name, left) =
                    rest.split_at(rest.find(|it| !is_in_name(it)).unwrap_or(rest.len()));
                (result, rest) = (result + &replace(name), left);
                continue;
            }
            '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' | ']' if is_in_pattern && !is_in_count => is_in_class = first == '[',
            _ if is_in_class => {}
            '{' | '}' if is_in_pattern => is_in_count = first == '{',
            '/' if !is_in_count => {
                is_in_pattern = !is_in_pattern && result.trim_end().ends_with(" is")
            }
            '#' if !is_in_pattern => length = until('\n'),
            '"' | '\'' if !is_in_pattern => length = until(first),
            _ => {}
        }
        result += &rest[..length];
        rest = &rest[length..];
    }
    result
}
