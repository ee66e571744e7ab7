//! Finds the properties that every group of a slot has.

use crate::edits::document::{Document, visit};
use crate::edits::layout::Slot;
use crate::edits::value_rules::Column;
use crate::infer::property::{Group, Property, all_distinct};
use std::collections::{BTreeMap, BTreeSet};
use twinfall_core::interrupt;

/// A rule needs this many groups in which it could have failed, or one large one.
const EVIDENCE: usize = 3;
/// Rules are drawn from this many groups of each slot in a huge input, and checked on the rest.
const HUGE_GROUPS: usize = 2000;

#[derive(Clone, Copy)]
pub struct GroupRule {
    slot: Slot,
    /// The rule is about the enclosing sequence: a whole matrix rather than one of its rows.
    is_outer: bool,
    property: Property,
}

/// A slot, and whether its outer groups are meant.
type Key = (Slot, bool);

/// Calls `each` with the wanted groups of each slot, inner and outer, in their order. A word outside
/// any sequence is a group by itself. Only one group of each kind is in memory at a time.
fn for_each_group<'a>(
    document: &'a Document,
    slots: usize,
    is_wanted: impl Fn(Key) -> bool,
    mut each: impl FnMut(Key, Group<'a>),
) {
    let key = |at: usize| (at / 2, at % 2 == 1);
    let is_wanted: Vec<_> = (0..2 * slots).map(|at| is_wanted(key(at))).collect();
    let mut open: Vec<Option<(usize, Group<'a>)>> = (0..2 * slots).map(|_| None).collect();
    visit(document, slots, |word, slot, latest| {
        let inner = document.place(word).within.map(|(sequence, _)| sequence);
        let outer = inner.and_then(|sequence| document.sequences[sequence].parent);
        for (at, sequence) in [(2 * slot, inner.or(Some(usize::MAX))), (2 * slot + 1, outer)] {
            let Some(sequence) = sequence.filter(|_| is_wanted[at]) else { continue };
            match &mut open[at] {
                Some((last, group)) if *last == sequence => group.words.push(word as u32),
                own => {
                    let new = Group { document, words: vec![word as u32], latest: latest.to_vec() };
                    if let Some((_, ended)) = own.replace((sequence, new)) {
                        each(key(at), ended);
                    }
                }
            }
        }
    });
    for (at, own) in open.into_iter().enumerate() {
        own.into_iter().for_each(|(_, group)| each(key(at), group));
    }
}

impl GroupRule {
    fn key(&self) -> Key {
        (self.slot, self.is_outer)
    }
}

pub fn hold(rules: &[GroupRule], columns: &[Column], document: &Document) -> bool {
    let (mut holds, is_wanted) = (true, |key| rules.iter().any(|it| it.key() == key));
    for_each_group(document, columns.len(), is_wanted, |key, group| {
        let mut own = rules.iter().filter(|it| it.key() == key);
        holds = holds && own.all(|it| !interrupt::requested() && group.has(it.property, columns));
    });
    holds
}

/// Finds the rules that hold in all documents, and marks each column that rearranges another.
pub fn learn(
    scopes: &[Vec<Slot>],
    columns: &mut [Column],
    documents: &[Document],
) -> Vec<GroupRule> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    let mut partly_read = BTreeSet::new();
    for document in documents {
        let mut counts = BTreeMap::<_, usize>::new();
        for_each_group(
            document,
            columns.len(),
            |_| true,
            |key, group| {
                let count = counts.entry(key).or_default();
                *count += 1;
                if *count <= HUGE_GROUPS || !document.text.is_huge() {
                    all.entry(key).or_default().push(group);
                } else {
                    partly_read.insert(key);
                }
            },
        );
    }
    let mut rules = Vec::new();
    for ((slot, is_outer), groups) in all {
        let size = |group: &Group<'_>| {
            if columns[slot].places.is_some() {
                group.words.len()
            } else {
                group.letters().take(8).count()
            }
        };
        let weight: usize = groups
            .iter()
            .map(|group| {
                [0, 1, EVIDENCE][usize::from(size(group) >= 2) + usize::from(size(group) >= 8)]
            })
            .sum();
        if weight >= EVIDENCE && !interrupt::requested() {
            let candidates = candidates(slot, &scopes[slot], columns, &groups).into_iter();
            let held = candidates
                .take_while(|_| !interrupt::requested())
                .filter(|&property| groups.iter().all(|group| group.has(property, columns)));
            rules.extend(held.map(|property| GroupRule { slot, is_outer, property }));
        }
    }
    for document in documents.iter().filter(|it| it.text.is_huge() && !partly_read.is_empty()) {
        for_each_group(
            document,
            columns.len(),
            |key| partly_read.contains(&key),
            |key, group| {
                rules.retain(|it| it.key() != key || group.has(it.property, columns));
            },
        );
    }
    for rule in rules.iter().filter(|rule| !rule.is_outer) {
        if let Property::Rearranges(other) = rule.property {
            columns[rule.slot].rearranges = Some(other);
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
        vec![Rising, Falling, Distinct, DistinctHalves, Symmetric, ZeroDiagonal]
    } else {
        Vec::new()
    };
    all.extend((slot.saturating_sub(2)..slot).filter(|_| is_plural).map(Rearranges));
    if is_plural && groups.iter().all(Group::is_pairs) {
        all.extend([DistinctPairs { is_ordered: true }, DistinctPairs { is_ordered: false }]);
        if groups.iter().filter(|group| group.words.len() > 4).count() >= EVIDENCE {
            all.extend([Convex(1), Convex(-1)]);
        }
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
    let is_free_list = |group: &Group<'_>| {
        let within = group.place().within;
        within.map(|it| &group.document.sequences[it.0]).is_some_and(|it| it.is_list && it.is_free)
    };
    // A line without a count is more often a record with several forms than a true list, so keep
    // its least length and which of its first words are numbers.
    if groups.len() >= 30 && groups.iter().all(is_free_list) {
        let (shortest, _) = range_of(&|group| group.words.len());
        let often = groups.iter().filter(|group| group.words.len() == shortest).count();
        all.extend((10 * often >= groups.len() && shortest <= 8).then_some(AtLeast(shortest)));
        all.extend((0..4).flat_map(|at| [true, false].map(|it| IsNumber(at, it))));
    }
    if column.places.is_some() {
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
            // The first and last values of a list often have a special meaning. That is not so for
            // a sequence of whole tests, which is recognized by its nested sequences.
            let has_blocks = groups.iter().any(|group| group.has_nested_blocks());
            for is_last in [false, true].into_iter().filter(|_| !has_blocks) {
                let ends = groups.iter().filter_map(|group| group.end(is_last, columns));
                let (low, high) = ends
                    .fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)));
                // Count at most 8 values per group, or one huge list would decide alone: it nearly
                // always has values outside the range of its ends.
                let beyond = groups.iter().flat_map(|group| {
                    group.values(columns).filter(|it| !(low..=high).contains(it)).take(8)
                });
                if 4 * beyond.count() >= groups.len() && (low == high || groups.len() >= 100) {
                    all.push(EndWithin {
                        is_last,
                        low: low.min(if low == high { low } else { column.least + 1 }),
                        high,
                    });
                }
            }
            // A grid of numbers often marks its start or its goal with a small value. Distinct
            // lists skip positive values: a permutation has each once only because it is long
            // enough.
            let is_distinct = groups.iter().all(|group| all_distinct(group.texts()));
            for value in column.least.max(-2)..=column.most.min(if is_distinct { 0 } else { 9 }) {
                let (low, high) =
                    range_of(&|group| group.values(columns).filter(|&it| it == value).count());
                // A long group contains any small value by chance, but seldom exactly once.
                let is_alone =
                    |it: &&Group<'_>| it.values(columns).filter(|&it| it == value).count() == 1;
                let alone = || groups.iter().filter(is_alone).count();
                let is_mark = column.most - column.least <= 12 && column.id_of.is_none();
                if low == high && low > 0 {
                    all.push(Occurs(value, low, high));
                } else if is_mark && low == 1 && groups.len() >= 30 && 4 * alone() >= groups.len() {
                    all.push(Occurs(value, 1, usize::MAX));
                }
            }
        }
    } else {
        all.extend(is_plural.then_some(SameLength));
        all.extend(
            column.alphabet.iter().any(|letter| b"([{".contains(&letter)).then_some(Balanced),
        );
        let is_few = column.alphabet.len() <= 16;
        for letter in column.alphabet.iter().filter(|_| is_few && !interrupt::requested()) {
            let (low, high) = range_of(&|group| group.count_of(letter));
            // One sample cannot show that a count is fixed, but a lone letter is likely a start or
            // a goal.
            if (groups.len() >= EVIDENCE && low == high)
                || (low, high) == (1, 1)
                || (groups.len() >= 30 && low == 1)
            {
                all.push(Letters(letter, low, high));
            }
            all.extend((is_plural && column.alphabet.len() > 1).then_some(Framed(letter)));
        }
    }
    // Look for a slot that shares values with this one across different inputs. If the two never
    // share one within an input, that is a rule and not chance.
    let shares = |other: &Slot| {
        let across = groups.iter().zip(&groups[groups.len() / 2..]);
        let meets = |(own, with): &(&Group<'_>, &Group<'_>)| {
            let mut others = with.document.words_of(*other).take(8);
            others.any(|word| own.texts().take(8).any(|it| it == with.document.text.word(word)))
        };
        !std::ptr::eq(groups[0].document, groups[groups.len() / 2].document)
            && across.take(500).filter(meets).count() >= 20
    };
    all.extend((slot.saturating_sub(4)..slot).filter(shares).map(Apart));
    // Ids and values from a small set repeat earlier words by chance, so they are not tested.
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
