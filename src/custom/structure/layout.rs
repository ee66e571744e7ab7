//! The grammar of an input: lines, lists on a line, and blocks of lines that repeat.

/// A place in the layout that words fill, such as "the second number of an edge".
pub type Slot = usize;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub items: Vec<Item>,
    pub slots: usize,
    /// It is the layout that fits any text.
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
    pub singles: std::ops::Range<Slot>,
    pub list: Option<List>,
}

#[derive(Clone, Debug)]
pub struct List {
    /// The slots of one element.
    pub slots: std::ops::Range<Slot>,
    /// `None` for as many as the line has.
    pub count: Option<Count>,
}

#[derive(Clone, Debug)]
pub enum Times {
    Counted(Count),
    UntilEnd,
    /// Until a line of these words.
    Until(Vec<Vec<u8>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(usize),
    /// A slot's value times the first number, plus the second.
    Linear(Slot, i64, i64),
    Product(Slot, Slot),
    PowerOfTwo(Slot),
    /// The rows of a triangle: the row's number from 0, plus this.
    Rising(i64),
    /// The rows that are left with this one, plus this.
    Falling(i64),
    /// The element of this slot's list that has the row's number.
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

    /// Whether the first slot counts tests, which are all that follows. Tests of one line look
    /// like an array, unless each gets an answer.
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
