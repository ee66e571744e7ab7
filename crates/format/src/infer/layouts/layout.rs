//! A layout as the search holds it: small enough to copy and to try by the thousand.

use std::ops::Range;

/// A place in the layout that words fill, such as "the second number of an edge".
pub type Slot = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub items: Vec<Item>,
    pub slots: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Line(Line),
    /// A line whose first word says which form it has, such as a query.
    Tagged(Vec<(Vec<u8>, Line)>),
    Repeat(Times, Vec<Item>),
    /// The end of the part of a layout that has been learned so far.
    Frontier,
}

/// Single words, and then perhaps a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub singles: Range<Slot>,
    pub list: Option<List>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// The slots of one element.
    pub slots: Range<Slot>,
    /// The number of elements, or `None` if the list simply runs to the end of the line.
    pub count: Option<Count>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Times {
    Counted(Count),
    UntilEnd,
    /// The block repeats until a sentinel line that consists of these words.
    Until(Vec<Vec<u8>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Fixed(usize),
    /// `Linear(slot, scale, shift)` is the slot's value times `scale`, plus `shift`.
    Linear(Slot, i64, i64),
    Product(Slot, Slot),
    Sum(Slot, Slot),
    PowerOfTwo(Slot),
    /// The pairs among so many things.
    Pairs(Slot),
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
            Self::Linear(it, ..) | Self::PowerOfTwo(it) | Self::Pairs(it) => (Some(it), None),
            Self::Product(a, b) | Self::Sum(a, b) => (Some(a), Some(b)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Item {
    pub fn slots(&self) -> Range<Slot> {
        let parts = match self {
            Self::Line(line) => return line.singles.start..line.end_slot(),
            Self::Tagged(forms) => {
                Vec::from_iter(forms.iter().map(|(_, line)| line.singles.start..line.end_slot()))
            }
            Self::Repeat(_, body) => body.iter().map(Self::slots).collect(),
            Self::Frontier => Vec::new(),
        };
        parts.first().zip(parts.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }
}

impl Line {
    pub fn end_slot(&self) -> Slot {
        self.list.as_ref().map_or(self.singles.end, |list| list.slots.end)
    }
}

fn moved(items: &[Item]) -> Vec<Vec<Item>> {
    let width = |item: &Item| match item {
        Item::Line(Line { singles, list: None }) => Some(singles.len()),
        _ => None,
    };
    let mut all = Vec::new();
    for (at, item) in items.iter().enumerate() {
        let Item::Repeat(times, body) = item else { continue };
        let with = |item| [&items[..at], &[item], &items[at + 1..]].concat();
        all.extend(moved(body).into_iter().map(|body| with(Item::Repeat(times.clone(), body))));
        let (Times::Counted(count), [row]) = (times, &body[..]) else { continue };
        let is_like = |it: &&Item| {
            width(row).is_some()
                && width(it) == width(row)
                && count.slots().all(|slot| !it.slots().contains(&slot))
        };
        let first = at - items[..at].iter().rev().take_while(is_like).count();
        let last = at + items[at + 1..].iter().take_while(is_like).count();
        for place in (first..=last).rev().filter(|&it| it != at) {
            let mut items = with(row.clone());
            items[place] = Item::Repeat(times.clone(), vec![items[place].clone()]);
            all.push(items);
        }
    }
    all
}

impl Layout {
    /// Any lines of any words.
    pub fn any() -> Self {
        let line = Line { singles: 0..0, list: Some(List { slots: 0..1, count: None }) };
        Self { items: vec![Item::Repeat(Times::UntilEnd, vec![Item::Line(line)])], slots: 1 }
    }

    /// Whether the input is a number of tests followed by just those tests. One-line tests look
    /// like an array, so they count only if `counts_answers` says that each gets an answer line.
    pub fn starts_with_tests(&self, counts_answers: bool) -> bool {
        matches!(&self.items[..], [Item::Line(first), Item::Repeat(Times::Counted(_), body)]
            if first.end_slot() == 1 && (body.len() > 1 || counts_answers))
    }

    /// The layouts in which a block changes places with the like lines before or after it.
    /// They read the same inputs, as "a start and M edges" does those of "M edges and a goal".
    pub fn moved(&self) -> Vec<Self> {
        moved(&self.items).into_iter().map(|items| Self { items, slots: self.slots }).collect()
    }

    pub fn reads_to_the_end(&self) -> bool {
        matches!(self.items.last(), Some(Item::Repeat(Times::UntilEnd, _)))
    }

    /// For each slot, the earlier single words that are in scope for it.
    pub fn scopes(&self) -> Vec<Vec<Slot>> {
        fn visit_line(line: &Line, visible: &mut Vec<Slot>, scopes: &mut [Vec<Slot>]) {
            let own = line.singles.start..line.end_slot();
            for (slot, scope) in own.clone().zip(&mut scopes[own]) {
                *scope = visible.iter().copied().chain(line.singles.start..slot).collect();
            }
            visible.extend(line.singles.clone());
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
