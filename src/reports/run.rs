//! The report of one run for a person, which fits one screen unless it is detailed.

use super::case::{Size, block};
use super::failure::Parts;
use super::results::{SHOULD_HAVE_FAILED, has_wrongly_passed, slowest_pass, unchecked};
use super::screen::Screen;
use super::text::{LINES, replay_of, shown};
use super::{coverage, failure, headline, profile};
use crate::engine::{Finding, Summary};
use crate::evidence::Outcome;
use itertools::Itertools;
use twinfall_core::text::counted;

/// The rows of the command that the user typed and of the next prompt.
const PROMPT_ROWS: usize = 2;
/// The most findings that get a line each below the one that is shown.
const MAX_LISTED: usize = 3;
/// The most rows of a plot, and of a small input, in the report of a slowest input that passes.
const SLOWEST_ROWS: usize = 4;

/// `message_rows` is how much of the screen the run's notes and warnings have taken, or
/// a diagnosis may still take. The second part starts with the first finding's diagnosis.
pub fn describe(summary: &Summary, screen: Screen, message_rows: usize) -> Parts {
    let (mut parts, mut start) = (Vec::new(), String::new());
    let (in_full, listed) = choose_findings(summary, screen);
    if !matches!(summary.outcome(), Outcome::Fail | Outcome::Suspect) {
        parts.push(screen.wrap(&headline::of_run(summary)) + "\n");
    }
    if in_full.is_empty() {
        parts.extend(Some(without_findings(summary, screen)).filter(|it| !it.is_empty()));
    }
    // When the messages fill most of the screen, some of them scroll away whatever is done here.
    let message_rows = Some(message_rows).filter(|it| 2 * it <= screen.rows).unwrap_or(0);
    let prompt_rows = if screen.is_terminal { PROMPT_ROWS } else { 0 };
    let rows = screen.rows.saturating_sub(prompt_rows + message_rows + 2 * parts.len());
    for (number, finding) in (1..).zip(&in_full) {
        let is_last = number == in_full.len();
        let about_run = if is_last { [about_run(summary), list(&listed)].concat() } else { vec![] };
        let [case, rest] = failure::describe(summary, finding, &about_run, screen, rows);
        if number == 1 {
            start = parts.drain(..).chain([case]).join("\n");
            parts.push(rest);
        } else {
            parts.push(case + &rest);
        }
    }
    if screen.is_detailed {
        let totals = screen.wrap(&shown(format!("In all: {}.", coverage::totals(summary))));
        parts.push(format!("{totals}\n{}", coverage::situation_table(summary)));
    }
    [start, parts.join("\n")]
}

/// The findings that are shown in full, and those that are only listed.
fn choose_findings(summary: &Summary, screen: Screen) -> (Vec<&Finding>, Vec<&Finding>) {
    let mut findings = summary.findings();
    let is_search = summary.seeding.is_some();
    if !is_search {
        findings.sort_by_key(|it| (it.is_suspect(), it.evidence.input.len()));
    }
    // A search has several failures only if `--keep-going` has asked for them.
    let is_in_full = |number, it: &Finding| {
        number == 0 || screen.is_detailed || it.path.is_none() || (is_search && !it.is_suspect())
    };
    findings.into_iter().enumerate().partition_map(|(number, it)| match is_in_full(number, it) {
        true => itertools::Either::Left(it),
        false => itertools::Either::Right(it),
    })
}

fn list(findings: &[&Finding]) -> Vec<String> {
    let line = |finding: &&Finding| {
        let kind = if finding.is_suspect() { "suspect" } else { "found" };
        let (verdict, path) = (headline::noun(finding.evidence.verdict), finding.path.as_ref()?);
        Some(format!("Also {kind}: {verdict} on {}", path.display()))
    };
    let count = if findings.len() > MAX_LISTED { MAX_LISTED - 1 } else { findings.len() };
    let mut lines = Vec::from_iter(findings[..count].iter().filter_map(line));
    if let more @ 1.. = (findings.len() - count) as u64 {
        lines.push(format!(
            "It goes wrong on {} too; -v shows them all.",
            counted(more, "more case")
        ));
    }
    lines
}

/// The sentences that belong in the report whatever the outcome is.
fn about_run(summary: &Summary) -> Vec<String> {
    let mut sentences = Vec::new();
    if has_wrongly_passed(summary) {
        sentences.push(SHOULD_HAVE_FAILED.into());
    } else if summary.is_expected_to_fail && !summary.failures.is_empty() {
        sentences.push("It is marked as rejected, so this failure is expected.".into());
    }
    let standard = summary.candidate.older_standard.as_ref();
    sentences.extend(standard.map(|it| format!("It was built as {it}.")));
    sentences.extend(summary.bound.as_ref().map(|it| format!("Completed {it}.")));
    sentences
}

/// All that follows the heading of a run that has found nothing.
pub fn without_findings(summary: &Summary, screen: Screen) -> String {
    let (mut parts, mut sentences, mut command) = (Vec::new(), about_run(summary), None);
    if let Some(slowest) = slowest_pass(summary) {
        let rows = if screen.is_detailed { LINES } else { SLOWEST_ROWS };
        let (size, slow) = (Size { rows, columns: screen.columns }, &slowest.profile);
        let specimen = |it: &Vec<u8>| block(profile::SPECIMEN, it, 0, size).join("\n");
        parts.extend(slow.specimen.as_ref().map(specimen));
        parts.extend(slow.growth.as_ref().map(|it| profile::plot(it, rows)));
        sentences.push(profile::nearness(slowest));
        sentences.extend(profile::facts(slow));
        sentences.extend(unchecked(summary).map(String::from));
        sentences.extend(coverage::guessed_bounds(summary));
        command = slowest.path.as_ref().map(|it| failure::command_line(&replay_of(summary, it)));
    } else if summary.error.is_none() {
        sentences.extend(coverage::sentences(summary));
    }
    let end = sentences.iter().map(|it| screen.wrap(&shown(it))).chain(command).join("\n");
    parts.extend(Some(end).filter(|it| !it.is_empty()));
    parts.iter().map(|it| format!("{it}\n")).join("\n")
}
