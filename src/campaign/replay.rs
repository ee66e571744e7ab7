//! Runs stored cases.

use super::pipeline::finish;
use super::tally::SHRUNK_OF_A_KIND;
use super::{Event, Finding, Hit, Reporter, Summary, minimize};
use crate::corpus::{Origin, Stored};
use crate::error::{Error, Result};
use crate::guard::Referee;
use crate::interrupt;
use crate::matchup::{Matchup, Rigor};
use crate::text::read_file;
use crate::verdict::{Judgement, Verdict};
use std::time::Instant;

const CHECK_IT: &str = "check the input against the statement, or give --validator";

/// Judges every case. One that cannot be judged is an error, but does not hide the others.
pub fn replay(matchup: &Matchup, cases: &[Stored], reporter: &mut dyn Reporter) -> Summary {
    let mut summary = Summary::new(matchup, None);
    let mut referee = Referee::new(matchup);
    let started = Instant::now();
    for case in cases.iter().take_while(|_| !interrupt::requested()) {
        match judge(matchup, &mut referee, case, reporter) {
            Ok(judgement) => summary.tally.add(judgement.into(), None),
            Err(Error::Usage(message)) if case.is_inferred() && cases.len() > 1 => {
                reporter.report(&Event::Warning(format!("skipped: {message}")))
            }
            Err(error) => {
                // The gravest error is the run's, and the others are warnings.
                let is_graver = matches!(
                    (&summary.error, &error),
                    (None, _) | (Some(Error::Usage(_)), Error::Blame(_))
                );
                let lesser = if is_graver { summary.error.replace(error) } else { Some(error) };
                if is_graver && matches!(summary.error, Some(Error::Blame(_))) {
                    summary.error_path = Some(case.input.clone());
                }
                match lesser {
                    Some(Error::Usage(message)) => reporter.report(&Event::Warning(message)),
                    Some(Error::Blame(blame)) => reporter
                        .report(&Event::Warning(format!("{}: {blame}", case.input.display()))),
                    _ => {}
                }
            }
        }
        if let Some(hit) = summary.tally.hits.pop() {
            let mut finding = Finding { path: Some(case.input.clone()), ..Finding::unshrunk(hit) };
            finding.explanation = minimize::explain(matchup, &mut referee, &finding.failure);
            finding.remarks.extend(
                is_in_doubt(matchup, case).then(|| format!("Validity was inferred: {CHECK_IT}.")),
            );
            summary.findings.push(finding);
        }
    }
    summary.tally.seconds = started.elapsed().as_secs_f64();
    if summary.tally.cases == 0 && cases.iter().all(|case| case.is_stale) {
        summary.error.get_or_insert(Error::usage("no saved case fits the reference as it is now"));
    }
    finish(matchup, summary, false, reporter)
}

/// Runs the cases that come before a search.
pub fn run_first(
    matchup: &Matchup,
    cases: &[Stored],
    keeps_going: bool,
    summary: &mut Summary,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let mut referee = Referee::new(matchup);
    let (doubtful, sound): (Vec<_>, Vec<_>) = cases.iter().partition(|it| is_in_doubt(matchup, it));
    for case in sound.into_iter().chain(doubtful).take_while(|_| !interrupt::requested()) {
        let (name, path) = (&matchup.candidate.name, case.input.display());
        match judge(matchup, &mut referee, case, reporter) {
            // A correct program may fail on it. The search will show whether this one is wrong.
            Ok(Judgement::Fail(_)) if is_in_doubt(matchup, case) => {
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

fn is_in_doubt(matchup: &Matchup, case: &Stored) -> bool {
    case.is_inferred() && matchup.subject.record().is_some_and(|it| it.validator.is_none())
}

fn judge(
    matchup: &Matchup,
    referee: &mut Referee,
    case: &Stored,
    reporter: &mut dyn Reporter,
) -> Result<Judgement> {
    case.warnings.iter().for_each(|warning| reporter.report(&Event::Warning(warning.clone())));
    let path = case.input.display();
    let input =
        matchup.subject.clean(&read_file(&case.input)?).map_err(|error| error.in_file(&path))?;
    let answer = case.answer.as_deref().map(read_file).transpose()?;
    referee.set_hash_seed(case.hash_seed(&matchup.candidate.name));
    match referee.judge(&input, answer.as_deref(), Rigor::Strict) {
        // With another answer this may be another problem's input, on which nobody can be blamed.
        Err(Error::Blame(_)) | Ok(Judgement::Invalid) if case.is_stale => {
            match referee.judge(&input, None, Rigor::Strict) {
                Ok(Judgement::Pass(check)) => Ok(Judgement::Pass(check)),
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
                it.verdict == Some(Verdict::Flaky) && it.candidate == matchup.candidate.name
            }) =>
        {
            minimize::retry_flaky(referee, &input)
        }
        result => result,
    }
}
