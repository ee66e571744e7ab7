//! Rules about single words.

use crate::edits::document::{Document, visit};
use crate::edits::layout::Slot;
use crate::edits::letters::Letters;
use crate::edits::lexer::is_interrupted;
use crate::edits::spelling::Spelling;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// A slot with at most this many different words, each seen often, may hold only those.
const FEW: usize = 12;
/// More different numbers than this are too many to be dates or codes.
const MAX_CODES: usize = 200_000;

/// The words of one slot in each document.
type Words<'a> = Vec<(&'a Document, Vec<u32>)>;

/// What is known about the words of one slot.
#[derive(Clone, Default)]
pub struct Column {
    /// The decimal places of a slot of numbers; `None` for text.
    pub places: Option<u8>,
    /// The range of the value or, for text, of the length.
    pub least: i128,
    pub most: i128,
    /// The least value in the samples. `least` may be lower, since it is partly a guess.
    least_seen: i128,
    /// Every value differs from `least` by a multiple of this.
    pub step: i128,
    /// A test that every number passes, such as being prime.
    kind: Option<fn(i128) -> bool>,
    /// The only words that the slot may hold, if it is limited to a fixed set.
    pub members: Option<BTreeSet<Vec<u8>>>,
    /// If the slot mixes numbers with a few fixed words, those words.
    keywords: Option<BTreeSet<Vec<u8>>>,
    pub alphabet: Letters,
    spelling: Option<Spelling>,
    /// The slot that gives the length of this slot's text.
    pub length_from: Option<Slot>,
    /// If the values are ids, such as the ends of edges, the slot that holds their upper bound.
    pub id_of: Option<Slot>,
    /// The slot whose list this slot repeats in another order.
    pub rearranges: Option<Slot>,
    pub is_count: bool,
    /// The slot counts nothing in the input but bounds many ids, as a number of vertices does.
    bounds_ids: bool,
    seen: usize,
}

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn is_prime(number: i128) -> bool {
    number >= 2 && (2..1000).take_while(|it| it * it <= number).all(|it| number % it != 0)
}

const KINDS: [fn(i128) -> bool; 3] =
    [is_prime, |it| it.count_ones() == 1, |it| it >= 0 && it.isqrt().pow(2) == it];

/// The different texts, unless there are more than `most`.
fn at_most<'a>(most: usize, texts: impl Iterator<Item = &'a [u8]>) -> Option<BTreeSet<Vec<u8>>> {
    let mut seen = HashSet::new();
    for text in texts {
        if seen.insert(text) && seen.len() > most {
            return None;
        }
    }
    Some(seen.into_iter().map(Vec::from).collect())
}

/// Each word with its document. An interrupt ends this early.
fn each<'a>(words: &'a Words<'_>) -> impl Iterator<Item = (&'a Document, usize)> + Clone {
    words.iter().flat_map(|(document, own)| {
        let own = own.iter().enumerate().take_while(|&(step, _)| !is_interrupted(step));
        own.map(|(_, &word)| (*document, word as usize))
    })
}

impl Column {
    /// A number's value, or a text's length.
    pub fn measure(&self, document: &Document, word: usize) -> i128 {
        match (self.places, document.text.number(word)) {
            (Some(places), Some(number)) => number.scaled(places),
            _ => document.text.word(word).len() as i128,
        }
    }

    pub fn learn_all(scopes: &[Vec<Slot>], documents: &[Document]) -> Vec<Self> {
        let mut words: Vec<Words<'_>> = vec![Vec::new(); scopes.len()];
        let mut lengths_from = scopes.to_vec();
        let mut is_count = vec![false; scopes.len()];
        for document in documents {
            let mut own = vec![Vec::new(); scopes.len()];
            visit(document, scopes.len(), |word, slot, latest| {
                own[slot].push(word as u32);
                let length = document.text.word(word).len() as i64;
                lengths_from[slot]
                    .retain(|&other| document.text.integer(latest[other]) == Some(length));
            });
            words.iter_mut().zip(own).for_each(|(all, own)| all.push((document, own)));
            for tie in document.sequences.iter().flat_map(|sequence| &sequence.ties) {
                is_count[document.place(tie.word).slot] = true;
            }
        }
        let length_from = |slot: Slot| {
            let is_telling =
                || each(&words[slot]).any(|(document, word)| document.text.word(word).len() > 1);
            lengths_from[slot].last().copied().filter(|_| is_telling())
        };
        (0..scopes.len()).filter_map(length_from).for_each(|slot| is_count[slot] = true);
        (0..scopes.len())
            .map(|slot| Self::learn(&words[slot], length_from(slot), is_count[slot]))
            .collect()
    }

    fn learn(words: &Words<'_>, length_from: Option<Slot>, is_count: bool) -> Self {
        let texts = || each(words).map(|(document, word)| document.text.word(word));
        let places = each(words)
            .try_fold(0, |most, (it, word)| Some(it.text.number(word)?.places.max(most)));
        let seen = words.iter().map(|(_, own)| own.len()).sum();
        let mut column = Self {
            places: places.filter(|_| length_from.is_none()),
            length_from,
            is_count,
            seen,
            ..Self::default()
        };
        let (mut distinct, mut range, mut step) = (BTreeSet::new(), None, 0);
        for (at, (document, word)) in each(words).enumerate() {
            let value = column.measure(document, word);
            let (least, most) = range.unwrap_or((value, value));
            range = Some((least.min(value), most.max(value)));
            if step != 1 {
                step = gcd(step, value - least);
            }
            if at < 5000 {
                distinct.insert(value);
            }
        }
        (column.least, column.most) = range.unwrap_or((0, 0));
        column.step = if distinct.len() >= 5 { step } else { 1 };
        let is_always = |kind: &fn(i128) -> bool| distinct.iter().all(|&it| kind(it));
        column.kind = KINDS
            .into_iter()
            .find(is_always)
            .filter(|_| column.places == Some(0) && distinct.len() >= 5);
        if column.places.is_none() {
            texts().flatten().for_each(|&letter| column.alphabet.insert(letter));
            let others = || each(words).filter(|(it, word)| it.text.number(*word).is_none());
            column.keywords = at_most(FEW, others().map(|(it, word)| it.text.word(word)))
                .filter(|keywords| (8 * keywords.len()..seen).contains(&others().count()));
            column.spelling = Spelling::learn(texts());
        }
        let mut members = BTreeMap::<_, usize>::new();
        // Numbers that fill their range are no fixed set, so they need not be counted.
        let is_full =
            column.places.is_some() && distinct.len() as i128 > column.most - column.least;
        let is_few = !is_full
            && texts().all(|text| {
                *members.entry(text).or_default() += 1;
                members.len() <= FEW
            });
        // Numbers form a fixed set only if their range has gaps and each was seen more than once.
        // Otherwise one large file among small samples would make its size look like a member.
        let has_gaps = column.places.is_none()
            || (column.most - column.least >= members.len() as i128
                && members.values().all(|&it| it > 1));
        // A count that never varies is more likely the generator's habit than the problem's rule.
        let is_habit = members.len() == 1 && is_count;
        if is_few && has_gaps && !is_habit && length_from.is_none() && seen >= 8 * members.len() {
            column.members = Some(members.into_keys().map(Vec::from).collect());
        }
        // Long numbers of one width are probably dates or codes. Nearby values may be invalid, so
        // only those that were seen are allowed.
        let is_code = column.places == Some(0)
            && column.least >= 10_000
            && column.least.ilog10() == column.most.ilog10();
        if is_code && distinct.len() >= 100 {
            column.members = at_most(MAX_CODES, texts());
        }
        column.least_seen = column.least;
        column.widen();
        column
    }

    fn is_size(&self) -> bool {
        self.is_count || self.bounds_ids || self.places.is_none()
    }

    /// Treats each slot that bounds many ids as a size, and guesses its lower limit again.
    pub fn widen_bounds_of_ids(columns: &mut [Self]) {
        for slot in 0..columns.len() {
            let Self { id_of, seen, .. } = columns[slot];
            if let Some(bound) = id_of.map(|it| &mut columns[it])
                && !bound.is_size()
                && seen > 2 * bound.seen
            {
                bound.bounds_ids = true;
                bound.widen();
            }
        }
    }

    /// Lets a size or an id go down to 1. This is for when every sample is large: the least values
    /// then show how large the generator likes its cases, and nothing about the problem's limits.
    pub fn allow_small(&mut self) {
        let is_size = self.is_count || self.bounds_ids;
        if (is_size || self.id_of.is_some()) && self.places == Some(0) && self.least_seen > 10 {
            (self.members, self.least) =
                (None, self.least - (self.least - 1) / self.step * self.step);
        }
    }

    /// Lowers `least` towards 1, unless the samples seem to have reached the true lower limit.
    fn widen(&mut self) {
        let unit = 10i128.pow(self.places.unwrap_or(0).into());
        let is_limit = match self.is_size() {
            // If sizes vary and the least is already small, the generator probably went as low as
            // the problem allows.
            true => {
                self.seen > 1
                    && (self.least <= 3 && self.most > self.least
                        || self.least <= 8 && self.most >= 8 * self.least)
            }
            // `least` is a real limit if it is much further from zero than the average gap between
            // values, or if it is small and many values never went below it.
            false => {
                self.least > 12 * (self.most - self.least) / self.seen.max(1) as i128
                    || (self.least <= 3 * unit && self.seen >= 100)
            }
        };
        // Short text that always has one length, such as a date, must keep that length.
        let is_format = self.places.is_none()
            && self.length_from.is_none()
            && self.least == self.most
            && self.least <= 30
            && self.seen > 1;
        if self.least > unit && !is_limit && !is_format && self.members.is_none() {
            self.least -= (self.least - unit) / self.step * self.step;
        }
    }

    /// Allows the value 1. This is for the number of tests, where a single test is always valid.
    pub fn allow_one(&mut self) {
        (self.least, self.step, self.members, self.kind) = (self.least.min(1), 1, None, None);
    }

    /// Raises a guessed `least` back towards what the samples had, where the guess saves few bytes.
    /// Many problems have a lower limit of 2 or 3 rather than 1.
    pub fn narrow(&mut self, documents: usize) {
        let floor = match self.is_size() {
            true if self.least_seen > 10 => return,
            true if self.most > self.least_seen => self.least_seen,
            true => 2,
            false if self.seen <= documents && self.id_of.is_none() => 3,
            false => return,
        };
        while self.least < floor.min(self.least_seen) {
            self.least += self.step;
        }
    }

    /// The value in range that is nearest to zero.
    pub fn simplest(&self) -> i128 {
        let nearest = 0.clamp(self.least, self.most);
        nearest + (self.least - nearest).rem_euclid(self.step)
    }

    pub fn allows(&self, document: &Document, word: usize, latest: &[usize]) -> bool {
        let (text, value) = (document.text.word(word), self.measure(document, word));
        let has_form = match (self.places, self.length_from) {
            (Some(_), _) => {
                document.text.number(word).is_some() && self.kind.is_none_or(|kind| kind(value))
            }
            (None, from) => {
                from.is_none_or(|slot| {
                    document.text.integer(latest[slot]) == Some(text.len() as i64)
                }) && self.spelling.as_ref().is_none_or(|it| it.allows(text))
                    && (document.text.number(word).is_some()
                        || self.keywords.as_ref().is_none_or(|it| it.contains(text)))
                    && text.iter().all(|&letter| self.alphabet.contains(letter))
            }
        };
        has_form
            && (self.least..=self.most).contains(&value)
            && (self.step == 1 || (value - self.least) % self.step == 0)
            && self.members.as_ref().is_none_or(|members| members.contains(text))
    }
}
