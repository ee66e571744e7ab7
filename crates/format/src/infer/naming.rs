//! Gives the variables of a learned layout the names that a statement would.

use super::layouts::layout::{Item, Layout, Line, Times};
use super::words::Words;

/// The name for the counter of a `repeat`. It is not `i` or `j`, because rules use those as
/// indices.
pub const COUNTER: &str = "r";

const SIZES: &[&str] = &["N", "M", "K", "Q", "L", "D"];
const VALUES: &[&str] = &["X", "Y", "Z", "W", "U", "V"];
const LISTS: &[&str] = &["A", "B", "C", "D", "E", "F"];
const TEXTS: &[&str] = &["S", "P", "R", "W"];
const FIELDS: &[&str] = &["a", "b", "c", "d", "e", "f", "g", "h", "x", "y", "z"];
const EDGE: [&[&str]; 3] = [&["u", "s"], &["v", "t"], &["w"]];

struct Namer<'a> {
    words: &'a [Words],
    counts: Vec<usize>,
    names: Vec<String>,
}

pub fn names(layout: &Layout, words: &[Words], has_tests: bool) -> Vec<String> {
    let mut counts =
        Vec::from_iter(words.iter().filter_map(|it| it.lengths.first()).flat_map(|it| it.vars()));
    add_counts(&layout.items, &mut counts);
    let mut namer = Namer { words, counts, names: vec![String::new(); layout.vars] };
    match &layout.items[..] {
        [_, Item::Repeat(_, body)] if has_tests => {
            namer.names[0] = "T".into();
            namer.items(body, false);
        }
        items => namer.items(items, false),
    }
    namer.names
}

fn add_counts(items: &[Item], counts: &mut Vec<usize>) {
    for item in items {
        match item {
            Item::Line(line) => {
                counts.extend(line.list.iter().filter_map(|it| it.count).flat_map(|it| it.vars()))
            }
            Item::Repeat(times, body) => {
                if let Times::Counted(count) = times {
                    counts.extend(count.vars());
                }
                add_counts(body, counts);
            }
            _ => {}
        }
    }
}

impl Namer<'_> {
    fn give(&mut self, var: usize, pool: &[&str]) {
        let numbered = (2..).map(|number| format!("{}{number}", pool[0]));
        let mut names = pool.iter().map(|it| it.to_string()).chain(numbered);
        self.names[var] = names.find(|it| !self.names.contains(it)).unwrap_or_default();
    }

    fn items(&mut self, items: &[Item], is_row: bool) {
        for item in items {
            match item {
                Item::Line(line) => self.line(line, is_row),
                Item::Tagged(forms) => {
                    let untagged = forms.iter().flat_map(|(_, line)| line.singles.clone().skip(1));
                    untagged.for_each(|var| self.give(var, FIELDS));
                }
                Item::Split(first, _, second) => {
                    let after = second.singles.start + 1..second.singles.end;
                    self.line(first, is_row);
                    self.line(&Line { singles: after, ..second.clone() }, is_row);
                }
                Item::Repeat(_, body) => self.items(body, body.len() == 1),
                Item::Frontier => {}
            }
        }
    }

    fn line(&mut self, line: &Line, is_row: bool) {
        let (words, singles) = (self.words, line.singles.clone());
        let has_count = singles.clone().any(|it| self.counts.contains(&it));
        let bounds = |at: usize| &words[singles.start + at].bounds;
        let is_edge = is_row
            && !has_count
            && singles.len() >= 2
            && bounds(0).iter().any(|it| bounds(1).contains(it));
        for (at, var) in singles.clone().enumerate() {
            let (own, is_count) = (&words[var], self.counts.contains(&var));
            let is_integer = own.places == Some((0, 0));
            let is_short_first_line = singles.start == 0 && singles.len() <= 3;
            let pool: &[&str] = match singles.len() {
                1 if is_row && !own.lengths.is_empty() => &["row"],
                _ if own.places.is_none() => TEXTS,
                _ if is_row && is_count => &["k"],
                _ if is_edge && at < EDGE.len() => EDGE[at],
                1 if is_row && line.list.is_none() => LISTS,
                _ if is_row => FIELDS,
                2 if at == 1 && has_count && !is_count && is_integer => &["K", "M", "Q"],
                _ if is_integer && (has_count || (is_short_first_line && at == 0)) => SIZES,
                _ if is_short_first_line && self.names[0] == SIZES[0] => SIZES,
                _ => VALUES,
            };
            self.give(var, pool);
        }
        for vars in line.list.iter().map(|it| it.vars.clone()) {
            for var in vars.clone() {
                let pool = if vars.len() > 1 { FIELDS } else { LISTS };
                self.give(var, if words[var].places.is_none() { TEXTS } else { pool });
            }
        }
    }
}
