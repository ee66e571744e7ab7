//! A layout that is being learned, and the items that could come next in it.

use super::layout::{Count, Item, Layout, Line, List, Times, Var};
use super::reader::Reader;

/// A variable is tried as a count only if it is among the first three single words, or among this
/// many of the most recent ones.
const NEAR_VARS: usize = 8;
const FEW_SAMPLES: usize = 4;
const SENTINEL_WORDS: usize = 6;
/// A line of a name followed by numbers is read as single words, not as a list, if it has at most
/// this many.
const RECORD_WORDS: usize = 16;

// What each kind of item adds to a layout's cost. Items that leave a length unexplained cost the
// most.
pub const LINE_COST: u32 = 10;
pub const REPEAT_COST: u32 = 6;
pub const BLOCK_COST: u32 = 12;
pub const UNCOUNTED_LIST_COST: u32 = 45;
pub const UNCOUNTED_REPEAT_COST: u32 = 50;
pub const FIXED_REPEAT_COST: u32 = 30;
/// `repeat N+M` costs more than two blocks do, since each of two blocks can have its own rules.
const SUM_COST: u32 = 28;
/// A line without numbers is usually a text, which needs no count.
const TEXT_COST: u32 = 22;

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
    pub vars: usize,
    pub visible: Vec<Var>,
    /// The variables that already count the rows of a block.
    pub used: Vec<Var>,
    pub cost: u32,
}

impl Partial {
    pub fn layout(&self) -> Layout {
        let wrap = |inner, (times, body, _): &(Times, Vec<Item>, _)| {
            Item::Repeat(times.clone(), [&body[..], &[inner]].concat())
        };
        let last = self.open.iter().rev().fold(Item::Frontier, wrap);
        Layout { items: [&self.items[..], &[last]].concat(), vars: self.vars }
    }

    /// Whether the layout repeats a line without a count, although one of those lines may really be
    /// a count.
    pub fn is_loose(&self) -> bool {
        self.items.iter().any(|item| {
            matches!(item, Item::Repeat(Times::UntilEnd | Times::Until(_), body) if body.len() == 1)
        })
    }

    /// Whether the second item repeats as often as the first number says.
    pub fn is_of_tests(&self) -> bool {
        let times = match self.items.get(1) {
            Some(Item::Repeat(times, _)) => Some(times),
            Some(_) => None,
            None => self.open.first().map(|it| &it.0),
        };
        times == Some(&Times::Counted(Count::Linear(0, 1, 0)))
    }

    pub fn body(&mut self) -> &mut Vec<Item> {
        self.open.last_mut().map_or(&mut self.items, |(_, body, _)| body)
    }

    pub fn with(&self, item: Item, cost: u32) -> Self {
        let mut next = Self { cost: self.cost + cost, ..self.clone() };
        next.vars = self.vars.max(item.vars().end);
        if let Item::Line(line) = &item {
            next.visible.extend(line.singles.clone());
        }
        next.body().push(item);
        next
    }

    pub fn opened(&self, times: Times, cost: u32) -> Self {
        let mut next = Self { cost: self.cost + cost, ..self.clone() };
        if let Times::Counted(count) = times {
            next.cost += 3 * count.vars().filter(|var| self.used.contains(var)).count() as u32;
            // Blocks usually come in the same order as their counts, so another order costs more.
            next.cost +=
                count.vars().filter(|var| self.used.iter().any(|used| used > var)).count() as u32;
            next.used.extend(count.vars());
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

    /// The counts that earlier single words could give, cheapest first. The first `more` words of
    /// the current line may be used too.
    pub fn counts(&self, more: usize) -> Vec<(Count, u32)> {
        let is_near = |&(at, _): &(usize, _)| at < 3 || at + NEAR_VARS >= self.visible.len();
        let near = self.visible.iter().copied().enumerate().filter(is_near).map(|(_, var)| var);
        let vars: Vec<_> = near.chain(self.vars..self.vars + more).collect();
        let mut counts = Vec::new();
        for (at, &var) in vars.iter().enumerate() {
            let linear = |(by, shift, cost)| (Count::Linear(var, by, shift), cost);
            counts.extend(LINEAR_COUNTS.map(linear));
            counts.extend(vars[..=at].iter().map(|&other| (Count::Product(other, var), 7)));
            let addends = &vars[at.saturating_sub(2)..at];
            counts.extend(addends.iter().map(|&other| (Count::Sum(other, var), SUM_COST)));
            counts.extend([(Count::PowerOfTwo(var), 9), (Count::Pairs(var), 9)]);
        }
        // Within a test, one of the test's own numbers is a likelier count than the number of
        // tests.
        if let Some((Times::Counted(tests), ..)) = self.open.first().filter(|it| !it.1.is_empty()) {
            let is_of_tests = |count: Count| count.vars().any(|it| tests.vars().eq([it]));
            counts.iter_mut().filter(|it| is_of_tests(it.0)).for_each(|it| it.1 += 5);
        }
        counts.sort_by_key(|&(_, cost)| cost);
        counts
    }
}

pub fn repetitions(partial: &Partial, readers: &[Reader<'_>]) -> Vec<(Times, u32)> {
    let left = |reader: &Reader<'_>| reader.text.lines() - reader.line;
    // Allow one row more than there are lines, since a triangle's empty row takes no line.
    let has_room =
        |it: &Reader<'_>, count| it.count(count).is_some_and(|rows| rows <= left(it) + 1);
    let fits = |count| readers.iter().all(|it| has_room(it, count));
    let is_plural = |count| readers.iter().any(|reader| reader.count(count) > Some(1));
    // A few samples may each hold a single test. Only the programs can tell that from having no
    // count of tests, so a count of 1 is allowed. Inside a block, only its first row has been read
    // so far.
    let may_be_single = |count| {
        matches!(count, Count::Linear(_, 1, 0))
            && partial.open.iter().all(|it| !it.1.is_empty())
            && readers.len() <= FEW_SAMPLES
            && readers.iter().any(|it| it.count(count) == Some(1))
    };
    let counts = partial.counts(0).into_iter();
    let counts =
        counts.filter(|&(count, _)| fits(count) && (is_plural(count) || may_be_single(count)));
    // A count such as `M+1` is far more often two parts that look alike, such as M edges and a
    // goal.
    let cost_of = |count, cost| match count {
        Count::Linear(_, 1, 1) => SUM_COST,
        // A lone sample mostly holds several tests, here of two or more lines each.
        Count::Linear(0, 2.., 0) if readers.len() == 1 && partial.vars == 1 => SUM_COST + cost,
        Count::Linear(_, 2, -1) => SUM_COST + 6,
        Count::Linear(_, 2, 1) => SUM_COST + 20,
        _ => cost,
    };
    let mut all: Vec<_> = counts
        .map(|(count, cost)| (Times::Counted(count), REPEAT_COST + cost_of(count, cost)))
        .collect();

    let same_form = |reader: &Reader<'_>| reader.text.like_lines(reader.line);
    let least = readers.iter().map(same_form).min().unwrap_or(0);
    let is_constant = readers.iter().all(|reader| same_form(reader) == least);
    if least >= 4 && (is_constant || !partial.open.is_empty()) && readers.len() > 1 {
        all.push((Times::Counted(Count::Fixed(least)), FIXED_REPEAT_COST));
    }
    // A sentinel line is short, so there is no need to copy more than one word past the longest
    // allowed.
    let last_line = |reader: &Reader<'_>| {
        let words = reader.text.line(reader.text.lines().saturating_sub(1));
        Vec::from_iter(words.take(SENTINEL_WORDS + 1).map(|word| reader.text.word(word).to_vec()))
    };
    let sentinel = last_line(&readers[0]);
    let looks_final = sentinel.iter().all(|word| matches!(&word[..], b"0" | b"-1" | b"#" | b"END"));
    if (looks_final || readers.len() > 2)
        && sentinel.len() <= SENTINEL_WORDS
        && readers.iter().all(|reader| last_line(reader) == sentinel)
    {
        let is_telling = looks_final && readers.len() > 1 && partial.vars == 0;
        all.push((Times::Until(sentinel), if is_telling { 0 } else { REPEAT_COST + 10 }));
    }
    if partial.open.is_empty() {
        all.push((Times::UntilEnd, UNCOUNTED_REPEAT_COST));
    }
    all
}

/// The ways to read the first line that the partial layout does not cover yet, each with its cost,
/// the cheapest first.
pub fn lines(partial: &Partial, readers: &[Reader<'_>]) -> Vec<(Line, u32)> {
    let width = |reader: &Reader<'_>| reader.text.line(reader.line).len();
    let (first, narrowest) = (partial.vars, readers.iter().map(width).min().unwrap_or(0));
    let list = |singles: usize, per_element: usize, count| Line {
        singles: first..first + singles,
        list: Some(List { vars: first + singles..first + singles + per_element, count }),
    };
    let mut lines = Vec::new();
    for singles in 0..=narrowest.min(3) {
        for (count, cost) in partial.counts(singles) {
            let fits = |reader: &Reader<'_>| match reader.count(count) {
                Some(0) if singles == 0 => true,
                length => length == Some(width(reader) - singles),
            };
            if readers.iter().all(fits) && readers.iter().any(|it| it.count(count) > Some(0)) {
                let line = match count {
                    Count::Linear(var, scale, 0) => {
                        list(singles, scale as usize, Some(Count::Linear(var, 1, 0)))
                    }
                    _ => list(singles, 1, Some(count)),
                };
                // If the line is short and equally wide in every sample, the count may match by
                // coincidence, which costs extra. With one or two samples it costs extra only where
                // a list would be unusual.
                let is_constant = readers.iter().all(|it| width(it) == narrowest);
                let is_plain = matches!(count, Count::Linear(_, _, 0));
                let is_in_block = !partial.open.is_empty();
                let is_odd = match singles {
                    0 if readers.len() == 1 && is_in_block && !is_plain => true,
                    1.. if first == 0 && readers.iter().all(|it| it.text.lines() == 1) => true,
                    0 => narrowest <= 2 && partial.open.last().is_some_and(|it| it.1.is_empty()),
                    _ if readers.len() == 1 && (singles > 1 || !is_plain) => true,
                    _ => narrowest == singles + 1 || count.vars().all(|it| it < first),
                };
                // Of several tests, only the first has been read so far.
                let is_in_test = partial.open.last().is_some_and(|it| !it.1.is_empty());
                let penalty = match is_constant && narrowest <= 8 {
                    true if readers.len() > 2 && !is_in_test => 20,
                    true if readers.len() > 2 || is_odd => 8,
                    _ => 0,
                };
                // An empty list fits anywhere, so with few samples it gives little support to a
                // count.
                let is_absent = |it: &Reader<'_>| singles == 0 && it.count(count) == Some(0);
                let empty_penalty =
                    6 * u32::from(readers.len() <= FEW_SAMPLES && readers.iter().any(is_absent));
                lines.push((line, LINE_COST + cost + singles as u32 + penalty + empty_penalty));
            }
        }
    }
    if narrowest > 0 && readers.iter().all(|reader| width(reader) == narrowest) {
        // Single words cost more the longer the line is, because a count is then less likely to
        // match the width by coincidence.
        let is_counted = !lines.is_empty();
        let is_record = |it: &Reader<'_>| {
            let mut kinds = it.text.line(it.line).map(|word| it.text.number(word).is_some());
            narrowest <= RECORD_WORDS && kinds.next() == Some(false) && kinds.all(|it| it)
        };
        lines.push(if narrowest <= 8 || readers.iter().all(is_record) {
            let singles = first..first + narrowest;
            (Line { singles, list: None }, LINE_COST + narrowest.min(8) as u32 - 1)
        } else {
            (list(0, 1, Some(Count::Fixed(narrowest))), LINE_COST + if is_counted { 20 } else { 7 })
        });
    }
    if narrowest > 0 {
        let is_text = |it: &Reader<'_>| {
            it.text.line(it.line).take(8).all(|word| it.text.number(word).is_none())
        };
        let cost = if readers.iter().all(is_text) { TEXT_COST } else { UNCOUNTED_LIST_COST };
        lines.push((list(0, 1, None), cost));
    }
    lines.sort_by_key(|&(_, cost)| cost);
    lines
}
