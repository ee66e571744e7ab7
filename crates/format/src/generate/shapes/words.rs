//! The shapes of words.
//!
//! A shape is a sequence of symbols, which are numbers from 0. An alphabet then turns each symbol
//! into one of the letters that the word's pattern allows at that position.

use super::collisions::words_in_java;
use super::grids::stable_hash;
use super::numbers::log_uniform_count;
use super::{Shape, shape};
use twinfall_core::choice::Choices;

/// A word that is to be built. It is not empty.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub length: usize,
    pub letters: &'a [char],
    /// How many different symbols a random word has.
    pub symbols: usize,
    /// The word's position in its list.
    pub row: usize,
}

type Build = fn(&mut Choices<'_>, Word<'_>) -> Vec<usize>;

/// The indices of the shapes that the generator treats specially.
pub const RANDOM: usize = 0;
pub const ONE_LETTER: usize = 1;
pub const LIKE_EARLIER: usize = WORDS.len() - 1;

pub const WORDS: &[Shape<Build>] = &[
    shape(180, "is random", |choices, it| random(choices, it.length, it.symbols)),
    shape(60, "is one letter again and again", |_, it| it.each(|_| 0)),
    shape(15, "is one letter but for its last", |_, it| it.with_exception(it.length - 1)),
    shape(30, "has period two", |_, it| it.each(|at| at % 2)),
    shape(25, "is a run of one letter and a run of another", |_, it| it.runs(2)),
    shape(1, "has words that collide in Java's hash tables", |_, it| {
        words_in_java(it.letters, it.length, it.row)
    }),
    shape(1, "has words that differ only at their ends", |_, it| {
        it.row_number().into_iter().rev().collect()
    }),
    shape(15, "is one letter but for its first", |_, it| it.with_exception(0)),
    shape(15, "is one letter but for its middle", |_, it| it.with_exception(it.length / 2)),
    shape(1, "is random in two letters", |choices, it| random(choices, it.length, 2)),
    shape(60, "is a Fibonacci word", |_, it| fibonacci(it.length)),
    // This word defeats hashes modulo a power of two.
    shape(60, "is a Thue–Morse word", |_, it| it.each(|at| at.count_ones() as usize % 2)),
    shape(60, "is a palindrome", |choices, it| {
        let half = random(choices, it.length.div_ceil(2), it.symbols);
        it.each(|at| half[at.min(it.length - 1 - at)])
    }),
    shape(2, "runs through its alphabet again and again", |_, it| it.each(|at| at)),
    shape(1, "has ever longer runs of one letter", |_, it| {
        it.each(|at| usize::from(at.isqrt().pow(2) == at))
    }),
    shape(1, "has words that differ only at their starts", |_, it| it.row_number()),
    shape(15, "is one letter but for any one", |choices, it| {
        it.with_exception(choices.below(it.length))
    }),
    shape(35, "is a run of each of its letters", |_, it| it.runs(it.symbols.clamp(3, 26))),
    shape(28, "runs through its first letters again and again", |choices, it| {
        let period = it.symbols.clamp(3, it.any_period(choices) + 2);
        it.each(|at| at % period)
    }),
    shape(60, "is periodic", |choices, it| {
        let period = it.any_period(choices);
        random(choices, period, it.symbols).into_iter().cycle().take(it.length).collect()
    }),
    // `like_earlier` gives the letters. These symbols fill in where it has none that is allowed.
    shape(180, "is like the word before it", |choices, it| random(choices, it.length, it.symbols)),
];

impl Word<'_> {
    fn each(self, symbol_at: impl Fn(usize) -> usize) -> Vec<usize> {
        (0..self.length).map(symbol_at).collect()
    }

    fn with_exception(self, exception: usize) -> Vec<usize> {
        self.each(|at| usize::from(at == exception))
    }

    fn runs(self, count: usize) -> Vec<usize> {
        self.each(|at| at * count / self.length)
    }

    fn any_period(self, choices: &mut Choices<'_>) -> usize {
        log_uniform_count(choices, self.length.isqrt() + 2)
    }

    /// The row's number with the letters as digits, the lowest digit first.
    fn row_number(self) -> Vec<usize> {
        let base = self.letters.len();
        let quotients = std::iter::successors(Some(self.row), |it| Some(it / base));
        quotients.map(|it| it % base).take(self.length).collect()
    }
}

fn random(choices: &mut Choices<'_>, length: usize, symbols: usize) -> Vec<usize> {
    (0..length).map(|_| choices.below(symbols)).collect()
}

/// Each Fibonacci word is the one before, followed by the one before that.
fn fibonacci(length: usize) -> Vec<usize> {
    let (mut word, mut shorter) = (vec![0, 1], 1);
    while word.len() < length {
        let longer = word.len();
        word.extend_from_within(..shorter);
        shorter = longer;
    }
    word[..length].into()
}

/// An earlier word or a part of it, which may be reversed, in the other case or changed in one letter.
pub fn like_earlier(choices: &mut Choices<'_>, earlier: &[char], length: usize) -> Vec<char> {
    let any = choices.below(earlier.len());
    let start = choices.pick(&[0, 0, earlier.len().saturating_sub(length), any]);
    let mut word: Vec<_> = earlier.iter().copied().cycle().skip(start).take(length).collect();
    match choices.below(8) {
        0 => word.reverse(),
        1 => word.iter_mut().for_each(|it| *it = other_case(*it)),
        // No pattern allows this letter, so the word gets another in its place.
        2 | 3 => {
            let any = choices.below(length);
            word[choices.pick(&[length - 1, any])] = '\0';
        }
        _ => {}
    }
    word
}

/// A balanced sequence of the brackets among `letters`, which may be flat, random or deeply nested.
pub fn balanced_brackets(choices: &mut Choices<'_>, length: usize, letters: &[char]) -> Vec<char> {
    let pairs = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']];
    let pairs = Vec::from_iter(pairs.into_iter().filter(|it| letters.contains(&it[0])));
    let (opening_eighths, mut unclosed) = (choices.pick(&[0, 4, 4, 4, 6, 8]), Vec::new());
    let letter = |at: usize| {
        let may_open = unclosed.len() + 1 < length - at && !pairs.is_empty();
        if may_open && (unclosed.is_empty() || choices.chance(opening_eighths, 8)) {
            let [opening, closing] = choices.pick(&pairs);
            unclosed.push(closing);
            return opening;
        }
        unclosed.pop().unwrap_or(letters[0])
    };
    (0..length).map(letter).collect()
}

/// Which letters the first symbols stand for.
#[derive(Clone, Copy)]
enum Mapping {
    First,
    Last,
    BothEnds,
    /// A letter, and then the same letter in its other case.
    BothCases,
    Anywhere,
}

#[derive(Clone, Copy)]
pub struct Alphabet {
    /// How many different symbols a random word has.
    pub symbols: usize,
    mapping: Mapping,
    /// Where `Anywhere` and `BothCases` start among the letters.
    offset: usize,
}

impl Alphabet {
    pub fn of_recipe(is_reversed: bool) -> Self {
        let mapping = if is_reversed { Mapping::Last } else { Mapping::First };
        Self { symbols: 1 << 16, mapping, offset: 0 }
    }

    pub fn any(choices: &mut Choices<'_>) -> Self {
        use Mapping::{Anywhere, BothCases, BothEnds, First, Last};
        Self {
            symbols: choices.pick(&[1, 2, 2, 2, 3, 3, 4, 256, 256]),
            mapping: choices.pick(&[First, First, First, Last, BothEnds, BothCases, Anywhere]),
            offset: stable_hash(choices.draw(u64::MAX), 0),
        }
    }

    pub fn letter(self, letters: &[char], symbol: usize) -> char {
        let nth = |index: usize| letters[index % letters.len()];
        let nth_back = |index: usize| letters[letters.len() - 1 - index % letters.len()];
        match (self.mapping, symbol % 2) {
            (Mapping::First, _) => nth(symbol),
            (Mapping::Last, _) => nth_back(symbol),
            (Mapping::BothEnds, 0) => nth(symbol / 2),
            (Mapping::BothEnds, _) => nth_back(symbol / 2),
            (Mapping::BothCases, 1) if nth(self.offset).is_alphabetic() => {
                let other = other_case(nth(self.offset + symbol / 2));
                if letters.contains(&other) { other } else { nth(self.offset + symbol) }
            }
            _ => nth(self.offset + symbol),
        }
    }
}

fn other_case(letter: char) -> char {
    let upper = letter.to_ascii_uppercase();
    if upper == letter { letter.to_ascii_lowercase() } else { upper }
}
