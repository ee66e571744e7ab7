//! Turns a layout that the search found into a schema: the layout in the format language, with a
//! name and a kind (integer, real or text) for each variable.

use super::layouts::layout::{Count, Item, Layout, Line, Times};
use super::naming;
use super::renaming::Renaming;
use super::words::Words;
use crate::edits::lexer::Text;
use crate::format::Format;
use crate::model::{Model, Role, Var, bit};
use crate::number::Number;
use crate::syntax::quoted;
use itertools::Itertools;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A number, with its least and greatest number of decimal places.
    Number(usize, usize),
    /// A text. `length` is the expression that gives its length, if there is one.
    Text { length: Option<String>, has_space: bool },
    /// The length of a list or a `repeat` that has no count.
    Length,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// The expression that the variable's bounds apply to, such as `N` or `len(S)`.
    pub term: String,
    pub var: Var,
    pub kind: Kind,
    /// Whether a larger value makes a larger input.
    pub is_size: bool,
}

pub struct Schema {
    /// The layout's lines, after those of `written as`.
    pub layout: String,
    pub names: Vec<Name>,
    /// The source text from which `loose` is parsed: the layout, plus rules that say whether each
    /// variable is an integer, a real or text.
    pub kinds: String,
    /// A format without bounds. It reads any input that has this layout, with integers, reals and
    /// text in the right places.
    pub loose: Format,
    /// Whether the first number counts tests.
    pub has_tests: bool,
}

impl Name {
    pub fn places(&self) -> usize {
        if let Kind::Number(_, most) = self.kind { most } else { 0 }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text { .. })
    }

    /// Whether the variable needs bounds of its own. A text whose length is given by a count does
    /// not.
    pub fn has_range(&self) -> bool {
        !matches!(self.kind, Kind::Text { length: Some(_), .. })
    }
}

struct Printer<'a> {
    names: &'a [String],
    words: &'a mut [Words],
    text: String,
    /// The variables that are literal words.
    tags: Vec<usize>,
}

fn plus(term: String, more: i64) -> String {
    if more == 0 { term } else { format!("{term}{more:+}") }
}

impl Printer<'_> {
    /// Writes a count as an expression. `rows` is the count of the enclosing `repeat`.
    fn count(&self, count: Count, rows: &str) -> String {
        let name = |var: usize| &self.names[var];
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Linear(var, 1, more) => plus(name(var).clone(), more),
            Count::Linear(var, times, more) => plus(format!("{times}*{}", name(var)), more),
            Count::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Count::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Count::PowerOfTwo(var) => format!("2^{}", name(var)),
            Count::Pairs(var) => format!("{0}*({0}-1)/2", name(var)),
            Count::Rising(more) => plus(naming::COUNTER.into(), more - 1),
            Count::Falling(more) => plus(format!("{rows}-{}", naming::COUNTER), more + 1),
            Count::Listed(var) => format!("{}[{}]", name(var), naming::COUNTER),
        }
    }

    /// Writes a line. If it has a `tag`, that literal takes the place of its first variable.
    fn line(&mut self, indent: &str, line: &Line, tag: Option<&[u8]>, rows: &str) {
        let mut fields = self.names[line.singles.clone()].to_vec();
        if let Some(list) = &line.list {
            let (names, words) =
                (self.names[list.vars.clone()].join(" "), &mut self.words[list.vars.start]);
            fields.push(match list.count {
                // An uncounted list of words is treated as one text with spaces, whose limit is on
                // its letters.
                None if words.places.is_none() => {
                    words.has_space = true;
                    names
                }
                None if words.sentinels.is_empty() => format!("{names}[]"),
                None => format!("{names}[] {}", words.sentinels.iter().join(" ")),
                Some(count) if list.vars.len() == 1 => {
                    format!("{names}[{}]", self.count(count, rows))
                }
                Some(count) => format!("({names})[{}]", self.count(count, rows)),
            });
        }
        if let Some(tag) = tag.map(String::from_utf8_lossy) {
            fields[0] = if Number::read(&tag).is_some() { tag.into() } else { quoted(&tag) };
            self.tags.push(line.singles.start);
        }
        self.text += &format!("{indent}{}\n", fields.join(" "));
    }

    fn split_line(&mut self, indent: &str, first: &Line, separator: &[u8], second: &Line) {
        let fields = |part: &Line| {
            let list = part.list.iter().map(|it| format!("{}[]", self.names[it.vars.start]));
            Vec::from_iter(self.names[part.singles.clone()].iter().cloned().chain(list))
        };
        let (before, mut after) = (fields(first), fields(second));
        after[0] = quoted(&String::from_utf8_lossy(separator));
        self.tags.push(second.singles.start);
        self.text += &format!("{indent}{}\n", [before, after].concat().join(" "));
    }

    /// Whether a blank line comes before this item in every sample. A blank line before every row
    /// of a `repeat` belongs to the row, not to the `repeat`.
    fn follows_blank_line(&self, item: &Item) -> bool {
        let vars = item.vars();
        let gaps = match item {
            Item::Line(_) => Vec::from_iter(&self.words[vars.start].gaps),
            Item::Repeat(_, body) if !self.follows_blank_line(&body[0]) => {
                let gaps = self.words[vars.start].gaps.iter();
                gaps.filter(|it| it.0.is_none_or(|before| !vars.contains(&before))).collect()
            }
            _ => Vec::new(),
        };
        !gaps.is_empty() && gaps.iter().all(|it| it.1)
    }

    fn items(&mut self, items: &[Item], indent: &str, rows: &str) {
        for (at, item) in items.iter().enumerate() {
            // The search reads the sentinel that ends a block as a separate line, but
            // `repeat until` already includes it.
            let is_sentinel = matches!(items[..at].last(), Some(Item::Repeat(Times::Until(_), _)));
            if !is_sentinel && self.follows_blank_line(item) {
                self.text += &format!("{indent}\"\"\n");
            }
            match item {
                Item::Line(_) if is_sentinel => self.tags.extend(item.vars()),
                Item::Line(line) => self.line(indent, line, None, rows),
                Item::Tagged(forms) => {
                    self.text += &format!("{indent}one of:\n");
                    for (tag, line) in forms {
                        self.line(&format!("{indent}    "), line, Some(tag), rows);
                    }
                }
                Item::Split(first, separator, second) => {
                    self.split_line(indent, first, separator, second)
                }
                Item::Repeat(times, body) => self.repeat(times, body, indent),
                Item::Frontier => {}
            }
        }
    }

    fn repeat(&mut self, times: &Times, body: &[Item], indent: &str) {
        let needs_counter = matches!(body, [Item::Line(Line { list: Some(list), .. })]
            if matches!(list.count, Some(Count::Rising(_) | Count::Falling(_) | Count::Listed(_))));
        let rows = match times {
            Times::Counted(count) => self.count(*count, ""),
            Times::UntilEnd => "until end".into(),
            Times::Until(words) => {
                format!("until {}", quoted(&String::from_utf8_lossy(&words.join(&b' '))))
            }
        };
        let counter =
            if needs_counter { format!("{} from 1 to ", naming::COUNTER) } else { String::new() };
        self.text += &format!("{indent}repeat {counter}{rows}:\n");
        self.items(body, &format!("{indent}    "), &rows);
    }
}

impl Schema {
    /// Names the variables of a layout, and writes it in the format language. `None` if that
    /// language cannot express the layout, as when it has too many variables.
    pub fn new(
        layout: &Layout,
        texts: &[Rc<Text>],
        template: &str,
        counts_answers: bool,
        renaming: &Renaming,
    ) -> Option<Self> {
        let mut words = Words::of(layout, texts);
        let has_tests = layout.starts_with_tests(counts_answers);
        let names = naming::names(layout, &words, has_tests);
        let names = Vec::from_iter(names.iter().map(|it| renaming.new_name(it).to_owned()));
        let mut printer =
            Printer { names: &names, words: &mut words, text: template.into(), tags: Vec::new() };
        printer.items(&layout.items, "", "");
        let kind_of = |words: &Words| match words.places {
            Some((least, most)) => Kind::Number(least, most),
            None => Kind::Text {
                length: words.lengths.first().map(|&it| printer.count(it, "")),
                has_space: words.has_space,
            },
        };
        let named = (0..layout.vars).filter(|it| !printer.tags.contains(it));
        let kinds = Vec::from_iter(named.map(|var| (&names[var], kind_of(&printer.words[var]))));
        let rule = |(name, kind): &(&String, Kind)| match kind {
            Kind::Number(_, 1..) => format!("{name} is real\n"),
            Kind::Text { length, has_space } => {
                let times = length.as_ref().map_or("+".into(), |it| format!("{{{it}}}"));
                format!("{name} is /{}{times}/\n", if *has_space { r"[\S ]" } else { r"\S" })
            }
            _ => String::new(),
        };
        let text = format!("{}{}", printer.text, String::from_iter(kinds.iter().map(rule)));
        let loose = Format::parse_unbounded(&text).ok()?;
        let vars = 0..loose.model.vars.len();
        let names = vars.filter_map(|var| name_of(&loose.model, var, &kinds)).collect();
        Some(Self { layout: printer.text, names, kinds: text, loose, has_tests })
    }

    pub fn model(&self) -> &Model {
        &self.loose.model
    }

    /// Whether a variable has many values within one test, as a list does.
    pub fn is_column(&self, name: &Name) -> bool {
        self.model().is_column(name.var)
    }
}

fn name_of(model: &Model, var: Var, kinds: &[(&String, Kind)]) -> Option<Name> {
    let (info, text) = (&model.vars[var], model.vars[var].name.clone());
    if info.role == Role::Length {
        let (number, block) =
            model.blocks.iter().enumerate().find(|it| it.1.length == Some(var))?;
        let lists = model.blocks.iter().filter(|it| it.is_list && it.parent == number);
        let member = block.vars.iter().chain(lists.flat_map(|it| &it.vars)).next()?;
        let of_list = if model.vars[*member].is_text { "words" } else { "len" };
        let function = if block.is_list { of_list } else { "rows" };
        let term = format!("{function}({})", model.vars[*member].name);
        return Some(Name { text: term.clone(), term, var, kind: Kind::Length, is_size: true });
    }
    let kind = kinds.iter().find(|it| *it.0 == text)?.1.clone();
    let term = if info.is_text { format!("len({text})") } else { text.clone() };
    Some(Name { text, term, var, kind, is_size: info.is_text || model.counts() & bit(var) != 0 })
}
