//! Builds edited documents, as the passes ask for them.

use crate::edits::column::Column;
use crate::edits::document::{Document, Grammar};
use crate::edits::edit::{Edit, Ids};
use crate::edits::lexer::{Number, is_interrupted};
use crate::model::Slot;
use std::ops::Range;
use std::rc::Rc;

/// Passes that work word by word stop after this many words.
pub const FEW_WORDS: usize = 200;

pub type Case = Rc<Document>;

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub grammar: &'a dyn Grammar,
    pub columns: &'a [Column],
}

impl Editor<'_> {
    /// The words that count things or bound ids.
    pub fn sizes(self, document: &Document) -> Vec<usize> {
        let is_size = |slot: Slot| {
            self.columns[slot].is_count || self.columns.iter().any(|it| it.id_of == Some(slot))
        };
        let is_size: Vec<_> = (0..self.columns.len()).map(is_size).collect();
        (0..document.len())
            .filter(|&word| is_size[document.place(word).slot])
            .take(FEW_WORDS)
            .collect()
    }

    pub fn remove(
        self,
        document: &Document,
        size: usize,
        run: Range<usize>,
        mode: Ids,
    ) -> Option<Case> {
        let mut edit = Edit::new(document);
        edit.remove(self.columns, size, run, mode)?;
        edit.finish(self.grammar)
    }

    pub fn delete(self, document: &Document, sequence: usize, run: Range<usize>) -> Option<Case> {
        let mut edit = Edit::new(document);
        edit.delete(document.sequences.get(sequence)?, run);
        edit.finish(self.grammar)
    }

    pub fn replace(
        self,
        document: &Document,
        words: impl IntoIterator<Item = (usize, Vec<u8>)>,
    ) -> Option<Case> {
        let mut edit = Edit::new(document);
        for (step, (word, text)) in words.into_iter().enumerate() {
            if is_interrupted(step) {
                return None;
            }
            edit.replace(word, text);
        }
        edit.finish(self.grammar)
    }

    /// A word's value, scaled to an integer, and the decimal places of its slot; `None` for text.
    /// The plain layout has only one slot, so there each word keeps its own decimal places.
    pub fn number(self, document: &Document, word: usize) -> Option<(i128, u8)> {
        let number = document.text.number(word)?;
        let places = if self.grammar.is_plain() {
            number.places
        } else {
            self.columns[document.place(word).slot].places?
        };
        Some((number.scaled(places), places))
    }

    pub fn set(
        self,
        document: &Document,
        words: impl IntoIterator<Item = (usize, i128)>,
    ) -> Option<Case> {
        let write =
            |(word, value)| Some((word, Number::write(value, self.number(document, word)?.1)));
        self.replace(document, words.into_iter().filter_map(write))
    }
}

pub fn size_at(document: &Document, word: usize) -> usize {
    document.text.integer(word).and_then(|size| size.try_into().ok()).unwrap_or(0)
}
