//! Why a candidate goes wrong, for a person to read.

use super::case::{Size, block};
use super::screen::Screen;
use super::stream::{BAD, GOOD, HEADING};
use super::text::{LINES, shown};
use crate::diagnosis::{Condition, DebugOutput, Diagnosis, Fix, Line, Near};
use console::truncate_str;
use itertools::Itertools;
use twinfall_core::text::{counted, grouped};

/// The most lines that a screen lists, unless it is detailed.
const MAX_LINES: usize = 3;
const DEBUG_ROWS: usize = 15;
/// A longer input is not quoted within a sentence.
const MAX_INLINE_BYTES: usize = 60;
const MAX_CODE_COLUMNS: usize = 100;

/// A short input on one line, with a slash for each line break.
fn inline(input: &[u8]) -> Option<String> {
    let text = str::from_utf8(input)
        .ok()
        .filter(|it| it.len() <= MAX_INLINE_BYTES && !it.contains('/'))?;
    Some(format!("`{}`", text.lines().join(" / ")))
}

fn about_near(Near { input, change, is_checked }: &Near) -> Option<String> {
    let start = if *is_checked { "It passes" } else { "It shows no fault" };
    match change {
        Some(change) => Some(format!("{start} if {change}.")),
        None => Some(format!("{start} on {}.", inline(input)?)),
    }
}

fn about_condition(
    Condition { text, failing, passing_within, passing_outside }: &Condition,
) -> String {
    let [failing, within, outside] =
        [*failing, failing + passing_within, *passing_outside].map(|it| it as u64);
    let (failing, within) = (grouped(failing), counted(within, "such input"));
    format!(
        "It goes wrong only when {text}: on {failing} of {within}, and on none of {} others.",
        grouped(outside)
    )
}

/// What matters in the case, one sentence each.
pub fn about_input(diagnosis: &Diagnosis) -> Vec<String> {
    let near = diagnosis.near.as_ref().and_then(about_near);
    let pattern = diagnosis.pattern.as_deref().and_then(inline);
    let pattern = pattern.map(|it| format!("Each ? could be anything: {it}."));
    [near, diagnosis.condition.as_ref().map(about_condition), pattern]
        .into_iter()
        .flatten()
        .collect()
}

pub const PATTERN: &str = "Each ? could be anything";

pub fn about_fix(fix: &Fix) -> String {
    let (failing, new) =
        (counted(fix.failing_cases as u64, "failing case"), counted(fix.new_cases, "new case"));
    let samples = if fix.has_samples { "the samples, " } else { "" };
    let bytes = counted(fix.largest_bytes as u64, "byte");
    let passed = format!(
        "With it, the solution passes {samples}{failing} and {new} of up to {bytes}. That is evidence, and not proof."
    );
    [passed].iter().chain(&fix.caveats).join(" ")
}

pub fn debug_title(DebugOutput { build, .. }: &DebugOutput) -> String {
    if build.is_empty() { "Debug output".into() } else { format!("Debug output, built {build}") }
}

fn code(text: &str, columns: usize) -> String {
    truncate_str(&shown(text.trim()).replace('\t', " "), columns.min(MAX_CODE_COLUMNS), "...")
        .into()
}

/// The one line that `stress` adds.
fn in_brief(diagnosis: &Diagnosis, screen: Screen) -> Option<String> {
    let line = diagnosis
        .lines
        .first()
        .map(|it| format!("The likeliest line is {}: {}", it.number, code(&it.text, 60)));
    let sentences = about_input(diagnosis).iter().map(shown).chain(line).join(" ");
    (!sentences.is_empty()).then(|| screen.wrap(&sentences))
}

fn lines(lines: &[Line], screen: Screen) -> String {
    let lines = &lines[..lines.len().min(if screen.is_detailed { usize::MAX } else { MAX_LINES })];
    let width = lines.iter().map(|it| it.number.to_string().len()).max().unwrap_or(0);
    let indented = Screen { columns: screen.columns - width - 2, ..screen };
    let entry = |Line { number, text, reason, .. }: &Line| {
        let reason = textwrap::indent(&indented.wrap(&shown(reason)), &" ".repeat(width + 2));
        format!("{HEADING}{number:>width$}{HEADING:#}  {}\n{reason}", code(text, indented.columns))
    };
    format!("{HEADING}The likeliest lines{HEADING:#}\n{}", lines.iter().map(entry).join("\n"))
}

/// The lines of a diff are never cut or wrapped, so that they can be copied.
fn diff(fix: &Fix, screen: Screen) -> String {
    let (old, new) = (shown(&fix.old_text), shown(&fix.text));
    let title = format!("{HEADING}A fix for line {}{HEADING:#}", fix.line);
    format!("{title}\n{BAD}-{old}{BAD:#}\n{GOOD}+{new}{GOOD:#}\n{}", screen.wrap(&about_fix(fix)))
}

/// The text that goes between a finding's sentences and its command. It is empty, or ends in a line break.
pub fn describe(diagnosis: &Diagnosis, screen: Screen) -> String {
    if !diagnosis.is_thorough {
        return in_brief(diagnosis, screen).map_or(String::new(), |it| it + "\n");
    }
    let sentences = |all: &[String]| all.iter().map(|it| screen.wrap(&shown(it))).join("\n");
    let size =
        Size { rows: if screen.is_detailed { LINES } else { DEBUG_ROWS }, columns: screen.columns };
    let mut parts = vec![sentences(&about_input(diagnosis))];
    let long_pattern = diagnosis.pattern.as_ref().filter(|it| inline(it).is_none());
    parts.extend(long_pattern.map(|it| block(PATTERN, it, 0, size).join("\n")));
    parts.extend(
        diagnosis
            .debug_output
            .as_ref()
            .map(|it| block(&shown(debug_title(it)), &it.text, 0, size).join("\n")),
    );
    parts.extend((!diagnosis.lines.is_empty()).then(|| lines(&diagnosis.lines, screen)));
    parts.extend(diagnosis.fix.as_ref().map(|it| diff(it, screen)));
    parts.push(sentences(&diagnosis.notes));
    parts.iter().filter(|it| !it.is_empty()).map(|it| format!("{it}\n\n")).collect()
}
