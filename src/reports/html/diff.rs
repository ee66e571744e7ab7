//! A line diff of two outputs, of bounded size and work however large they are.

use crate::reports::difference::boundary;
use crate::reports::shown;
use itertools::Itertools;
use maud::{Markup, html};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};
use twinfall_core::text::{counted, grouped, same_lines};

const CONTEXT_LINES: usize = 3;
/// The diff takes quadratic time, so it only sees this many lines from the first difference on.
const COMPARED_LINES: usize = 2000;
const MAX_CHANGES: usize = 20;
const MAX_LINES_OF_A_CHANGE: usize = 20;
/// How much of a long line is shown: on each side of its differing part, and of that part.
const CONTEXT_BYTES: usize = 60;
const DIFFERING_BYTES: usize = 200;

pub fn render(expected: &[u8], actual: &[u8]) -> Markup {
    let is_about_spaces = same_lines(expected, actual);
    let lines = |text| lines(text, is_about_spaces);
    let same = lines(expected).zip(lines(actual)).take_while(|(a, b)| a == b).count();
    let skipped = same.saturating_sub(CONTEXT_LINES);
    let [old, new] = [expected, actual]
        .map(|text| lines(text).skip(skipped).take(COMPARED_LINES).collect::<Vec<_>>());
    let is_cut = old.len().max(new.len()) == COMPARED_LINES;

    let mut groups =
        group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
    if is_cut && groups.len() > 1 {
        // The last group may be an artifact of cutting the outputs short.
        groups.pop();
    }
    let diff = Diff { old, new, skipped, is_about_spaces };
    let mut rows = Vec::new();
    let mut changes = 0;
    for (position, operation) in groups.iter().flat_map(|group| group.iter().enumerate()) {
        changes += usize::from(operation.tag() != DiffTag::Equal);
        if changes > MAX_CHANGES {
            break;
        } else if position == 0 && !rows.is_empty() {
            rows.push(gap("…"));
        }
        rows.push(diff.rows(operation));
    }
    html! {
        h4 { "Differences: − expected, + actual" }
        @if is_about_spaces { p { "The outputs differ only in white space." } }
        div.diff tabindex="0" role="group" aria-label="Differences" {
            table { @for row in rows { (row) } }
        }
        @if is_cut || changes > MAX_CHANGES { p.muted { "Later lines may differ too." } }
    }
}

fn lines(text: &[u8], keeps_spaces: bool) -> impl Iterator<Item = &[u8]> {
    let trim = move |text| if keeps_spaces { text } else { <[u8]>::trim_ascii_end(text) };
    trim(text).split_inclusive(|&byte| byte == b'\n').map(trim)
}

struct Diff<'a> {
    old: Vec<&'a [u8]>,
    new: Vec<&'a [u8]>,
    skipped: usize,
    is_about_spaces: bool,
}

impl Diff<'_> {
    fn rows(&self, operation: &DiffOp) -> Markup {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let (old, new) = (&self.old[old_range.clone()], &self.new[new_range.clone()]);
        if tag == DiffTag::Equal {
            return self.side("same", "", old_range.start, old, new);
        }
        html! {
            (self.side("removed", "−", old_range.start, old, new))
            (self.side("added", "+", new_range.start, new, old))
        }
    }

    fn side(
        &self,
        class: &str,
        sign: &str,
        start: usize,
        own: &[&[u8]],
        others: &[&[u8]],
    ) -> Markup {
        html! {
            @for (offset, line) in own.iter().enumerate().take(MAX_LINES_OF_A_CHANGE) {
                tr class=(class) {
                    td.number { (grouped((self.skipped + start + offset + 1) as u64)) }
                    td { (sign) }
                    td.line { (self.line(line, others.get(offset).copied().unwrap_or_default())) }
                }
            }
            @if own.len() > MAX_LINES_OF_A_CHANGE {
                (gap(&format!("… {}", counted((own.len() - MAX_LINES_OF_A_CHANGE) as u64, "more line"))))
            }
        }
    }

    /// Renders a line, and marks the part that differs from `other`.
    fn line(&self, line: &[u8], other: &[u8]) -> Markup {
        let part = |from, to| {
            let bytes = &line[boundary(line, from)..boundary(line, to)];
            if self.is_about_spaces { spelled_spaces(bytes) } else { shown(bytes) }
        };
        if line == other {
            return html! { (part(0, DIFFERING_BYTES)) @if line.len() > DIFFERING_BYTES { "…" } };
        }
        let start = line.iter().zip(other).take_while(|(a, b)| a == b).count();
        let ends = line[start..].iter().rev().zip(other[start..].iter().rev());
        let mut end = line.len() - ends.take_while(|(a, b)| a == b).count();
        while boundary(line, end) < end {
            end += 1;
        }
        let end = end.min(start + DIFFERING_BYTES);
        html! {
            @if start > CONTEXT_BYTES { "…" }
            (part(start.saturating_sub(CONTEXT_BYTES), start))
            mark { (part(start, end)) }
            (part(end, end + CONTEXT_BYTES))
            @if end + CONTEXT_BYTES < line.len() { "…" }
        }
    }
}

fn spelled_spaces(bytes: &[u8]) -> String {
    // Split first, since `shown` would hide a CR that comes before a line break.
    let text = bytes.split(|&byte| byte == b'\n').map(shown).join(r"\n");
    text.replace('\t', r"\t").replace(' ', "·")
}

fn gap(text: &str) -> Markup {
    html! { tr.muted { td {} td {} td { (text) } } }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(expected: &str, actual: &str) -> String {
        render(expected.as_bytes(), actual.as_bytes()).into_string()
    }

    #[test]
    fn a_mark_covers_whole_characters() {
        assert!(diff("a가b", "a각b").contains("a<mark>각</mark>b"));
        assert!(diff("aéb", "aĩb").contains("a<mark>ĩ</mark>b"));
    }

    #[test]
    fn white_space_shows_when_nothing_else_differs() {
        assert!(diff("1\n", "1 \r\n").contains(r"1<mark>·\x0d</mark>\n"));
        assert!(!diff("1\n2\n", "1 \r\n3\r\n").contains("x0d"));
    }

    #[test]
    fn a_difference_far_along_a_line_is_in_view() {
        let line = |middle| format!("{0}{middle}{0}", "0 ".repeat(100_000));
        let page = diff(&line("7 "), &line("8 "));
        assert!(page.contains("0 <mark>8</mark> 0") && page.len() < 1000, "{page}");
    }

    #[test]
    fn one_missing_line_is_one_change_in_a_long_output() {
        let numbers = |from| (from..9000).map(|it| format!("{it}\n")).collect::<String>();
        let page = diff(&numbers(0), &numbers(1));
        assert_eq!((page.matches("removed").count(), page.matches("added").count()), (1, 0));
    }
}
