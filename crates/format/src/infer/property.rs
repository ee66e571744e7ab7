//! Properties of a group, which is all the words of one slot in one sequence: sorted, distinct,
//! connected, and so on.

use crate::edits::document::{Document, Place};
use crate::edits::graph::{Sets, is_acyclic};
use crate::edits::layout::Slot;
use crate::edits::lexer::is_interrupted;
use crate::edits::value_rules::Column;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use twinfall_core::interrupt;

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Rising,
    Falling,
    Distinct,
    /// Each half has distinct words, as when one permutation follows another.
    DistinctHalves,
    /// The pairs that this slot forms with the next are distinct. Unless `is_ordered`, (a, b) and
    /// (b, a) are the same pair, as in an undirected graph.
    DistinctPairs {
        is_ordered: bool,
    },
    /// The pairs are the edges of a connected graph. The given slot holds its number of vertices.
    Connected(Slot),
    /// The pairs, read as directed edges, form no cycle.
    Acyclic,
    SumAtMost(Slot),
    SumAtLeast(Slot),
    /// Every word also occurs in this earlier slot.
    AmongEarlier(Slot),
    /// The group has the same words as this earlier slot's list, in any order.
    Rearranges(Slot),
    /// `Letters(letter, low, high)`: the letter occurs from `low` to `high` times.
    Letters(u8, usize, usize),
    /// `Occurs(value, low, high)`: the number occurs from `low` to `high` times.
    Occurs(i128, usize, usize),
    /// The first or the last value is in this range.
    EndWithin {
        is_last: bool,
        low: i128,
        high: i128,
    },
    /// The group has at least this many words.
    AtLeast(usize),
    /// Whether the word at this position, if there is one, is a number.
    IsNumber(usize, bool),
    /// No word also occurs in this other slot.
    Apart(Slot),
    /// The pairs are the corners of a convex polygon that turns left (1) or right (-1).
    Convex(i128),
    SameLength,
    Balanced,
    Symmetric,
    ZeroDiagonal,
    /// The border of a grid consists of this letter alone.
    Framed(u8),
}

/// The words of one slot in one sequence. `latest` has each slot's latest word before the group.
pub struct Group<'a> {
    pub document: &'a Document,
    pub words: Vec<u32>,
    pub latest: Vec<usize>,
}

/// Stands for an item in comparisons, in less room. It is the same in every run, and long enough
/// that no two items of an input can be expected to share one.
fn fingerprint(item: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(item)
}

pub fn all_distinct(items: impl Iterator<Item = impl Hash>) -> bool {
    let (mut items, mut seen) = (items.map(fingerprint), Vec::new());
    // Most lists repeat an item early, so ever longer starts are tested.
    loop {
        let wanted = 16 * seen.len().max(4);
        seen.extend(items.by_ref().take(wanted - seen.len()));
        seen.sort_unstable();
        if seen.windows(2).any(|it| it[0] == it[1]) {
            return false;
        } else if seen.len() < wanted {
            return true;
        }
    }
}

impl Group<'_> {
    /// An interrupt ends this early.
    fn words(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate().take_while(|&(step, _)| !is_interrupted(step));
        words.map(|(_, &word)| word as usize)
    }

    pub fn place(&self) -> Place {
        self.document.place(self.words[0] as usize)
    }

    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.words().map(|word| self.document.text.word(word))
    }

    pub fn letters(&self) -> impl Iterator<Item = &u8> {
        self.texts().flatten()
    }

    pub fn count_of(&self, letter: u8) -> usize {
        self.texts().map(|text| memchr::memchr_iter(letter, text).count()).sum()
    }

    pub fn values(&self, columns: &[Column]) -> impl Iterator<Item = i128> {
        let column = &columns[self.place().slot];
        self.words().map(|word| column.measure(self.document, word))
    }

    pub fn earlier(&self, slot: Slot, columns: &[Column]) -> i128 {
        columns[slot].measure(self.document, self.latest[slot])
    }

    pub fn has_nested_blocks(&self) -> bool {
        let own = self.place().within.map(|(sequence, _)| sequence);
        // A sequence's first child is the next one to be opened.
        own.and_then(|own| self.document.sequences.get(own + 1)).is_some_and(|it| it.parent == own)
    }

    pub fn end(&self, is_last: bool, columns: &[Column]) -> Option<i128> {
        if is_last { self.values(columns).last() } else { self.values(columns).next() }
    }

    fn mates(&self) -> impl Iterator<Item = Option<[usize; 2]>> {
        self.words().map(|word| Some([word, self.document.mate(word)?]))
    }

    pub fn is_pairs(&self) -> bool {
        self.mates().all(|pair| pair.is_some())
    }

    fn corners(&self) -> Option<Vec<[i128; 2]>> {
        let at =
            |word| self.document.text.integer(word).filter(|it| it.abs() < 1 << 60).map(i128::from);
        self.mates().map(|pair| Some([at(pair?[0])?, at(pair?[1])?])).collect()
    }

    fn pairs(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.mates().flatten().map(|pair| pair.map(|word| self.document.text.word(word)).into())
    }

    /// The pairs as edges, or `None` unless every end is an integer from 0 to `most`.
    fn edges(&self, most: usize) -> Option<Vec<(usize, usize)>> {
        let vertex =
            |word| usize::try_from(self.document.text.integer(word)?).ok().filter(|&it| it <= most);
        self.mates().map(|pair| Some((vertex(pair?[0])?, vertex(pair?[1])?))).collect()
    }

    /// Whether the group is a square of numbers or of letters in which `holds` is true of every
    /// cell. It is given the cell, its mirror image, and whether it is on the diagonal.
    fn is_square_with(&self, is_numbers: bool, holds: impl Fn(&[u8], &[u8], bool) -> bool) -> bool {
        let cells = if is_numbers { self.words.len() } else { self.texts().map(<[u8]>::len).sum() };
        let side = cells.isqrt();
        if side * side != cells {
            return false;
        }
        let mut letters = Vec::new();
        if !is_numbers {
            self.texts().for_each(|text| letters.extend_from_slice(text));
        }
        let cell = |at: usize| match is_numbers {
            true => self.document.text.word(self.words[at] as usize),
            false => letters.get(at..=at).unwrap_or_default(),
        };
        (0..side).take_while(|_| !interrupt::requested()).all(|row| {
            (0..=row).all(|column| {
                holds(cell(row * side + column), cell(column * side + row), row == column)
            })
        })
    }

    /// Whether each word also occurs in `slot`, before the group's last word.
    fn is_among_earlier(&self, slot: Slot) -> bool {
        let (document, end) = (self.document, self.words[self.words.len() - 1] as usize);
        // The search goes backwards, so that it does not read all earlier tests for each test.
        let earlier = || {
            let words = (0..end).rev().take_while(|&word| !is_interrupted(word));
            words.filter(|&it| document.place(it).slot == slot).map(|it| document.text.word(it))
        };
        // The first word mostly settles it, and needs no set.
        if !self.texts().take(1).all(|first| earlier().any(|it| it == first)) {
            return false;
        }
        let mut missing: HashSet<_> = self.texts().map(fingerprint).collect();
        earlier().any(|text| missing.remove(&fingerprint(text)) && missing.is_empty())
    }

    pub fn has(&self, property: Property, columns: &[Column]) -> bool {
        let is_numbers = columns[self.place().slot].places.is_some();
        match property {
            Property::Rising if is_numbers => self.values(columns).is_sorted(),
            Property::Falling if is_numbers => self.values(columns).is_sorted_by(|a, b| a >= b),
            Property::Rising => self.texts().is_sorted(),
            Property::Falling => self.texts().is_sorted_by(|a, b| a >= b),
            Property::Distinct => all_distinct(self.texts()),
            Property::DistinctPairs { is_ordered } => all_distinct(
                self.pairs().map(|(a, b)| if is_ordered || a < b { (a, b) } else { (b, a) }),
            ),
            Property::Connected(slot) => {
                let vertices =
                    self.earlier(slot, columns).clamp(0, self.words.len() as i128 + 2) as usize;
                let mut sets = Sets::new(vertices + 1);
                self.edges(vertices).is_some_and(|edges| {
                    edges.iter().filter(|(a, b)| sets.merge(*a, *b)).count() + 1 == vertices
                })
            }
            Property::Acyclic => self.edges(1 << 22).is_some_and(|edges| is_acyclic(&edges)),
            Property::SumAtMost(slot) => {
                self.values(columns).sum::<i128>() <= self.earlier(slot, columns)
            }
            Property::SumAtLeast(slot) => {
                self.values(columns).sum::<i128>() >= self.earlier(slot, columns)
            }
            Property::AmongEarlier(slot) => self.is_among_earlier(slot),
            Property::Rearranges(slot) => {
                // A sum does not depend on the order.
                let text = |word| fingerprint(self.document.text.word(word));
                let others = || self.document.group_of(self.latest[slot]);
                others().count() == self.words.len()
                    && others().map(text).fold(0, u64::wrapping_add)
                        == self.words().map(text).fold(0, u64::wrapping_add)
            }
            Property::Letters(letter, low, high) => (low..=high).contains(&self.count_of(letter)),
            Property::Occurs(value, low, high) => {
                (low..=high).contains(&self.values(columns).filter(|&it| it == value).count())
            }
            Property::EndWithin { is_last, low, high } => {
                self.end(is_last, columns).is_some_and(|it| (low..=high).contains(&it))
            }
            Property::AtLeast(words) => self.words.len() >= words,
            Property::IsNumber(at, is_number) => self.words.get(at).is_none_or(|&word| {
                self.document.text.number(word as usize).is_some() == is_number
            }),
            Property::Apart(slot) => {
                // The rule is about the whole input, so the slot's first group answers for all.
                let (own, document) = (self.place().slot, self.document);
                let texts = |slot| {
                    let words = document.words_of(slot).enumerate();
                    words
                        .take_while(|it| !is_interrupted(it.0))
                        .map(|it| fingerprint(document.text.word(it.1)))
                };
                self.latest[own] > 0 || {
                    let own: HashSet<_> = texts(own).collect();
                    texts(slot).all(|text| !own.contains(&text))
                }
            }
            Property::Convex(sign) => self.corners().is_some_and(|it| is_convex(&it, sign)),
            Property::DistinctHalves => {
                let half = self.words.len() / 2;
                all_distinct(self.texts().take(half)) && all_distinct(self.texts().skip(half))
            }
            Property::SameLength => {
                self.texts().all(|text| Some(text.len()) == self.texts().next().map(<[u8]>::len))
            }
            Property::Balanced => self.texts().all(is_balanced),
            Property::Symmetric => {
                self.is_square_with(is_numbers, |cell, mirror, _| cell == mirror)
            }
            Property::ZeroDiagonal => self.is_square_with(is_numbers, |cell, _, is_diagonal| {
                !is_diagonal || cell == b"0" || cell == b"N"
            }),
            Property::Framed(letter) => self.texts().enumerate().all(|(row, text)| {
                match row == 0 || row + 1 == self.words.len() {
                    true => text.iter().all(|&it| it == letter),
                    false => text.starts_with(&[letter]) && text.ends_with(&[letter]),
                }
            }),
        }
    }
}

/// Whether the corners lie strictly on the `sign` side of each edge. To stay linear, each edge is
/// checked against at most the next 18 corners.
fn is_convex(corners: &[[i128; 2]], sign: i128) -> bool {
    let count = corners.len();
    let turn =
        |[a, b, c]: [[i128; 2]; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    count >= 3
        && (0..count).all(|at| {
            (2..count.min(20)).all(|ahead| {
                turn([0, 1, ahead].map(|it| corners[(at + it) % count])).signum() == sign
            })
        })
}

fn is_balanced(text: &[u8]) -> bool {
    let mut open = Vec::new();
    let step = |letter: &u8| match (
        b"([{".iter().position(|it| it == letter),
        b")]}".iter().position(|it| it == letter),
    ) {
        (Some(kind), _) => {
            open.push(kind);
            true
        }
        (None, closed) => closed.is_none() || open.pop() == closed,
    };
    text.iter().all(step) && open.is_empty()
}
