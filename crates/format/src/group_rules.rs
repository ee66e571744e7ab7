//! Finds the properties that every group of a slot has.

use crate::document::{Document, visit};
use crate::layout::Slot;
use crate::property::{Group, Property, all_distinct};
use crate::value_rules::Column;
use std::collections::BTreeMap;

/// A rule needs this many groups in which it could have failed, or one large one.
const EVIDENCE: usize = 3;

#[derive(Clone, Copy)]
pub struct GroupRule {
    slot: Slot,
    /// The rule is about the enclosing sequence: a whole matrix rather than one of its rows.
    is_outer: bool,
    property: Property,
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

/// Finds the rules that hold in all documents, and marks each column that rearranges another.
pub fn learn(
    scopes: &[Vec<Slot>],
    columns: &mut [Column],
    documents: &[Document],
) -> Vec<GroupRule> {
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
        let within = group.document.places[group.words[0]].within;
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
