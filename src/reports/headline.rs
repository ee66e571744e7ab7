//! The first line of a report, which says the outcome in plain words.

use super::results::heading;
use super::stream::NOTICE;
use super::{shown, table};
use crate::engine::{Finding, Summary};
use crate::evidence::{DoubtKind, Outcome};
use crate::sources::Method;
use crate::verdict::Verdict;
use itertools::Itertools;
use twinfall_core::error::Error;
use twinfall_core::text::counted;

/// What is tested, as the subject of a sentence.
pub fn subject(summary: &Summary) -> String {
    let name = &summary.candidate.name;
    match (&summary.origin.program, name.strip_prefix("fault:")) {
        (None, Some(fault)) => format!("the planted fault {fault}"),
        (None, None) if name == "fast" => "the fast engine".into(),
        _ => name.clone(),
    }
}

/// The name of the reference's file, if it has one.
pub fn reference(summary: &Summary) -> String {
    let file = summary.origin.problem.as_ref().and_then(|it| it.reference.as_ref()?.file_name());
    file.map_or("the reference".into(), |it| it.display().to_string())
}

/// A verdict as a noun, as in "it has found a crash".
pub fn noun(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::WrongAnswer => "a wrong answer",
        Verdict::RuntimeError => "a crash",
        Verdict::TimeLimit => "a time-out",
        Verdict::MemoryLimit => "too much memory",
        Verdict::OutputLimit => "too much output",
        Verdict::Flaky => "runs that disagree",
    }
}

fn verb(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::WrongAnswer => "gives a wrong answer",
        Verdict::RuntimeError => "crashes",
        Verdict::TimeLimit => "is too slow",
        Verdict::MemoryLimit => "uses too much memory",
        Verdict::OutputLimit => "prints too much",
        Verdict::Flaky => "goes wrong in only some runs",
    }
}

/// Such as `SUSPECT  C.cpp gives a wrong answer, if this input is allowed`.
pub fn of_finding(summary: &Summary, finding: &Finding) -> String {
    let evidence = &finding.evidence;
    let does = match evidence.has_doubt(DoubtKind::Relation) {
        true => "seems to give a wrong answer",
        false => verb(evidence.verdict),
    };
    let mut text = format!("{} {does}", subject(summary));
    // One command may test several puzzles, while a user knows what a solution is for.
    if summary.origin.problem.is_none() {
        text += &format!(" on {}", summary.problem);
    }
    if evidence.has_doubt(DoubtKind::Sanitizer) {
        text += " when built with sanitizers";
    }
    let condition = |kind| match kind {
        DoubtKind::Input => Some("this input is allowed".into()),
        DoubtKind::Reference => Some(format!("{} is right", reference(summary))),
        DoubtKind::Answer => Some("only the expected answer is right".into()),
        DoubtKind::Limit => Some("this limit applies".into()),
        DoubtKind::Draft if evidence.has_doubt(DoubtKind::Reference) => None,
        DoubtKind::Draft => Some("the draft is right".into()),
        DoubtKind::Sanitizer | DoubtKind::Relation => None,
    };
    let conditions = evidence.doubts.iter().filter_map(|it| condition(it.kind)).join(" and ");
    if !conditions.is_empty() {
        text += &format!(", if {conditions}");
    }
    let outcome = if finding.is_suspect() { Outcome::Suspect } else { Outcome::Fail };
    let style = table::style_of(outcome);
    format!("{style}{}{style:#}  {}", outcome.name().to_uppercase(), shown(text))
}

/// For a run that has no failure, and has either no suspect or an error.
pub fn of_run(summary: &Summary) -> String {
    let (name, outcome) = (subject(summary), summary.outcome());
    let count = Some(summary.tally.cases).filter(|&it| it > 0).unwrap_or(summary.stored_cases());
    let mut cases = counted(count, "case");
    // `replay` may run one program's cases of several problems.
    if summary.origin.problem.is_none() || summary.seeding.is_none() {
        cases += &format!(" of {}", summary.problem);
    }
    let mut text = match outcome {
        Outcome::Pass => format!("{name} passes {cases}"),
        Outcome::Unchecked => format!("{name} runs {cases} within the limits"),
        _ => format!("testing {name} stopped after {cases}"),
    };
    let seeding = summary.seeding.filter(|it| it.method != Method::Exhaustive);
    if let Some(seeding) = seeding.filter(|_| !summary.has_made_no_search()) {
        text += &format!(" (seed {})", seeding.seed);
    }
    let is_interrupted = matches!(summary.error, Some(Error::Interrupted));
    let style = if is_interrupted { NOTICE } else { table::style_of(outcome) };
    format!("{style}{}{style:#}  {}", heading(summary), shown(text))
}
