//! The stage that runs the problem's samples and the corpus, before any search.

use super::Context;
use crate::corpus::{CaseFile, Origin};
use crate::engine::{
    Campaign, Finding, Hit, MAX_SHRUNK_PER_KIND, Readiness, Share, Stage, Summary, Tally, Turn,
    doubt_inferred_input, judge_before_search, may_be_invalid, stage_names,
};
use crate::evaluator::{Evaluator, Session};
use crate::evidence::{Evidence, Judgement};
use crate::sources::Method;
use std::path::PathBuf;
use std::time::Duration;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

type EvaluatorFor = dyn Fn(&Evidence) -> Result<Evaluator>;

pub struct Files {
    evaluator: Evaluator,
    /// A saved case that twinfall made is shrunk within the format that it was made from.
    evaluator_for: Box<EvaluatorFor>,
    /// The cases that are certainly valid come first, and among them those that must run.
    files: Vec<CaseFile>,
    /// How many of them this run has judged. The corpus may have changed since a checkpoint, so a
    /// resumed run starts from the first.
    done: usize,
    /// The problem's own cases, which run however long they take.
    samples: Vec<PathBuf>,
}

/// Whether a case must run even after `--time`: it is a sample, or this candidate has failed on it.
fn must_run(file: &CaseFile, samples: &[PathBuf], evaluator: &Evaluator) -> bool {
    samples.contains(&file.input)
        || file.origins.iter().any(|it| it.candidate == evaluator.candidate.name)
}

pub fn stage(&Context { pairing, plan, files, .. }: &Context<'_>) -> Option<Box<dyn Stage>> {
    let rules = pairing.own.iter().flat_map(|it| &it.spec.rules);
    // A `--where` that the user has added since may rule a suspect out. If not, the search finds it again.
    let predates_rule = |it: &Origin| {
        it.suspect && rules.clone().any(|rule| it.problem.iter().all(|it| !it.rules.contains(rule)))
    };
    let mut files = files.to_vec();
    files.retain(|it| !(it.is_inferred() && it.origins.iter().all(predates_rule)));
    let samples = Vec::from_iter(pairing.samples.iter().map(|it| it.input.clone()));
    let evaluator = &pairing.evaluator;
    files.sort_by_cached_key(|it| {
        (may_be_invalid(evaluator, it), !must_run(it, &samples, evaluator))
    });
    let applies = !files.is_empty() && plan.seeding.method != Method::Slowest;
    let (evaluator, pairing) = (pairing.evaluator.clone(), pairing.clone());
    applies.then(|| {
        let evaluator_for = move |it: &Evidence| Ok(pairing.for_evidence(it)?.evaluator);
        Box::new(Files { samples, ..Files::new(evaluator, files, evaluator_for) }) as _
    })
}

impl Files {
    pub fn new(
        evaluator: Evaluator,
        files: Vec<CaseFile>,
        evaluator_for: impl Fn(&Evidence) -> Result<Evaluator> + 'static,
    ) -> Self {
        Self {
            evaluator,
            evaluator_for: Box::new(evaluator_for),
            files,
            done: 0,
            samples: Vec::new(),
        }
    }
}

impl Stage for Files {
    fn name(&self) -> &'static str {
        stage_names::FILES
    }

    fn share(&self) -> Share {
        Share::First
    }

    /// The stage is done once the main stage has begun. From then on the corpus may hold cases that
    /// this campaign saved, which must not count again.
    fn poll(&mut self, summary: &Summary, _: Duration) -> Result<Readiness> {
        let is_done = summary.tally_of(self.name()).is_exhausted || summary.tally.next > 0;
        Ok(Readiness::ready_unless(is_done || summary.failures.len() >= MAX_SHRUNK_PER_KIND))
    }

    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()> {
        let (evaluator, Turn { campaign, tally, deadline, .. }) = (&self.evaluator, turn);
        let mut session = Session::new(evaluator);
        if self.done == 0 {
            (*tally, campaign.summary.has_unrun_cases) = (Tally::default(), false);
        }
        evaluator.notices.take_cost();
        while let Some(file) = self.files.get(self.done).filter(|_| tally.hits.is_empty()) {
            if campaign.clock.has_passed(*deadline) && !must_run(file, &self.samples, evaluator) {
                (campaign.summary.has_unrun_cases, self.done) = (true, self.done + 1);
                continue;
            }
            let judged = judge_before_search(&mut session, file, *deadline, campaign.reporter);
            tally.cost.raise_to(evaluator.notices.take_cost());
            match judged {
                _ if interrupt::requested() => return Err(Error::Interrupted),
                Ok(mut judgement) => {
                    if let (Judgement::Fail(evidence), true) =
                        (&mut judgement, may_be_invalid(evaluator, file))
                    {
                        evidence.add_doubt(doubt_inferred_input(
                            &*evaluator.problem,
                            file,
                            evidence,
                        ));
                    }
                    tally.add(judgement.into(), None);
                    tally.hits.iter_mut().for_each(|it| it.file = Some(file.input.clone()));
                }
                Err(Error::Usage(message)) => {
                    campaign.reporter.warn(&format!("skipped: {message}"))
                }
                Err(error) => {
                    campaign.summary.error_path = Some(file.input.clone());
                    return Err(error);
                }
            }
            self.done += 1;
        }
        tally.is_exhausted = self.done == self.files.len();
        Ok(())
    }

    fn review(&mut self, hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>> {
        let summary = &campaign.summary;
        if summary.is_suspect(&hit.evidence) {
            // A saved suspect has been shrunk already. Beside a certain failure it is only noise.
            let path = hit.file.clone();
            let is_saved =
                self.files.iter().any(|it| it.is_saved && Some(&it.input) == path.as_ref());
            let remark = "It was saved by an earlier run. If it is not a valid input, delete it.";
            let remarks = Vec::from_iter(is_saved.then(|| remark.into()));
            return Ok(summary.failures.is_empty().then(|| Finding {
                path,
                remarks,
                ..Finding::unshrunk(hit)
            }));
        }
        let is_older = |it: &Origin| {
            it.problem.is_some()
                && it.explored.is_none()
                && it.generator_version != summary.origin.generator_version
        };
        let file = self.files.iter().find(|it| Some(&it.input) == hit.file.as_ref());
        // A format's cases are validated again, so only a user's generator can leave invalid ones behind.
        let has_generator =
            summary.origin.problem.as_ref().is_some_and(|it| !it.is_made_by_format());
        if let Some(file) = file
            .filter(|it| has_generator && !it.origins.is_empty() && it.origins.iter().all(is_older))
        {
            let path = file.input.display();
            campaign.reporter.warn(&format!("the generator has changed since {path} was saved: remove that case if it is not valid"));
        }
        let (evaluator, first) = ((self.evaluator_for)(&hit.evidence)?, hit.evidence.clone());
        let mut finding = campaign.shrink(&evaluator, hit)?;
        if let Some(file) = file {
            finding.name_failing_test(&evaluator, &first, &file.input)?;
        }
        Ok(Some(finding))
    }
}
