//! Reads a text with a layout.

use crate::edits::document::{PackedPlace, Place, Sequence, Tie};
use crate::edits::layout::{Count, Item, Layout, Line, Slot, Times};
use crate::edits::lexer::{Text, is_interrupted};
use std::ops::Range;

pub enum Stop {
    Mismatch,
    Frontier,
    /// The frontier is inside a block that repeats zero times in this text, so the text says
    /// nothing about what comes next in the block.
    Hidden,
}

fn has_frontier(items: &[Item]) -> bool {
    match items.last() {
        Some(Item::Repeat(_, body)) => has_frontier(body),
        last => matches!(last, Some(Item::Frontier)),
    }
}

/// The row of the innermost repeated block.
#[derive(Clone, Copy, Default)]
pub struct Row {
    index: usize,
    of: usize,
    tie: Option<Tie>,
}

/// Reads a text with a layout, which may be unfinished.
pub struct Reader<'a> {
    pub text: &'a Text,
    pub line: usize,
    /// How many of the lines before `line` were passed over without being read.
    pub skipped: usize,
    /// The latest word of each slot.
    pub latest: Vec<usize>,
    /// For each slot that makes up a list by itself, the words of its latest list.
    lists: Vec<Range<usize>>,
    pub row: Row,
    /// Whether to record places and sequences. Learning a layout only needs to know if it fits.
    records: bool,
    within: Option<(usize, usize)>,
    pub places: Vec<PackedPlace>,
    pub sequences: Vec<Sequence>,
}

impl<'a> Reader<'a> {
    pub fn new(layout: &Layout, text: &'a Text, records: bool) -> Self {
        let (row, within, places, sequences) = Default::default();
        Self {
            text,
            line: 0,
            skipped: 0,
            latest: vec![usize::MAX; layout.slots],
            lists: vec![0..0; layout.slots],
            row,
            records,
            within,
            places,
            sequences,
        }
    }

    /// The value of a slot. Those that are not read yet are the current line's words, in order.
    fn value(&self, slot: Slot) -> Option<i64> {
        let ahead = || self.text.line(self.line).nth(slot - self.latest.len());
        self.text.integer(self.latest.get(slot).copied().or_else(ahead)?)
    }

    fn listed(&self, slot: Slot) -> Option<usize> {
        self.lists[slot]
            .clone()
            .nth(self.row.index)
            .filter(|_| self.lists[slot].len() == self.row.of)
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        let value = match count {
            Count::Fixed(count) => return Some(count),
            Count::Linear(slot, scale, shift) => {
                self.value(slot)?.checked_mul(scale)?.checked_add(shift)?
            }
            Count::Product(a, b) => self.value(a)?.checked_mul(self.value(b)?)?,
            Count::PowerOfTwo(slot) => 2i64.checked_pow(self.value(slot)?.try_into().ok()?)?,
            Count::Rising(shift) => self.row.index as i64 + shift,
            Count::Falling(shift) => self.row.of as i64 - self.row.index as i64 + shift,
            Count::Listed(slot) => self.text.integer(self.listed(slot)?)?,
        };
        usize::try_from(value).ok().filter(|&count| count <= self.text.len())
    }

    fn ties(&self, count: Count) -> Vec<Tie> {
        let tie = |slot: Slot, scale: i64, offset: i64| Tie {
            word: self.latest[slot],
            scale: scale.max(1) as usize,
            offset: offset.max(0) as usize,
            is_partial: false,
        };
        let in_triangle = |offset| self.row.tie.map(|tie| Tie { offset, is_partial: true, ..tie });
        match count {
            Count::Linear(slot, scale, shift) => vec![tie(slot, scale, -shift / scale)],
            Count::Product(a, b) if a != b => [(a, b), (b, a)]
                .map(|(own, other)| tie(own, self.value(other).unwrap_or(1), 0))
                .into(),
            Count::Rising(_) => in_triangle(0).into_iter().collect(),
            Count::Falling(shift) => in_triangle(
                self.row.index + self.row.tie.map_or(0, |it| it.offset) + usize::from(shift < 0),
            )
            .into_iter()
            .collect(),
            Count::Listed(slot) => {
                Vec::from_iter(self.listed(slot).map(|word| Tie { word, ..tie(slot, 1, 0) }))
            }
            _ => Vec::new(),
        }
    }

    pub fn items(&mut self, items: &[Item]) -> Result<(), Stop> {
        items.iter().try_for_each(|item| match item {
            Item::Frontier => Err(Stop::Frontier),
            Item::Line(line) => self.read_line(line).ok_or(Stop::Mismatch),
            Item::Tagged(forms) => {
                let tag = self.text.line(self.line).next().map(|word| self.text.word(word));
                let form = forms.iter().find(|(own, _)| Some(&own[..]) == tag);
                form.and_then(|(_, line)| self.read_line(line)).ok_or(Stop::Mismatch)
            }
            Item::Repeat(times, body) => self.repeat(times, body),
        })
    }

    fn take(&mut self, word: usize, slot: Slot) {
        self.latest[slot] = word;
        if self.records {
            self.places.push(Place { slot, within: self.within }.into());
        }
    }

    fn open(&mut self, count: Option<Count>, is_list: bool) -> usize {
        if self.records {
            let (ties, parent) =
                (count.map_or(Vec::new(), |it| self.ties(it)), self.within.map(|it| it.0));
            self.sequences.push(Sequence {
                bounds: vec![self.places.len() as u32],
                parent,
                is_list,
                ties,
                is_free: count.is_none(),
            });
        }
        self.sequences.len().saturating_sub(1)
    }

    fn end_element(&mut self, sequence: usize) {
        if self.records {
            self.sequences[sequence].bounds.push(self.places.len() as u32);
        }
    }

    fn read_line(&mut self, line: &Line) -> Option<()> {
        let mut words = self.text.line(self.line);
        for slot in line.singles.clone() {
            self.take(words.next()?, slot);
        }
        if let Some(list) = &line.list {
            let count = list
                .count
                .map_or(Some(words.len() / list.slots.len()), |count| self.count(count))?;
            let (sequence, outer) = (self.open(list.count, true), self.within);
            if count == 0 && line.singles.is_empty() {
                // An empty list consumes no line, since blank lines are skipped. A list without a
                // count must not be empty.
                return list.count.map(drop);
            }
            if count * list.slots.len() != words.len() {
                return None;
            }
            if list.slots.len() == 1 {
                self.lists[list.slots.start] = words.clone();
            }
            for element in 0..if self.records { count } else { 0 } {
                if is_interrupted(element) {
                    return None;
                }
                self.within = Some((sequence, element));
                for slot in list.slots.clone() {
                    self.take(words.next()?, slot);
                }
                self.end_element(sequence);
            }
            self.within = outer;
        } else if !words.is_empty() {
            return None;
        }
        self.line += 1;
        Some(())
    }

    /// Passes over rows that must fit because the one just read at line `before` did, and returns
    /// their number. The last of the `left` rows is still read, since its words are the latest.
    fn skip_like_rows(&mut self, body: &[Item], before: usize, left: usize) -> usize {
        let [Item::Line(Line { singles, list })] = body else { return 0 };
        // A row's width must not depend on its position, or on its own words.
        let is_even = match list.as_ref().and_then(|list| list.count) {
            None => true,
            Some(Count::Rising(_) | Count::Falling(_) | Count::Listed(_)) => false,
            Some(count) => count.slots().all(|slot| slot < singles.start),
        };
        // A row of any number of single words fits every line, whatever its width.
        let is_any = singles.is_empty()
            && list.as_ref().is_some_and(|it| it.count.is_none() && it.slots.len() == 1);
        let end = match is_any && self.text.is_huge() {
            true => Some(self.text.lines()),
            false => self.text.stretch_end(before),
        };
        let Some(end) = end.filter(|_| is_even && self.line > before) else { return 0 };
        let rows = left.min(end - self.line).saturating_sub(1);
        self.line += rows;
        self.skipped += rows;
        rows
    }

    fn repeat(&mut self, times: &Times, body: &[Item]) -> Result<(), Stop> {
        let count = if let Times::Counted(count) = times { Some(*count) } else { None };
        let rows = count.map(|count| self.count(count).ok_or(Stop::Mismatch)).transpose()?;
        let (sequence, outer) = (self.open(count, false), (self.within, self.row));
        let tie = self.sequences.get(sequence).and_then(|own| own.ties.first().copied());
        let mut index = 0;
        loop {
            let is_over = match times {
                Times::Counted(_) => Some(index) == rows,
                Times::UntilEnd => self.line == self.text.lines(),
                Times::Until(words) => {
                    self.text.line(self.line).map(|word| self.text.word(word)).eq(words)
                }
            };
            if is_over {
                break;
            }
            let before = self.line;
            (self.within, self.row) =
                (Some((sequence, index)), Row { index, of: rows.unwrap_or(0), tie });
            self.items(body)?;
            self.end_element(sequence);
            if (rows.is_none() && self.line == before) || is_interrupted(index) {
                return Err(Stop::Mismatch);
            }
            index += 1;
            if !self.records && !matches!(times, Times::Until(_)) {
                let left = rows.map_or(usize::MAX, |rows| rows - index);
                index += self.skip_like_rows(body, before, left);
            }
        }
        (self.within, self.row) = outer;
        if has_frontier(body) { Err(Stop::Hidden) } else { Ok(()) }
    }
}
