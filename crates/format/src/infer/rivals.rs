//! Lets the reference decide between layouts that all read a few samples.
//!
//! A solution rejects nothing, but it shows when an input ends too early: more lines then change its output.

use super::evidence::Texts;
use super::layouts::layout::Layout;
use super::outline::Outline;
use crate::edits::lexer::{Spaces, Text};
use crate::generate::{Override, mend};
use crate::number::Number::Int;
use crate::value::Value;

/// Only inputs of up to this many bytes are changed to ask a program about them.
pub const SMALL_BYTES: usize = 4000;

/// Gives the reference's output for an input, or `None` if it does not end cleanly.
pub type Reference<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Vec<u8>>;

/// The smallest inputs with each size a little larger and a little smaller, in their plain form.
pub fn resized(texts: &Texts, outline: &Outline) -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for text in texts.all.iter().take(3).filter(|it| it.bytes.len() <= SMALL_BYTES) {
        let read = |text| outline.loose.read(text, false, false).ok();
        let Some(reader) = str::from_utf8(&text.bytes).ok().and_then(read) else { continue };
        let table = &reader.state.table;
        for name in outline.names.iter().filter(|it| it.is_size && !it.is_text()).take(6) {
            let own =
                table.values[name.slot].first().and_then(|it| it.number()?.int()).unwrap_or(0);
            for size in [own - 1, own + 1, own + 2]
                .into_iter()
                .filter(|it| (1..=own + 2).contains(it) && own <= 1000)
            {
                let wish =
                    Override { slot: name.slot, row: Some(0), value: Value::Number(Int(size)) };
                inputs.extend(mend(outline.model(), table, &[wish]).map(|it| it.text.into_bytes()));
            }
        }
    }
    inputs
}

/// A text with one word in the place of another.
pub fn replaced(text: &Text, word: usize, new: &[u8]) -> Vec<u8> {
    let mut bytes = text.space_before_first().to_vec();
    for own in 0..text.len() {
        bytes.extend(if own == word { new } else { text.word(own) });
        bytes.extend(text.space_after(own));
    }
    bytes
}

pub fn choose(texts: &Texts, reference: Option<Reference<'_>>) -> Option<(Layout, Outline)> {
    let mut rivals = texts.rivals();
    let sample = texts.all.iter().rfind(|it| it.bytes.len() <= SMALL_BYTES);
    let Some((reference, sample)) = reference.zip(sample).filter(|_| rivals.len() > 1) else {
        return rivals.into_iter().next();
    };

    let more = [&sample.bytes[..]; 3].concat();
    // A crash says nothing, since the right layout's inputs may break a promise too.
    let mut wants_more = |plain: &[u8]| {
        let Some(input) = texts.written(plain) else { return false };
        let longer = reference(&[&input[..], &more].concat());
        longer.is_some() && longer != reference(&input)
    };
    if wants_more(&sample.bytes) {
        let at = rivals.iter().position(|it| it.0.reads_to_the_end()).unwrap_or(0);
        return Some(rivals.swap_remove(at));
    }
    let raised = (0..sample.len().min(6)).filter_map(|word| {
        Some(replaced(sample, word, sample.integer(word)?.checked_add(1)?.to_string().as_bytes()))
    });
    let short = Vec::from_iter(
        raised.filter(|it| wants_more(it)).map(|it| Text::new(it, Spaces::Separators)),
    );
    let mut best = (usize::MAX, 0);
    for (number, (layout, outline)) in rivals.iter().enumerate() {
        let missed = short.iter().filter(|it| layout.fits(it)).count();
        let cut_short = resized(texts, outline).iter().filter(|it| wants_more(it)).count();
        best = best.min((missed + cut_short, number));
        if best.0 == 0 {
            break;
        }
    }
    Some(rivals.swap_remove(best.1))
}
