//! A text that has been read with a layout.

use crate::layout::{Count, Item, Layout, Line, Slot, Times};
use crate::lexer::Text;
use std::ops::Range;
use std::rc::Rc;

pub struct Document {
    pub text: Rc<Text>,
    /// The place of each word of `text`.
    pub places: Vec<Place>,
    pub sequences: Vec<Sequence>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub slot: Slot,
    /// The index of the innermost sequence that holds the word, and of its element there.
    pub within: Option<(usize, usize)>,
}

/// One list, or one run of a repeated block.
pub struct Sequence {
    /// The first word of each element, and then the end of the last.
    pub bounds: Vec<usize>,
    pub parent: Option<usize>,
    pub is_list: bool,
    /// The words that decide its length.
    pub ties: Vec<Tie>,
    /// Neither a word nor the layout fixes the length, so elements can be deleted freely.
    pub is_free: bool,
}

/// Links a sequence to the word that counts it. Element `i` belongs to number `i / scale + offset`
/// of the things that the word counts.
#[derive(Clone, Copy)]
pub struct Tie {
    pub word: usize,
    pub scale: usize,
    pub offset: usize,
    /// The sequence is a row of a triangle, so it covers only some of the counted things.
    pub is_partial: bool,
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn words(&self, elements: Range<usize>) -> Range<usize> {
        self.bounds[elements.start]..self.bounds[elements.end]
    }
}

impl Document {
    pub fn parse(layout: &Layout, text: &Rc<Text>) -> Option<Self> {
        let mut reader = Reader::new(layout, text, true);
        reader.items(&layout.items).ok().filter(|()| reader.line == text.lines())?;
        Some(Self { text: Rc::clone(text), places: reader.places, sequences: reader.sequences })
    }

    /// The word of `other`'s slot and sequence that has the same position as `word` has in its own.
    /// `None` unless the two are different sequences with the same parent and length.
    pub fn beside(&self, word: usize, other: usize) -> Option<usize> {
        let ((own, element), (theirs, at)) =
            (self.places[word].within?, self.places.get(other)?.within?);
        let is_apart = own != theirs;
        let (own, theirs) = (&self.sequences[own], &self.sequences[theirs]);
        let is_parallel = is_apart && own.parent == theirs.parent && own.len() == theirs.len();
        let beside = is_parallel.then(|| theirs.bounds[element] + other - theirs.bounds[at])?;
        (self.places.get(beside)?.slot == self.places[other].slot).then_some(beside)
    }

    /// The word of the next slot that forms a pair with `word`, as the ends of an edge do. It
    /// either follows `word` or has the same position in the next list.
    pub fn mate(&self, word: usize) -> Option<usize> {
        let Place { slot, within } = self.places[word];
        let is_next = |other: &usize| self.places.get(*other).is_some_and(|it| it.slot == slot + 1);
        let below = || self.beside(word, *self.sequences[within?.0].bounds.last()?);
        Some(word + 1)
            .filter(is_next)
            .filter(|&it| self.places[it].within == within)
            .or_else(below)
            .filter(is_next)
    }

    /// The position, in the block around it, of the row that holds the word's list.
    pub fn row_of(&self, word: usize) -> Option<usize> {
        let block = &self.sequences[self.sequences[self.places[word].within?.0].parent?];
        Some(block.bounds.partition_point(|&start| start <= word) - 1)
    }

    /// The words of one slot in one sequence, given any of them.
    pub fn group_of(&self, word: usize) -> impl Iterator<Item = usize> {
        let Place { slot, within } = self.places[word];
        let sequence = within.map(|(sequence, _)| &self.sequences[sequence]);
        let words = sequence.map_or(word..word + 1, |it| it.words(0..it.len()));
        words.filter(move |&it| self.places[it].slot == slot)
    }

    pub fn words_of(&self, slot: Slot) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(move |&word| self.places[word].slot == slot)
    }
}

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
    /// The latest word of each slot.
    pub latest: Vec<usize>,
    /// For each slot that makes up a list by itself, the words of its latest list.
    lists: Vec<Range<usize>>,
    pub row: Row,
    /// Whether to record places and sequences. Learning a layout only needs to know if it fits.
    records: bool,
    within: Option<(usize, usize)>,
    places: Vec<Place>,
    sequences: Vec<Sequence>,
}

impl<'a> Reader<'a> {
    pub fn new(layout: &Layout, text: &'a Text, records: bool) -> Self {
        let (row, within, places, sequences) = Default::default();
        Self {
            text,
            line: 0,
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
        usize::try_from(value).ok().filter(|&count| count <= self.text.words.len())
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
            self.places.push(Place { slot, within: self.within });
        }
    }

    fn open(&mut self, count: Option<Count>, is_list: bool) -> usize {
        if self.records {
            let (ties, parent) =
                (count.map_or(Vec::new(), |it| self.ties(it)), self.within.map(|it| it.0));
            self.sequences.push(Sequence {
                bounds: vec![self.places.len()],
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
            self.sequences[sequence].bounds.push(self.places.len());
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

    fn repeat(&mut self, times: &Times, body: &[Item]) -> Result<(), Stop> {
        let count = if let Times::Counted(count) = times { Some(*count) } else { None };
        let rows = count.map(|count| self.count(count).ok_or(Stop::Mismatch)).transpose()?;
        let (sequence, outer) = (self.open(count, false), (self.within, self.row));
        let tie = self.sequences.get(sequence).and_then(|own| own.ties.first().copied());
        for index in 0.. {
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
            if rows.is_none() && self.line == before {
                return Err(Stop::Mismatch);
            }
        }
        (self.within, self.row) = outer;
        if has_frontier(body) { Err(Stop::Hidden) } else { Ok(()) }
    }
}

/// Calls `each` with every word, its slot, and the latest word before it of each slot.
pub fn visit(document: &Document, slots: usize, mut each: impl FnMut(usize, Slot, &[usize])) {
    let mut latest = vec![0; slots];
    for (word, place) in document.places.iter().enumerate() {
        each(word, place.slot, &latest);
        latest[place.slot] = word;
    }
}
