//! Offers the shrinking passes their basic edits: deleting a run of elements, and replacing words.

use crate::edits::column::Column;
use crate::edits::document::{Document, Grammar};
use crate::edits::edit::{Edit, Ids};
use crate::edits::lexer::{Number, is_interrupted};
use crate::model::Var;
use std::ops::Range;
use std::rc::Rc;

/// Passes that work word by word stop after this many words.
pub const MAX_WORDS_TRIED: usize = 200;

pub type Case = Rc<Document>;

/// A part of a document that can be made shorter.
#[derive(Clone, Copy)]
pub enum Target {
    /// The index of a word that gives a length, such as M before M edges, or that limits labels,
    /// such as N for vertices 1..N.
    Size(usize),
    /// A sequence that no word counts.
    Sequence(usize),
    /// A text whose length no word gives.
    Text(usize),
}

impl Target {
    /// How many elements can be deleted. A size far above the input's length, such as N = 10^9, can
    /// only be a limit on labels. It gives 0 here, and is left to the passes that lower numbers.
    pub fn length(self, case: &Document) -> usize {
        let is_count = |size: &usize| *size < case.text.bytes.len().max(1 << 24);
        match self {
            Self::Size(word) => Some(size_at(case, word)).filter(is_count).unwrap_or(0),
            Self::Sequence(number) => case.sequences.get(number).map_or(0, |it| it.len()),
            Self::Text(word) => case.text.word(word).len(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub grammar: &'a dyn Grammar,
    pub columns: &'a [Column],
}

impl<'a> Editor<'a> {
    pub fn column(self, document: &Document, word: usize) -> &'a Column {
        &self.columns[document.place(word).var]
    }

    /// Whether a word is a text whose length no other word gives.
    pub fn is_free_text(self, document: &Document, word: usize) -> bool {
        self.number(document, word).is_none() && self.column(document, word).length_from.is_none()
    }
    /// The indices of the words that give a length, such as M before M edges, or that limit labels,
    /// such as N for vertices 1..N.
    pub fn sizes(self, document: &Document) -> Vec<usize> {
        let is_size = |var: Var| {
            self.columns[var].is_count || self.columns.iter().any(|it| it.id_of == Some(var))
        };
        let is_size: Vec<_> = (0..self.columns.len()).map(is_size).collect();
        let words = (0..document.len()).filter(|&word| is_size[document.place(word).var]);
        words.take(MAX_WORDS_TRIED).collect()
    }

    /// Deletes the elements of `target` at positions `run`. `mode` says how to renumber labels such
    /// as vertex numbers, and matters only for a [`Target::Size`].
    pub fn delete(self, case: &Case, target: Target, run: Range<usize>, mode: Ids) -> Option<Case> {
        let mut edit = Edit::new(case);
        match target {
            Target::Size(word) => edit.remove(self.columns, word, run, mode)?,
            Target::Sequence(number) => edit.delete(case.sequences.get(number)?, run),
            Target::Text(word) => return self.delete_letters(case, &[word], run),
        }
        edit.finish(self.grammar)
    }

    /// Deletes the same run of letters from each of these words. `None` if a word would vanish.
    pub fn delete_letters(self, case: &Case, words: &[usize], run: Range<usize>) -> Option<Case> {
        let mut edit = Edit::new(case);
        words.iter().for_each(|&word| edit.delete_letters(word, run.clone()));
        edit.finish(self.grammar).filter(|it| it.len() == case.len())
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

    /// A word's value in units of its last decimal place, and the number of decimal places; `None`
    /// for text. The plain grammar has only one variable, so there each word keeps its own decimal
    /// places.
    pub fn number(self, document: &Document, word: usize) -> Option<(i128, u8)> {
        let number = document.text.number(word)?;
        let is_plain = self.grammar.is_plain();
        let places = if is_plain { number.places } else { self.column(document, word).places? };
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
