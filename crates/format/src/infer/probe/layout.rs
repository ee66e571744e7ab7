//! Asks the validator to decide between layouts, and whether each variable is an integer, a real or
//! text.
//!
//! It is asked about changed samples, called probes. Each probe that it accepts becomes one more
//! sample, which the wrong layouts cannot read.

use super::CachedValidator;
use crate::edits::lexer::{Spaces, Text};
use crate::infer::ambiguity::{SMALL_BYTES, replaced, resized};
use crate::infer::inputs::Texts;
use crate::infer::layouts::layout::Layout;
use crate::infer::schema::Schema;
use itertools::Itertools;

const MAX_ROUNDS: usize = 4;
const MAX_SCHEMAS: usize = 4;
const MAX_PLACES: usize = 12;
const MAX_TESTS: i64 = 1000;
const MAX_LINES: usize = 30;
const MAX_VARS: usize = 24;

/// The schemas that agree with the validator's answers, the likeliest first.
pub fn likely_schemas(texts: &mut Texts, validator: &mut CachedValidator<'_>) -> Vec<Schema> {
    let mut others = Vec::new();
    let (mut best, is_lenient) = (None::<(Layout, Schema)>, ignores_the_end(texts, validator));
    for _ in 0..MAX_ROUNDS {
        // The best layout so far is kept if it reads all inputs that the validator has accepted.
        // Those inputs are very similar, so a new search could mistake their similarity for
        // structure.
        let reads_all = |it: &Layout| texts.all.iter().all(|text| it.fits(text));
        let unrefuted = best.as_ref().map(|it| it.0.clone()).filter(reads_all);
        let with_schema = |layout: Layout| texts.schema(&layout).map(|schema| (layout, schema));
        let mut alternatives =
            unrefuted.map_or_else(|| texts.alternatives(), |it| Vec::from_iter(with_schema(it)));
        // Until there is a best layout, add "any lines of any words" as a last resort. Later it is
        // left out, so that the best layout stays even if a lenient validator accepts inputs that
        // no layout reads.
        alternatives.extend(best.is_none().then(Layout::any).and_then(with_schema));
        let is_new =
            |it: &&(Layout, Schema)| best.as_ref().is_none_or(|best| best.1.kinds != it.1.kinds);
        let Some((layout, _)) = alternatives.first().filter(is_new) else { break };
        let mut probes = Vec::from_iter(alternatives.iter().flat_map(|it| resized(texts, &it.1)));
        let small = Vec::from_iter(texts.all.iter().filter(|it| it.bytes.len() <= SMALL_BYTES));
        for text in small.first().into_iter().chain(small.last()) {
            probes.extend(with_other_words(text, layout));
            probes.extend(with_other_lines(text));
        }
        for probe in probes {
            if (!is_lenient || layout.fits(&Text::new(probe.clone(), Spaces::Separators)))
                && let Some(input) = texts.written(&probe)
                && validator.ask(&input) == (true, true)
            {
                texts.add(&input);
            }
        }
        best = Some(alternatives.remove(0));
        others.extend(alternatives.into_iter().map(|it| it.0).filter(|it| *it != Layout::any()));
    }
    let Some((best, schema)) = best else { return Vec::new() };
    let known = blocks(&best, texts);
    let others =
        best.moved().into_iter().chain(others).filter_map(|it| Some((blocks(&it, texts)?, it)));
    let others = others.filter(|it| Some(&it.0) != known.as_ref()).unique_by(|it| it.0.clone());
    let others = others.filter_map(|it| texts.schema(&it.1));
    [schema].into_iter().chain(others).take(MAX_SCHEMAS).collect()
}

/// Describes how a layout groups lines: for each line of the texts, the first line that has the
/// same role. `None` if the layout does not fit.
fn blocks(layout: &Layout, texts: &Texts) -> Option<Vec<usize>> {
    let (mut firsts, mut blocks) = (vec![None; layout.vars], Vec::new());
    for text in &texts.all {
        let vars = layout.vars_of(text)?;
        for line in 0..text.lines() {
            let var = usize::from(vars[text.line(line).start]);
            blocks.push(*firsts[var].get_or_insert(blocks.len()));
        }
    }
    Some(blocks)
}

/// Whether the validator accepts garbage after the last number. If so, accepting an input says
/// nothing about its layout.
fn ignores_the_end(texts: &Texts, validator: &mut CachedValidator<'_>) -> bool {
    let ends_with_number = |text: &Text| text.number(text.len() - 1).is_some();
    let first = texts.all.first().filter(|_| texts.all.iter().all(|it| ends_with_number(it)));
    let Some(input) = first.and_then(|it| texts.written(&it.bytes)) else { return false };
    let ends = [b" #?!\n", b"\n#?!\n"];
    ends.iter().any(|&end| validator.ask(&[input.trim_ascii_end(), end].concat()).0)
}

/// Probes in which the first word of one variable is changed, without updating the counts that
/// depend on it.
fn with_other_words(text: &Text, layout: &Layout) -> Vec<Vec<u8>> {
    let (vars, mut probes) = (layout.vars_of(text).unwrap_or_default(), Vec::new());
    let firsts = (0..layout.vars.min(MAX_VARS))
        .filter_map(|var| vars.iter().position(|&it| usize::from(it) == var));
    for word in firsts {
        let own = String::from_utf8_lossy(text.word(word));
        let last = String::from_iter(own.chars().last());
        let mut others = vec![format!("{own} {own}")];
        // `scanf` and `int` read `00` as a number, so its acceptance would not show that the word is text.
        others.extend((own != "0").then(|| format!("{own}{last}")));
        match text.number(word) {
            Some(number) if number.places > 0 => {
                let whole = own.split('.').next().unwrap_or_default();
                others.push(whole.into());
                let padded = own.to_string() + &"0".repeat(MAX_PLACES);
                others.extend((1..=MAX_PLACES).map(|it| padded[..=whole.len() + it].into()));
            }
            Some(number) => {
                others.extend([-1, 1].map(|step| number.digits.saturating_add(step).to_string()));
                others.extend([format!("{own}.5"), format!("{own}.25")]);
                others.push(format!("1{}", last.repeat(24)));
            }
            None => {}
        }
        probes.extend(others.iter().map(|it| replaced(text, word, it.as_bytes())));
    }
    probes
}

/// Probes that repeat the whole input or some of its lines, which is valid if the input is read
/// until its end.
fn with_other_lines(text: &Text) -> Vec<Vec<u8>> {
    let lines = Vec::from_iter(text.bytes.split_inclusive(|&it| it == b'\n'));
    let but_last = lines[..lines.len().saturating_sub(1)].concat();
    let starts = [&text.bytes[..], &but_last, lines.first().copied().unwrap_or_default()];
    let mut probes = Vec::from(starts.map(|start| [start, &text.bytes].concat()));
    // If the first line counts tests, then the tests may be doubled, and the first test may stand
    // alone.
    if let Some(count @ 1..=MAX_TESTS) = text.integer(0).filter(|_| text.line(0).len() == 1) {
        let rest = &lines[1..];
        probes.push([format!("{}\n", 2 * count).into(), rest.concat().repeat(2)].concat());
        let ends = (1..rest.len().min(MAX_LINES)).filter(|_| count > 1);
        probes.extend(ends.map(|end| [b"1\n".into(), rest[..end].concat()].concat()));
    }
    probes
}
