//! The macros of a C or C++ source that would mislead the parser, which does not expand them.
//!
//! Contestants write loops as `rep(i, n) { ... }`. The parser is shown `if (i, n) { ... }` in its
//! place, which has the same length and the same statements.

use itertools::Itertools;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Macros {
    loops: BTreeSet<String>,
    /// The macros that are not expressions, and may declare variables.
    pub statements: BTreeSet<String>,
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The words of a text, each with its offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|it| !is_word_letter(it)).filter(|it| !it.is_empty());
    words.map(move |it| (it.as_ptr() as usize - text.as_ptr() as usize, it))
}

/// The name and the body of a `#define`.
fn definition(line: &str) -> Option<(&str, &str)> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define")?.trim_start();
    let (name, rest) = rest.split_at(rest.find(|it| !is_word_letter(it))?);
    Some((name, if rest.starts_with('(') { rest.split_once(')')?.1 } else { rest }.trim()))
}

impl Macros {
    pub fn of(text: &str) -> Self {
        let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
        let mut macros = Self::default();
        for (name, body) in joined.lines().filter_map(definition) {
            let uses = |names: &BTreeSet<String>| words(body).any(|it| names.contains(it.1));
            let first = words(body).next().map_or("", |it| it.1);
            let has_statement = body.contains('{') || body.ends_with(';');
            if !has_statement && (["for", "while"].contains(&first) || uses(&macros.loops)) {
                macros.loops.insert(name.into());
            } else if body.contains([';', '{']) || uses(&macros.statements) || declares(body) {
                macros.statements.insert(name.into());
            }
        }
        macros
    }

    /// The text with `if` in place of each loop macro.
    pub fn masked(&self, text: &str) -> String {
        let mut masked = text.to_string();
        for (start, word) in words(text).filter(|it| it.1.len() > 1 && self.loops.contains(it.1)) {
            let (end, line) = (start + word.len(), text[..start].rsplit('\n').next().unwrap_or(""));
            if text[end..].trim_start().starts_with('(') && !line.trim_start().starts_with('#') {
                masked.replace_range(start..end, &format!("{:1$}", "if", word.len()));
            }
        }
        masked
    }
}

/// Whether a macro's body starts with a type and a name, as `vector<int> name(size)` does.
fn declares(body: &str) -> bool {
    let pair = body.split_whitespace().next_tuple();
    pair.is_some_and(|(first, second): (&str, &str)| {
        first.starts_with(is_word_letter)
            && first.ends_with(|it| is_word_letter(it) || it == '>')
            && second.starts_with(is_word_letter)
    })
}
