//! Properties of a group, which is all the words of one slot in one sequence: sorted, distinct,
//! connected, and so on.

use crate::document::Document;
use crate::graph::{Sets, is_acyclic};
use crate::layout::Slot;
use crate::value_rules::Column;
use std::collections::HashSet;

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
    pub words: Vec<usize>,
    pub latest: Vec<usize>,
}

pub fn all_distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|item| seen.insert(item))
}

impl Group<'_> {
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.words.iter().map(|&word| self.document.text.word(word))
    }

    pub fn letters(&self) -> impl Iterator<Item = &u8> {
        self.texts().flatten()
    }

    pub fn values(&self, columns: &[Column]) -> impl Iterator<Item = i128> {
        self.words
            .iter()
            .map(|&word| columns[self.document.places[word].slot].measure(self.document, word))
    }

    pub fn earlier(&self, slot: Slot, columns: &[Column]) -> i128 {
        columns[slot].measure(self.document, self.latest[slot])
    }

    pub fn has_nested_blocks(&self) -> bool {
        let own = self.document.places[self.words[0]].within.map(|(sequence, _)| sequence);
        own.is_some() && self.document.sequences.iter().any(|it| it.parent == own)
    }

    pub fn end(&self, is_last: bool, columns: &[Column]) -> Option<i128> {
        if is_last { self.values(columns).last() } else { self.values(columns).next() }
    }

    fn mates(&self) -> impl Iterator<Item = Option<[usize; 2]>> {
        self.words.iter().map(|&word| Some([word, self.document.mate(word)?]))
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

    /// The cells of a square of numbers or of letters, and its side.
    fn square(&self, is_numbers: bool) -> Option<(Vec<&[u8]>, usize)> {
        let cells: Vec<_> = if is_numbers {
            self.texts().collect()
        } else {
            self.texts().flat_map(|it| it.chunks(1)).collect()
        };
        let side = cells.len().isqrt();
        (side * side == cells.len()).then_some((cells, side))
    }

    pub fn has(&self, property: Property, columns: &[Column]) -> bool {
        let is_numbers = columns[self.document.places[self.words[0]].slot].places.is_some();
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
            Property::AmongEarlier(slot) => {
                let earlier =
                    self.document.words_of(slot).take_while(|word| Some(word) < self.words.last());
                let earlier: HashSet<_> =
                    earlier.map(|word| self.document.text.word(word)).collect();
                self.texts().all(|text| earlier.contains(text))
            }
            Property::Rearranges(slot) => {
                let sorted = |words: &mut dyn Iterator<Item = usize>| {
                    let mut texts: Vec<_> = words.map(|it| self.document.text.word(it)).collect();
                    texts.sort();
                    texts
                };
                sorted(&mut self.words.iter().copied())
                    == sorted(&mut self.document.group_of(self.latest[slot]))
            }
            Property::Letters(letter, low, high) => {
                (low..=high).contains(&self.letters().filter(|&&it| it == letter).count())
            }
            Property::Occurs(value, low, high) => {
                (low..=high).contains(&self.values(columns).filter(|&it| it == value).count())
            }
            Property::EndWithin { is_last, low, high } => {
                self.end(is_last, columns).is_some_and(|it| (low..=high).contains(&it))
            }
            Property::AtLeast(words) => self.words.len() >= words,
            Property::IsNumber(at, is_number) => self
                .words
                .get(at)
                .is_none_or(|&word| self.document.text.words[word].number.is_some() == is_number),
            Property::Apart(slot) => {
                let own: HashSet<_> = self.texts().collect();
                self.document
                    .words_of(slot)
                    .all(|word| !own.contains(self.document.text.word(word)))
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
            Property::Symmetric => self.square(is_numbers).is_some_and(|(cells, side)| {
                (0..cells.len()).all(|at| cells[at] == cells[at % side * side + at / side])
            }),
            Property::ZeroDiagonal => self.square(is_numbers).is_some_and(|(cells, side)| {
                cells.iter().step_by(side + 1).all(|&cell| cell == b"0" || cell == b"N")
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
