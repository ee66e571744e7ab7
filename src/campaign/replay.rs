//! Runs stored cases.

use super::finish::finish;
use super::guarded::GuardedWorker;
use super::saved::Loaded;
use super::tally::SHRUNK_OF_A_KIND;
use super::{Event, Finding, Hit, Plan, Reporter, Summary, doubt, minimize};
use crate::corpus::{CaseFile, Condition, Origin};
use crate::harness::Harness;
use crate::verdict::{Failure, Judgement, Verdict};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

/// The reference is asked about cases from files until this long after `--time`.
const OVERTIME: Duration = Duration::from_secs(1);

const CHECK_IT: &str = "check the input against the statement, or give --validator";

/// Judges every case. One that cannot be judged is an error, but does not hide the others.
pub fn replay(harness: &Harness, cases: &[CaseFile], reporter: &mut dyn Reporter) -> Summary {
    let mut summary = Summary::new(harness, None);
    let mut worker = GuardedWorker::new(harness);
    let started = Instant::now();
    for case in cases.iter().take_while(|_| !interrupt::requested()) {
        let loaded = Loaded::new(harness, case, reporter);
        let judged = loaded.and_then(|it| it.judge(harness, &mut worker, None, reporter));
        let judged = judged.and_then(|judgement| {
            summary.tally.add(judgement.into(), None);
            let Some(hit) = summary.tally.hits.pop() else { return Ok(()) };
            let mut finding = Finding { path: Some(case.input.clone()), ..Finding::unshrunk(hit) };
            finding.is_inferred = is_in_doubt(harness, case);
            let remark = finding.is_inferred.then(|| format!("Validity was inferred: {CHECK_IT}."));
            finding.remarks.extend(remark);
            let is_sanitized = harness.candidate.record.as_ref().is_some_and(|it| it.sanitize);
            finding.is_suspect =
                finding.is_inferred && !is_sanitized && case.origins.iter().all(|it| it.suspect);
            if let Some(reason) = excuse(harness, case, &finding.failure) {
                (finding.is_suspect, finding.failure.explored) = (true, case.explored());
                finding.is_doubted =
                    !finding.is_inferred && finding.failure.verdict == Verdict::WrongAnswer;
                finding.assumption = finding.is_inferred.then(String::new);
                finding.remarks.extend(
                    (!finding.is_inferred).then(|| format!("It does not count, since {reason}.")),
                );
            }
            doubt::weigh(harness, &mut finding)?;
            let explained = minimize::explain(harness, &mut worker, &finding.failure);
            let result = explained.map(|explanation| finding.explanation = explanation);
            if finding.is_suspect { &mut summary.suspects } else { &mut summary.findings }
                .push(finding);
            result
        });
        match judged {
            Ok(()) => {}
            Err(Error::Usage(message)) if case.is_inferred() && cases.len() > 1 => {
                reporter.report(&Event::Warning(format!("skipped: {message}")))
            }
            Err(error) => {
                // The gravest error is the run's, and the others are warnings.
                let is_graver = matches!(
                    (&summary.error, &error),
                    (None, _) | (Some(Error::Usage(_) | Error::Machine(_)), Error::Blame(_))
                );
                let lesser = if is_graver { summary.error.replace(error) } else { Some(error) };
                if is_graver && matches!(summary.error, Some(Error::Blame(_))) {
                    summary.error_path = Some(case.input.clone());
                }
                match lesser {
                    Some(Error::Usage(message) | Error::Machine(message)) => {
                        reporter.report(&Event::Warning(message))
                    }
                    Some(Error::Blame(blame)) => reporter
                        .report(&Event::Warning(format!("{}: {blame}", case.input.display()))),
                    _ => {}
                }
            }
        }
    }
    summary.tally.cost = harness.notices.take_cost();
    summary.tally.seconds = started.elapsed().as_secs_f64();
    if summary.tally.cases == 0 && cases.iter().all(|case| case.is_stale) {
        summary.error.get_or_insert(Error::usage("no saved case fits the reference as it is now"));
    }
    finish(harness, summary, false, reporter)
}

/// Runs the cases that come before a search.
pub fn run_first(
    harness: &Harness,
    cases: &[CaseFile],
    plan: &Plan,
    summary: &mut Summary,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let mut worker = GuardedWorker::new(harness);
    let deadline = plan.time.and_then(|time| Instant::now().checked_add(time + OVERTIME));
    let (doubtful, sound): (Vec<_>, Vec<_>) = cases.iter().partition(|it| is_in_doubt(harness, it));
    for case in sound.into_iter().chain(doubtful).take_while(|_| !interrupt::requested()) {
        let (name, path) = (&harness.candidate.name, case.input.display());
        match judge_first(harness, &mut worker, case, deadline, reporter) {
            // The case may not be valid, so even a correct program may fail on it.
            Ok(Judgement::Fail(_)) if is_in_doubt(harness, case) => {
                if summary.stored_hits.is_empty() {
                    reporter.report(&Event::Warning(format!(
                        "{name} fails on {path}, which does not count since its validity was only inferred: {CHECK_IT}"
                    )));
                }
            }
            Ok(Judgement::Fail(mut failure)) => {
                if let Some(reason) = excuse(harness, case, &failure) {
                    let warning =
                        format!("{name} fails on {path}, which does not count since {reason}");
                    reporter.report(&Event::Warning(warning));
                    continue;
                }
                failure.explored = case.explored();
                let is_older = |it: &Origin| {
                    it.problem.is_some()
                        && it.explored.is_none()
                        && it.generator_version != summary.origin.generator_version
                };
                if !case.origins.is_empty() && case.origins.iter().all(is_older) {
                    reporter.report(&Event::Warning(format!(
                        "the generator has changed since {path} was saved: remove that case if it is not valid"
                    )));
                }
                summary.stored_cases += 1;
                summary
                    .stored_hits
                    .push((case.input.clone(), Hit { index: None, failure: *failure }));
                if !plan.keep_going || summary.stored_hits.len() == SHRUNK_OF_A_KIND {
                    break;
                }
            }
            Ok(judgement) => {
                summary.stored_cases += u64::from(matches!(judgement, Judgement::Pass(_)))
            }
            Err(Error::Usage(message)) => {
                reporter.report(&Event::Warning(format!("skipped: {message}")))
            }
            Err(error) => {
                summary.error_path = Some(case.input.clone());
                return Err(error);
            }
        }
    }
    Ok(())
}

/// A damaged file in the corpus is named, and stops nothing.
fn judge_first(
    harness: &Harness,
    worker: &mut GuardedWorker,
    case: &CaseFile,
    deadline: Option<Instant>,
    reporter: &mut dyn Reporter,
) -> Result<Judgement> {
    let (mut loaded, path) = (Loaded::new(harness, case, reporter)?, case.input.display());
    loaded.answer.take_if(|_| case.is_saved && loaded.has_changed_answer);
    let mut judged = loaded.judge(harness, worker, deadline, reporter);
    if !case.is_saved {
        return judged;
    }
    // An older case has no digest that would show its answer to be damaged.
    if matches!(judged, Err(Error::Blame(_))) && loaded.answer.take().is_some() {
        let without_answer = loaded.judge(harness, worker, deadline, reporter);
        if without_answer.is_ok() {
            if case.origins.is_empty() || case.origins.iter().any(|it| it.answer_digest.is_some()) {
                return judged;
            }
            reporter
                .report(&Event::Warning(format!("the answer of {path} is damaged or was edited")));
        }
        judged = without_answer;
    }
    match judged {
        Err(Error::Blame(blame))
            if loaded.condition != Condition::AsSaved
                || case.is_inferred()
                || case.explored().is_some() =>
        {
            Err(Error::usage(format!("{path} may be damaged or not valid, since {blame}")))
        }
        Ok(Judgement::Fail(_)) if loaded.condition == Condition::Changed => {
            Err(Error::usage(format!(
                "{} fails on {path}, which is damaged or was edited: if it is valid, give it another name",
                harness.candidate.name
            )))
        }
        judged => judged,
    }
}

fn is_in_doubt(harness: &Harness, case: &CaseFile) -> bool {
    case.is_inferred() && harness.problem.record().is_some_and(|it| !it.validates())
}

/// Why a failure on an explored case that was saved as a suspect is still no more than that.
fn excuse(harness: &Harness, case: &CaseFile, failure: &Failure) -> Option<&'static str> {
    case.explored().filter(|_| case.origins.iter().all(|it| it.suspect))?;
    let was_doubted = |it: &Origin| !it.inferred && it.verdict == Some(Verdict::WrongAnswer);
    if is_in_doubt(harness, case) {
        Some("its validity was only inferred")
    } else if failure.verdict == Verdict::WrongAnswer && case.origins.iter().any(was_doubted) {
        Some("the reference may be the one that is wrong")
    } else {
        // Only a limit that nobody has stated makes a suspect of a valid case that breaks it.
        let was_unlimited = |it: &Origin| {
            it.candidate == harness.candidate.name && it.verdict == Some(failure.verdict)
        };
        let is_derived = harness.problem.record().is_some_and(|it| it.package.is_some())
            && failure.verdict == Verdict::TimeLimit
            && case.origins.iter().any(was_unlimited);
        (is_derived || harness.candidate.lacks_limit_for(failure.verdict, true))
            .then_some("nobody has stated that limit")
    }
}
