//! Rules about all the words that a slot has in one sequence: sorted, distinct, a tree, and so on.

use super::document::Document;
use super::layout::Slot;
use super::rules::visit;
use super::value_rules::Column;
use std::collections::{BTreeMap, HashSet};

/// A rule needs this many groups in which it could have failed, or one large one.
const EVIDENCE: usize = 3;

#[derive(Clone, Copy)]
pub struct GroupRule {
    slot: Slot,
    /// It is about the sequence around the slot's own: a whole matrix, not one row.
    is_outer: bool,
    property: Property,
}

#[derive(Clone, Copy, PartialEq)]
enum Property {
    Rising,
    Falling,
    Distinct,
    /// With the next slot, as pairs. For an undirected graph their order does not matter.
    DistinctPairs {
        is_ordered: bool,
    },
    /// The slot and the next are edges that join all of this many vertices.
    Connected(Slot),
    /// As directed edges they form no cycle.
    Acyclic,
    SumAtMost(Slot),
    SumAtLeast(Slot),
    /// Every word also occurs in this earlier slot.
    AmongEarlier(Slot),
    /// The number of times that a letter occurs is in this range.
    Letters(u8, usize, usize),
    /// The same for a number.
    Occurs(i128, usize, usize),
    StartsWith(i128),
    SameLength,
    Balanced,
    Symmetric,
    ZeroDiagonal,
    /// The edge of a grid has only this letter.
    Framed(u8),
}

/// The words of one slot in one sequence, and the words in scope at the first.
struct Group<'a> {
    document: &'a Document,
    words: Vec<usize>,
    latest: Vec<usize>,
}

/// The groups of each slot, inner and outer. A word outside any sequence is a group by itself.
fn groups<'a>(document: &'a Document, slots: usize) -> BTreeMap<(Slot, bool), Vec<Group<'a>>> {
    let mut groups: Vec<Vec<(usize, Group<'a>)>> = (0..2 * slots).map(|_| Vec::new()).collect();
    visit(document, slots, |word, slot, latest| {
        let inner = document.places[word].within.map(|(sequence, _)| sequence);
        let outer = inner.and_then(|sequence| document.sequences[sequence].parent);
        for (level, sequence) in [Some(inner.unwrap_or(usize::MAX)), outer].into_iter().enumerate()
        {
            let (Some(sequence), own) = (sequence, &mut groups[2 * slot + level]) else { continue };
            match own.last_mut() {
                Some((last, group)) if *last == sequence => group.words.push(word),
                _ => own.push((
                    sequence,
                    Group { document, words: vec![word], latest: latest.to_vec() },
                )),
            }
        }
    });
    let keyed = groups.into_iter().enumerate().filter(|(_, own)| !own.is_empty());
    keyed
        .map(|(at, own)| ((at / 2, at % 2 == 1), own.into_iter().map(|(_, group)| group).collect()))
        .collect()
}

pub fn hold(rules: &[GroupRule], columns: &[Column], document: &Document) -> bool {
    let groups = groups(document, columns.len());
    rules.iter().all(|rule| {
        let mut own = groups.get(&(rule.slot, rule.is_outer)).into_iter().flatten();
        own.all(|group| group.has(rule.property, columns))
    })
}

pub fn learn(scopes: &[Vec<Slot>], columns: &[Column], documents: &[Document]) -> Vec<GroupRule> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (key, own) in documents.iter().flat_map(|document| groups(document, columns.len())) {
        all.entry(key).or_default().extend(own);
    }
    let mut rules = Vec::new();
    for ((slot, is_outer), groups) in all {
        let size = |group: &Group<'_>| {
            if columns[slot].places.is_some() { group.words.len() } else { group.letters().count() }
        };
        let weight: usize = groups
            .iter()
            .map(|group| {
                [0, 1, EVIDENCE][usize::from(size(group) >= 2) + usize::from(size(group) >= 8)]
            })
            .sum();
        if weight >= EVIDENCE {
            let candidates = candidates(slot, &scopes[slot], columns, &groups).into_iter();
            let held = candidates
                .filter(|&property| groups.iter().all(|group| group.has(property, columns)));
            rules.extend(held.map(|property| GroupRule { slot, is_outer, property }));
        }
    }
    rules
}

/// The properties worth testing. Those that chance makes true of any large sample are left out.
fn candidates(
    slot: Slot,
    scope: &[Slot],
    columns: &[Column],
    groups: &[Group<'_>],
) -> Vec<Property> {
    use Property::*;
    let column = &columns[slot];
    let is_plural = groups.iter().any(|group| group.words.len() > 1);
    let mut all = if is_plural {
        vec![Rising, Falling, Distinct, Symmetric, ZeroDiagonal]
    } else {
        Vec::new()
    };
    let is_pair = |group: &Group<'_>| {
        group
            .words
            .iter()
            .all(|word| group.document.places.get(word + 1).is_some_and(|it| it.slot == slot + 1))
    };
    if is_plural && groups.iter().all(is_pair) {
        all.extend([DistinctPairs { is_ordered: true }, DistinctPairs { is_ordered: false }]);
        if let Some(vertices) = column.id_of.filter(|_| columns[slot + 1].id_of.is_some()) {
            all.extend([Connected(vertices), Acyclic]);
        }
    }
    let range_of = |count: &dyn Fn(&Group<'_>) -> usize| {
        groups
            .iter()
            .map(count)
            .fold((usize::MAX, 0), |(low, high), it| (low.min(it), high.max(it)))
    };
    if column.places.is_some() {
        let values = |group: &Group<'_>| group.values(columns).collect::<Vec<_>>();
        for &other in
            scope.iter().filter(|&&other| is_plural && columns[other].places == column.places)
        {
            let is_reached = |it: &&Group<'_>| {
                it.words.len() > 1 && it.values(columns).sum::<i128>() == it.earlier(other, columns)
            };
            if groups.iter().filter(is_reached).count() >= 2 {
                all.extend([SumAtMost(other), SumAtLeast(other)]);
            }
        }
        if groups.len() >= 10 && column.least < column.most {
            all.push(StartsWith(values(&groups[0])[0]));
            // A grid of numbers marks its start or its goal with a small one.
            // A permutation has each once, but only because it is long enough.
            let is_distinct = groups.iter().all(|group| all_distinct(group.texts()));
            for value in column.least.max(-2)..=column.most.min(if is_distinct { 0 } else { 9 }) {
                let (low, high) =
                    range_of(&|group| group.values(columns).filter(|&it| it == value).count());
                // In long groups a value is always there by chance, but seldom just once.
                let is_alone =
                    |it: &&Group<'_>| it.values(columns).filter(|&it| it == value).count() == 1;
                let alone = groups.iter().filter(is_alone).count();
                let is_mark = column.most - column.least <= 12 && column.id_of.is_none();
                if low == high && low > 0 {
                    all.push(Occurs(value, low, high));
                } else if is_mark && low == 1 && groups.len() >= 30 && 4 * alone >= groups.len() {
                    all.push(Occurs(value, 1, usize::MAX));
                }
            }
        }
    } else {
        all.extend(is_plural.then_some(SameLength));
        all.extend(
            column.alphabet.iter().any(|letter| b"([{".contains(letter)).then_some(Balanced),
        );
        for &letter in column.alphabet.iter().filter(|_| column.alphabet.len() <= 16) {
            let (low, high) =
                range_of(&|group| group.letters().filter(|&&it| it == letter).count());
            // One sample cannot show that a count is fixed, but a lone letter is likely a start or a goal.
            if (groups.len() >= EVIDENCE && low == high)
                || (low, high) == (1, 1)
                || (groups.len() >= 30 && low == 1)
            {
                all.push(Letters(letter, low, high));
            }
            all.extend((is_plural && column.alphabet.len() > 1).then_some(Framed(letter)));
        }
    }
    // Ids and words from a short list are among the earlier ones by chance.
    if column.id_of.is_none()
        && column.members.is_none()
        && (column.places.is_none() || column.most - column.least > 20)
    {
        all.extend(
            (slot.saturating_sub(8)..slot).filter(|other| !scope.contains(other)).map(AmongEarlier),
        );
    }
    all
}

fn all_distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|item| seen.insert(item))
}

/// The set that each of `0..count` is in.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Puts the set of `item` into that of `into`. False if they are one already.
    pub fn merge(&mut self, item: usize, into: usize) -> bool {
        let (item, into) = (self.root(item), self.root(into));
        self.0[item] = into;
        item != into
    }
}

impl Group<'_> {
    fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.words.iter().map(|&word| self.document.text.word(word))
    }

    fn letters(&self) -> impl Iterator<Item = &u8> {
        self.texts().flatten()
    }

    fn values(&self, columns: &[Column]) -> impl Iterator<Item = i128> {
        self.words
            .iter()
            .map(|&word| columns[self.document.places[word].slot].measure(self.document, word))
    }

    fn earlier(&self, slot: Slot, columns: &[Column]) -> i128 {
        columns[slot].measure(self.document, self.latest[slot])
    }

    fn pairs(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let text = &self.document.text;
        self.words
            .iter()
            .filter(|&word| word + 1 < text.words.len())
            .map(|&word| (text.word(word), text.word(word + 1)))
    }

    /// The edges between vertices numbered up to `most`, if they are such.
    fn edges(&self, most: usize) -> Option<Vec<(usize, usize)>> {
        let vertex =
            |word| usize::try_from(self.document.text.integer(word)?).ok().filter(|&it| it <= most);
        self.words.iter().map(|&word| Some((vertex(word)?, vertex(word + 1)?))).collect()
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

    fn has(&self, property: Property, columns: &[Column]) -> bool {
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
            Property::Letters(letter, low, high) => {
                (low..=high).contains(&self.letters().filter(|&&it| it == letter).count())
            }
            Property::Occurs(value, low, high) => {
                (low..=high).contains(&self.values(columns).filter(|&it| it == value).count())
            }
            Property::StartsWith(value) => self.values(columns).next() == Some(value),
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

fn is_acyclic(edges: &[(usize, usize)]) -> bool {
    let vertices = edges.iter().map(|&(a, b)| a.max(b) + 1).max().unwrap_or(0);
    let (mut targets, mut sources) = (vec![Vec::new(); vertices], vec![0; vertices]);
    for &(from, to) in edges {
        targets[from].push(to);
        sources[to] += 1;
    }
    let mut ready: Vec<_> = (0..vertices).filter(|&vertex| sources[vertex] == 0).collect();
    while let Some(vertex) = ready.pop() {
        for &to in &targets[vertex] {
            sources[to] -= 1;
            ready.extend((sources[to] == 0).then_some(to));
        }
    }
    sources.iter().all(|&left| left == 0)
}
