//! A layout in the language of formats, with the kind of each of its names.

use super::layouts::layout::{Count, Item, Layout, Line, Times};
use super::naming;
use super::words::Words;
use crate::edits::lexer::Text;
use crate::format::Format;
use crate::model::{Model, ROOT, Role, Slot, bit};
use crate::number::Number;
use crate::syntax::quoted;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// With the least and the most decimal places.
    Number(usize, usize),
    /// `length` is the count that gives a word's length, if one does.
    Text { length: Option<String>, has_space: bool },
    /// The length of a list or a `repeat` that has no count.
    Length,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// What its bounds are bounds of, such as `N` or `len(S)`.
    pub term: String,
    pub slot: Slot,
    pub kind: Kind,
    /// A larger value makes a larger input.
    pub is_size: bool,
}

pub struct Outline {
    /// The layout's lines, after those of `written as`.
    pub layout: String,
    pub names: Vec<Name>,
    /// The text of `loose`.
    pub kinds: String,
    /// Reads any input that has this layout and these kinds of words.
    pub loose: Format,
    /// The first number counts tests.
    pub has_tests: bool,
}

impl Name {
    pub fn places(&self) -> usize {
        if let Kind::Number(_, most) = self.kind { most } else { 0 }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text { .. })
    }

    /// Whether it needs bounds of its own. A word whose length is counted does not.
    pub fn has_range(&self) -> bool {
        !matches!(self.kind, Kind::Text { length: Some(_), .. })
    }
}

struct Printer<'a> {
    names: &'a [String],
    words: &'a mut [Words],
    text: String,
    /// The slots that are literal words.
    tags: Vec<usize>,
}

fn plus(term: String, more: i64) -> String {
    if more == 0 { term } else { format!("{term}{more:+}") }
}

impl Printer<'_> {
    /// `rows` is the count of the block around it.
    fn count(&self, count: Count, rows: &str) -> String {
        let name = |slot: usize| &self.names[slot];
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Linear(slot, 1, more) => plus(name(slot).clone(), more),
            Count::Linear(slot, times, more) => plus(format!("{times}*{}", name(slot)), more),
            Count::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Count::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Count::PowerOfTwo(slot) => format!("2^{}", name(slot)),
            Count::Pairs(slot) => format!("{0}*({0}-1)/2", name(slot)),
            Count::Rising(more) => plus(naming::COUNTER.into(), more - 1),
            Count::Falling(more) => plus(format!("{rows}-{}", naming::COUNTER), more + 1),
            Count::Listed(slot) => format!("{}[{}]", name(slot), naming::COUNTER),
        }
    }

    fn fields(&mut self, line: &Line, rows: &str) -> Vec<String> {
        let mut fields = self.names[line.singles.clone()].to_vec();
        if let Some(list) = &line.list {
            let (names, words) =
                (self.names[list.slots.clone()].join(" "), &mut self.words[list.slots.start]);
            fields.push(match list.count {
                // Words that nothing counts are a text, whose limit is one of letters.
                None if words.places.is_none() => {
                    words.has_space = true;
                    names
                }
                None => words
                    .sentinels
                    .iter()
                    .fold(format!("{names}[]"), |list, end| format!("{list} {end}")),
                Some(count) if list.slots.len() == 1 => {
                    format!("{names}[{}]", self.count(count, rows))
                }
                Some(count) => format!("({names})[{}]", self.count(count, rows)),
            });
        }
        fields
    }

    /// Whether a blank line has always come before an item. One before each row is the row's.
    fn follows_blank_line(&self, item: &Item) -> bool {
        let slots = item.slots();
        let gaps = match item {
            Item::Line(_) => Vec::from_iter(&self.words[slots.start].gaps),
            Item::Repeat(_, body) if !self.follows_blank_line(&body[0]) => {
                let gaps = self.words[slots.start].gaps.iter();
                gaps.filter(|it| it.0.is_none_or(|before| !slots.contains(&before))).collect()
            }
            _ => Vec::new(),
        };
        !gaps.is_empty() && gaps.iter().all(|it| it.1)
    }

    fn items(&mut self, items: &[Item], indent: &str, rows: &str) {
        for (at, item) in items.iter().enumerate() {
            // The search reads the line that ends a block as a line of its own.
            let is_sentinel = matches!(items[..at].last(), Some(Item::Repeat(Times::Until(_), _)));
            if !is_sentinel && self.follows_blank_line(item) {
                self.text += &format!("{indent}\"\"\n");
            }
            match item {
                Item::Line(_) if is_sentinel => self.tags.extend(item.slots()),
                Item::Line(line) => {
                    let fields = self.fields(line, rows).join(" ");
                    self.text += &format!("{indent}{fields}\n");
                }
                Item::Tagged(forms) => {
                    self.text += &format!("{indent}one of:\n");
                    for (tag, line) in forms {
                        let (mut fields, tag) =
                            (self.fields(line, rows), String::from_utf8_lossy(tag));
                        fields[0] =
                            if Number::read(&tag).is_some() { tag.into() } else { quoted(&tag) };
                        self.tags.push(line.singles.start);
                        self.text += &format!("{indent}    {}\n", fields.join(" "));
                    }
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

impl Outline {
    /// `None` if no format can say the layout, as when it has too many names.
    pub fn new(
        layout: &Layout,
        texts: &[Rc<Text>],
        template: &str,
        counts_answers: bool,
    ) -> Option<Self> {
        let (mut words, has_tests) =
            (Words::of(layout, texts), layout.starts_with_tests(counts_answers));
        let names = naming::names(layout, &words, has_tests);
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
        let named = (0..layout.slots).filter(|it| !printer.tags.contains(it));
        let kinds = Vec::from_iter(named.map(|slot| (&names[slot], kind_of(&printer.words[slot]))));
        let rule = |(name, kind): &(&String, Kind)| match kind {
            Kind::Number(_, 1..) => format!("{name} is real\n"),
            Kind::Text { length, has_space } => {
                let times = length.as_ref().map_or("+".into(), |it| format!("{{{it}}}"));
                format!("{name} is /{}{times}/\n", if *has_space { r"[\S ]" } else { r"\S" })
            }
            _ => String::new(),
        };
        let text = format!("{}{}", printer.text, String::from_iter(kinds.iter().map(rule)));
        let loose = Format::parse_draft(&text).ok()?;
        let names = (0..loose.model.slots.len())
            .filter_map(|slot| name_of(&loose.model, slot, &kinds))
            .collect();
        Some(Self { layout: printer.text, names, kinds: text, loose, has_tests })
    }

    pub fn model(&self) -> &Model {
        &self.loose.model
    }

    /// Whether a name has many values in one test.
    pub fn is_column(&self, name: &Name) -> bool {
        self.model().slots[name.slot].scope != ROOT && !self.model().scope_of(name.slot).is_tests
    }
}

fn name_of(model: &Model, slot: Slot, kinds: &[(&String, Kind)]) -> Option<Name> {
    let (info, text) = (&model.slots[slot], model.slots[slot].name.clone());
    if info.role == Role::Length {
        let (number, scope) =
            model.scopes.iter().enumerate().find(|it| it.1.length == Some(slot))?;
        let lists = model.scopes.iter().filter(|it| it.is_list && it.parent == number);
        let member = scope.slots.iter().chain(lists.flat_map(|it| &it.slots)).next()?;
        let function = if scope.is_list { "len" } else { "rows" };
        let term = format!("{function}({})", model.slots[*member].name);
        return Some(Name { text: term.clone(), term, slot, kind: Kind::Length, is_size: true });
    }
    let kind = kinds.iter().find(|it| *it.0 == text)?.1.clone();
    let term = if info.is_text { format!("len({text})") } else { text.clone() };
    Some(Name { text, term, slot, kind, is_size: info.is_text || model.counts() & bit(slot) != 0 })
}
