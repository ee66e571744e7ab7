//! Lets the validator decide between layouts, and between the kinds that a name may have.
//!
//! Each input that it accepts is one more sample, which the wrong layouts cannot read.

use super::Asker;
use crate::edits::lexer::{Spaces, Text};
use crate::infer::evidence::Texts;
use crate::infer::layouts::layout::Layout;
use crate::infer::outline::Outline;
use crate::infer::rivals::{SMALL_BYTES, replaced, resized};
use itertools::Itertools;

const ROUNDS: usize = 4;
const MOST_OUTLINES: usize = 4;
const MOST_PLACES: usize = 12;
const MOST_TESTS: i64 = 1000;
const MOST_LINES: usize = 30;
const MOST_SLOTS: usize = 24;

/// The outlines that the answers leave, the likeliest first.
pub fn settle(texts: &mut Texts, asker: &mut Asker<'_>) -> Vec<Outline> {
    let mut others = Vec::new();
    let (mut best, is_lenient) = (None::<(Layout, Outline)>, ignores_the_end(texts, asker));
    for _ in 0..ROUNDS {
        // The probes are much alike, which must not speak against a layout that reads them all.
        let unrefuted = best
            .as_ref()
            .map(|it| it.0.clone())
            .filter(|it| texts.all.iter().all(|text| it.fits(text)));
        let with_outline = |layout: Layout| texts.outline(&layout).map(|outline| (layout, outline));
        let mut rivals =
            unrefuted.map_or_else(|| texts.rivals(), |it| Vec::from_iter(with_outline(it)));
        // A lenient validator accepts what no layout reads, and then the earlier one is still the best.
        rivals.extend(best.is_none().then(Layout::any).and_then(with_outline));
        let is_new =
            |it: &&(Layout, Outline)| best.as_ref().is_none_or(|best| best.1.kinds != it.1.kinds);
        let Some((layout, _)) = rivals.first().filter(is_new) else { break };
        let mut probes = Vec::from_iter(rivals.iter().flat_map(|it| resized(texts, &it.1)));
        let small = Vec::from_iter(texts.all.iter().filter(|it| it.bytes.len() <= SMALL_BYTES));
        for text in small.first().into_iter().chain(small.last()) {
            probes.extend(with_other_words(text, layout));
            probes.extend(with_other_lines(text));
        }
        for probe in probes {
            if (!is_lenient || layout.fits(&Text::new(probe.clone(), Spaces::Separators)))
                && let Some(input) = texts.written(&probe)
                && asker.ask(&input) == (true, true)
            {
                texts.add(&input);
            }
        }
        best = Some(rivals.remove(0));
        others.extend(rivals.into_iter().map(|it| it.0).filter(|it| *it != Layout::any()));
    }
    let Some((best, outline)) = best else { return Vec::new() };
    let known = blocks(&best, texts);
    let others =
        best.moved().into_iter().chain(others).filter_map(|it| Some((blocks(&it, texts)?, it)));
    let others = others.filter(|it| Some(&it.0) != known.as_ref()).unique_by(|it| it.0.clone());
    let others = others.filter_map(|it| texts.outline(&it.1));
    [outline].into_iter().chain(others).take(MOST_OUTLINES).collect()
}

/// For each line of the texts, the first line that has the same place in a layout. `None` if that does not fit.
fn blocks(layout: &Layout, texts: &Texts) -> Option<Vec<usize>> {
    let (mut firsts, mut blocks) = (vec![None; layout.slots], Vec::new());
    for text in &texts.all {
        let slots = layout.slots_of(text)?;
        for line in 0..text.lines() {
            let slot = usize::from(slots[text.line(line).start]);
            blocks.push(*firsts[slot].get_or_insert(blocks.len()));
        }
    }
    Some(blocks)
}

/// Whether the validator accepts nonsense after a last number. What it accepts then says nothing about the layout.
fn ignores_the_end(texts: &Texts, asker: &mut Asker<'_>) -> bool {
    let ends_with_number = |text: &Text| text.number(text.len() - 1).is_some();
    let first = texts.all.first().filter(|_| texts.all.iter().all(|it| ends_with_number(it)));
    let Some(input) = first.and_then(|it| texts.written(&it.bytes)) else { return false };
    [&b" #?!\n"[..], b"\n#?!\n"]
        .iter()
        .any(|end| asker.ask(&[input.trim_ascii_end(), end].concat()).0)
}

/// Changes the first word of each slot, and nothing that may depend on it.
fn with_other_words(text: &Text, layout: &Layout) -> Vec<Vec<u8>> {
    let (slots, mut probes) = (layout.slots_of(text).unwrap_or_default(), Vec::new());
    let firsts = (0..layout.slots.min(MOST_SLOTS))
        .filter_map(|slot| slots.iter().position(|&it| usize::from(it) == slot));
    for word in firsts {
        let own = String::from_utf8_lossy(text.word(word));
        let last = String::from_iter(own.chars().last());
        let mut others = vec![format!("{own}{last}"), format!("{own} {own}")];
        match text.number(word) {
            Some(number) if number.places > 0 => {
                let whole = own.split('.').next().unwrap_or_default();
                others.push(whole.into());
                let padded = own.to_string() + &"0".repeat(MOST_PLACES);
                others.extend((1..=MOST_PLACES).map(|it| padded[..=whole.len() + it].into()));
            }
            Some(number) => {
                others.extend([-1, 1].map(|step| number.digits.saturating_add(step).to_string()));
                others.extend([
                    format!("{own}.5"),
                    format!("{own}.25"),
                    format!("1{}", last.repeat(24)),
                ]);
            }
            None => {}
        }
        probes.extend(others.iter().map(|it| replaced(text, word, it.as_bytes())));
    }
    probes
}

/// An input that goes on to its end may come twice, and so may a line of it.
fn with_other_lines(text: &Text) -> Vec<Vec<u8>> {
    let lines = Vec::from_iter(text.bytes.split_inclusive(|&it| it == b'\n'));
    let but_last = lines[..lines.len().saturating_sub(1)].concat();
    let starts = [&text.bytes[..], &but_last, lines.first().copied().unwrap_or_default()];
    let mut probes = Vec::from(starts.map(|start| [start, &text.bytes].concat()));
    // If the first line counts tests, then all of them may come twice, and the first may stand alone.
    if let Some(count @ 1..=MOST_TESTS) = text.integer(0).filter(|_| text.line(0).len() == 1) {
        let rest = &lines[1..];
        probes.push([format!("{}\n", 2 * count).into(), rest.concat().repeat(2)].concat());
        let ends = (1..rest.len().min(MOST_LINES)).filter(|_| count > 1);
        probes.extend(ends.map(|end| [b"1\n".into(), rest[..end].concat()].concat()));
    }
    probes
}
