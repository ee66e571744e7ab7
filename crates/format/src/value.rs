//! The value of one word of an input: a number or a text.

use crate::number::Number;
use std::fmt;
use std::sync::Arc;

/// A word of one letter is always a `Letter`, which needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The variable belongs to a line of a `one of` that this row did not choose.
    Absent,
    Number(Number),
    Letter(char),
    Word(Arc<Vec<char>>),
}

impl Value {
    pub fn word(letters: Vec<char>) -> Self {
        if letters.len() == 1 { Self::Letter(letters[0]) } else { Self::Word(Arc::new(letters)) }
    }

    pub fn letters(&self) -> &[char] {
        match self {
            Self::Letter(letter) => std::slice::from_ref(letter),
            Self::Word(letters) => letters,
            _ => &[],
        }
    }

    pub fn number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn int(&self) -> Option<i64> {
        self.number()?.int()
    }

    #[inline(never)]
    fn compare_words(&self, other: &Self) -> std::cmp::Ordering {
        (self.number(), self.letters()).cmp(&(other.number(), other.letters()))
    }

    /// The least base in which the value is a valid numeral. Letters are the digits from 10 on.
    pub fn least_base(&self) -> usize {
        let spelling = self.number().map(Number::to_string).unwrap_or_default();
        let letters = spelling.chars().chain(self.letters().iter().copied());
        letters.filter_map(|it| it.to_digit(36)).max().unwrap_or(0) as usize + 1
    }

    /// A number's absolute value, or a word's length.
    pub fn magnitude(&self) -> Number {
        self.number().map_or_else(|| self.letters().len().into(), Number::abs)
    }
}

impl<T: Into<Number>> From<T> for Value {
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.cmp(b),
            _ => self.compare_words(other),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&shortened(&number.to_string())),
            _ => write!(f, "{:?}", shortened(&String::from_iter(self.letters()))),
        }
    }
}

/// The first 40 letters of a word, for an error message.
pub fn shortened(word: &str) -> String {
    word.char_indices().nth(40).map_or(word.into(), |(end, _)| format!("{}...", &word[..end]))
}
