//! Reads a case from its files, and judges it.

use super::guarded::GuardedWorker;
use super::{Event, Reporter, minimize};
use crate::corpus::{CaseFile, Condition, Origin};
use crate::harness::Harness;
use crate::verdict::{Judgement, Verdict};
use std::time::Instant;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::policy::Policy;
use twinfall_core::text::{InputError, clean_plain, read_file};

pub struct Loaded<'a> {
    case: &'a CaseFile,
    input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub condition: Condition,
    pub has_changed_answer: bool,
}

/// What twinfall saved runs byte for byte. Only a file that a person wrote is cleaned.
pub fn clean(harness: &Harness, case: &CaseFile, raw: &[u8]) -> Result<Vec<u8>, InputError> {
    // A problem that reads its own cases loses nothing by it.
    if harness.problem.record().is_some() && case.condition(raw) == Condition::AsSaved {
        return Ok(raw.into());
    }
    harness.problem.clean(raw)
}

impl<'a> Loaded<'a> {
    pub fn new(harness: &Harness, case: &'a CaseFile, reporter: &mut dyn Reporter) -> Result<Self> {
        case.warnings.iter().for_each(|warning| reporter.report(&Event::Warning(warning.clone())));
        let raw = read_file(&case.input)?;
        let condition = case.condition(&raw);
        let input = clean(harness, case, &raw)
            .map_err(|error| Error::in_file(case.input.display(), error))?;
        let mut answer = case.answer.as_deref().map(read_file).transpose()?;
        if let Some(raw) = &mut answer
            && (condition != Condition::AsSaved || case.has_changed_answer(raw))
            && let Ok(cleaned) = clean_plain(raw)
        {
            *raw = cleaned;
        }
        let has_changed_answer = answer.as_ref().is_some_and(|it| case.has_changed_answer(it));
        if has_changed_answer {
            let warning =
                format!("the answer of {} is damaged or was edited", case.input.display());
            reporter.report(&Event::Warning(warning));
        }
        Ok(Self { case, input, answer, condition, has_changed_answer })
    }

    pub fn judge(
        &self,
        harness: &Harness,
        worker: &mut GuardedWorker,
        deadline: Option<Instant>,
        reporter: &mut dyn Reporter,
    ) -> Result<Judgement> {
        let Self { case, input, answer, .. } = self;
        let (name, path) = (&harness.candidate.name, case.input.display());
        let policy = Policy { deadline, ..case.policy(name) };
        let was_flaky = |it: &Origin| it.verdict == Some(Verdict::Flaky) && it.candidate == *name;
        match worker.judge(input, answer.as_deref(), policy) {
            // A changed reference that does not fit the case may be for another problem, so nobody is blamed.
            Err(Error::Blame(_)) | Ok(Judgement::Invalid) if case.is_stale => {
                match ok_unless_fatal(worker.judge(input, None, policy))? {
                    Some(Judgement::Pass(check)) => Ok(Judgement::Pass(check)),
                    _ => {
                        let warning = format!(
                            "skipped {path}: the changed reference does not give its answer"
                        );
                        reporter.report(&Event::Warning(warning));
                        Ok(Judgement::Unjudged)
                    }
                }
            }
            Err(Error::Blame(blame)) if self.condition == Condition::Changed => {
                Err(Error::usage(format!(
                    "{path} is damaged or was edited, and the {} fails on it: mend or remove it",
                    blame.party
                )))
            }
            Ok(Judgement::Unjudged) if harness.problem.record().is_some() => {
                let warning = format!(
                    "skipped {path}: the reference gave no answer in time; raise --reference-time-limit and --time"
                );
                reporter.report(&Event::Warning(warning));
                Ok(Judgement::Unjudged)
            }
            Ok(Judgement::Invalid) => Err(Error::usage(format!("{path} is not a valid input"))),
            Ok(Judgement::Pass(_)) if case.origins.iter().any(was_flaky) => {
                minimize::retry_flaky(worker, input, policy)
            }
            result => result,
        }
    }
}
