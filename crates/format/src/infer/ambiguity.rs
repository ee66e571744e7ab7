//! Asks the reference solution to decide between layouts that all fit a few samples.
//!
//! A solution rejects no input, but it does reveal when an input ends too early: appending more
//! lines then changes its output.

use super::inputs::Texts;
use super::layouts::layout::Layout;
use super::schema::Schema;
use crate::edits::lexer::{Spaces, Text};
use crate::generate::{Override, mend};
use crate::number::Number::Int;
use crate::value::Value;
use itertools::Itertools;

/// Only inputs of up to this many bytes are changed to ask a program about them.
pub const SMALL_BYTES: usize = 4000;

/// Gives the reference's output for an input, or `None` if it does not end cleanly.
pub type Reference<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Vec<u8>>;

/// Variants of the three smallest inputs in which one size is slightly larger or smaller. They lack
/// the punctuation that `written as` adds.
pub fn resized(texts: &Texts, schema: &Schema) -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for text in texts.all.iter().take(3).filter(|it| it.bytes.len() <= SMALL_BYTES) {
        let plain = str::from_utf8(&text.bytes).ok();
        let Some(table) = plain.and_then(|it| schema.loose.plain_table(it)) else { continue };
        for name in schema.names.iter().filter(|it| it.is_size && !it.is_text()).take(6) {
            let own = table.values[name.var].first().and_then(Value::int).unwrap_or(0);
            let steps = [-1, 1, 2].into_iter().filter(|_| own <= 1000);
            for size in steps.map(|step| own.saturating_add(step)).filter(|&it| it >= 1) {
                let mended =
                    mend(schema.model(), &table, &[Override::in_row(name.var, 0, Int(size))]);
                inputs.extend(mended.map(|it| it.text.into_bytes()));
            }
        }
    }
    inputs
}

/// A copy of a text in which one word is replaced.
pub fn replaced(text: &Text, word: usize, new: &[u8]) -> Vec<u8> {
    let mut bytes = text.space_before_first().to_vec();
    for own in 0..text.len() {
        bytes.extend(if own == word { new } else { text.word(own) });
        bytes.extend(text.space_after(own));
    }
    bytes
}

pub fn choose(texts: &Texts, reference: Option<Reference<'_>>) -> Option<(Layout, Schema)> {
    let mut alternatives = texts.alternatives();
    let sample = texts.all.iter().rfind(|it| it.bytes.len() <= SMALL_BYTES);
    let Some((reference, sample)) = reference.zip(sample).filter(|_| alternatives.len() > 1) else {
        return alternatives.into_iter().next();
    };

    let more = [&sample.bytes[..]; 3].concat();
    // A crash proves nothing, because an input with the right layout may still break a promise of
    // the statement.
    let mut wants_more = |plain: &[u8]| {
        let Some(input) = texts.written(plain) else { return false };
        let longer = reference(&[&input[..], &more].concat());
        longer.is_some() && longer != reference(&input)
    };
    let small = || texts.all.iter().rev().filter(|it| it.bytes.len() <= SMALL_BYTES).take(3);
    if small().any(|it| wants_more(&it.bytes)) {
        // Many programs read to the end of an input that has a fixed number of lines.
        let is_fixed = texts.all.len() > 1 && texts.all.iter().map(|it| it.lines()).all_equal();
        let at = alternatives.iter().position(|it| it.0.reads_to_the_end() && !is_fixed);
        let at = at.unwrap_or(0);
        return Some(alternatives.swap_remove(at));
    }
    let raised = (0..sample.len().min(6)).filter_map(|word| {
        Some(replaced(sample, word, sample.integer(word)?.checked_add(1)?.to_string().as_bytes()))
    });
    let short = raised.filter(|it| wants_more(it));
    let short = Vec::from_iter(short.map(|it| Text::new(it, Spaces::Separators)));
    let mut best = (usize::MAX, 0);
    for (number, (layout, schema)) in alternatives.iter().enumerate() {
        let missed = short.iter().filter(|it| layout.fits(it)).count();
        let cut_short = resized(texts, schema).iter().filter(|it| wants_more(it)).count();
        best = best.min((missed + cut_short, number));
        if best.0 == 0 {
            break;
        }
    }
    Some(alternatives.swap_remove(best.1))
}
