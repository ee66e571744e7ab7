//! The ways to read the rows of a block that has one line: as any other line, as a triangle, as
//! queries, or as words around a separator.

use super::layout::{Count, Item, Line, List, Times};
use super::partial::{LINE_COST, Partial, lines};
use super::reader::Reader;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const QUERY_WORDS: usize = 10;
/// The most single words on either side of a separator.
const MAX_BESIDE_SEPARATOR: usize = 8;
/// The form of a block's rows is taken from at most this many of them in each sample.
const MAX_SEEN_ROWS: usize = 1000;

const TAGS_COST: u32 = 20;
/// This is less than a text costs, since a separator explains more of a row.
const SPLIT_COST: u32 = 16;

/// The ways to read every row of a one-line block, the cheapest first. `readers` are at its first
/// row.
pub fn rows(partial: &Partial, readers: &[Reader<'_>]) -> Vec<(Item, u32)> {
    let mut rows: Vec<_> =
        lines(partial, readers).into_iter().map(|(line, cost)| (Item::Line(line), cost)).collect();
    let first = partial.vars;
    let triangles = [Count::Rising(1), Count::Rising(0), Count::Falling(0), Count::Falling(-1)];
    let listed = (first.saturating_sub(3)..first)
        .map(Count::Listed)
        .filter(|&count| readers.iter().all(|it| it.count(count).is_some()));
    for count in triangles.into_iter().chain(listed) {
        let list = Some(List { vars: first..first + 1, count: Some(count) });
        rows.push((Item::Line(Line { singles: first..first, list }), LINE_COST + 8));
    }
    rows.extend(tagged(partial, readers));
    rows.extend(split(partial, readers));
    rows.sort_by_key(|&(_, cost)| cost);
    rows
}

/// Reads the rows as queries: the first word is one of a few tags, and decides how many words
/// follow.
fn tagged(partial: &Partial, readers: &[Reader<'_>]) -> Option<(Item, u32)> {
    let mut widths = BTreeMap::new();
    let (mut rows, mut seconds) = (0, BTreeSet::new());
    for reader in readers {
        for line in lines_of_block(partial, reader)? {
            let words = reader.text.line(line);
            let width = *widths.entry(reader.text.word(words.start)).or_insert(words.len());
            if width != words.len() || widths.len() > 12 || words.len() > QUERY_WORDS {
                return None;
            }
            seconds.extend(words.skip(1).map(|word| reader.text.word(word)));
            rows += 1;
        }
    }
    // Tags are useful even if all rows are equally wide: each kind of query has its own rules.
    let is_one_width = widths.values().min() == widths.values().max();
    let is_few = (2..=4).contains(&widths.len()) && rows >= 20 && seconds.len() >= 3 * widths.len();
    let may_be_tags = (2..=4).contains(&widths.len()) && rows > widths.len() && !seconds.is_empty();
    // The rows `1 x` and `2 l r` could also be lists that follow their lengths, but are far more
    // often queries.
    let are_queries = rows > 2 && widths == BTreeMap::from([(&b"1"[..], 2), (&b"2"[..], 3)]);
    let cost = match is_one_width {
        true if is_few => LINE_COST - 1,
        // Few rows cannot show that their first words are tags, so that is only an alternative.
        true => may_be_tags.then_some(TAGS_COST)?,
        false if are_queries => LINE_COST,
        // Numbers that each start only one row are more likely data than tags.
        false if rows < 2 * widths.len() && widths.keys().all(|it| it[0].is_ascii_digit()) => {
            2 * TAGS_COST
        }
        false => TAGS_COST,
    };
    let mut vars = partial.vars;
    let form = |(tag, width): (&[u8], usize)| {
        vars += width;
        (tag.to_vec(), Line { singles: vars - width..vars, list: None })
    };
    Some((Item::Tagged(widths.into_iter().map(form).collect()), cost))
}

/// The first lines of the block whose first row the reader is at.
fn lines_of_block(partial: &Partial, reader: &Reader<'_>) -> Option<Range<usize>> {
    let end = match partial.open.last()?.0 {
        Times::Counted(count) => reader.line + reader.count(count)?,
        Times::UntilEnd => reader.text.lines(),
        Times::Until(_) => reader.text.lines() - 1,
    };
    Some(reader.line..end.min(reader.text.lines()).min(reader.line + MAX_SEEN_ROWS))
}

/// Reads rows such as `egg milk : cake`. Each has the same separator once, with any number of words
/// on one side of it and a fixed number on the other.
fn split(partial: &Partial, readers: &[Reader<'_>]) -> Option<(Item, u32)> {
    let is_sign = |word: &&[u8]| word.iter().all(u8::is_ascii_punctuation);
    let first = readers.first()?;
    let words = first.text.line(first.line).take(MAX_SEEN_ROWS).map(|it| first.text.word(it));
    let separator = words.filter(is_sign).exactly_one().ok()?;
    let mut widths = [BTreeSet::new(), BTreeSet::new()];
    for reader in readers {
        for words in lines_of_block(partial, reader)?.map(|it| reader.text.line(it)) {
            let places = words.clone().filter(|&it| reader.text.word(it) == separator);
            let at = places.exactly_one().ok()?;
            widths[0].insert(at - words.start);
            widths[1].insert(words.end - at - 1);
        }
    }
    let fixed = |side: usize| widths[side].iter().copied().exactly_one().ok();
    let part = |start: usize, singles: usize, has_list: bool| {
        let end = start + singles;
        Line {
            singles: start..end,
            list: has_list.then(|| List { vars: end..end + 1, count: None }),
        }
    };
    let (before, after) = (fixed(0), fixed(1));
    before.xor(after).filter(|&it| it <= MAX_BESIDE_SEPARATOR)?;
    let first = part(partial.vars, before.unwrap_or(0), before.is_none());
    let second = part(first.vars().end, 1 + after.unwrap_or(0), after.is_none());
    Some((Item::Split(first, separator.to_vec(), second), SPLIT_COST))
}
