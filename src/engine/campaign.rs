//! One candidate's campaign on one problem: its state, and where its findings go.

use super::minimize::{Goal, minimize};
use super::{Event, Finding, Hit, Plan, Reporter, Summary, Tally};
use crate::background::Background;
use crate::corpus::{CaseFile, Corpus, Origin};
use crate::evaluator::Evaluator;
use crate::evidence::{Cause, Doubt, DoubtKind, Opinion};
use crate::time::{Clock, SystemClock};
use crate::verdict::Verdict;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal};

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
        self.pass_on_warnings();
        self.save_findings();
    }

    pub fn pass_on_warnings(&mut self) {
        for warning in self.evaluator.notices.take_warnings() {
            self.reporter.warn(&warning);
        }
    }

    pub fn has_checkpoint(&self) -> bool {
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

    /// Makes a hit small, confirms it, and asks the arbiter whether the candidate may be right after all.
    pub fn shrink(&mut self, evaluator: &Evaluator, mut hit: Hit) -> Result<Finding> {
        twinfall_core::log!("a case of {} bytes goes wrong", hit.evidence.input.len());
        // A hit from a file or from an older checkpoint may lack its doubts.
        evaluator.add_doubts(&mut hit.evidence);
        if hit.evidence.verdict.is_limit() {
            // Shrinking ends on a case that only just breaks the limit, so the hit itself is asked about.
            let mut finding = Finding::unshrunk(hit.clone());
            self.ask_arbiter(evaluator, &mut finding, hit.file.as_deref())?;
            if finding.evidence.doubts.len() > hit.evidence.doubts.len()
                && self.summary.is_suspect(&finding.evidence)
            {
                return Ok(finding);
            }
        }
        let arbiter =
            evaluator.arbiter.clone().filter(|_| hit.evidence.verdict == Verdict::WrongAnswer);
        let _preparing = arbiter.map(|it| Background::start(move || it.prepare())).transpose()?;
        loop {
            let mut finding = self.shrink_once(evaluator, hit.clone());
            let may_be_doubted = self.fault.is_none() && !finding.evidence.verdict.is_limit();
            let has_new_cause =
                may_be_doubted && self.ask_arbiter(evaluator, &mut finding, None)?;
            // Shrinking may have slipped from a bug of the candidate to a doubtful case. If the hit
            // still goes wrong now that such cases are overlooked, it is shrunk again.
            if !has_new_cause || evaluator.rerun(&hit.evidence)?.is_none() {
                return Ok(finding);
            }
        }
    }

    fn shrink_once(&mut self, evaluator: &Evaluator, hit: Hit) -> Finding {
        let goal = match self.allows_other_failure {
            _ if self.summary.is_suspect(&hit.evidence) => Goal::SameSuspect,
            true => Goal::AnyFailure,
            false => Goal::SameFailure,
        };
        // What rests on no draft, as a failed sample, must not be traded for a smaller case that does.
        let (problem, mut evaluator) = (Arc::clone(&evaluator.problem), evaluator.clone());
        if problem.draft_doubt(&hit.evidence).is_none() {
            evaluator = evaluator.doubting(move |it| Some(problem.draft_doubt(it)?.doubt));
        }
        let mut finding = Finding::unshrunk(hit);
        self.fault = minimize(&evaluator, &mut finding, goal, self.reporter).err();
        finding
    }

    /// Adds the arbiter's opinion to a finding. Returns whether the finding is now a suspect with a
    /// new cause, which the search overlooks from now on.
    pub fn ask_arbiter(
        &mut self,
        evaluator: &Evaluator,
        finding: &mut Finding,
        file: Option<&Path>,
    ) -> Result<bool> {
        let cause = add_opinion(evaluator, finding, file)?;
        if let Some(arbiter) = &evaluator.arbiter
            && finding.evidence.has_doubt(DoubtKind::Relation)
        {
            arbiter.overlooked().add(Cause::Relation);
        }
        let cause = cause.filter(|_| self.summary.is_suspect(&finding.evidence));
        Ok(cause
            .zip(evaluator.arbiter.as_ref())
            .is_some_and(|(cause, it)| it.overlooked().add(cause)))
    }

    /// Makes a finding a suspect if it rests on a drafted helper. That comes last, so that a search
    /// goes the same way with a draft as with the user's own helper.
    pub(super) fn doubt_drafts(&self, finding: &mut Finding) {
        if let Some(drafted) = self.evaluator.problem.draft_doubt(&finding.evidence) {
            finding.evidence.add_doubt(drafted.doubt);
            // The saved case then stays in doubt if the user deletes the format.
            finding.is_unvalidated |= drafted.is_about_input;
        }
    }

    /// Lists and saves a finding, unless it is a suspect that the report has already.
    pub fn record(&mut self, mut finding: Finding) {
        self.doubt_drafts(&mut finding);
        if self.summary.is_suspect(&finding.evidence) {
            if self.summary.knows(&finding.evidence) {
                return;
            }
            twinfall_core::log!("a suspect is confirmed");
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

/// Adds what the arbiter says about a finding whose case came from `file`, and returns the cause of its doubt.
pub(super) fn add_opinion(
    evaluator: &Evaluator,
    finding: &mut Finding,
    file: Option<&Path>,
) -> Result<Option<Cause>> {
    let evidence = &mut finding.evidence;
    let Some(arbiter) = &evaluator.arbiter else { return Ok(None) };
    if evidence.verdict.is_limit() {
        // A saved failure was shrunk from a case that broke the limit beyond doubt.
        let is_certain = |it: &Origin| {
            !it.suspect
                && it.verdict == Some(evidence.verdict)
                && it.candidate == evaluator.candidate.name
        };
        let case = ok_unless_fatal(file.map(CaseFile::open).transpose())?.flatten();
        // A run that breaks a limit takes seconds, which is too long to spend on a second doubt.
        if !evidence.doubts.is_empty() || case.is_some_and(|it| it.origins.iter().any(is_certain)) {
            return Ok(None);
        }
    }
    match arbiter.opinion(evidence)? {
        Some(Opinion::Believed(remark)) => {
            finding.remarks.insert(0, remark);
            finding.is_explained = true;
        }
        Some(Opinion::Doubted(cause, text)) => {
            evidence.add_doubt(Doubt::new(cause.kind(), text));
            return Ok(Some(cause));
        }
        None => {}
    }
    Ok(None)
}
