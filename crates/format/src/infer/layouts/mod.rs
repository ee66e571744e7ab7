//! Searches for the simplest layouts that read every sample to its end.
//!
//! This is a best-first search. A partial layout grows at its end, the frontier, one item at a
//! time. All samples are read up to the frontier, and the lines found there suggest the next items.
//! Each item has a cost, and a `repeat` is tested on all of its rows when it is closed.

pub mod layout;
mod partial;
mod reader;
mod rows;

use crate::edits::lexer::Text;
use foldhash::HashMap;
use layout::{Item, Layout, Line, List, Times};
use partial::{BLOCK_COST, Partial, REPEAT_COST, lines, repetitions};
use reader::{Reader, Stop};
use rows::rows;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;
use twinfall_core::interrupt;

/// The search starts with at most this many samples, and adds any that its result cannot read.
const FIRST_SAMPLES: usize = 16;
/// The budget of one search, roughly in lines read.
const MAX_WORK: usize = 30_000_000;
/// Once a loose layout fits (see [`Partial::is_loose`]), the search for one with counts goes on for
/// this much more work, and up to `MAX_COST_AFTER_LOOSE`.
const WORK_AFTER_LOOSE: usize = 6_000_000;
const MAX_COST_AFTER_LOOSE: u32 = 130;
/// Both work budgets grow by enough to read each huge input this many times. Otherwise a few
/// attempts would use them up.
const HUGE_READINGS: usize = 20;
/// The extra cost of a `repeat` in which some rows are numbers and others are words.
const MIXED_ROWS_COST: u32 = 40;
/// The extra cost of a layout without tests, if the first number equals the lines of each answer.
const NO_TESTS_COST: u32 = 45;
const MAX_DEPTH: usize = 2;
/// Very many partial layouts read short samples up to the same line. Only this many of the cheapest
/// are extended.
const MAX_PARTIALS_PER_LINE: usize = 12;

/// After the simplest layout is found, the search for alternatives reads at most about this many
/// more lines. An alternative may cost at most `ALTERNATIVE_EXTRA_COST` more than that layout.
const ALTERNATIVE_WORK: usize = 600_000;
const ALTERNATIVE_EXTRA_COST: u32 = 50;

/// Generators have bugs too, so one sample in this many may be left unread. The failing input must
/// always be read.
const SAMPLES_PER_OUTLIER: usize = 100;

/// Up to `wanted` layouts, the likeliest first. `texts` are sorted by size, and `needed` is the one
/// that must fit. If `has_tests`, the first number most likely counts tests.
pub fn find(
    texts: &[Rc<Text>],
    needed: Option<&Rc<Text>>,
    wanted: usize,
    has_tests: bool,
) -> Vec<Layout> {
    // Small samples are cheap to read, but the smallest are too alike to tell layouts apart.
    let cheap = texts.iter().take_while(|text| text.lines() <= 300).count().max(texts.len().min(3));
    let step = cheap.div_ceil(FIRST_SAMPLES).max(1);
    let mut chosen = Vec::from_iter(texts[..cheap].iter().step_by(step).map(|it| &**it));
    for _ in 0..8 {
        let mut found = search(&chosen, wanted, has_tests);
        let Some(first) = found.first() else { break };
        let unread: Vec<_> = texts.iter().filter(|text| !first.fits(text)).collect();
        match unread.iter().find(|text| needed.is_some_and(|it| Rc::ptr_eq(text, it))) {
            None if unread.len() <= texts.len() / SAMPLES_PER_OUTLIER => {
                let alternatives = found.split_off(1).into_iter();
                found.extend(alternatives.filter(|it| texts.iter().all(|text| it.fits(text))));
                return found;
            }
            needed => chosen.push(needed.unwrap_or(&unread[0])),
        }
    }
    Vec::new()
}

struct Search<'a> {
    texts: &'a [&'a Text],
    has_tests: bool,
    work: usize,
}

fn search(texts: &[&Text], wanted: usize, has_tests: bool) -> Vec<Layout> {
    let mut search = Search { texts, has_tests, work: 0 };
    let mut partials = vec![Partial::default()];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let huge_lines: usize = texts.iter().filter(|it| it.is_huge()).map(|it| it.lines()).sum();
    let extra = HUGE_READINGS * huge_lines;
    let (mut found, mut is_settled, mut ways) = (Vec::new(), false, HashMap::default());
    let (mut most_work, mut most_cost) = (MAX_WORK + extra, u32::MAX);
    while let Some(Reverse((cost, number))) = queue.pop() {
        let is_enough = is_settled && found.len() >= wanted;
        if is_enough || search.work >= most_work || cost > most_cost || interrupt::requested() {
            break;
        }
        let partial = std::mem::take(&mut partials[number]);
        let Some(readers) = search.frontier(&partial) else { continue };
        let at_end = readers.iter().filter(|reader| reader.line == reader.text.lines()).count();
        if partial.open.is_empty() && at_end == readers.len() {
            let is_best = !partial.is_loose() && (!partial.used.is_empty() || found.is_empty());
            let layout = Layout { items: partial.items, vars: partial.vars };
            if is_best && !is_settled {
                found.insert(0, layout);
                (is_settled, most_work, most_cost) =
                    (true, search.work + ALTERNATIVE_WORK, cost + ALTERNATIVE_EXTRA_COST);
                continue;
            } else if found.is_empty() {
                most_work = most_work.min(search.work + WORK_AFTER_LOOSE + extra);
                most_cost = MAX_COST_AFTER_LOOSE;
            }
            if found.len() < wanted {
                found.push(layout);
            }
            continue;
        }
        let blocks = Vec::from_iter(partial.open.iter().map(|it| it.0.clone()));
        let count =
            ways.entry((blocks, Vec::from_iter(readers.iter().map(|it| it.line)))).or_insert(0);
        *count += 1;
        if *count > MAX_PARTIALS_PER_LINE {
            continue;
        }
        for next in search.extensions(&partial, &readers) {
            search.work += 100;
            queue.push(Reverse((next.cost, partials.len())));
            partials.push(next);
        }
    }
    tracing::debug!("{} layouts found after {} steps", found.len(), search.work);
    found.truncate(wanted);
    found
}

impl<'a> Search<'a> {
    /// A reader for each sample that reaches the frontier. `None` if any sample contradicts the
    /// partial layout, or if none reaches the frontier.
    fn frontier(&mut self, partial: &Partial) -> Option<Vec<Reader<'a>>> {
        let layout = partial.layout();
        let mut readers = Vec::new();
        for text in self.texts {
            let mut reader = Reader::new(&layout, text);
            let stop = reader.items(&layout.items);
            self.work += 20 + reader.line - reader.skipped;
            match stop {
                Err(Stop::Frontier) => readers.push(reader),
                Err(Stop::Mismatch) => return None,
                Err(Stop::Hidden) | Ok(()) => {}
            }
        }
        (!readers.is_empty()).then_some(readers)
    }

    fn extensions(&mut self, partial: &Partial, readers: &[Reader<'a>]) -> Vec<Partial> {
        let with_line = |(line, cost)| partial.with(Item::Line(line), cost);
        let mut next = Vec::from_iter(lines(partial, readers).into_iter().map(with_line));
        // Only blocks of several lines are closed here. The loop below builds and tests one-line
        // blocks.
        let is_block = |body: &[Item]| body.len() > 1 || matches!(body, [Item::Repeat(..)]);
        if partial.open.last().is_some_and(|(_, body, _)| is_block(body)) {
            next.extend(partial.clone().closed());
        }
        for (times, cost) in repetitions(partial, readers) {
            // An open block is tested only on its first row, so unusual counts cost extra.
            // Otherwise they would swamp the search.
            let oddness =
                if matches!(times, Times::Counted(_)) { 8 * (cost - REPEAT_COST) } else { 0 };
            let block = BLOCK_COST + oddness.min(40) + 15 * partial.open.len() as u32;
            let opened = partial.opened(times, cost);
            let Some(first_rows) = self.frontier(&opened) else { continue };
            let closed = rows(&opened, &first_rows).into_iter().filter_map(|(row, cost)| {
                Some((
                    matches!(row, Item::Tagged(_) | Item::Split(..)),
                    opened.with(row, cost).closed()?,
                ))
            });
            // Almost any count fits if the block ends among lines that all look alike, so such a
            // block costs extra, and more so if its count is unusual.
            let penalty =
                if oddness > 16 { 32 } else { 0 } + if partial.open.is_empty() { 8 } else { 0 };
            let fitting = closed.filter_map(|(is_tagged, closed)| {
                let ends = (!self.is_catch_all(&closed)).then(|| self.frontier(&closed))??;
                let amid = ends.iter().filter(|it| is_amid_like_lines(it)).count();
                let is_mixed = !is_tagged
                    && first_rows.iter().zip(&ends).any(|(first, end)| has_mixed_rows(first, end));
                let cost = closed.cost
                    + if 2 * amid > ends.len() { penalty } else { 0 }
                    + if is_mixed { MIXED_ROWS_COST } else { 0 };
                Some(Partial { cost, ..closed })
            });
            next.extend(fitting.take(3));
            if partial.open.len() < MAX_DEPTH {
                next.push(Partial { cost: opened.cost + block, ..opened });
            }
        }
        let is_after_count =
            partial.vars == 1 && partial.items.len() == 1 && partial.open.is_empty();
        if self.has_tests && is_after_count {
            next.iter_mut().filter(|it| !it.is_of_tests()).for_each(|it| it.cost += NO_TESTS_COST);
        } else if self.has_tests && partial.is_of_tests() {
            let reuses_count = |it: &&mut Partial| it.used[partial.used.len()..].contains(&0);
            next.iter_mut().filter(reuses_count).for_each(|it| it.cost += NO_TESTS_COST);
        }
        next
    }

    /// Whether the layout ends in "any lines of any words". That fits every text, and shrinking by
    /// it would break the counts that it failed to find.
    fn is_catch_all(&self, partial: &Partial) -> bool {
        let last = partial.items.last().filter(|_| partial.open.is_empty());
        let Some(Item::Repeat(times, body)) = last else { return false };
        let is_free = match (times, &body[..]) {
            // Tagged lines that end at a sentinel are most likely commands, so they are accepted.
            (Times::Counted(_), _) | (Times::Until(_), [Item::Tagged(_)]) => false,
            (
                _,
                [Item::Line(Line { list: Some(List { count: None, .. }), .. }) | Item::Tagged(_)],
            ) => true,
            _ => false,
        };
        is_free && self.texts.iter().all(|text| text.integer(0).is_some())
    }
}

fn is_amid_like_lines(reader: &Reader<'_>) -> bool {
    let width = |line| reader.text.line(line).len();
    reader.line > 0 && width(reader.line - 1) == width(reader.line)
}

fn has_mixed_rows(first: &Reader<'_>, end: &Reader<'_>) -> bool {
    let is_word =
        |line| first.text.line(line).take(1).any(|it| first.text.word(it)[0].is_ascii_alphabetic());
    let mut rows = (first.line..end.line).take(50).map(is_word);
    std::ptr::eq(first.text, end.text)
        && (rows.next().is_some_and(|own| rows.any(|it| it != own)) || has_odd_end(first, end))
}

/// Whether the rows are those of a grid, but for the first or the last.
fn has_odd_end(first: &Reader<'_>, end: &Reader<'_>) -> bool {
    let (text, rows) = (first.text, first.line..end.line);
    let length = |line| {
        let word = Some(text.line(line)).filter(|it| it.len() == 1)?.start;
        text.number(word).is_none().then(|| text.word(word).len())
    };
    let lengths = Option::<Vec<_>>::from_iter(rows.take(50).map(length)).unwrap_or_default();
    let runs = Vec::from_iter(lengths.chunk_by(|a, b| a == b).map(<[_]>::len));
    matches!(runs[..], [1, grid] | [grid, 1] if grid >= 4) && lengths[1] > 2
}
