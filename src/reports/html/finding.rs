//! One failure on the page.

use super::{block, diagnosis, diff, moves, profile};
use crate::engine::{Finding, Summary};
use crate::explanation::Explanation;
use crate::reports::case::DIALOGUE;
use crate::reports::failure::{facts, first_line_to_show, heading};
use crate::reports::profile::{cause, nearness};
use crate::reports::text::{excerpt_within, replay_command, shown};
use crate::verdict::{Check, Verdict};
use maud::{Markup, html};
use twinfall_core::text::same_lines;

const MAX_LINES: usize = 300;
const MAX_COLUMNS: usize = 500;

pub fn render(summary: &Summary, finding: &Finding) -> Markup {
    let failure = finding.shown();
    // Equal boards explain nothing: the mistake is then outside them, such as in a "Case #1:" line.
    let differs = |it: &&Explanation| !same_lines(it.expected.as_bytes(), it.actual.as_bytes());
    let explanation = finding.explanation.as_ref().filter(differs);
    let has_answer = failure.verdict == Verdict::WrongAnswer && failure.check != Check::Interactor;
    let expected = failure.expected.as_ref().filter(|&it| has_answer && *it != failure.actual);
    let (slowest, profile) = cause(summary, finding);
    html! {
        article {
            h3 { (heading(finding)) }
            ul.facts { @for fact in facts(summary, finding) { li { (shown(&fact)) } } }
            @if let Some(slowest) = slowest { p { (nearness(slowest)) } }
            @if let Some(profile) = profile { (profile::render(profile)) }
            @if let Some(explanation) = explanation {
                (moves::render(explanation))
            } @else if let Some(expected) = expected {
                (diff::render(expected, &failure.actual))
            }
            details open[explanation.is_none() && profile.is_none()] {
                summary { "Input and output" }
                (texts(finding))
            }
            (diagnosis::render(&finding.diagnosis))
            @if let Some(command) = replay_command(summary, finding) { (reproduce(&command)) }
        }
    }
}

pub fn reproduce(command: &str) -> Markup {
    html! {
        h4 { "Reproduce" }
        div.reproduce {
            pre { code { (command) } }
            button type="button" aria-live="polite" hidden { "Copy" }
        }
    }
}

fn texts(finding: &Finding) -> Markup {
    let failure = finding.shown();
    let excerpt = |bytes, first| excerpt_within(bytes, first, MAX_LINES, MAX_COLUMNS);
    // If the case could not be saved, the page has the only copy, so it shows the whole input.
    let input =
        if finding.path.is_some() { excerpt(&failure.input, 0) } else { shown(&*failure.input) };
    let first = failure.expected.as_ref().map(|it| first_line_to_show(it, &failure.actual));
    let first = first.filter(|&first| first > MAX_LINES / 2).unwrap_or(0);
    let end = |text| {
        let lines = <[u8]>::split_inclusive(text, |&byte| byte == b'\n').count();
        excerpt(text, lines.saturating_sub(MAX_LINES))
    };
    html! {
        div.row {
            (block("Input", &input))
            @if failure.check == Check::Interactor {
                (block(DIALOGUE, &end(&failure.actual)))
            } @else {
                @if let Some(expected) = &failure.expected { (block("Expected", &excerpt(expected, first))) }
                @if failure.verdict == Verdict::WrongAnswer || !failure.actual.is_empty() {
                    (block("Actual", &excerpt(&failure.actual, first)))
                }
            }
        }
        @for contrast in &failure.contrasts {
            div.row {
                @if let Some(input) = &contrast.input {
                    (block(&contrast.title, &excerpt(input, 0)))
                    (block("Actual", &excerpt(&contrast.output, 0)))
                } @else {
                    (block(&contrast.title, &excerpt(&contrast.output, 0)))
                }
            }
        }
        @if !failure.stderr.is_empty() { (block("Standard error", &end(&failure.stderr))) }
    }
}
