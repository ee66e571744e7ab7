//! The stage that runs a C or C++ candidate's sanitized build on the same cases as the main stage.
//!
//! If only that build goes wrong on a case, the case is a suspect. If the ordinary build goes wrong
//! too, it is a failure.

use super::Context;
use crate::background::Background;
use crate::corpus::CaseFile;
use crate::engine::{
    Campaign, Finding, Hit, Plan, Readiness, Share, Stage, Summary, Tally, Turn,
    judge_before_search, may_be_invalid, stage_names,
};
use crate::evaluator::{Evaluator, Session, Solution};
use crate::evidence::{DoubtKind, Evidence, Judgement};
use crate::lazy_build::LazyBuild;
use crate::own::Pending;
use crate::pairing::Pairing;
use crate::sources::Method;
use crate::verdict::Verdict;
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::cost::Cost;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::policy::Policy;
use twinfall_core::text::counted;
use twinfall_core::variables::Variables;
use twinfall_exec::sanitizer;

/// This stage's share of the time, relative to the main stage's 1.0. If only those two run, it gets
/// a fifth of the time.
const WEIGHT: f64 = 0.25;
/// The sanitized build is compiled only after the search has run this long. Most wrong programs
/// fail sooner, and compiling would only delay that.
const BUILD_DELAY: Duration = Duration::from_millis(300);
/// A campaign waits to pass until this stage has run this many cases. With `--time`, it is also
/// enough to reach both `MIN_CASES` and `MIN_TIME`, and the wait ends with the overtime.
const ENOUGH_CASES: u64 = 1000;
const MIN_CASES: u64 = 200;
const MIN_TIME: Duration = Duration::from_secs(1);
/// Without `--time`, a campaign waits to pass until this stage has run for this long or has run
/// `ENOUGH_CASES`, so that a busy machine finds the same suspects.
const MIN_TIME_WITHOUT_DEADLINE: Duration = Duration::from_secs(10);

struct Sanitized {
    pairing: Pairing,
    main_plan: Plan,
    plan: Plan,
    build: Arc<LazyBuild>,
    compiling: Option<Background>,
    /// The sanitized program, or `None` until it is compiled. After an arithmetic overflow has been
    /// found, it is replaced by one that allows overflows.
    solution: Option<Result<Solution>>,
    /// The samples and saved cases that this stage has yet to run, the next one last.
    files: Vec<CaseFile>,
    /// Inputs to run before the search goes on.
    inputs: Vec<Vec<u8>>,
}

pub fn stage(&Context { pairing, plan, files, summary }: &Context<'_>) -> Option<Box<dyn Stage>> {
    let is_finished = summary.is_complete && summary.error.is_none();
    let build = pairing
        .solution
        .sanitized
        .clone()
        .filter(|_| plan.seeding.method != Method::Slowest && !is_finished)?;
    // Discard the inputs on which a warm and a cold run differed for an earlier candidate of the
    // same problem.
    pairing.evaluator.notices.take_warm_mismatches();
    let is_new = summary.tally_of(stage_names::SANITIZED).cases == 0;
    let files = files.iter().rev().filter(|it| is_new && !may_be_invalid(&pairing.evaluator, it));
    Some(Box::new(Sanitized {
        pairing: pairing.clone(),
        main_plan: plan.clone(),
        plan: Plan { keep_going: false, ..plan.for_other_stage(plan.indices) },
        build,
        compiling: None,
        solution: None,
        files: files.cloned().collect(),
        inputs: Vec::new(),
    }))
}

impl Sanitized {
    /// Waits for the build if it is not done.
    fn finish_build(&mut self) {
        self.solution.get_or_insert_with(|| self.pairing.solution.sanitized_copy(&self.build));
    }

    /// Evaluates the sanitized build on the cases of a pairing. `None` unless it is built.
    fn evaluator(&self, pairing: &Pairing) -> Option<Evaluator> {
        Some(pairing.sanitized_evaluator(self.solution.as_ref()?.as_ref().ok()?))
    }

    /// The pairing that makes the main stage's next cases, and the first index that it does not make.
    /// Undefined behaviour on an input that may be invalid proves nothing, so guessed cases are left out.
    fn next_cases(&self, tally: &Tally, summary: &Summary) -> Result<Pending<(Pairing, u64)>> {
        let has_caught_up =
            self.main_plan.is_over(&summary.tally) && tally.next >= summary.tally.next;
        if has_caught_up || self.plan.is_over(tally) {
            return Ok(Pending::Never);
        } else if !summary.is_learned {
            return Ok(Pending::Ready((self.pairing.clone(), u64::MAX)));
        }
        Ok(match ok_unless_fatal(self.pairing.explored(self.plan.index(tally.next)))? {
            Some(Pending::Ready((it, _))) if it.own.as_ref().is_some_and(|it| it.is_guessed()) => {
                Pending::Never
            }
            pending => pending.unwrap_or(Pending::Never),
        })
    }

    fn has_had_enough(&self, cases: u64, time: Duration) -> bool {
        cases >= ENOUGH_CASES
            || match self.plan.time {
                Some(_) => cases >= MIN_CASES && time >= MIN_TIME,
                None => time >= MIN_TIME_WITHOUT_DEADLINE,
            }
    }

    /// Whether files or inputs are waiting to be run one by one. It first queues the inputs on
    /// which a warm and a cold run differed, since that often means undefined behaviour.
    fn has_single_cases(&mut self) -> bool {
        self.inputs.extend(self.pairing.evaluator.notices.take_warm_mismatches());
        !self.files.is_empty() || !self.inputs.is_empty()
    }

    fn is_stopped(&self, tally: &Tally) -> bool {
        tally.is_exhausted || matches!(self.solution, Some(Err(_)))
    }

    fn run_single_cases(&mut self, evaluator: &Evaluator, turn: &mut Turn<'_, '_>) -> Result<()> {
        let mut session = Session::new(evaluator);
        while turn.tally.hits.is_empty() && !interrupt::requested() && turn.tick(0)? {
            let judged = match (self.inputs.pop(), &mut self.files) {
                (Some(input), _) => {
                    session.judge(&input, None, Policy::strict(Variables::default()))
                }
                (None, files) => match files.pop() {
                    Some(file) => judge_before_search(&mut session, &file, turn.deadline, &mut ()),
                    None => break,
                },
            };
            // The other stages report a helper's errors.
            let judgement = ok_unless_fatal(judged)?.unwrap_or(Judgement::Unjudged);
            turn.tally.cases +=
                u64::from(matches!(judgement, Judgement::Pass(_) | Judgement::Fail(_)));
            // A case that was saved with another doubt goes wrong with the ordinary build too.
            let is_new = |it: &Evidence| it.doubts.iter().all(|it| it.kind == DoubtKind::Sanitizer);
            turn.tally
                .hits
                .extend(judgement.evidence().filter(is_new).map(|it| Hit::new(it, None)));
        }
        Ok(())
    }
}

impl Stage for Sanitized {
    fn name(&self) -> &'static str {
        stage_names::SANITIZED
    }

    fn share(&self) -> Share {
        Share::Weight(WEIGHT)
    }

    fn poll(&mut self, summary: &Summary, elapsed: Duration) -> Result<Readiness> {
        let tally = summary.tally_of(self.name());
        match &self.compiling {
            None if elapsed >= BUILD_DELAY => {
                let build = Arc::clone(&self.build);
                self.compiling = Some(Background::start(move || drop(build.get()))?);
            }
            Some(compiling) if compiling.is_finished() => self.finish_build(),
            _ => {}
        }
        if let Some(Err(error @ Error::Machine(_))) = &self.solution {
            return Err(error.clone());
        }
        // Once the main stage is done, this stage runs only in overtime (when `elapsed` is
        // `Duration::MAX`), and only until `has_had_enough` holds.
        let must_wait = elapsed != Duration::MAX && self.main_plan.is_over(&summary.tally);
        Ok(Readiness::ready_unless(
            must_wait
                || self.solution.is_none()
                || self.is_stopped(tally)
                || !(self.has_single_cases()
                    || matches!(self.next_cases(tally, summary)?, Pending::Ready(_))),
        ))
    }

    fn needs_overtime(&mut self, summary: &Summary) -> bool {
        let tally = summary.tally_of(self.name());
        let has_more = !self.has_had_enough(tally.cases, Duration::from_secs_f64(tally.seconds))
            && !matches!(self.next_cases(tally, summary), Ok(Pending::Never) | Err(_));
        !self.is_stopped(tally) && (self.has_single_cases() || has_more)
    }

    fn run(&mut self, turn: &mut Turn<'_, '_>) -> Result<()> {
        if let Some(evaluator) = self.evaluator(&self.pairing).filter(|_| self.has_single_cases()) {
            return self.run_single_cases(&evaluator, turn);
        }
        let Pending::Ready((pairing, end)) =
            self.next_cases(&turn.tally, &turn.campaign.summary)?
        else {
            return Ok(());
        };
        let Some(evaluator) = self.evaluator(&pairing) else { return Ok(()) };
        let (plan, is_overtime) =
            (Plan { indices: self.plan.indices.min(end), ..self.plan.clone() }, turn.is_overtime);
        let searched = turn.search(&evaluator, &plan, &|tally, time| {
            is_overtime && self.has_had_enough(tally.cases, time)
        });
        // Sanitizers take time and memory, so the costs of these runs are not the candidate's.
        turn.tally.cost = Cost::default();
        turn.tally.is_exhausted |=
            matches!(searched, Err(Error::Blame(_) | Error::Usage(_) | Error::NotInstalled(_)));
        ok_unless_fatal(searched).map(drop)
    }

    fn review(&mut self, hit: Hit, campaign: &mut Campaign<'_>) -> Result<Option<Finding>> {
        twinfall_core::log!("the sanitized build fails: {}", hit.evidence.verdict);
        let pairing = self.pairing.for_evidence(&hit.evidence)?;
        let (ordinary, index) = (&pairing.evaluator, hit.index);
        if let Some(evidence) = interrupt::with_grace_period(|| ordinary.rerun(&hit.evidence))? {
            return campaign.shrink(ordinary, Hit::new(evidence, index)).map(Some);
        }
        self.finish_build();
        let Some(evaluator) = self.evaluator(&pairing) else { return Ok(None) };
        // An overflow may be intended, as in a hash, and must not hide an error of memory.
        match &mut self.solution {
            Some(Ok(solution))
                if sanitizer::is_arithmetic(&hit.evidence.site)
                    && !campaign.summary.knows(&hit.evidence) =>
            {
                solution.program = Arc::new(sanitizer::lenient(&solution.program));
                self.inputs.push(hit.evidence.input.to_vec());
            }
            _ => campaign.summary.tally_of_mut(stage_names::SANITIZED).is_exhausted = true,
        }
        let mut suspect = campaign.shrink(&evaluator, hit)?;
        if let Some(evidence) =
            suspect.on_valid_input().map(|it| ordinary.rerun(it)).transpose()?.flatten()
        {
            return campaign.shrink(ordinary, Hit::new(evidence, index)).map(Some);
        }
        // `replay --sanitize` must fail on the saved case. It would keep an explored case as a
        // suspect, so this one is not marked as explored.
        suspect.evidence.explored = None;
        Ok(Some(suspect))
    }

    fn add_notes(&mut self, finding: &mut Finding) -> Result<()> {
        let failure = &finding.evidence;
        // If a crash gave only a signal, wait for the sanitized build, which can name the line.
        if failure.lacks_crash_line || self.compiling.as_ref().is_some_and(Background::is_finished)
        {
            self.finish_build();
        }
        if matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::Flaky)
            && !finding.is_explained
            && let Some(evaluator) = self.evaluator(&self.pairing)
            && let Some(stopped) = evaluator.rerun(failure)?
            && stopped.verdict == Verdict::RuntimeError
        {
            finding
                .evidence
                .notes
                .push(format!("On this input, a sanitizer finds: {}.", stopped.site));
        }
        Ok(())
    }

    fn warning_at_end(&mut self, summary: &Summary) -> Option<String> {
        let (cases, name) = (summary.tally_of(self.name()).cases, &summary.candidate.name);
        let is_guessed =
            summary.is_learned && summary.origin.problem.as_ref().is_some_and(|it| !it.validates());
        let has_kept_up =
            cases >= MIN_CASES || 10 * cases >= summary.tally.cases + summary.stored_cases();
        if has_kept_up || is_guessed || !summary.suspects.is_empty() {
            return None;
        } else if cases > 0 {
            let cases = counted(cases, "case");
            return Some(format!(
                "{name} was checked with sanitizers on only {cases}: give more --time, or --sanitize"
            ));
        }
        let cause = match &self.solution {
            Some(Err(Error::Usage(message))) => {
                let said =
                    message.lines().skip(1).find(|it| it.contains("san") || it.contains("error"));
                format!(
                    "it does not build with them ({:.200}); install their runtime",
                    said.unwrap_or("no reason given")
                )
            }
            Some(Ok(_)) => "that build does not start here, or is too slow; try --sanitize".into(),
            _ => "their build was not ready in time; give more --time".into(),
        };
        Some(format!("{name} was not checked with sanitizers: {cause}, or give --no-sanitize"))
    }
}
