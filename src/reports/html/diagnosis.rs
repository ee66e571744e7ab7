//! Why a candidate goes wrong, with its source and the likeliest lines shaded.

use super::block;
use crate::diagnosis::{Diagnosis, Line};
use crate::reports::diagnosis::{PATTERN, about_fix, about_input, debug_title};
use crate::reports::text::{excerpt, excerpt_within, shown};
use maud::{Markup, html};

/// Of a longer source, only the lines around the likeliest ones are shown.
const MAX_SOURCE_LINES: usize = 200;
const LINES_AROUND: usize = 12;
const MAX_DEBUG_LINES: usize = 300;

pub fn render(diagnosis: &Diagnosis) -> Markup {
    let Diagnosis { near, pattern, lines, fix, debug_output, notes, .. } = diagnosis;
    let sentences = [about_input(diagnosis), notes.clone()].concat();
    let is_empty =
        sentences.is_empty() && near.is_none() && lines.is_empty() && debug_output.is_none();
    html! {
        @if !is_empty {
            h4 { "Why" }
            ul.facts { @for sentence in &sentences { li { (shown(sentence)) } } }
            div.row {
                @if let Some(near) = near { (block("A near input on which it does not go wrong", &excerpt(&near.input, 0))) }
                @if let Some(pattern) = pattern { (block(PATTERN, &excerpt(pattern, 0))) }
            }
            @if let Some(debug) = debug_output {
                (block(&shown(debug_title(debug)), &excerpt_within(&debug.text, 0, MAX_DEBUG_LINES, 500)))
            }
            @if let Some(fix) = fix {
                figure.text {
                    figcaption { "A fix for line " (fix.line) }
                    pre tabindex="0" { code { del { "-" (shown(&fix.old_text)) } "\n" ins { "+" (shown(&fix.text)) } } }
                }
                p { (about_fix(fix)) }
            }
            @if !lines.is_empty() { (source(&diagnosis.source, lines)) }
        }
    }
}

fn source(text: &str, lines: &[Line]) -> Markup {
    let is_short = text.lines().count() <= MAX_SOURCE_LINES;
    let is_shown = |number: usize| {
        is_short || lines.iter().any(|it| it.number.abs_diff(number) <= LINES_AROUND)
    };
    // Even a line with a small share must be told from an unshaded one.
    let shade =
        |it: &Line| format!("--share: {:.0}%", 25.0 + 75.0 * it.share / lines[0].share.max(1e-9));
    html! {
        div.source tabindex="0" role="region" aria-label="The source, with its likeliest lines shaded" {
            table {
                @for (number, code) in (1..).zip(text.lines()) {
                    @if let Some(rank) = lines.iter().position(|it| it.number == number) {
                        tr.likely style=(shade(&lines[rank])) {
                            th scope="row" { (number) }
                            td { code { (shown(code)) } small { "No. " (rank + 1) ". " (shown(&lines[rank].reason)) } }
                        }
                    } @else if is_shown(number) {
                        tr { th scope="row" { (number) } td { code { (shown(code)) } } }
                    } @else if number == 1 || is_shown(number - 1) {
                        tr { th scope="row" { "..." } td {} }
                    }
                }
            }
        }
    }
}
