//! Runs stored cases.

use super::finish::finish;
use super::guarded::GuardedWorker;
use super::tally::SHRUNK_OF_A_KIND;
use super::{Event, Finding, Hit, Reporter, Summary, minimize};
use crate::corpus::{CaseFile, Origin};
use crate::harness::Harness;
use crate::verdict::{Judgement, Verdict};
use std::time::Instant;
use twinfall_core::error::{Error, Result, tolerate};
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;
use twinfall_core::text::read_file;

const CHECK_IT: &str = "check the input against the statement, or give --validator";

/// Judges every case. One that cannot be judged is an error, but does not hide the others.
pub fn replay(harness: &Harness, cases: &[CaseFile], reporter: &mut dyn Reporter) -> Summary {
    let mut summary = Summary::new(harness, None);
    let mut worker = GuardedWorker::new(harness);
    let started = Instant::now();
    for case in cases.iter().take_while(|_| !interrupt::requested()) {
        let judged = judge(harness, &mut worker, case, reporter).and_then(|judgement| {
            summary.tally.add(judgement.into(), None);
            let Some(hit) = summary.tally.hits.pop() else { return Ok(()) };
            let mut finding = Finding { path: Some(case.input.clone()), ..Finding::unshrunk(hit) };
            let doubt =
                is_in_doubt(harness, case).then(|| format!("Validity was inferred: {CHECK_IT}."));
            finding.remarks.extend(doubt);
            let explained = minimize::explain(harness, &mut worker, &finding.failure);
            let result = explained.map(|explanation| finding.explanation = explanation);
            summary.findings.push(finding);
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
    keeps_going: bool,
    summary: &mut Summary,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let mut worker = GuardedWorker::new(harness);
    let (doubtful, sound): (Vec<_>, Vec<_>) = cases.iter().partition(|it| is_in_doubt(harness, it));
    for case in sound.into_iter().chain(doubtful).take_while(|_| !interrupt::requested()) {
        let (name, path) = (&harness.candidate.name, case.input.display());
        match judge(harness, &mut worker, case, reporter) {
            // The case may not be valid, so even a correct program may fail on it.
            Ok(Judgement::Fail(_)) if is_in_doubt(harness, case) => {
                if summary.stored_hits.is_empty() {
                    reporter.report(&Event::Warning(format!(
                        "{name} fails on {path}, which does not count since its validity was only inferred: {CHECK_IT}"
                    )));
                }
            }
            Ok(Judgement::Fail(failure)) => {
                let is_older = |it: &Origin| {
                    it.problem.is_some() && it.generator_version != summary.origin.generator_version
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
                if !keeps_going || summary.stored_hits.len() == SHRUNK_OF_A_KIND {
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

fn is_in_doubt(harness: &Harness, case: &CaseFile) -> bool {
    case.is_inferred() && harness.problem.record().is_some_and(|it| it.validator.is_none())
}

fn judge(
    harness: &Harness,
    worker: &mut GuardedWorker,
    case: &CaseFile,
    reporter: &mut dyn Reporter,
) -> Result<Judgement> {
    case.warnings.iter().for_each(|warning| reporter.report(&Event::Warning(warning.clone())));
    let path = case.input.display();
    let input = harness
        .problem
        .clean(&read_file(&case.input)?)
        .map_err(|error| Error::in_file(&path, error))?;
    let answer = case.answer.as_deref().map(read_file).transpose()?;
    let policy = Policy::strict(case.variables(&harness.candidate.name));
    match worker.judge(&input, answer.as_deref(), policy) {
        // A changed reference that does not fit the case may be for another problem, so nobody is blamed.
        Err(Error::Blame(_)) | Ok(Judgement::Invalid) if case.is_stale => {
            match tolerate(worker.judge(&input, None, policy))? {
                Some(Judgement::Pass(check)) => Ok(Judgement::Pass(check)),
                _ => {
                    reporter.report(&Event::Warning(format!(
                        "skipped {path}: the changed reference does not give its answer"
                    )));
                    Ok(Judgement::Unjudged)
                }
            }
        }
        Ok(Judgement::Invalid) => Err(Error::usage(format!("{path} is not a valid input"))),
        Ok(Judgement::Pass(_))
            if case.origins.iter().any(|it| {
                it.verdict == Some(Verdict::Flaky) && it.candidate == harness.candidate.name
            }) =>
        {
            minimize::retry_flaky(worker, &input, policy)
        }
        result => result,
    }
}
