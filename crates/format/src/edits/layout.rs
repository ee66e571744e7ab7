//! The grammar of an input: lines, lists on a line, and blocks of lines that repeat.

use std::fmt;
use std::ops::Range;

/// A place in the layout that words fill, such as "the second number of an edge".
pub type Slot = usize;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub items: Vec<Item>,
    pub slots: usize,
    /// True for [`Layout::plain`], which knows only lines and words and so fits any text.
    pub is_plain: bool,
}

#[derive(Clone, Debug)]
pub enum Item {
    Line(Line),
    /// A line whose first word says which form it has, such as a query.
    Tagged(Vec<(Vec<u8>, Line)>),
    Repeat(Times, Vec<Item>),
    /// The end of the part of a layout that has been learned so far.
    Frontier,
}

/// Single words, and then perhaps a list.
#[derive(Clone, Debug)]
pub struct Line {
    pub singles: Range<Slot>,
    pub list: Option<List>,
}

#[derive(Clone, Debug)]
pub struct List {
    /// The slots of one element.
    pub slots: Range<Slot>,
    /// The number of elements, or `None` if the list simply runs to the end of the line.
    pub count: Option<Count>,
}

#[derive(Clone, Debug)]
pub enum Times {
    Counted(Count),
    UntilEnd,
    /// The block repeats until a sentinel line that consists of these words.
    Until(Vec<Vec<u8>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(usize),
    /// `Linear(slot, scale, shift)` is the slot's value times `scale`, plus `shift`.
    Linear(Slot, i64, i64),
    Product(Slot, Slot),
    PowerOfTwo(Slot),
    /// For a triangle that widens: the index of the current row, from 0, plus this shift.
    Rising(i64),
    /// For a triangle that narrows: the rows left, including the current one, plus this shift.
    Falling(i64),
    /// An earlier list, in this slot, gives the length of each row.
    Listed(Slot),
}

impl Count {
    pub fn slots(self) -> impl Iterator<Item = Slot> {
        let (first, second) = match self {
            Self::Linear(slot, ..) | Self::PowerOfTwo(slot) => (Some(slot), None),
            Self::Product(a, b) => (Some(a), Some(b)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Line {
    pub fn end_slot(&self) -> Slot {
        self.list.as_ref().map_or(self.singles.end, |list| list.slots.end)
    }
}

impl Layout {
    pub fn plain() -> Self {
        let line = Line { singles: 0..0, list: Some(List { slots: 0..1, count: None }) };
        Self {
            items: vec![Item::Repeat(Times::UntilEnd, vec![Item::Line(line)])],
            slots: 1,
            is_plain: true,
        }
    }

    /// Whether the input is a number of tests followed by just those tests. One-line tests look
    /// like an array, so they count only if `counts_answers` says that each gets an answer line.
    pub fn starts_with_tests(&self, counts_answers: bool) -> bool {
        matches!(&self.items[..], [Item::Line(first), Item::Repeat(Times::Counted(_), body)]
            if first.end_slot() == 1 && (body.len() > 1 || counts_answers))
    }

    /// For each slot, the earlier single words that are in scope for it.
    pub fn scopes(&self) -> Vec<Vec<Slot>> {
        fn visit_line(line: &Line, visible: &mut Vec<Slot>, scopes: &mut [Vec<Slot>]) {
            for (slot, scope) in
                scopes[..line.end_slot()].iter_mut().enumerate().skip(line.singles.start)
            {
                scope.clone_from(visible);
                visible.push(slot);
            }
            visible.truncate(visible.len() - (line.end_slot() - line.singles.end));
        }
        fn visit(items: &[Item], mut visible: Vec<Slot>, scopes: &mut [Vec<Slot>]) {
            for item in items {
                match item {
                    Item::Line(line) => visit_line(line, &mut visible, scopes),
                    Item::Tagged(forms) => forms
                        .iter()
                        .for_each(|(_, line)| visit_line(line, &mut visible.clone(), scopes)),
                    Item::Repeat(_, body) => visit(body, visible.clone(), scopes),
                    Item::Frontier => {}
                }
            }
        }
        let mut scopes = vec![Vec::new(); self.slots];
        visit(&self.items, Vec::new(), &mut scopes);
        scopes
    }
}

/// For the log: `v0 v1 / v1 times { v2 v3 } / [v4] * v0` is a line of two words, a block of rows
/// that the second word counts, and a list that the first word counts.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&describe(&self.items))
    }
}

fn describe(items: &[Item]) -> String {
    let item = |item: &Item| match item {
        Item::Line(line) => line.to_string(),
        Item::Tagged(forms) => {
            let form =
                |(tag, line): &(Vec<u8>, Line)| format!("\"{}\": {line}", tag.escape_ascii());
            forms.iter().map(form).collect::<Vec<_>>().join(" | ")
        }
        Item::Repeat(Times::Counted(count), body) => {
            format!("{count} times {{ {} }}", describe(body))
        }
        Item::Repeat(Times::UntilEnd, body) => format!("until the end {{ {} }}", describe(body)),
        Item::Repeat(Times::Until(words), body) => {
            format!("until \"{}\" {{ {} }}", words.join(&b' ').escape_ascii(), describe(body))
        }
        Item::Frontier => "...".into(),
    };
    items.iter().map(item).collect::<Vec<_>>().join(" / ")
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |slots: &Range<Slot>| Vec::from_iter(slots.clone().map(|it| format!("v{it}")));
        let list = self.list.as_ref().map(|List { slots, count }| {
            let count = count.map_or("any".into(), |count| count.to_string());
            format!("[{}] * {count}", names(slots).join(" "))
        });
        f.write_str(&[names(&self.singles), Vec::from_iter(list)].concat().join(" "))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(count) => write!(f, "{count}"),
            Self::Linear(slot, 1, 0) => write!(f, "v{slot}"),
            Self::Linear(slot, times, plus) => write!(f, "({times}*v{slot}{plus:+})"),
            Self::Product(a, b) => write!(f, "(v{a}*v{b})"),
            Self::PowerOfTwo(slot) => write!(f, "2^v{slot}"),
            Self::Rising(plus) => write!(f, "(row{plus:+})"),
            Self::Falling(plus) => write!(f, "(rows left{plus:+})"),
            Self::Listed(slot) => write!(f, "v{slot}[row]"),
        }
    }
}
