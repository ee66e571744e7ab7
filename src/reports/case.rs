//! Lays out a case: its input, and the expected and actual outputs, side by side where they fit.

use super::difference::{Difference, boundary};
use super::stream::HEADING;
use super::text::shown;
use crate::evidence::{Contrast, Evidence};
use crate::verdict::{Check, Verdict};
use console::{Alignment, measure_text_width, pad_str, truncate_str};
use itertools::Itertools;
use memchr::{memchr_iter, memrchr_iter};
use twinfall_core::text::counted;

/// A special offset, which asks to show the start of a text's last line.
pub const END: usize = usize::MAX;
/// The most rows of an output that a screen shows, unless the input beside it takes more.
pub const OUTPUT_ROWS: usize = 6;
pub const DIALOGUE: &str = "Dialogue (< from the interactor, > from the solution)";
const GAP: &str = "    ";

#[derive(Clone, Copy)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

/// A title and the lines below it.
pub type Block = Vec<String>;

fn titled(title: &str) -> Block {
    vec![format!("{HEADING}{title}{HEADING:#}")]
}

pub fn whole(title: &str, text: &[u8]) -> Block {
    titled(title).into_iter().chain(shown(text).lines().map(String::from)).collect()
}

/// The lines of a text around an offset, with those that are too long cut around it too.
pub fn block(title: &str, text: &[u8], focus: usize, Size { rows, columns }: Size) -> Block {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    let before = &text[..focus.min(text.len())];
    let [focused, last] = [before, text].map(|it| memchr_iter(b'\n', it).count());
    let first = focused.saturating_sub(rows / 2).min((last + 1).saturating_sub(rows));
    let start_of_line = |back| memrchr_iter(b'\n', before).nth(back).map_or(0, |it| it + 1);
    let (mut start, column) = (start_of_line(focused - first), before.len() - start_of_line(0));
    let ends = memchr_iter(b'\n', &text[start..]).map(move |it| start + it).chain([text.len()]);
    let mut block = titled(title);
    block.extend((first > 0).then(|| format!("... ({})", counted(first as u64, "line"))));
    for (number, end) in (first..).zip(ends).take(rows) {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        let is_far =
            number == focused && focus != END && line.len() > columns && column > columns / 2;
        let from = if is_far { boundary(line, column - columns / 2) } else { 0 };
        // A tab would move the columns to its right.
        let part = shown(&line[from..boundary(line, from + 4 * columns + 4)]).replace('\t', r"\t");
        let dots = if from > 0 { "..." } else { "" };
        let part = format!("{dots}{}", part.strip_suffix("\\x0d").unwrap_or(&part));
        let part = truncate_str(&part, columns, "...");
        block.push(if text.is_empty() { "(nothing)".into() } else { part.into() });
    }
    let more = (last + 1).saturating_sub(first + rows);
    block.extend((more > 0).then(|| format!("... ({})", counted(more as u64, "more line"))));
    block
}

/// `None` if the blocks are too wide.
fn side_by_side(blocks: &[Block], columns: usize) -> Option<Block> {
    let width = |block: &Block| block.iter().map(|it| measure_text_width(it)).max().unwrap_or(0);
    let widths = Vec::from_iter(blocks.iter().map(width));
    let row = |number: usize| {
        let cell = |(block, &width): (&Block, _)| {
            pad_str(block.get(number).map_or("", |it| it), width, Alignment::Left, None)
                .into_owned()
        };
        blocks.iter().zip(&widths).map(cell).join(GAP).trim_end().to_string()
    };
    let fits = widths.iter().map(|it| it + GAP.len()).sum::<usize>() <= columns + GAP.len();
    fits.then(|| (0..blocks.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect())
}

/// The input with the outputs beside it, or else below it. `size` is the room for one output.
pub fn with_outputs(
    input: Block,
    failure: &Evidence,
    difference: Option<&Difference>,
    size: Size,
) -> Vec<Block> {
    if failure.check == Check::Interactor {
        let both = vec![input, block(DIALOGUE, &failure.actual, END, size)];
        return side_by_side(&both, size.columns).map_or(both, |it| vec![it]);
    }
    let offsets = difference.map_or([0; 2], |it| it.offsets);
    let has_actual = failure.verdict == Verdict::WrongAnswer || !failure.actual.is_empty();
    let texts =
        [("Expected", failure.expected.as_ref()), ("Yours", has_actual.then_some(&failure.actual))];
    let outputs = |rows| {
        let own = |((title, text), focus): ((_, Option<&Vec<u8>>), _)| {
            Some(block(title, text?, focus, Size { rows, ..size }))
        };
        let others = failure.contrasts.iter().filter(|it| it.input.is_none());
        let others =
            others.map(|it| block(&shown(&it.title), &it.output, 0, Size { rows, ..size }));
        Vec::from_iter(texts.into_iter().zip(offsets).filter_map(own).chain(others))
    };
    let all = [vec![input.clone()], outputs(size.rows.max(input.len() - 1))].concat();
    if let Some(all) = side_by_side(&all, size.columns) {
        return vec![all];
    }
    match side_by_side(&outputs(size.rows), size.columns) {
        Some(outputs) if outputs.is_empty() => vec![input],
        Some(outputs) => vec![input, outputs],
        None => [vec![input], outputs(size.rows.div_ceil(OUTPUT_ROWS))].concat(),
    }
}

/// The related inputs, each with the candidate's output beside it, or else below it.
pub fn related(failure: &Evidence, size: Size) -> Vec<Block> {
    let of_contrast = |it: &Contrast| {
        let input = block(&shown(&it.title), it.input.as_ref()?, 0, size);
        let both = vec![input, block("Yours", &it.output, 0, size)];
        Some(side_by_side(&both, size.columns).map_or(both, |it| vec![it]))
    };
    failure.contrasts.iter().filter_map(of_contrast).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(input: &str, expected: &str, actual: &str) -> String {
        let failure = Evidence {
            expected: Some(expected.into()),
            actual: actual.into(),
            ..Evidence::new(Verdict::WrongAnswer, Check::Reference, input.into())
        };
        let size = Size { rows: OUTPUT_ROWS, columns: 40 };
        let input = block("Input", &failure.input, 0, size);
        let blocks = with_outputs(input, &failure, Difference::find(&failure, None).as_ref(), size);
        console::strip_ansi_codes(&blocks.concat().join("\n")).into()
    }

    #[test]
    fn narrow_parts_stand_side_by_side() {
        let text = "\
Input      Expected    Yours
1          -1          (nothing)
가 \\x1b";
        assert_eq!(drawn("1\n가 \x1b\n", "-1\n", ""), text);
    }

    #[test]
    fn long_outputs_are_cut_around_the_difference() {
        let [expected, actual] = ["7", "8"].map(|it| {
            format!("{}{}{it}{}\n1\n", "0\n".repeat(99), "1 ".repeat(500), " 2".repeat(500))
        });
        let text = drawn("1\n", &expected, &actual);
        let cut = |it| {
            format!(
                "... (99 lines)\n...{}{it}{}...\n... (1 more line)",
                "1 ".repeat(10),
                &" 2".repeat(7)[..13]
            )
        };
        assert!(text.contains(&cut("7")) && text.contains(&cut("8")), "{text}");
    }
}
