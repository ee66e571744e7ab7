//! A text that has been read with a layout.

use crate::edits::lexer::{Text, is_interrupted};
use crate::model::Slot;
use std::ops::Range;
use std::rc::Rc;

/// Reads texts for the shrinking passes: a format, or mere lines and words.
pub trait Grammar {
    /// The document may differ from the text in its numbers, but has as many words.
    fn read(&self, text: Text) -> Option<Document>;

    /// Whether it knows only lines and words.
    fn is_plain(&self) -> bool {
        false
    }
}

pub struct Document {
    pub text: Rc<Text>,
    /// The place of each word of `text`.
    pub places: Vec<PackedPlace>,
    pub sequences: Vec<Sequence>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub slot: Slot,
    /// The index of the innermost sequence that holds the word, and of its element there.
    pub within: Option<(usize, usize)>,
}

/// A [`Place`] in twelve bytes, since there is one for every word.
#[derive(Clone, Copy)]
pub struct PackedPlace {
    slot: u32,
    /// One more than the index of the sequence, or 0 if there is none.
    sequence: u32,
    element: u32,
}

impl From<Place> for PackedPlace {
    fn from(Place { slot, within }: Place) -> Self {
        let (sequence, element) = within.map_or((0, 0), |it| (it.0 + 1, it.1));
        Self { slot: slot as u32, sequence: sequence as u32, element: element as u32 }
    }
}

/// One list, or one run of a repeated block.
pub struct Sequence {
    /// The first word of each element, and then the end of the last.
    pub bounds: Vec<u32>,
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
    /// A list of these words that nothing counts.
    pub fn free_list(words: Range<usize>, parent: Option<usize>) -> Self {
        let bounds = (words.start as u32..=words.end as u32).collect();
        Self { bounds, parent, is_list: true, ties: Vec::new(), is_free: true }
    }
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The first word of an element, or the end of the last for the one that would follow it.
    pub fn start(&self, element: usize) -> usize {
        self.bounds[element] as usize
    }

    pub fn words(&self, elements: Range<usize>) -> Range<usize> {
        self.start(elements.start)..self.start(elements.end)
    }
}

impl Document {
    /// The number of words.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn place(&self, word: usize) -> Place {
        let PackedPlace { slot, sequence, element } = self.places[word];
        let within = sequence.checked_sub(1).map(|it| (it as usize, element as usize));
        Place { slot: slot as Slot, within }
    }

    fn place_if_any(&self, word: usize) -> Option<Place> {
        (word < self.len()).then(|| self.place(word))
    }

    /// The word of `other`'s slot and sequence that has the same position as `word` has in its own.
    /// `None` unless the two are different sequences with the same parent and length.
    fn beside(&self, word: usize, other: usize) -> Option<usize> {
        let ((own, element), (theirs, at)) =
            (self.place(word).within?, self.place_if_any(other)?.within?);
        let is_apart = own != theirs;
        let (own, theirs) = (&self.sequences[own], &self.sequences[theirs]);
        let is_parallel = is_apart && own.parent == theirs.parent && own.len() == theirs.len();
        let beside = is_parallel.then(|| theirs.start(element) + other - theirs.start(at))?;
        (self.place_if_any(beside)?.slot == self.place(other).slot).then_some(beside)
    }

    /// The word of the next slot that forms a pair with `word`, as the ends of an edge do. It
    /// either follows `word` or has the same position in the next list.
    pub fn mate(&self, word: usize) -> Option<usize> {
        let Place { slot, within } = self.place(word);
        let is_next =
            |other: &usize| self.place_if_any(*other).is_some_and(|it| it.slot == slot + 1);
        let below = || self.beside(word, *self.sequences[within?.0].bounds.last()? as usize);
        Some(word + 1)
            .filter(is_next)
            .filter(|&it| self.place(it).within == within)
            .or_else(below)
            .filter(is_next)
    }

    /// The words of one slot in one sequence, given any of them.
    pub fn group_of(&self, word: usize) -> impl Iterator<Item = usize> {
        let Place { slot, within } = self.place(word);
        let sequence = within.map(|(sequence, _)| &self.sequences[sequence]);
        let words = sequence.map_or(word..word + 1, |it| it.words(0..it.len()));
        words.filter(move |&it| self.place(it).slot == slot)
    }

    /// The sequences whose length nothing fixes.
    pub fn free_sequences(&self) -> impl Iterator<Item = usize> {
        (0..self.sequences.len()).filter(|&it| self.sequences[it].is_free)
    }

    pub fn words_of(&self, slot: Slot) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(move |&word| self.place(word).slot == slot)
    }
}

/// Calls `each` with every word, its slot, and the latest word before it of each slot. An interrupt
/// ends this early.
pub fn visit(document: &Document, slots: usize, mut each: impl FnMut(usize, Slot, &[usize])) {
    let mut latest = vec![0; slots];
    for (word, place) in document.places.iter().enumerate() {
        if is_interrupted(word) {
            break;
        }
        each(word, place.slot as Slot, &latest);
        latest[place.slot as Slot] = word;
    }
}
