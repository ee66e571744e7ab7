//! The search's own representation of a layout, which is small enough to copy and try thousands of
//! times.

use std::ops::Range;

/// The index of a variable, such as "the second number of an edge".
pub type Var = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub items: Vec<Item>,
    pub vars: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Line(Line),
    /// A line whose first word says which form it has, such as a query.
    Tagged(Vec<(Vec<u8>, Line)>),
    /// A line in two parts, of which the second starts with this separator, as in `egg milk : cake`.
    /// One part ends with a list that has no count, and may be empty.
    Split(Line, Vec<u8>, Line),
    Repeat(Times, Vec<Item>),
    /// The end of the part of a layout that has been learned so far.
    Frontier,
}

/// A line of single words, followed by at most one list.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub singles: Range<Var>,
    pub list: Option<List>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// The variables of one element.
    pub vars: Range<Var>,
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
    /// `Linear(var, scale, shift)` is the variable's value times `scale`, plus `shift`.
    Linear(Var, i64, i64),
    Product(Var, Var),
    Sum(Var, Var),
    PowerOfTwo(Var),
    /// `N*(N-1)/2`, where N is the variable's value.
    Pairs(Var),
    /// The length of a row in a triangle that widens: the index of the row, from 0, plus this
    /// number.
    Rising(i64),
    /// The length of a row in a triangle that narrows: the number of rows left, including this one,
    /// plus this number.
    Falling(i64),
    /// An earlier list, in this variable, gives the length of each row.
    Listed(Var),
}

impl Count {
    pub fn vars(self) -> impl Iterator<Item = Var> {
        let (first, second) = match self {
            Self::Linear(it, ..) | Self::PowerOfTwo(it) | Self::Pairs(it) => (Some(it), None),
            Self::Product(a, b) | Self::Sum(a, b) => (Some(a), Some(b)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Item {
    pub fn vars(&self) -> Range<Var> {
        let parts = match self {
            Self::Line(line) => return line.vars(),
            Self::Tagged(forms) => Vec::from_iter(forms.iter().map(|(_, line)| line.vars())),
            Self::Split(first, _, second) => vec![first.vars(), second.vars()],
            Self::Repeat(_, body) => body.iter().map(Self::vars).collect(),
            Self::Frontier => Vec::new(),
        };
        parts.first().zip(parts.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }
}

impl Line {
    pub fn vars(&self) -> Range<Var> {
        self.singles.start..self.list.as_ref().map_or(self.singles.end, |list| list.vars.end)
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
                && count.vars().all(|var| !it.vars().contains(&var))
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
    /// The layout that fits every input: any number of lines of any words.
    pub fn any() -> Self {
        let line = Line { singles: 0..0, list: Some(List { vars: 0..1, count: None }) };
        Self { items: vec![Item::Repeat(Times::UntilEnd, vec![Item::Line(line)])], vars: 1 }
    }

    /// Whether the input is a number of tests followed by just those tests. One-line tests look
    /// like an array, so they count only if `counts_answers` says that each gets an answer line.
    pub fn starts_with_tests(&self, counts_answers: bool) -> bool {
        matches!(&self.items[..], [Item::Line(first), Item::Repeat(Times::Counted(_), body)]
            if first.vars().end == 1 && (body.len() > 1 || counts_answers))
    }

    /// The layouts in which a `repeat` swaps places with equally wide lines before or after it.
    /// They fit the same inputs: "a start and M edges" looks just like "M edges and a goal".
    pub fn moved(&self) -> Vec<Self> {
        moved(&self.items).into_iter().map(|items| Self { items, vars: self.vars }).collect()
    }

    pub fn reads_to_the_end(&self) -> bool {
        matches!(self.items.last(), Some(Item::Repeat(Times::UntilEnd, _)))
    }

    /// For each variable, the earlier single words that its count or its bounds could refer to.
    pub fn visible_vars(&self) -> Vec<Vec<Var>> {
        fn visit_line(line: &Line, visible: &mut Vec<Var>, all: &mut [Vec<Var>]) {
            for (var, earlier) in line.vars().zip(&mut all[line.vars()]) {
                *earlier = visible.iter().copied().chain(line.singles.start..var).collect();
            }
            visible.extend(line.singles.clone());
        }
        fn visit(items: &[Item], mut visible: Vec<Var>, all: &mut [Vec<Var>]) {
            for item in items {
                match item {
                    Item::Line(line) => visit_line(line, &mut visible, all),
                    Item::Tagged(forms) => forms
                        .iter()
                        .for_each(|(_, line)| visit_line(line, &mut visible.clone(), all)),
                    Item::Split(first, _, second) => {
                        visit_line(first, &mut visible.clone(), all);
                        visit_line(second, &mut visible.clone(), all);
                    }
                    Item::Repeat(_, body) => visit(body, visible.clone(), all),
                    Item::Frontier => {}
                }
            }
        }
        let mut all = vec![Vec::new(); self.vars];
        visit(&self.items, Vec::new(), &mut all);
        all
    }
}
