//! A layout that is being learned, and the items that could come next in it.

use super::layout::{Count, Item, Layout, Line, List, Slot, Times};
use super::reader::Reader;
use std::collections::BTreeMap;

/// A count is looked for among this many of the latest single words, and among the first three.
const NEAR_SLOTS: usize = 8;
const FEW_SAMPLES: usize = 4;
const SENTINEL_WORDS: usize = 6;
const QUERY_WORDS: usize = 10;
/// A name and its numbers are single words, if they are no more than this.
const RECORD_WORDS: usize = 16;

// What each item adds to a layout's cost. Items that leave a length unexplained cost the most.
pub const LINE: u32 = 10;
pub const REPEAT: u32 = 6;
pub const BLOCK: u32 = 12;
pub const TAGS: u32 = 20;
pub const UNCOUNTED_LIST: u32 = 45;
pub const UNCOUNTED_REPEAT: u32 = 50;
pub const FIXED_REPEAT: u32 = 30;
/// More than a second block costs, since two blocks can have rules of their own.
const SUM: u32 = 28;
/// A line of words that are no numbers is most often a text, which needs no count.
const TEXT: u32 = 22;

/// The counts of the form `factor*N + shift` that are tried, each as (factor, shift, cost).
const LINEAR_COUNTS: [(i64, i64, u32); 9] = [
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

/// An unfinished layout.
#[derive(Clone, Default)]
pub struct Partial {
    pub items: Vec<Item>,
    /// The blocks still open, outermost first, each with the length of `visible` when it opened.
    pub open: Vec<(Times, Vec<Item>, usize)>,
    pub slots: usize,
    pub visible: Vec<Slot>,
    /// The slots that already count the rows of a block.
    pub used: Vec<Slot>,
    pub cost: u32,
}

impl Partial {
    pub fn layout(&self) -> Layout {
        let wrap = |inner, (times, body, _): &(Times, Vec<Item>, _)| {
            Item::Repeat(times.clone(), [&body[..], &[inner]].concat())
        };
        let last = self.open.iter().rev().fold(Item::Frontier, wrap);
        Layout { items: [&self.items[..], &[last]].concat(), slots: self.slots }
    }

    /// Whether the layout has an uncounted run of like lines, one of which may really be a count.
    pub fn is_loose(&self) -> bool {
        self.items.iter().any(|item| {
            matches!(item, Item::Repeat(Times::UntilEnd | Times::Until(_), body) if body.len() == 1)
        })
    }

    pub fn body(&mut self) -> &mut Vec<Item> {
        self.open.last_mut().map_or(&mut self.items, |(_, body, _)| body)
    }

    pub fn with(&self, item: Item, cost: u32) -> Self {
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

    pub fn opened(&self, times: Times, cost: u32) -> Self {
        let mut next = Self { cost: self.cost + cost, ..self.clone() };
        if let Times::Counted(count) = times {
            next.cost += 3 * count.slots().filter(|slot| self.used.contains(slot)).count() as u32;
            // Blocks mostly come in the order of their counts.
            next.cost +=
                count.slots().filter(|slot| self.used.iter().any(|used| used > slot)).count()
                    as u32;
            next.used.extend(count.slots());
        }
        next.open.push((times, Vec::new(), self.visible.len()));
        next
    }

    pub fn closed(mut self) -> Option<Self> {
        let (times, body, visible) = self.open.pop()?;
        self.visible.truncate(visible);
        self.body().push(Item::Repeat(times, body));
        Some(self)
    }

    /// The counts that words in scope could give, cheapest first. The first `more` words of the
    /// current line are in scope too.
    pub fn counts(&self, more: usize) -> Vec<(Count, u32)> {
        let is_near = |&(at, _): &(usize, _)| at < 3 || at + NEAR_SLOTS >= self.visible.len();
        let near = self.visible.iter().copied().enumerate().filter(is_near).map(|(_, slot)| slot);
        let slots: Vec<_> = near.chain(self.slots..self.slots + more).collect();
        let mut counts = Vec::new();
        for (at, &slot) in slots.iter().enumerate() {
            counts.extend(
                LINEAR_COUNTS.map(|(by, shift, cost)| (Count::Linear(slot, by, shift), cost)),
            );
            counts.extend(slots[..=at].iter().map(|&other| (Count::Product(other, slot), 7)));
            counts.extend(
                slots[at.saturating_sub(2)..at].iter().map(|&other| (Count::Sum(other, slot), SUM)),
            );
            counts.extend([(Count::PowerOfTwo(slot), 9), (Count::Pairs(slot), 9)]);
        }
        // Within a test, a number of its own is a likelier count than the number of tests.
        if let Some((Times::Counted(tests), _, _)) = self.open.first().filter(|it| !it.1.is_empty())
        {
            let is_of_tests = |count: Count| count.slots().any(|it| tests.slots().eq([it]));
            counts.iter_mut().filter(|it| is_of_tests(it.0)).for_each(|it| it.1 += 5);
        }
        counts.sort_by_key(|&(_, cost)| cost);
        counts
    }
}

pub fn repetitions(partial: &Partial, readers: &[Reader<'_>]) -> Vec<(Times, u32)> {
    let left = |reader: &Reader<'_>| reader.text.lines() - reader.line;
    // Allow one row more than there are lines, since a triangle's empty row takes no line.
    let fits = |count| {
        readers
            .iter()
            .all(|reader| reader.count(count).is_some_and(|rows| rows <= left(reader) + 1))
    };
    let is_plural = |count| readers.iter().any(|reader| reader.count(count) > Some(1));
    // A few samples may all have a single test, and then only the programs can tell it from none.
    // Of tests, only the first has been read so far.
    let may_be_single = |count| {
        matches!(count, Count::Linear(_, 1, 0))
            && partial.open.iter().all(|it| !it.1.is_empty())
            && readers.len() <= FEW_SAMPLES
            && readers.iter().any(|it| it.count(count) == Some(1))
    };
    let counts = partial.counts(0).into_iter();
    let counts =
        counts.filter(|&(count, _)| fits(count) && (is_plural(count) || may_be_single(count)));
    // Such rows are far more often two parts that look alike, as M edges and a goal do.
    let cost_of = |count, cost| match count {
        Count::Linear(_, 1, 1) => SUM,
        Count::Linear(_, 2, -1) => SUM + 6,
        Count::Linear(_, 2, 1) => SUM + 20,
        _ => cost,
    };
    let mut all: Vec<_> = counts
        .map(|(count, cost)| (Times::Counted(count), REPEAT + cost_of(count, cost)))
        .collect();

    let same_form = |reader: &Reader<'_>| reader.text.like_lines(reader.line);
    let least = readers.iter().map(same_form).min().unwrap_or(0);
    let is_constant = readers.iter().all(|reader| same_form(reader) == least);
    if least >= 4 && (is_constant || !partial.open.is_empty()) && readers.len() > 1 {
        all.push((Times::Counted(Count::Fixed(least)), FIXED_REPEAT));
    }
    // A sentinel is short, so one word more than the longest is enough to tell.
    let last_line = |reader: &Reader<'_>| {
        let text = reader.text;
        text.line(text.lines().saturating_sub(1))
            .take(SENTINEL_WORDS + 1)
            .map(|word| text.word(word).to_vec())
            .collect::<Vec<_>>()
    };
    let sentinel = last_line(&readers[0]);
    let looks_final = sentinel.iter().all(|word| matches!(&word[..], b"0" | b"-1" | b"#" | b"END"));
    if (looks_final || readers.len() > 2)
        && sentinel.len() <= SENTINEL_WORDS
        && readers.iter().all(|reader| last_line(reader) == sentinel)
    {
        let is_telling = looks_final && readers.len() > 1 && partial.slots == 0;
        all.push((Times::Until(sentinel), if is_telling { 0 } else { REPEAT + 10 }));
    }
    if partial.open.is_empty() {
        all.push((Times::UntilEnd, UNCOUNTED_REPEAT));
    }
    all
}

/// The forms that the lines at the frontier could have, the likeliest first.
pub fn lines(partial: &Partial, readers: &[Reader<'_>]) -> Vec<(Line, u32)> {
    let width = |reader: &Reader<'_>| reader.text.line(reader.line).len();
    let (first, narrowest) = (partial.slots, readers.iter().map(width).min().unwrap_or(0));
    let list = |singles: usize, per_element: usize, count| Line {
        singles: first..first + singles,
        list: Some(List { slots: first + singles..first + singles + per_element, count }),
    };
    let mut lines = Vec::new();
    for singles in 0..=narrowest.min(3) {
        for (count, cost) in partial.counts(singles) {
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
                // If the line is short and equally wide in every sample, the count may match by
                // chance. Of very few samples that is only assumed where a list would be odd.
                let is_constant = readers.iter().all(|it| width(it) == narrowest);
                let is_odd = match singles {
                    0 => narrowest <= 2 && partial.open.last().is_some_and(|it| it.1.is_empty()),
                    _ => narrowest == singles + 1 || count.slots().all(|it| it < first),
                };
                // Of several tests, only the first has been read so far.
                let is_in_test = partial.open.last().is_some_and(|it| !it.1.is_empty());
                let doubt = match is_constant && narrowest <= 8 {
                    true if readers.len() > 2 && !is_in_test => 20,
                    true if readers.len() > 2 || is_odd => 8,
                    _ => 0,
                };
                // An empty list fits anywhere, so a few samples say little for it.
                let is_absent = |it: &Reader<'_>| singles == 0 && it.count(count) == Some(0);
                let luck =
                    6 * u32::from(readers.len() <= FEW_SAMPLES && readers.iter().any(is_absent));
                lines.push((line, LINE + cost + singles as u32 + doubt + luck));
            }
        }
    }
    if narrowest > 0 && readers.iter().all(|reader| width(reader) == narrowest) {
        // A fixed width costs more the longer the line is, because a count is then less likely to
        // match that width by chance.
        let is_counted = !lines.is_empty();
        let is_record = |it: &Reader<'_>| {
            let mut kinds = it.text.line(it.line).map(|word| it.text.number(word).is_some());
            narrowest <= RECORD_WORDS && kinds.next() == Some(false) && kinds.all(|it| it)
        };
        lines.push(if narrowest <= 8 || readers.iter().all(is_record) {
            let singles = first..first + narrowest;
            (Line { singles, list: None }, LINE + narrowest.min(8) as u32 - 1)
        } else {
            (list(0, 1, Some(Count::Fixed(narrowest))), LINE + if is_counted { 20 } else { 7 })
        });
    }
    if narrowest > 0 {
        let is_text = |it: &Reader<'_>| {
            it.text.line(it.line).take(8).all(|word| it.text.number(word).is_none())
        };
        let cost = if readers.iter().all(is_text) { TEXT } else { UNCOUNTED_LIST };
        lines.push((list(0, 1, None), cost));
    }
    lines.sort_by_key(|&(_, cost)| cost);
    lines
}

/// The forms that every row of a block of single lines could have. `readers` are at its first row.
pub fn rows(partial: &Partial, readers: &[Reader<'_>]) -> Vec<(Item, u32)> {
    let mut rows: Vec<_> =
        lines(partial, readers).into_iter().map(|(line, cost)| (Item::Line(line), cost)).collect();
    let first = partial.slots;
    let triangles = [Count::Rising(1), Count::Rising(0), Count::Falling(0), Count::Falling(-1)];
    let listed = (first.saturating_sub(3)..first)
        .map(Count::Listed)
        .filter(|&count| readers.iter().all(|it| it.count(count).is_some()));
    for count in triangles.into_iter().chain(listed) {
        let list = Some(List { slots: first..first + 1, count: Some(count) });
        rows.push((Item::Line(Line { singles: first..first, list }), LINE + 8));
    }
    rows.extend(tagged(partial, readers));
    rows.sort_by_key(|&(_, cost)| cost);
    rows
}

/// Rows whose first word is one of a few, and decides how many follow.
fn tagged(partial: &Partial, readers: &[Reader<'_>]) -> Option<(Item, u32)> {
    let mut widths = BTreeMap::new();
    let (mut rows, mut seconds) = (0, std::collections::BTreeSet::new());
    for reader in readers {
        let end = match partial.open.last()?.0 {
            Times::Counted(count) => reader.line + reader.count(count)?,
            Times::UntilEnd => reader.text.lines(),
            Times::Until(_) => reader.text.lines() - 1,
        };
        for words in (reader.line..end.min(reader.text.lines()).min(reader.line + 1000))
            .map(|line| reader.text.line(line))
        {
            if *widths.entry(reader.text.word(words.start)).or_insert(words.len()) != words.len()
                || widths.len() > 12
                || words.len() > QUERY_WORDS
            {
                return None;
            }
            seconds.extend(words.skip(1).map(|word| reader.text.word(word)));
            rows += 1;
        }
    }
    // Tags are useful even if all rows are equally wide: each kind of query has its own rules.
    let is_one_width = widths.values().min() == widths.values().max();
    let is_few = (2..=4).contains(&widths.len()) && rows >= 20 && seconds.len() >= 3 * widths.len();
    // The rows `1 x` and `2 l r` are also lists after their lengths, but far more often queries.
    let are_queries = rows > 2 && widths == BTreeMap::from([(&b"1"[..], 2), (&b"2"[..], 3)]);
    let cost = match is_one_width {
        true => is_few.then_some(LINE - 1)?,
        false if are_queries => LINE,
        // Numbers that each start only one row are more likely data than tags.
        false if rows < 2 * widths.len() && widths.keys().all(|it| it[0].is_ascii_digit()) => {
            2 * TAGS
        }
        false => TAGS,
    };
    let mut slots = partial.slots;
    let form = |(tag, width): (&[u8], usize)| {
        slots += width;
        (tag.to_vec(), Line { singles: slots - width..slots, list: None })
    };
    Some((Item::Tagged(widths.into_iter().map(form).collect()), cost))
}
