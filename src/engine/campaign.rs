//! One candidate's campaign on one problem: its state, and where its findings go.

use super::minimize::{Goal, minimize};
use super::{Event, Finding, Hit, Plan, Reporter, Summary, Tally};
use crate::corpus::Corpus;
use crate::evaluator::Evaluator;
use crate::evidence::{Doubt, DoubtKind, Opinion};
use crate::time::{Clock, SystemClock};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result};

/// Stores a state from which the campaign can go on.
pub type Checkpoint<'a> = Box<dyn FnMut(&Summary) -> Result<()> + 'a>;

pub struct Campaign<'a> {
    pub evaluator: &'a Evaluator,
    pub summary: Summary,
    pub reporter: &'a mut dyn Reporter,
    /// Where findings are saved. If it is `None`, they are not saved.
    pub corpus: Option<&'a Corpus>,
    pub checkpoint: Option<Checkpoint<'a>>,
    pub clock: Arc<dyn Clock>,
    /// Whether shrinking may end on a smaller case that fails in another way.
    allows_other_failure: bool,
    /// A fault of the machine that cut shrinking short. It ends the campaign once that finding is saved.
    pub(super) fault: Option<Error>,
    has_warned_of_corpus: bool,
}

impl<'a> Campaign<'a> {
    pub fn new(
        evaluator: &'a Evaluator,
        corpus: Option<&'a Corpus>,
        reporter: &'a mut dyn Reporter,
    ) -> Self {
        Self {
            evaluator,
            summary: Summary::new(evaluator),
            reporter,
            corpus,
            checkpoint: None,
            clock: Arc::new(SystemClock),
            allows_other_failure: false,
            fault: None,
            has_warned_of_corpus: false,
        }
    }

    /// Prepares a new or a resumed summary for a search.
    pub(super) fn begin(&mut self, plan: &Plan) {
        let summary = &mut self.summary;
        (summary.error, summary.error_path) = (None, None);
        (summary.has_ended, summary.is_complete) = (false, false);
        summary.set_seeding(plan.seeding);
        self.allows_other_failure = !plan.keep_going;
        // Several candidates share one problem, so undo what an earlier one turned on when it met a
        // doubtful answer of the reference.
        self.evaluator.problem.ignore_doubted_answers(false);
        self.pass_on_warnings();
        self.save_findings();
    }

    pub fn pass_on_warnings(&mut self) {
        for warning in self.evaluator.notices.take_warnings() {
            self.reporter.warn(&warning);
        }
    }

    pub(super) fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    pub(super) fn store(&mut self) -> Result<()> {
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint(&self.summary))
    }

    /// Stores the summary as it would be if the stage's turn ended now.
    pub(super) fn store_during_turn(
        &mut self,
        stage: &str,
        tally: &Tally,
        elapsed: Duration,
    ) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        let (mut summary, seconds) = (self.summary.clone(), elapsed.as_secs_f64());
        *summary.tally_of_mut(stage) = Tally { seconds: tally.seconds + seconds, ..tally.clone() };
        summary.seconds += seconds;
        checkpoint(&summary)
    }

    /// Makes a hit small, confirms it, and checks the reference's answer to it.
    pub fn shrink(&mut self, evaluator: &Evaluator, mut hit: Hit) -> Result<Finding> {
        // A hit from a file or from an older checkpoint may lack its doubts.
        evaluator.add_doubts(&mut hit.evidence);
        let finding = self.shrink_once(evaluator, hit.clone())?;
        if !finding.evidence.has_doubt(DoubtKind::Reference)
            || !self.summary.is_suspect(&finding.evidence)
            || self.fault.is_some()
        {
            return Ok(finding);
        }
        // Shrinking may have slipped from a bug of the candidate to a bug of the reference.
        evaluator.problem.ignore_doubted_answers(true);
        match evaluator.rerun(&hit.evidence)? {
            Some(_) => self.shrink_once(evaluator, hit),
            None => Ok(finding),
        }
    }

    fn shrink_once(&mut self, evaluator: &Evaluator, hit: Hit) -> Result<Finding> {
        let goal = match self.allows_other_failure {
            _ if self.summary.is_suspect(&hit.evidence) => Goal::SameSuspect,
            true => Goal::AnyFailure,
            false => Goal::SameFailure,
        };
        let mut finding = Finding::unshrunk(hit);
        self.fault = minimize(evaluator, &mut finding, goal, self.reporter).err();
        if self.fault.is_none() {
            check_reference(evaluator, &mut finding)?;
        }
        Ok(finding)
    }

    /// Lists and saves a finding, unless it is a suspect that the report has already.
    pub fn record(&mut self, mut finding: Finding) {
        if self.summary.is_suspect(&finding.evidence) {
            if self.summary.knows(&finding.evidence) {
                return;
            }
            self.reporter.report(&Event::Suspected(&finding.evidence));
        }
        finding = self.summary.overrule_doubts(finding);
        // A case that is reported just as it is in its file needs no copy.
        if finding.path.is_none() {
            self.save(&mut finding);
        }
        self.summary.add(finding);
    }

    /// A checkpoint may have moved to another machine, so its findings are saved again.
    fn save_findings(&mut self) {
        let summary = &mut self.summary;
        let mut lists = [&mut summary.failures, &mut summary.suspects].map(std::mem::take);
        lists.iter_mut().flatten().for_each(|it| self.save(it));
        [self.summary.failures, self.summary.suspects] = lists;
    }

    fn save(&mut self, finding: &mut Finding) {
        let Summary { problem, origin, .. } = &self.summary;
        if let Some(Err(error)) = self.corpus.map(|it| finding.save(it, problem, origin))
            && !std::mem::replace(&mut self.has_warned_of_corpus, true)
        {
            self.reporter.warn(&format!("the case is not saved: {error}"));
        }
    }
}

/// Adds a doubt if the reference may be the one that is wrong.
pub(super) fn check_reference(evaluator: &Evaluator, finding: &mut Finding) -> Result<()> {
    match evaluator.problem.check_reference(&finding.evidence)? {
        Some(Opinion::Believed(remark)) => finding.remarks.push(remark),
        Some(Opinion::Doubted(text)) => {
            let text = text + " Work out by hand which of the two answers is right.";
            finding.evidence.add_doubt(Doubt::new(DoubtKind::Reference, text))
        }
        None => {}
    }
    Ok(())
}
