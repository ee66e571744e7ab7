//! Campaigns without a search: `replay` judges saved cases, and `shrink` minimizes one input.

use super::campaign::add_opinion;
use super::case_file::{LoadedCase, doubt_inferred_input, may_be_invalid};
use super::minimize::explain;
use super::{Campaign, Finding, Summary};
use crate::corpus::{CaseFile, Origin};
use crate::evaluator::{Evaluator, Session};
use crate::evidence::Judgement;
use crate::paths::real;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;

/// Builds the candidate with sanitizers. It gives `None` if the candidate has no such build.
type Sanitized<'a> = dyn Fn() -> Result<Option<Evaluator>> + 'a;

impl Campaign<'_> {
    /// Judges every case. One that cannot be judged is an error, but does not hide the others.
    pub fn replay(self, cases: &[CaseFile]) -> Summary {
        self.replay_with(cases, &|| Ok(None))
    }

    /// Like [`Self::replay`], for a candidate that may have a sanitized build.
    pub fn replay_with(mut self, cases: &[CaseFile], sanitized: &Sanitized<'_>) -> Summary {
        let (mut session, started) = (Session::new(self.evaluator), self.clock.now());
        for case in cases.iter().take_while(|_| !interrupt::requested()) {
            match self.replay_one(&mut session, case, sanitized) {
                Ok(()) => {}
                Err(Error::Usage(message)) if case.is_inferred() && cases.len() > 1 => {
                    self.reporter.warn(&format!("skipped: {message}"))
                }
                Err(error) => self.keep_gravest_error(error, case),
            }
        }
        let summary = &mut self.summary;
        summary.tally.cost = self.evaluator.notices.take_cost();
        summary.seconds = (self.clock.now() - started).as_secs_f64();
        if summary.tally.cases == 0 && cases.iter().all(|case| case.is_stale) {
            summary
                .error
                .get_or_insert(Error::usage("no saved case fits the reference as it is now"));
        }
        self.check_result(false);
        self.summary
    }

    fn replay_one(
        &mut self,
        session: &mut Session,
        file: &CaseFile,
        sanitized: &Sanitized<'_>,
    ) -> Result<()> {
        let case = LoadedCase::read(self.evaluator, file, self.reporter)?;
        let mut judgement = case.judge(session, None, self.reporter)?;
        // A suspect that only sanitizers have shown is not mended just because the usual build passes.
        let may_be_sanitizers = |it: &Origin| {
            it.suspect
                && it.explored.is_none()
                && it.candidate == self.evaluator.candidate.name
                && it.verdict.is_some_and(|it| !it.is_limit())
        };
        if matches!(judgement, Judgement::Pass(_))
            && file.origins.iter().any(may_be_sanitizers)
            && let Some(evaluator) = sanitized()?
            && let found @ Judgement::Fail(_) =
                case.judge(&mut Session::new(&evaluator), None, &mut ())?
        {
            judgement = found;
        }
        self.summary.tally.add(judgement.into(), None);
        self.summary.tally.kinds.clear();
        let Some(hit) = self.summary.tally.hits.pop() else { return Ok(()) };
        let mut finding = Finding { path: Some(file.input.clone()), ..Finding::unshrunk(hit) };
        if may_be_invalid(self.evaluator, file) && !finding.is_unvalidated {
            finding.is_unvalidated = true;
            let doubt = doubt_inferred_input(&*self.evaluator.problem, file, &finding.evidence);
            match self.fails_before_shrinking(session, file)? {
                true => finding.remarks.push(doubt.text),
                false => finding.evidence.add_doubt(doubt),
            }
        }
        add_opinion(self.evaluator, &mut finding, Some(&file.input))?;
        self.doubt_drafts(&mut finding);
        let evidence = finding.evidence.clone();
        let explained = explain(session, &evidence)
            .map(|it| finding.explanation = it)
            .and_then(|()| finding.name_failing_test(self.evaluator, &evidence, &file.input));
        self.summary.add(finding);
        explained
    }

    /// Whether the candidate also fails on the generator's own case that was saved with this shrunk one.
    /// That case is certainly valid, so it shows a bug even if the shrunk case is not valid.
    fn fails_before_shrinking(&self, session: &mut Session, shrunk: &CaseFile) -> Result<bool> {
        let search = |it: &Origin| {
            (
                it.candidate.clone(),
                it.seed.clone(),
                it.index,
                it.problem.as_ref().map(|it| it.fingerprint.clone()),
            )
        };
        let is_saved_with_it = |it: &Origin| {
            !it.inferred && shrunk.origins.iter().any(|own| search(own) == search(it))
        };
        for file in CaseFile::find(&real(&shrunk.input).with_file_name(""))? {
            if file.origins.iter().any(is_saved_with_it) {
                let judged = LoadedCase::read(self.evaluator, &file, &mut ())
                    .and_then(|it| it.judge(session, None, &mut ()));
                if ok_unless_fatal(judged)?
                    .and_then(Judgement::evidence)
                    .is_some_and(|it| it.doubts.is_empty())
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// A helper's fault becomes the run's error before any other does. The other errors become warnings.
    fn keep_gravest_error(&mut self, error: Error, case: &CaseFile) {
        let summary = &mut self.summary;
        let is_graver = matches!(
            (&summary.error, &error),
            (None, _)
                | (
                    Some(Error::Usage(_) | Error::Machine(_) | Error::NotInstalled(_)),
                    Error::Blame(_)
                )
        );
        if is_graver && matches!(error, Error::Blame(_)) {
            summary.error_path = Some(case.input.clone());
        }
        match if is_graver { summary.error.replace(error) } else { Some(error) } {
            Some(
                Error::Usage(message) | Error::Machine(message) | Error::NotInstalled(message),
            ) => self.reporter.warn(&message),
            Some(Error::Blame(blame)) => {
                self.reporter.warn(&format!("{}: {blame}", case.input.display()))
            }
            _ => {}
        }
    }

    /// Minimizes and saves a clean input, if the candidate goes wrong on it.
    pub fn shrink_input(mut self, input: &[u8], policy: Policy) -> Summary {
        let mut shrink = || {
            let judgement = Session::new(self.evaluator).judge(input, None, policy)?;
            self.summary.tally.add(judgement.into(), None);
            let Some(hit) = self.summary.tally.hits.pop() else { return Ok(()) };
            let finding = self.shrink(self.evaluator, hit)?;
            self.record(finding);
            self.fault.take().map_or(Ok(()), Err)
        };
        self.summary.error = shrink().err();
        self.check_result(false);
        self.summary
    }
}
