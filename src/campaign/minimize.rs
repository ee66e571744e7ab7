//! From a failure as found to a small one that is sure to repeat.

use super::guarded::GuardedWorker;
use super::{Event, Finding, Reporter, doubt};
use crate::explanation::Explanation;
use crate::harness::{Harness, RECIPE_INDEX};
use crate::shrinking::Shrinking;
use crate::verdict::{Check, Failure, Judgement, Verdict};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result, tolerate};
use twinfall_core::interrupt;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_core::shrink::{Budget, READABLE_BYTES};
use twinfall_core::variables::Variables;

/// A failure must repeat this often, or for this long, before and after shrinking.
const CONFIRMING_RUNS: usize = 4;
const CONFIRMING_TIME: Duration = Duration::from_secs(1);

/// What the result must have in common with the failure that was found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    SameFailure,
    /// A smaller generated case that fails in another way may take its place.
    AnyFailure,
}

/// An error is a fault of the machine. Even then, `finding` holds a real failure.
pub fn minimize(
    harness: &Harness,
    finding: &mut Finding,
    goal: Goal,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let isolated = harness.isolated();
    let harness = match &isolated {
        _ if !finding.failure.is_fatal || harness.in_process.is_none() => harness,
        Some(isolated) => isolated,
        // Every step that kept the failure would cost another thread.
        None => return Ok(()),
    };
    let (worker, variables) = (GuardedWorker::new(harness), finding.failure.variables);
    let first = finding.failure.clone();
    reporter.report(&Event::Shrinking { best: &first, is_suspect: finding.is_suspect, calls: 0 });
    let result = Minimizer { harness, worker, variables, goal, reporter }.improve(finding);
    finding.failure = finding.failure.clone().made_like(&first);
    if let Err(error) = &result {
        finding.remarks.push(format!("Shrinking stopped early: {error}."));
    }
    tolerate(result)?;
    doubt::weigh(harness, finding)
}

pub fn explain(
    harness: &Harness,
    worker: &mut GuardedWorker,
    failure: &Failure,
) -> Result<Option<Explanation>> {
    if failure.verdict != Verdict::WrongAnswer {
        return Ok(None);
    }
    let policy =
        Policy { variables: failure.variables, ..Policy::new(TimeLimit::Step, Start::Checked) };
    let mut fault = None;
    let judge = &mut |input: &[u8]| {
        tolerate(worker.judge(input, None, policy))
            .map_err(|error| fault = Some(error))
            .ok()??
            .failure()
    };
    let explanation = harness.problem.explain(failure, judge);
    fault.map_or(Ok(explanation), Err)
}

/// What a fresh run with this harness gives on a failure's input, if it fails too.
pub fn judge_afresh(harness: &Harness, failure: &Failure) -> Result<Option<Failure>> {
    let policy = Policy::strict(failure.variables);
    let judgement = GuardedWorker::new(harness).judge(&failure.input, failure.own_answer(), policy);
    Ok(tolerate(judgement)?.and_then(Judgement::failure).map(|it| it.made_like(failure)))
}

/// Runs a flaky case many times, because one pass does not show that it is fixed.
pub fn retry_flaky(worker: &mut GuardedWorker, input: &[u8], policy: Policy) -> Result<Judgement> {
    let mut runs = 0;
    loop {
        runs += 1;
        match worker.judge(input, None, policy)? {
            Judgement::Fail(failure) => {
                return Ok(Failure { verdict: Verdict::Flaky, ..*failure }.into());
            }
            judgement if runs == 5 * CONFIRMING_RUNS => return Ok(judgement),
            _ => {}
        }
    }
}

struct Minimizer<'a> {
    harness: &'a Harness,
    worker: GuardedWorker,
    /// The variables with which the failure was found.
    variables: Variables,
    goal: Goal,
    reporter: &'a mut dyn Reporter,
}

impl Minimizer<'_> {
    fn improve(&mut self, finding: &mut Finding) -> Result<()> {
        if finding.failure.verdict == Verdict::TimeLimit && self.harness.in_process.is_none() {
            let found = finding.index.map(|_| finding.failure.clone());
            self.shrink_slow(finding)?;
            // The generator's smaller case may have broken only the short limit.
            if let Some(generated) = &finding.generated
                && !self.repeats(generated)?
            {
                finding.generated = found;
            }
        } else {
            finding.failure = self.confirm(&finding.failure)?;
            let confirmed = finding.clone();
            if confirmed.failure.verdict != Verdict::Flaky {
                self.shrink_usual(finding)?;
                let is_other_kind = !finding.failure.is_like(&confirmed.failure);
                finding.failure = self.confirm(&finding.failure)?;
                if is_other_kind && finding.failure.verdict == Verdict::Flaky {
                    (*finding, self.goal) = (confirmed, Goal::SameFailure);
                    return self.improve(finding);
                }
            }
        }
        finding.explanation = explain(self.harness, &mut self.worker, &finding.failure)?;
        self.note_variables(&mut finding.failure)
    }

    /// Says so if another value of a variable cures a wrong answer.
    fn note_variables(&mut self, failure: &mut Failure) -> Result<()> {
        let is_wrong_answer = failure.verdict == Verdict::WrongAnswer;
        for (variable, value) in failure.variables.iter().filter(|_| is_wrong_answer) {
            for other in (1..=6).map(|step| value.wrapping_add(step)) {
                let changed = self.variables.with(variable, Some(other));
                if let Judgement::Pass(_) = self.judge_again(failure, changed)? {
                    let (name, effect) = (variable.name(), variable.effect());
                    failure.notes.push(format!(
                        "It fails with {name}={value} and passes with {other}: it depends on {effect}."
                    ));
                    break;
                }
            }
        }
        Ok(())
    }

    /// A fresh process for each step would take most of the time, so warm runners are believed.
    /// If fresh processes refute the end, shrinking starts again without that trust.
    fn shrink_usual(&mut self, finding: &mut Finding) -> Result<()> {
        let mut believed = finding.clone();
        believed.failure = self.shrink(&mut believed, TimeLimit::Step, Start::Warm)?;
        for end in [&believed.failure].into_iter().chain(&believed.generated) {
            if end.is_unconfirmed && !self.repeats(end)? {
                twinfall_core::log!(
                    "a fresh process refutes the shrunk case, so shrinking starts again"
                );
                finding.failure = self.shrink(finding, TimeLimit::Step, Start::Checked)?;
                return Ok(());
            }
        }
        *finding = believed;
        Ok(())
    }

    /// Judges a failure's input in fresh processes.
    fn judge_again(&mut self, failure: &Failure, variables: Variables) -> Result<Judgement> {
        self.worker.judge(&failure.input, failure.own_answer(), Policy::strict(variables))
    }

    /// Whether a fresh run gives the same failure. A short run is made even after an interrupt, because
    /// an unconfirmed case cannot be reported and all that shrinking has gained would be lost.
    fn repeats(&mut self, failure: &Failure) -> Result<bool> {
        let mut again = self.judge_again(failure, self.variables);
        if let Err(Error::Interrupted) = again {
            again = interrupt::despite(|| self.judge_again(failure, self.variables));
        }
        Ok(matches!(tolerate(again)?, Some(Judgement::Fail(again)) if again.is_like(failure)))
    }

    /// Each step that keeps a time-limit failure costs the whole limit. An endless loop fails
    /// under a much shorter limit too, so that is tried first.
    fn shrink_slow(&mut self, finding: &mut Finding) -> Result<()> {
        // Work that grows with the size is no endless loop.
        let is_recipe = finding.index.is_none() && finding.failure.explored == Some(RECIPE_INDEX);
        if is_recipe && self.shrink_by_recipe(finding)? {
            return Ok(());
        }
        for limit in [TimeLimit::Short, TimeLimit::Long] {
            if limit == TimeLimit::Long && !is_recipe && self.shrink_by_recipe(finding)? {
                break;
            }
            let small = self.shrink(finding, limit, Start::Fresh)?;
            if small.input == finding.failure.input {
                if limit == TimeLimit::Short && !is_recipe {
                    self.shrink_by_recipe(finding)?;
                }
                break;
            }
            if limit == TimeLimit::Long && interrupt::requested() {
                // It broke a longer limit than the real one, so it needs no second run.
                finding.failure = small;
                break;
            }
            let again = self.worker.judge(&small.input, None, Policy::strict(self.variables))?;
            if let Some(again) = again.failure().filter(|again| again.is_like(&small)) {
                finding.failure = again.made_like(&small);
                break;
            }
        }
        Ok(())
    }

    /// Puts the input of a recipe in the place of a large one. Returns whether its growth explains the failure.
    fn shrink_by_recipe(&mut self, finding: &mut Finding) -> Result<bool> {
        let search = self
            .harness
            .slow_search
            .as_ref()
            .filter(|_| finding.failure.input.len() > READABLE_BYTES);
        let shrunk = search.map(|it| it.shrink(&finding.failure)).transpose();
        let Some((failure, profile)) = tolerate(shrunk)?.flatten().flatten() else {
            return Ok(false);
        };
        (finding.failure, finding.cut_short, finding.is_inferred) =
            (failure.made_like(&finding.failure), false, false);
        (finding.generated, finding.remarks) = Default::default();
        finding.profile = Some(profile).filter(|it| it.growth.is_some());
        Ok(finding.profile.is_some())
    }

    fn shrink(
        &mut self,
        finding: &mut Finding,
        limits: TimeLimit,
        start: Start,
    ) -> Result<Failure> {
        let Self { harness, worker, goal, reporter, variables } = self;
        let needs_no_answer = finding.failure.verdict != Verdict::WrongAnswer;
        let policy =
            Policy { variables: *variables, needs_no_answer, ..Policy::new(limits, start) };
        let (mut calls, mut fault, is_suspect) = (0, None, finding.is_suspect);
        let judge = |input: &[u8], best: &Failure| {
            let result = (!worker.is_worn_out()).then(|| worker.judge(input, None, policy))?;
            // An input that breaks the reference or the checker is just not a step to take.
            let judgement = tolerate(result).map_err(|error| fault = Some(error)).ok()?;
            let judgement = judgement.unwrap_or(Judgement::Invalid);
            calls += u64::from(!matches!(judgement, Judgement::Invalid));
            reporter.report(&Event::Shrinking { best, is_suspect, calls });
            Some(judgement)
        };
        let budget = match limits {
            TimeLimit::Step if finding.is_suspect => Budget::FOR_SUSPECT,
            TimeLimit::Step => Budget::USUAL,
            _ => Budget::FOR_TIME_LIMIT,
        };
        let mut shrinking = Shrinking::new(finding.failure.clone(), budget, judge);
        shrinking.driver.predicate.allows_other_kinds = *goal == Goal::AnyFailure;
        shrinking.limits = limits;
        harness.problem.shrink(&mut shrinking)?;
        let shrunk = shrinking.finish();
        fault.map_or(Ok(()), Err)?;
        finding.shrink_calls += calls;
        (finding.cut_short, finding.is_inferred) = (shrunk.is_cut_short, shrunk.is_inferred);
        (finding.generated, finding.remarks) = (shrunk.generated, shrunk.remarks);
        if !shrunk.best.is_like(&finding.failure) {
            let first = finding.failure.verdict;
            finding.remarks.push(format!(
                "The first failure was another ({first}); --keep-going reports each kind."
            ));
        }
        Ok(shrunk.best.made_like(&finding.failure))
    }

    /// The failure as fresh runs give it, or `flaky` if they disagree.
    fn confirm(&mut self, failure: &Failure) -> Result<Failure> {
        let started = Instant::now();
        let mut confirmed = failure.clone();
        for _ in 0..CONFIRMING_RUNS {
            let other = match self.judge_again(failure, self.variables)? {
                // The first panic has left something broken behind, such as a poisoned lock.
                Judgement::Fail(again)
                    if self.harness.in_process.is_some()
                        && again.verdict == failure.verdict
                        && !again.is_like(failure) =>
                {
                    format!("a panic at {}", again.site)
                }
                Judgement::Fail(again) if again.verdict == failure.verdict => {
                    confirmed = again.made_like(failure);
                    if started.elapsed() > CONFIRMING_TIME {
                        break;
                    }
                    continue;
                }
                // Which limit an endless loop meets first, or whether recursion overflows the stack
                // before that, is up to the machine.
                Judgement::Fail(again)
                    if [&*again, failure].iter().all(|it| it.verdict != Verdict::WrongAnswer) =>
                {
                    break;
                }
                Judgement::Fail(again) => again.verdict.to_string(),
                // This time there was no answer to compare with.
                Judgement::Pass(Check::Limits) if failure.verdict == Verdict::WrongAnswer => break,
                Judgement::Pass(_) => "a pass".into(),
                _ => break,
            };
            let note = format!("Runs on this input disagree: {}, then {other}.", failure.verdict);
            confirmed.notes.insert(0, note);
            confirmed.verdict = Verdict::Flaky;
            break;
        }
        Ok(confirmed)
    }
}
