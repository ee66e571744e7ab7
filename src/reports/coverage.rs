//! What a run has covered, and what it has not.

use super::headline::reference;
use super::results::unchecked;
use super::table;
use crate::engine::{Summary, stage_names};
use crate::oracles::function::WRITE_CHECKER;
use crate::sources::Method;
use crate::statement::Statement;
use crate::verdict::Check;
use itertools::Itertools;
use twinfall_core::text::{counted, grouped};
use twinfall_format::guessed_rules;

const MAX_NAMED_GUESSES: usize = 4;

/// The sentences below the heading of a run that has found nothing.
pub fn sentences(summary: &Summary) -> Vec<String> {
    let mut sentences = Vec::from_iter(other_cases(summary));
    sentences.extend(answers(summary));
    let cost = summary.cost();
    if cost.is_known() {
        let (bytes, memory) = (counted(cost.input_bytes as u64, "byte"), cost.mebibytes().ceil());
        sentences.push(format!(
            "The largest input had {bytes}. No run took more than {:.2} s or {memory:.0} MiB.",
            (100.0 * cost.seconds).ceil() / 100.0
        ));
    }
    if summary.tally_of(stage_names::SANITIZED).cases > 0 {
        sentences.push("A build with sanitizers found no undefined behaviour.".into());
    }
    sentences.extend(gaps(summary));
    sentences.extend(situations(summary));
    sentences
}

/// The cases that the heading does not count.
fn other_cases(summary: &Summary) -> Option<String> {
    let files =
        if summary.has_unrun_cases { "some saved cases" } else { "the samples and saved cases" };
    let kinds = [
        (stage_names::FILES, files),
        (stage_names::EXPLORED, "cases that twinfall added"),
        (stage_names::RECIPES, "large inputs that were built to be slow"),
    ];
    let run = kinds.iter().filter(|(stage, _)| summary.tally_of(stage).cases > 0);
    let names = run.map(|it| it.1).join(", and ");
    (summary.tally.cases > 0 && !names.is_empty()).then(|| format!("It also ran {names}."))
}

/// What the outputs were checked against, and on which cases they were not.
fn answers(summary: &Summary) -> Option<String> {
    if let Some(sentence) = unchecked(summary).map(String::from).or(summary.reach.clone()) {
        return Some(sentence);
    }
    let files = summary.tally_of(stage_names::FILES);
    let tally = if summary.tally.cases > 0 { &summary.tally } else { files };
    let judge = |check: &Check| match check {
        Check::Reference => format!("against {}", reference(summary)),
        other => other.describe().into(),
    };
    let judges = tally.checks.keys().filter(|&&it| it != Check::Limits).map(judge).join(" or ");
    match tally.checks.get(&Check::Limits) {
        _ if judges.is_empty() => None,
        None => Some(format!("Every answer was checked {judges}.")),
        Some(&count) => Some(format!(
            "Answers were checked {judges}, except on {}, where no answer was known.",
            counted(count, "case")
        )),
    }
}

/// What the run has left out or has only guessed.
fn gaps(summary: &Summary) -> Vec<String> {
    let (problem, mut gaps) = (summary.origin.problem.as_ref(), Vec::new());
    if summary.has_made_no_search() {
        let has_generator = problem.is_some_and(|it| !it.generators.is_empty());
        let reason =
            if summary.is_learned || has_generator { "" } else { ", since there is no generator" };
        gaps.push(format!("These were samples and saved cases: no search was made{reason}."));
    } else if summary.is_learned
        && !problem.is_some_and(|it| it.validates())
        && statement_in_use(summary).is_none()
    {
        gaps.push(
            "The bounds were guessed from the samples: give the statement's with --format.".into(),
        );
    }
    gaps.extend(guessed_bounds(summary));
    if problem.is_some_and(|it| it.compares_first_words) {
        gaps.push(format!(
            "Only each test's YES, NO or first number was compared. To check the rest, {WRITE_CHECKER}."
        ));
    }
    let drops_unanswered = summary.is_learned
        && !problem.is_some_and(|it| it.validates())
        && statement_in_use(summary).is_some_and(Statement::is_doubted);
    if drops_unanswered && summary.tally.invalid > 0 {
        let (cases, reference) = (counted(summary.tally.invalid, "case"), reference(summary));
        gaps.push(format!("Taken for invalid: {cases} to which {reference} gave no answer."));
    }
    let unjudged = summary.tally.unjudged + summary.tally_of(stage_names::FILES).unjudged;
    if unjudged > 0 {
        let (cases, reference) = (counted(unjudged, "case"), reference(summary));
        gaps.push(format!("Not judged: {cases} to which {reference} gave no answer."));
    }
    gaps
}

/// The statement, if the cases that twinfall added were made from its format.
fn statement_in_use(summary: &Summary) -> Option<&Statement> {
    let statement = summary.origin.problem.as_ref()?.statement.as_ref()?;
    (statement.usable_format()? == summary.learned_format.as_ref()?).then_some(statement)
}

/// Names what was guessed or left unread of the statement, or else the bounds of a learned format
/// that may stop short of what the validator allows.
pub fn guessed_bounds(summary: &Summary) -> Option<String> {
    if let Some(statement) = statement_in_use(summary) {
        return Some(statement.gaps().join("\n")).filter(|it| !it.is_empty());
    }
    let rules = guessed_rules(summary.learned_format.as_ref()?);
    let more = match rules.len().saturating_sub(MAX_NAMED_GUESSES) {
        0 => String::new(),
        count => format!(", and {}", counted(count as u64, "other bound")),
    };
    let named = rules.iter().take(MAX_NAMED_GUESSES).map(|it| format!("`{it}`")).join(", ");
    (!rules.is_empty()).then(|| {
        format!("The validator may allow more than was tried: {named}{more}. Give the statement's bounds with --format.")
    })
}

/// Whether the run counts a puzzle's tricky situations. Only a search does.
fn has_situations(summary: &Summary) -> bool {
    summary.seeding.is_some() && summary.tally.cases > 0 && !summary.situation_names.is_empty()
}

fn situations(summary: &Summary) -> Option<String> {
    let all = summary.situation_names.len();
    let missed = summary.coverage().filter(|it| it.1 == 0).map(|it| it.0).collect_vec();
    has_situations(summary).then(|| match missed.len() {
        0 => format!("The cases met all {all} of the puzzle's tricky situations."),
        count => format!(
            "The cases met {} of the puzzle's {all} tricky situations.\nNever met: {}.",
            all - count,
            missed.join("; ")
        ),
    })
}

/// How many cases met each situation, in two columns.
pub fn situation_table(summary: &Summary) -> String {
    let met = summary.coverage().filter(|it| it.1 > 0 && has_situations(summary)).collect_vec();
    let (left, right) = met.split_at(met.len().div_ceil(2));
    let cells = |&(name, count): &(&str, u64)| [grouped(count), name.into()];
    let rows = left.iter().enumerate().map(|(row, it)| [it].into_iter().chain(right.get(row)));
    let rows = rows.map(|it| it.flat_map(cells).collect());
    table::lines(rows).iter().map(|line| format!("  {line}\n")).collect()
}

/// All counts of a run, on one line.
pub fn totals(summary: &Summary) -> String {
    let tally = &summary.tally;
    if summary.has_made_no_search() {
        let cases = counted(summary.stored_cases(), "case");
        return format!("{cases} from files; no search was made{}", cost(summary));
    }
    let explored = Some(summary.added_cases()).filter(|&it| it > 0);
    let explored =
        explored.map(|it| format!(" and {} that twinfall added", grouped(it))).unwrap_or_default();
    let mut text =
        format!("{}{explored} in {:.2} s", counted(tally.cases, "case"), summary.seconds);
    if let Some(seeding) = summary.seeding.filter(|seeding| seeding.method != Method::Exhaustive) {
        text += &format!(", seed {}", seeding.seed);
    }
    if let recipes @ 1.. = summary.tally_of(stage_names::RECIPES).cases {
        text += &format!("; {} built to be slow", counted(recipes, "input"));
    }
    if summary.stored_cases() > 0 {
        text += &format!("; {} from files", grouped(summary.stored_cases()));
    }
    if let Some(distinct) = tally.distinct.count(tally.cases) {
        let about = if tally.distinct.is_exact() { "" } else { "about " };
        text += &format!("; {about}{} distinct", grouped(distinct));
    }
    if tally.warm + tally.cold > 0 {
        text += &format!(
            "; {} in a reused process, {} in a new one",
            grouped(tally.warm),
            grouped(tally.cold)
        );
    }
    if let sanitized @ 1.. = summary.tally_of(stage_names::SANITIZED).cases {
        text += &format!("; {} with sanitizers too", grouped(sanitized));
    }
    if !tally.checks.is_empty() {
        let mut checks =
            tally.checks.iter().map(|(it, &count)| grouped(count) + " " + it.describe());
        text += &format!("; checked {}", checks.join(", "));
    }
    let is_filter = summary.origin.problem.as_ref().is_some_and(|it| it.is_made_by_format());
    let invalid = match summary.origin.problem.as_ref().is_some_and(|it| it.validates()) {
        false if summary.is_learned => "that the reference did not answer",
        _ if is_filter || summary.is_learned => "that the validator filtered out",
        _ => "invalid",
    };
    for (count, kind) in [(tally.invalid, invalid), (tally.unjudged, "unjudged")] {
        if count > 0 {
            text += &format!("; skipped {} {kind}", grouped(count));
        }
    }
    let shows_cost = summary.failures.is_empty() && summary.slowest.is_none();
    if shows_cost { text + &cost(summary) } else { text }
}

fn cost(summary: &Summary) -> String {
    let cost = summary.cost();
    if !cost.is_known() {
        return String::new();
    }
    let (bytes, seconds, memory) =
        (counted(cost.input_bytes as u64, "byte"), cost.seconds, cost.mebibytes().ceil());
    format!("; largest input {bytes}, slowest {seconds:.3} s, peak {memory:.0} MiB")
}
