//! An input whose words are labelled with their variables and lists, so that the passes can edit
//! it.

use crate::edits::lexer::{Text, is_interrupted};
use crate::model::Var;
use std::ops::Range;
use std::rc::Rc;

/// Parses texts for the shrinking passes, either by a format or as mere lines and words.
pub trait Grammar {
    /// Numbers may be changed to meet the rules, but the document has as many words as the text.
    fn read(&self, text: Text) -> Option<Document>;

    /// Whether this grammar knows only lines and words.
    fn is_plain(&self) -> bool {
        false
    }
}

pub struct Document {
    pub text: Rc<Text>,
    /// The variable and the sequence of each word of `text`.
    pub places: Vec<PackedPlace>,
    pub sequences: Vec<Sequence>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub var: Var,
    /// The index of the innermost sequence that holds the word, and of its element there.
    pub within: Option<(usize, usize)>,
}

/// A [`Place`] packed into twelve bytes, since every word of a huge input has one.
#[derive(Clone, Copy)]
pub struct PackedPlace {
    var: u32,
    /// One more than the index of the sequence, or 0 if there is none.
    sequence: u32,
    element: u32,
}

impl From<Place> for PackedPlace {
    fn from(Place { var, within }: Place) -> Self {
        let (sequence, element) = within.map_or((0, 0), |it| (it.0 + 1, it.1));
        Self { var: var as u32, sequence: sequence as u32, element: element as u32 }
    }
}

/// One list, or all rows of one `repeat`.
pub struct Sequence {
    /// The first word of each element, and then the end of the last.
    pub bounds: Vec<u32>,
    pub parent: Option<usize>,
    pub is_list: bool,
    /// The words that decide the sequence's length.
    pub ties: Vec<Tie>,
    /// Neither a word nor the layout fixes the length, so elements can be deleted freely.
    pub is_free: bool,
}

/// Links a sequence to a word that gives its length, such as a number N of vertices. Counting from
/// 0, element `i` belongs to vertex `i / scale + offset`. So `A[2*N]` has the `scale` 2, and
/// `P[N-1]`, which has no element for the first vertex, has the `offset` 1.
#[derive(Clone, Copy)]
pub struct Tie {
    pub word: usize,
    pub scale: usize,
    pub offset: usize,
    /// The sequence is a row of a triangular matrix, so it has elements for only some of the N
    /// vertices or other items that `word` counts.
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

    /// The first word of an element. For the element just past the last one, this is the sequence's
    /// end.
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
        let PackedPlace { var, sequence, element } = self.places[word];
        let within = sequence.checked_sub(1).map(|it| (it as usize, element as usize));
        Place { var: var as Var, within }
    }

    fn place_if_any(&self, word: usize) -> Option<Place> {
        (word < self.len()).then(|| self.place(word))
    }

    /// Finds a word in a parallel list: if `word` is `A[3]` and `other` is any `B[j]`, the result
    /// is the index of `B[3]`. `None` unless the two words are in different sequences with the same
    /// parent and length.
    fn beside(&self, word: usize, other: usize) -> Option<usize> {
        let ((own, element), (theirs, at)) =
            (self.place(word).within?, self.place_if_any(other)?.within?);
        let is_apart = own != theirs;
        let (own, theirs) = (&self.sequences[own], &self.sequences[theirs]);
        let is_parallel = is_apart && own.parent == theirs.parent && own.len() == theirs.len();
        let beside = is_parallel.then(|| theirs.start(element) + other - theirs.start(at))?;
        (self.place_if_any(beside)?.var == self.place(other).var).then_some(beside)
    }

    /// The word of the next variable that forms a pair with `word`, as the ends of an edge do. It
    /// either follows `word` or has the same position in the next list.
    pub fn mate(&self, word: usize) -> Option<usize> {
        let Place { var, within } = self.place(word);
        let is_next = |other: &usize| self.place_if_any(*other).is_some_and(|it| it.var == var + 1);
        let below = || self.beside(word, *self.sequences[within?.0].bounds.last()? as usize);
        let next = Some(word + 1).filter(|it| is_next(it) && self.place(*it).within == within);
        next.or_else(below).filter(is_next)
    }

    /// All words that have the same variable and the same sequence as `word`.
    pub fn group_of(&self, word: usize) -> impl Iterator<Item = usize> {
        let Place { var, within } = self.place(word);
        let sequence = within.map(|(sequence, _)| &self.sequences[sequence]);
        let words = sequence.map_or(word..word + 1, |it| it.words(0..it.len()));
        words.filter(move |&it| self.place(it).var == var)
    }

    /// The sequences whose length nothing fixes.
    pub fn free_sequences(&self) -> impl Iterator<Item = usize> {
        (0..self.sequences.len()).filter(|&it| self.sequences[it].is_free)
    }

    pub fn words_of(&self, var: Var) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(move |&word| self.place(word).var == var)
    }
}

/// Calls `each` with every word, its variable, and the most recent word of every variable. Ctrl-C
/// ends this early.
pub fn visit(document: &Document, vars: usize, mut each: impl FnMut(usize, Var, &[usize])) {
    let mut latest = vec![0; vars];
    for (word, place) in document.places.iter().enumerate() {
        if is_interrupted(word) {
            break;
        }
        each(word, place.var as Var, &latest);
        latest[place.var as Var] = word;
    }
}
