//! One failure, for a person to read.

use super::stream::{BAD, HEADING};
use super::text::{excerpt, replay_command, shown};
use crate::campaign::{Finding, Summary};
use crate::explanation::Explanation;
use crate::verdict::Verdict;
use twinfall_core::text::{counted, grouped};

const STDERR_LINES: usize = 15;

fn section(title: &str, body: &str) -> String {
    format!("\n{HEADING}{title}{HEADING:#}\n{body}")
}

/// What is known about a finding, one sentence each.
pub fn facts(finding: &Finding) -> Vec<String> {
    let failure = &finding.failure;
    let mut facts = failure.notes.clone();
    let case = finding.index.map_or("The case".into(), |index| format!("Case {index}"));
    if finding.shrink_calls > 0 && finding.original_bytes == failure.input.len() {
        facts.push(format!(
            "{case} could not be made shorter in {}.",
            counted(finding.shrink_calls, "run")
        ));
    } else if finding.shrink_calls > 0 {
        let (from, to) =
            (grouped(finding.original_bytes as u64), grouped(failure.input.len() as u64));
        let end = if finding.cut_short { ", and shrinking was cut short" } else { "" };
        facts.push(format!(
            "{case} shrank from {from} to {to} bytes in {}{end}.",
            counted(finding.shrink_calls, "run")
        ));
    } else if finding.index.is_some() {
        facts.push(format!("{case} is shown as it was found."));
    }
    if failure.verdict == Verdict::WrongAnswer {
        facts.push(format!("It was checked {}.", failure.check.describe()));
    }
    if finding.hits > 1 {
        let place = if failure.site.is_empty() { "" } else { " at this place" };
        facts.push(format!("{} had this verdict{place}.", counted(finding.hits, "case")));
    }
    facts.extend(finding.remarks.iter().cloned());
    facts.extend(
        finding.generated_path.iter().map(|path| {
            format!("The smallest failing case before any edit is {}.", path.display())
        }),
    );
    facts
}

pub fn culprit(explanation: &Explanation) -> String {
    let when =
        if explanation.is_first { "first differ after" } else { "agree before and differ after" };
    format!("The outputs {when} {}", explanation.culprit)
}

pub fn describe(summary: &Summary, finding: &Finding) -> String {
    let failure = &finding.failure;
    let name = shown(format!("{} on {}", summary.candidate.name, summary.problem).as_bytes());
    let mut text = format!("\n{BAD}{}{BAD:#}: {name}\n", failure.verdict);
    text.extend(facts(finding).iter().map(|fact| shown(fact.as_bytes()) + "\n"));

    // If the case could not be saved, this is the only copy.
    let input =
        if finding.path.is_some() { excerpt(&failure.input, 0) } else { shown(&failure.input) };
    text += &section("Input", &input);
    let first_line = failure
        .expected
        .as_ref()
        .map_or(0, |expected| first_line_to_show(expected, &failure.actual));
    if let Some(expected) = &failure.expected {
        text += &section("Expected", &excerpt(expected, first_line));
    }
    if failure.verdict == Verdict::WrongAnswer || !failure.actual.is_empty() {
        text += &section("Actual", &excerpt(&failure.actual, first_line));
    }
    if !failure.stderr.is_empty() {
        text += &section("Standard error", &stderr_end(&failure.stderr));
    }
    if let Some(explanation) = &finding.explanation {
        text += &section(&culprit(explanation), &super::boards::draw(explanation));
    }
    if let Some(path) = &finding.path {
        text += &section("Reproduce", &format!("{}\n", replay_command(summary, path)));
    }
    text
}

pub fn stderr_end(stderr: &[u8]) -> String {
    let lines = stderr.split_inclusive(|&byte| byte == b'\n').count();
    excerpt(stderr, lines.saturating_sub(STDERR_LINES))
}

/// Skips the start of long outputs, so that the first difference is in view.
pub fn first_line_to_show(expected: &[u8], actual: &[u8]) -> usize {
    let lines = |text| <[u8]>::split(text, |&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    match lines(expected).zip(lines(actual)).take_while(|(a, b)| a == b).count() {
        0..35 => 0,
        same => same - 5,
    }
}
