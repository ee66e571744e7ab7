//! Takes a run from wherever it stands to its end.

use super::{Event, Goal, Plan, Reporter, Summary, Tally, minimize, replay, search};
use crate::corpus::{Corpus, Origin, Stored};
use crate::error::{Error, Party, Result};
use crate::guard::Referee;
use crate::interrupt;
use crate::matchup::{Matchup, Rigor};
use crate::text::{counted, grouped};
use std::time::{Duration, Instant};

/// The least time between two checkpoints of a search. Writing takes at most a twentieth of it.
const CHECKPOINT_GAP: Duration = Duration::from_millis(200);

/// Stores a state from which the run can go on.
pub type Checkpoint<'a> = dyn FnMut(&Summary) -> Result<()> + 'a;

pub struct Pipeline<'a> {
    pub matchup: &'a Matchup,
    pub corpus: &'a Corpus,
    pub reporter: &'a mut dyn Reporter,
    pub checkpoint: Option<&'a mut Checkpoint<'a>>,
}

impl Pipeline<'_> {
    /// Runs the `first` cases, searches, then minimizes and saves what failed.
    /// `summary` is new, or comes from a checkpoint.
    pub fn stress(mut self, mut summary: Summary, first: &[Stored], plan: &Plan) -> Summary {
        let (problem, candidate) = (&*summary.problem, &*summary.candidate.name);
        self.reporter.report(&Event::Started {
            problem,
            candidate,
            plan,
            resumed: summary.tally.cases,
        });
        (summary.error, summary.error_path) = (None, None);
        (summary.has_ended, summary.is_complete) = (false, false);
        summary.error = self.find(&mut summary, first, plan).err();
        // A failure is on disk before shrinking starts.
        let stored = self.store(&summary);
        // An interrupted search will go on, so its failures can wait.
        if !(interrupt::requested() && stored.is_ok() && self.checkpoint.is_some()) {
            self.shrink_hits(
                &mut summary,
                if plan.keep_going { Goal::SameFailure } else { Goal::AnyFailure },
            );
        }
        let is_over =
            plan.is_over(&summary.tally) || (!plan.keep_going && !summary.stored_hits.is_empty());
        let is_blamed = matches!(summary.error, Some(Error::Blame(_)));
        summary.has_ended = !interrupt::requested() && (summary.error.is_none() || is_blamed);
        summary.is_complete = summary.has_ended && (is_over || is_blamed);
        if plan.shard.is_some() && summary.has_ended && !summary.is_complete {
            self.reporter.report(&Event::Warning(
                "the shard is unfinished: run it again with more --time".into(),
            ));
        }
        // With more shards than blocks, some have nothing to do.
        let may_be_empty = plan.shard.is_some() && plan.end() == 0;
        let mut summary = finish(self.matchup, summary, may_be_empty, self.reporter);
        if !interrupt::requested()
            && let Err(error) = stored.and(self.store(&summary))
        {
            summary.error = Some(error);
        }
        summary
    }

    fn store(&mut self, summary: &Summary) -> Result<()> {
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint(summary))
    }

    fn find(&mut self, summary: &mut Summary, first: &[Stored], plan: &Plan) -> Result<()> {
        // By the time of a resume, the corpus may hold this run's own cases.
        if !summary.has_run_stored {
            (summary.stored_cases, summary.stored_hits) = (0, Vec::new());
            replay::run_first(self.matchup, first, plan.keep_going, summary, self.reporter)?;
            summary.has_run_stored = !interrupt::requested();
        }
        if !summary.stored_hits.is_empty() && !plan.keep_going {
            return Ok(());
        }
        let (matchup, mut snapshot) = (self.matchup, summary.clone());
        let mut due = Instant::now() + CHECKPOINT_GAP;
        search(matchup, plan, &mut summary.tally, &mut |tally: &Tally, elapsed| {
            pass_on_warnings(matchup, self.reporter);
            self.reporter.report(&Event::Searching { tally, elapsed });
            let now = Instant::now();
            if self.checkpoint.is_some() && now >= due && !matchup.notices.wants_redo() {
                snapshot.tally = Tally { seconds: elapsed.as_secs_f64(), ..tally.clone() };
                self.store(&snapshot)?;
                due = Instant::now() + CHECKPOINT_GAP.max(20 * now.elapsed());
            }
            Ok(())
        })
    }

    fn shrink_hits(&mut self, summary: &mut Summary, goal: Goal) {
        let mut is_saving = true;
        for number in 0..summary.hits().count() {
            let Some((file, hit)) = summary.hits().nth(number) else { break };
            if number == summary.shrunk.len() {
                let mut finding = minimize(self.matchup, hit.clone(), goal, self.reporter);
                finding
                    .remarks
                    .extend(file.map(|path| format!("It first failed on {}.", path.display())));
                summary.shrunk.push(finding);
                // What an interrupt cut short is shrunk again on resume. If this checkpoint
                // fails, so will the last one, which is reported.
                if !interrupt::requested() {
                    let _ = self.store(summary);
                }
            }
            let saved = summary.shrunk[number].save(self.corpus, &summary.problem, &summary.origin);
            if let Err(error) = saved
                && std::mem::take(&mut is_saving)
            {
                self.reporter.report(&Event::Warning(format!("the case is not saved: {error}")));
            }
            // The other failures are in the checkpoint, and unshrunk they would clutter the corpus.
            if interrupt::requested() && self.checkpoint.is_some() {
                break;
            }
        }
        summary.list_findings();
        self.save_reference_crash(summary);
    }

    /// A built-in reference's crash is an engine's failure too. A user's may stem from the input.
    fn save_reference_crash(&self, summary: &mut Summary) {
        if let (Some(Error::Blame(blame)), None, None) =
            (&summary.error, &summary.error_path, &summary.origin.problem)
            && let (Party::Reference, Some(input)) = (blame.party, &blame.input)
        {
            let origin = Origin {
                candidate: blame.party.to_string(),
                index: blame.index,
                program: None,
                ..summary.origin.clone()
            };
            // The report shows the input either way.
            summary.error_path = self.corpus.save(&summary.problem, input, None, &origin).ok();
        }
    }
}

/// Minimizes and saves a clean input, if it fails.
pub fn shrink(
    matchup: &Matchup,
    input: &[u8],
    hash_seed: Option<u32>,
    corpus: &Corpus,
    reporter: &mut dyn Reporter,
) -> Summary {
    let mut summary = Summary::new(matchup, None);
    let mut referee = Referee::new(matchup);
    referee.set_hash_seed(hash_seed);
    match referee.judge(input, None, Rigor::Strict) {
        Ok(judgement) => summary.tally.add(judgement.into(), None),
        Err(error) => summary.error = Some(error),
    }
    Pipeline { matchup, corpus, reporter, checkpoint: None }
        .shrink_hits(&mut summary, Goal::SameFailure);
    finish(matchup, summary, false, reporter)
}

fn pass_on_warnings(matchup: &Matchup, reporter: &mut dyn Reporter) {
    for warning in matchup.notices.take_warnings() {
        reporter.report(&Event::Warning(warning));
    }
}

/// Makes sure that a run which proves nothing is not taken for a pass.
pub fn finish(
    matchup: &Matchup,
    mut summary: Summary,
    may_be_empty: bool,
    reporter: &mut dyn Reporter,
) -> Summary {
    pass_on_warnings(matchup, reporter);
    let Tally { cases, invalid, unjudged, .. } = summary.tally;
    if let Some(distinct) =
        summary.tally.distinct.count(cases).filter(|&it| cases >= 10 && 2 * it < cases)
    {
        let cure = "seed the generator from its last argument, or let it make more kinds of cases";
        let (distinct, cases) = (grouped(distinct), grouped(cases));
        reporter.report(&Event::Warning(format!(
            "most cases repeat: only {distinct} of {cases} are distinct; {cure}"
        )));
    }
    let is_stored_only = summary.stored_cases > 0 && invalid + unjudged == 0;
    let nothing_judged = || match (unjudged, invalid) {
        (1.., _) => {
            let cases = counted(unjudged, "case");
            let cure =
                summary.origin.problem.as_ref().map_or("", |_| ": raise --reference-time-limit");
            let what = format!("gave no answer to {cases}, so no case was judged{cure}");
            Error::blame(Party::Reference, what, None)
        }
        (0, 1..) => Error::blame(Party::Generator, "made no valid case", None),
        (0, 0) => Error::usage("no case was judged: allow more time or cases"),
    };
    if interrupt::requested() {
        summary.error = Some(Error::Interrupted);
    } else if summary.error.is_none() && summary.findings.is_empty() {
        let is_empty = cases == 0 && !is_stored_only && !may_be_empty;
        summary.error = matchup.notices.blame().or_else(|| is_empty.then(nothing_judged));
    }
    summary
}
