//! Searches for the simplest layout that reads every sample to its end.
//!
//! A layout grows at its frontier, item by item. All samples are read up to the frontier, and what
//! lies there suggests the next items. A block is tested in full when it is closed.

use super::document::{Document, Reader, Stop};
use super::layout::{Count, Item, Layout, Line, List, Slot, Times};
use super::lexer::Text;
use crate::interrupt;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

/// The search looks at this many samples, and then at each that its result does not read.
const FIRST_SAMPLES: usize = 16;
/// The lines that one search may read.
const WORK: usize = 30_000_000;
/// How much longer, and up to what cost, counts are looked for once a loose layout fits.
const WORK_AFTER_LOOSE: usize = 3_000_000;
const COST_AFTER_LOOSE: u32 = 130;
const MAX_DEPTH: usize = 2;
/// Counts are looked for among this many of the latest single words, and the first few.
const NEAR_SLOTS: usize = 8;

// What each item adds to a layout's cost. Whatever leaves a length unexplained is dear.
const LINE: u32 = 10;
const REPEAT: u32 = 6;
const BLOCK: u32 = 12;
const TAGS: u32 = 20;
const UNCOUNTED_LIST: u32 = 45;
const UNCOUNTED_REPEAT: u32 = 50;
const FIXED_REPEAT: u32 = 30;

/// Generators have bugs too, so one text in this many may go unread, but never the failing one.
const OUTLIERS: usize = 100;

pub fn layout(texts: &[Rc<Text>], failing: &Rc<Text>, has_validator: bool) -> Option<Layout> {
    // Small samples are cheap to read, but the smallest are too alike to tell layouts apart.
    let cheap = texts.iter().take_while(|text| text.lines() <= 300).count().max(texts.len().min(3));
    let mut chosen: Vec<_> = texts[..cheap]
        .iter()
        .step_by(cheap.div_ceil(FIRST_SAMPLES).max(1))
        .map(|it| &**it)
        .collect();
    for _ in 0..8 {
        let layout = search(&chosen, has_validator)?;
        let unread: Vec<_> =
            texts.iter().filter(|text| Document::parse(&layout, text).is_none()).collect();
        match unread.iter().find(|text| Rc::ptr_eq(text, failing)) {
            None if unread.len() <= texts.len() / OUTLIERS => return Some(layout),
            failing => chosen.push(failing.unwrap_or(&unread[0])),
        }
    }
    None
}

/// An unfinished layout.
#[derive(Clone, Default)]
struct Draft {
    items: Vec<Item>,
    /// The blocks that are still open, outermost first, each with the slots in scope before it.
    open: Vec<(Times, Vec<Item>, usize)>,
    slots: usize,
    visible: Vec<Slot>,
    /// The slots that count the lines of something.
    used: Vec<Slot>,
    cost: u32,
}

impl Draft {
    fn layout(&self) -> Layout {
        let wrap = |inner, (times, body, _): &(Times, Vec<Item>, _)| {
            Item::Repeat(times.clone(), [&body[..], &[inner]].concat())
        };
        let last = self.open.iter().rev().fold(Item::Frontier, wrap);
        Layout { items: [&self.items[..], &[last]].concat(), slots: self.slots, is_plain: false }
    }

    /// It has a run of like lines that nothing counts, among which a count may hide.
    fn is_loose(&self) -> bool {
        self.items.iter().any(|item| {
            matches!(item, Item::Repeat(Times::UntilEnd | Times::Until(_), body) if body.len() == 1)
        })
    }

    fn body(&mut self) -> &mut Vec<Item> {
        self.open.last_mut().map_or(&mut self.items, |(_, body, _)| body)
    }

    fn with(&self, item: Item, cost: u32) -> Self {
        let mut next = Self { cost: self.cost + cost, ..self.clone() };
        match &item {
            Item::Line(line) => {
                next.slots = line.end_slot();
                next.visible.extend(line.singles.clone());
            }
            Item::Tagged(forms) => {
                next.slots = forms.last().map_or(self.slots, |(_, line)| line.end_slot())
            }
            _ => {}
        }
        next.body().push(item);
        next
    }

    fn opened(&self, times: Times, cost: u32) -> Self {
        let mut next = Self { cost: self.cost + cost, ..self.clone() };
        if let Times::Counted(count) = times {
            next.cost += 3 * count.slots().filter(|slot| self.used.contains(slot)).count() as u32;
            next.used.extend(count.slots());
        }
        next.open.push((times, Vec::new(), self.visible.len()));
        next
    }

    fn closed(mut self) -> Option<Self> {
        let (times, body, visible) = self.open.pop()?;
        self.visible.truncate(visible);
        self.body().push(Item::Repeat(times, body));
        Some(self)
    }

    /// The counts that words in scope could give, with their costs. `more` are on the current line.
    fn counts(&self, more: usize) -> Vec<(Count, u32)> {
        let is_near = |&(at, _): &(usize, _)| at < 3 || at + NEAR_SLOTS >= self.visible.len();
        let near = self.visible.iter().copied().enumerate().filter(is_near).map(|(_, slot)| slot);
        let slots: Vec<_> = near.chain(self.slots..self.slots + more).collect();
        let mut counts = Vec::new();
        for (at, &slot) in slots.iter().enumerate() {
            let linear = [
                (1, 0, 0),
                (1, -1, 2),
                (2, 0, 4),
                (1, 1, 4),
                (3, 0, 7),
                (2, -1, 7),
                (2, 1, 7),
                (1, -2, 7),
                (4, 0, 7),
            ];
            counts.extend(
                linear.map(|(scale, shift, cost)| (Count::Linear(slot, scale, shift), cost)),
            );
            counts.extend(slots[..=at].iter().map(|&other| (Count::Product(other, slot), 7)));
            counts.push((Count::PowerOfTwo(slot), 9));
        }
        counts.sort_by_key(|&(_, cost)| cost);
        counts
    }
}

struct Search<'a> {
    texts: &'a [&'a Text],
    has_validator: bool,
    work: usize,
}

fn search(texts: &[&Text], has_validator: bool) -> Option<Layout> {
    let mut search = Search { texts, has_validator, work: 0 };
    let mut drafts = vec![Draft::default()];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let (mut loose, mut work) = (None, WORK);
    while let Some(Reverse((cost, number))) = queue.pop() {
        let is_enough = search.work >= work || (loose.is_some() && cost > COST_AFTER_LOOSE);
        if is_enough || interrupt::requested() {
            break;
        }
        let draft = std::mem::take(&mut drafts[number]);
        let Some(readers) = search.frontier(&draft) else { continue };
        let at_end = readers.iter().filter(|reader| reader.line == reader.text.lines()).count();
        if draft.open.is_empty() && at_end == readers.len() {
            let (is_loose, has_counts) = (draft.is_loose(), !draft.used.is_empty());
            let layout = Layout { items: draft.items, slots: draft.slots, is_plain: false };
            if !is_loose && (has_counts || loose.is_none()) {
                return Some(layout);
            }
            loose.get_or_insert(layout);
            work = work.min(search.work + WORK_AFTER_LOOSE);
            continue;
        }
        for next in search.extensions(&draft, &readers) {
            search.work += 100;
            queue.push(Reverse((next.cost, drafts.len())));
            drafts.push(next);
        }
    }
    loose
}

impl<'a> Search<'a> {
    /// The readers of the samples that reach the frontier, or `None` if one does not fit the draft.
    fn frontier(&mut self, draft: &Draft) -> Option<Vec<Reader<'a>>> {
        let layout = draft.layout();
        let mut readers = Vec::new();
        for text in self.texts {
            let mut reader = Reader::new(&layout, text, false);
            let stop = reader.items(&layout.items);
            self.work += 20 + reader.line;
            match stop {
                Err(Stop::Frontier) => readers.push(reader),
                Err(Stop::Mismatch) => return None,
                Err(Stop::Hidden) | Ok(()) => {}
            }
        }
        (!readers.is_empty()).then_some(readers)
    }

    fn extensions(&mut self, draft: &Draft, readers: &[Reader<'a>]) -> Vec<Draft> {
        let mut next: Vec<_> = lines(draft, readers)
            .into_iter()
            .map(|(line, cost)| draft.with(Item::Line(line), cost))
            .collect();
        // A block of one line is made in one step below, and is tested at once.
        let is_block = |body: &[Item]| body.len() > 1 || matches!(body, [Item::Repeat(..)]);
        if draft.open.last().is_some_and(|(_, body, _)| is_block(body)) {
            next.extend(draft.clone().closed());
        }
        for (times, cost) in repetitions(draft, readers) {
            // An open block is tested on its first row alone, so unlikely ones would swamp the search.
            let oddness = if matches!(times, Times::Counted(_)) { 8 * (cost - REPEAT) } else { 0 };
            let block = BLOCK + oddness.min(40) + 15 * draft.open.len() as u32;
            let opened = draft.opened(times, cost);
            let Some(first_rows) = self.frontier(&opened) else { continue };
            let fitting: Vec<_> = (rows(&opened, &first_rows).into_iter())
                .filter_map(|(row, cost)| opened.with(row, cost).closed())
                .filter(|closed| !self.is_blind_guess(closed) && self.frontier(closed).is_some())
                .collect();
            next.extend(fitting.into_iter().take(3));
            if draft.open.len() < MAX_DEPTH {
                next.push(Draft { cost: opened.cost + block, ..opened });
            }
        }
        next
    }

    /// "Any lines of any numbers" fits everything, and deleting by it breaks counts that it missed.
    fn is_blind_guess(&self, draft: &Draft) -> bool {
        let last = draft.items.last().filter(|_| draft.open.is_empty());
        let Some(Item::Repeat(Times::UntilEnd | Times::Until(_), body)) = last else {
            return false;
        };
        let is_free = matches!(
            &body[..],
            [Item::Line(Line { list: Some(List { count: None, .. }), .. })] | [Item::Tagged(_)]
        );
        // Before a sentinel, tags are commands.
        let is_commands = matches!(last, Some(Item::Repeat(Times::Until(_), _)))
            && matches!(body[..], [Item::Tagged(_)]);
        is_free
            && !is_commands
            && (self.has_validator || self.texts.iter().all(|text| text.integer(0).is_some()))
    }
}

fn repetitions(draft: &Draft, readers: &[Reader<'_>]) -> Vec<(Times, u32)> {
    let left = |reader: &Reader<'_>| reader.text.lines() - reader.line;
    // One more than the lines, since a triangle's empty row is not a line.
    let fits = |count| {
        readers
            .iter()
            .all(|reader| reader.count(count).is_some_and(|rows| rows <= left(reader) + 1))
    };
    let is_plural = |count| readers.iter().any(|reader| reader.count(count) > Some(1));
    let counts = draft.counts(0).into_iter().filter(|&(count, _)| fits(count) && is_plural(count));
    let mut all: Vec<_> =
        counts.map(|(count, cost)| (Times::Counted(count), REPEAT + cost)).collect();

    let same_form = |reader: &Reader<'_>| {
        let form = |line| {
            let words = reader.text.line(line);
            (words.len(), reader.text.words.get(words.start).map(|it| it.number.is_some()))
        };
        (reader.line..reader.text.lines())
            .take_while(|&line| form(line) == form(reader.line))
            .count()
    };
    let least = readers.iter().map(same_form).min().unwrap_or(0);
    let is_constant = readers.iter().all(|reader| same_form(reader) == least);
    if least >= 4 && (is_constant || !draft.open.is_empty()) && readers.len() > 1 {
        all.push((Times::Counted(Count::Fixed(least)), FIXED_REPEAT));
    }
    let last_line = |reader: &Reader<'_>| {
        let text = reader.text;
        text.line(text.lines().saturating_sub(1))
            .map(|word| text.word(word).to_vec())
            .collect::<Vec<_>>()
    };
    let sentinel = last_line(&readers[0]);
    let looks_final = readers.len() > 2
        || sentinel.iter().all(|word| matches!(&word[..], b"0" | b"-1" | b"#" | b"END"));
    if looks_final
        && sentinel.len() <= 6
        && readers.iter().all(|reader| last_line(reader) == sentinel)
    {
        all.push((Times::Until(sentinel), REPEAT + 10));
    }
    if draft.open.is_empty() {
        all.push((Times::UntilEnd, UNCOUNTED_REPEAT));
    }
    all
}

/// The forms that the lines at the frontier could have, the likeliest first.
fn lines(draft: &Draft, readers: &[Reader<'_>]) -> Vec<(Line, u32)> {
    let width = |reader: &Reader<'_>| reader.text.line(reader.line).len();
    let (first, narrowest) = (draft.slots, readers.iter().map(width).min().unwrap_or(0));
    let list = |singles: usize, per_element: usize, count| Line {
        singles: first..first + singles,
        list: Some(List { slots: first + singles..first + singles + per_element, count }),
    };
    let mut lines = Vec::new();
    for singles in 0..=narrowest.min(3) {
        for (count, cost) in draft.counts(singles) {
            let fits = |reader: &Reader<'_>| match reader.count(count) {
                Some(0) if singles == 0 => true,
                length => length == Some(width(reader) - singles),
            };
            if readers.iter().all(fits)
                && readers.iter().any(|reader| reader.count(count) > Some(0))
            {
                let line = match count {
                    Count::Linear(slot, scale, 0) => {
                        list(singles, scale as usize, Some(Count::Linear(slot, 1, 0)))
                    }
                    _ => list(singles, 1, Some(count)),
                };
                lines.push((line, LINE + cost + singles as u32));
            }
        }
    }
    if narrowest > 0 && readers.iter().all(|reader| width(reader) == narrowest) {
        // The longer a line, the less likely that a count matches its length by chance.
        lines.push(match narrowest {
            ..=8 => (
                Line { singles: first..first + narrowest, list: None },
                LINE + narrowest as u32 - 1,
            ),
            _ => (list(0, 1, Some(Count::Fixed(narrowest))), LINE + 20),
        });
    }
    if narrowest > 0 {
        lines.push((list(0, 1, None), UNCOUNTED_LIST));
    }
    lines.sort_by_key(|&(_, cost)| cost);
    lines
}

/// The forms that every row of a block of single lines could have. `readers` are at its first row.
fn rows(draft: &Draft, readers: &[Reader<'_>]) -> Vec<(Item, u32)> {
    let mut rows: Vec<_> =
        lines(draft, readers).into_iter().map(|(line, cost)| (Item::Line(line), cost)).collect();
    let first = draft.slots;
    for count in [Count::Rising(1), Count::Rising(0), Count::Falling(0), Count::Falling(-1)] {
        let list = Some(List { slots: first..first + 1, count: Some(count) });
        rows.push((Item::Line(Line { singles: first..first, list }), LINE + 8));
    }
    rows.extend(tagged(draft, readers));
    rows.sort_by_key(|&(_, cost)| cost);
    rows
}

/// Rows whose first word is one of a few, and decides how many follow.
fn tagged(draft: &Draft, readers: &[Reader<'_>]) -> Option<(Item, u32)> {
    let mut widths = BTreeMap::new();
    let (mut rows, mut seconds) = (0, std::collections::BTreeSet::new());
    for reader in readers {
        let end = match draft.open.last()?.0 {
            Times::Counted(count) => reader.line + reader.count(count)?,
            Times::UntilEnd => reader.text.lines(),
            Times::Until(_) => reader.text.lines() - 1,
        };
        for words in (reader.line..end.min(reader.text.lines()).min(reader.line + 1000))
            .map(|line| reader.text.line(line))
        {
            if *widths.entry(reader.text.word(words.start)).or_insert(words.len()) != words.len()
                || widths.len() > 12
            {
                return None;
            }
            seconds.extend(words.skip(1).map(|word| reader.text.word(word)));
            rows += 1;
        }
    }
    // Even at one width, each kind of query has rules of its own.
    let is_one_width = widths.values().min() == widths.values().max();
    let is_few = (2..=4).contains(&widths.len()) && rows >= 20 && seconds.len() >= 3 * widths.len();
    let cost = if is_one_width { is_few.then_some(LINE - 1)? } else { TAGS };
    let mut slots = draft.slots;
    let form = |(tag, width): (&[u8], usize)| {
        slots += width;
        (tag.to_vec(), Line { singles: slots - width..slots, list: None })
    };
    Some((Item::Tagged(widths.into_iter().map(form).collect()), cost))
}
