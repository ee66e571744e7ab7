//! What the reports of a whole command are rendered from.

use crate::audit::Audit;
use crate::engine::Summary;
use crate::evidence::Outcome;
use crate::profile::Slowest;
use crate::statement::sample_name;
use twinfall_core::error::Error;

pub const SHOULD_HAVE_FAILED: &str = "It is marked as rejected, so it should have failed.";

#[derive(Default)]
pub struct Results {
    pub summaries: Vec<Summary>,
    /// The errors that belong to no run, such as one solution of many that does not compile.
    pub errors: Vec<Error>,
    pub audit: Option<Audit>,
}

impl Results {
    /// The outcome of the whole command. The exit status follows from it.
    pub fn outcome(&self) -> Outcome {
        let audit = self.audit.as_ref().map(Audit::outcome);
        let error = (!self.errors.is_empty()).then_some(Outcome::Error);
        let runs = self.summaries.iter().map(Summary::outcome_for_command);
        runs.chain(audit).chain(error).max().unwrap_or(Outcome::Pass)
    }
}

pub fn heading(summary: &Summary) -> String {
    match (summary.outcome(), &summary.error) {
        (Outcome::Error, Some(Error::Interrupted)) => "INTERRUPTED".into(),
        (outcome, _) => outcome.name().to_uppercase(),
    }
}

/// The verdict of a run's first failure, or else its outcome.
pub fn result_of(summary: &Summary) -> String {
    let verdict = summary.failures.first().map(|it| it.evidence.verdict.to_string());
    verdict.unwrap_or(summary.outcome().name().into())
}

pub fn has_wrongly_passed(summary: &Summary) -> bool {
    summary.is_expected_to_fail && summary.outcome_for_command() == Outcome::Fail
}

/// What a run without findings has left unchecked, as a sentence.
pub fn unchecked(summary: &Summary) -> Option<&'static str> {
    match summary.outcome() {
        Outcome::Unchecked if summary.has_unrun_cases => Some(
            "Nothing was found, but the time ended before all saved cases had run. Run them with `twinfall replay`, or give more --time.",
        ),
        Outcome::Unchecked => Some(
            "No answer was checked, since none was known. Crashes, limits and cross-checks showed nothing.",
        ),
        Outcome::Pass if summary.tally.cases > 0 && !summary.tally.has_checked_answers() => Some(
            "Answers were checked only on the samples and saved cases. On the others, no answer was known, and the cross-checks found nothing.",
        ),
        _ => None,
    }
}

/// The slowest input of a run in which nothing has failed.
pub fn slowest_pass(summary: &Summary) -> Option<&Slowest> {
    summary.slowest.as_ref().filter(|_| summary.findings().is_empty())
}

/// What ended the run early and on which input, as safe text.
pub fn describe_error(summary: &Summary) -> Option<String> {
    let error = summary.error.as_ref()?.to_string();
    Some(super::shown(error.trim_end()) + "\n" + &locate_error(summary))
}

/// The case on which the run ended early, as safe text.
pub fn locate_error(summary: &Summary) -> String {
    let mut text = String::new();
    if let Some(Error::Blame(blame)) = &summary.error {
        if let (Some(seeding), Some(index)) = (summary.seeding, blame.index) {
            text += &format!("It happened at case {index} of seed {}.\n", seeding.seed);
        }
        if let Some(input) = &blame.input {
            text += &format!("\nInput\n{}", super::text::excerpt(input, 0));
        }
    }
    if let Some(path) = &summary.error_path {
        text += &match sample_name(path) {
            Some(name) => format!("\nThe input is {name}\n"),
            None => format!("\nThe input is in {}\n", path.display()),
        };
    }
    super::shown(text)
}
