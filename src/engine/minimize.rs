//! Turns a hit into a small case that is sure to go wrong again.

use super::{Event, Finding, Reporter};
use crate::evaluator::{Evaluator, Session};
use crate::evidence::{Evidence, Judgement};
use crate::explanation::Explanation;
use crate::shrinking::Shrinking;
use crate::verdict::{Check, Verdict};
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_core::shrink::Budget;
use twinfall_core::variables::Variables;

/// Before and after shrinking, a failure is run again up to this many times, to see whether it is
/// flaky. A program that is slow to start runs only once before, and twice after.
const CONFIRMING_RUNS: usize = 4;
const CONFIRMING_TIME: Duration = Duration::from_millis(30);
/// A run that takes this long is not repeated at all.
const MAX_REPEATED_TIME: Duration = Duration::from_secs(1);

const OTHER_DIALOGUE: &str =
    "Another dialogue passed, so the interactor or the solution makes random choices.";

/// What the shrunk case must have in common with the case that was found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// The shrunk case must have the same verdict and crash site.
    SameFailure,
    /// Like `SameFailure`, but shrinking gets less time, since the search goes on after a suspect.
    SameSuspect,
    /// A smaller generated case that fails in another way may take the hit's place.
    AnyFailure,
}

/// Shrinks and confirms `finding` in place. An error is a fault of the machine, and even then
/// `finding` holds a case on which the candidate goes wrong.
pub fn minimize(
    evaluator: &Evaluator,
    finding: &mut Finding,
    goal: Goal,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let first = finding.evidence.clone();
    let session = match evaluator.isolated() {
        _ if !first.is_fatal || evaluator.in_process.is_none() => Session::new(evaluator),
        Some(isolated) => Session::new(&isolated),
        // Do not shrink: without a child process, each smaller input that hung too would leave
        // another thread stuck.
        None => return Ok(()),
    };
    reporter.report(&Event::Shrinking { best: &first, calls: 0 });
    let source_remarks = std::mem::take(&mut finding.remarks);
    let result = Minimizer { session, variables: first.variables, goal, reporter }.run(finding);
    finding.evidence = finding.evidence.clone().with_source_of(&first);
    finding
        .remarks
        .extend(result.as_ref().err().map(|it| format!("Shrinking stopped early: {it}.")));
    finding.remarks.extend(source_remarks);
    ok_unless_fatal(result).map(drop)
}

/// Finds the move at which a wrong answer begins, if the problem has moves.
pub fn explain(session: &mut Session, evidence: &Evidence) -> Result<Option<Explanation>> {
    if evidence.verdict != Verdict::WrongAnswer {
        return Ok(None);
    }
    let policy =
        Policy { variables: evidence.variables, ..Policy::new(TimeLimit::Step, Start::Checked) };
    let (problem, mut fault) = (session.evaluator.problem.clone(), None);
    let judge = &mut |input: &[u8]| {
        ok_unless_fatal(session.judge(input, None, policy))
            .map_err(|it| fault = Some(it))
            .ok()??
            .evidence()
    };
    let explanation = problem.explain(evidence, judge);
    fault.map_or(Ok(explanation), Err)
}

struct Minimizer<'a> {
    session: Session,
    /// The environment variables with which the hit was found.
    variables: Variables,
    goal: Goal,
    reporter: &'a mut dyn Reporter,
}

impl Minimizer<'_> {
    fn run(&mut self, finding: &mut Finding) -> Result<()> {
        if finding.evidence.verdict == Verdict::TimeLimit
            && self.session.evaluator.in_process.is_none()
        {
            let found = finding.index.map(|_| finding.evidence.clone());
            self.shrink_time_out(finding)?;
            // The generator's smaller case may have broken only the short limit.
            if let Some(generated) = &finding.generated
                && !self.repeats(generated)?
            {
                finding.generated = found;
            }
        } else {
            finding.evidence = self.confirm(&finding.evidence, 1)?;
            let confirmed = finding.clone();
            if confirmed.evidence.verdict != Verdict::Flaky {
                self.shrink_with_warm_runs(finding)?;
                let is_other_kind = !finding.evidence.is_like(&confirmed.evidence);
                finding.evidence = self.confirm(&finding.evidence, 2)?;
                if is_other_kind && finding.evidence.verdict == Verdict::Flaky {
                    (*finding, self.goal) = (confirmed, Goal::SameFailure);
                    return self.run(finding);
                }
            }
        }
        finding.explanation = explain(&mut self.session, &finding.evidence)?;
        self.note_variables(&mut finding.evidence)
    }

    /// Adds a note if another value of an environment variable makes a wrong answer go away.
    fn note_variables(&mut self, evidence: &mut Evidence) -> Result<()> {
        // A dialogue may also pass because its interactor makes random choices.
        let is_wrong_answer =
            evidence.verdict == Verdict::WrongAnswer && evidence.check != Check::Interactor;
        let is_wanted = is_wrong_answer && evidence.may_depend_on_variables;
        for (variable, value) in evidence.variables.iter().filter(|_| is_wanted) {
            for other in (1..=6).map(|step| value.wrapping_add(step)) {
                let changed = self.variables.with(variable, Some(other));
                if let Judgement::Pass(_) = self.judge_cold(evidence, changed)? {
                    let (name, effect) = (variable.name(), variable.effect());
                    evidence.notes.push(format!(
                        "It fails with {name}={value} and passes with {other}: it depends on {effect}."
                    ));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Shrinks with warm runs, since a cold process for each step would take most of the time. If
    /// the result then passes in a cold run, shrinking starts again with each step confirmed.
    fn shrink_with_warm_runs(&mut self, finding: &mut Finding) -> Result<()> {
        let mut warm = finding.clone();
        warm.evidence = self.shrink(&mut warm, TimeLimit::Step, Start::Warm)?;
        for result in [&warm.evidence].into_iter().chain(&warm.generated) {
            if result.is_unconfirmed && !self.repeats(result)? {
                twinfall_core::log!(
                    "a cold run refutes the shrunk case, so shrinking starts again"
                );
                finding.evidence = self.shrink(finding, TimeLimit::Step, Start::Checked)?;
                return Ok(());
            }
        }
        *finding = warm;
        Ok(())
    }

    fn judge_cold(&mut self, evidence: &Evidence, variables: Variables) -> Result<Judgement> {
        self.session.judge(&evidence.input, evidence.saved_answer(), Policy::strict(variables))
    }

    /// Whether a cold run goes wrong in the same way. A short run is made even after an interrupt, because
    /// an unconfirmed case cannot be reported and all that shrinking has gained would be lost.
    fn repeats(&mut self, evidence: &Evidence) -> Result<bool> {
        let mut again = self.judge_cold(evidence, self.variables);
        if let Err(Error::Interrupted) = again {
            again = interrupt::with_grace_period(|| self.judge_cold(evidence, self.variables));
        }
        Ok(
            matches!(ok_unless_fatal(again)?, Some(Judgement::Fail(again)) if again.is_like(evidence)),
        )
    }

    /// Each step that keeps a time-out costs the whole time limit. An endless loop breaks a much
    /// shorter limit too, so that one is tried first.
    fn shrink_time_out(&mut self, finding: &mut Finding) -> Result<()> {
        // A recipe's input is slow because of its size, so a short limit would say nothing about it.
        let is_from_recipe = finding.index.is_none() && finding.evidence.is_from_recipe();
        let mut can_gain = true;
        for limit in [TimeLimit::Short, TimeLimit::Long].into_iter().skip(is_from_recipe.into()) {
            let small = self.shrink_by(finding, limit, Start::Cold, can_gain)?;
            if small.input == finding.evidence.input {
                // The problem's passes found nothing under the short limit, so they cannot under the long one.
                can_gain = false;
            } else if finding.profile.is_some()
                || (limit == TimeLimit::Long && interrupt::requested())
            {
                // The smaller input broke a longer time limit than the real one, so it needs no
                // second run.
                finding.evidence = small;
                break;
            } else {
                let again =
                    self.session.judge(&small.input, None, Policy::strict(self.variables))?;
                if let Some(again) = again.evidence().filter(|again| again.is_like(&small)) {
                    finding.evidence = again.with_source_of(&small);
                    break;
                }
            }
        }
        Ok(())
    }

    fn shrink(
        &mut self,
        finding: &mut Finding,
        limits: TimeLimit,
        start: Start,
    ) -> Result<Evidence> {
        self.shrink_by(finding, limits, start, true)
    }

    /// Runs the driver once, and returns the smallest evidence without confirming it.
    fn shrink_by(
        &mut self,
        finding: &mut Finding,
        limits: TimeLimit,
        start: Start,
        uses_problems_passes: bool,
    ) -> Result<Evidence> {
        let Self { session, goal, reporter, variables } = self;
        let needs_no_answer = finding.evidence.verdict != Verdict::WrongAnswer;
        let policy =
            Policy { variables: *variables, needs_no_answer, ..Policy::new(limits, start) };
        let (evaluator, mut calls, mut fault) = (session.evaluator.clone(), 0, None);
        let judge = |input: &[u8], best: &Evidence| {
            let result = (!session.is_worn_out()).then(|| session.judge(input, None, policy))?;
            // An input that breaks the reference or the checker is just not a step to take.
            let judgement = ok_unless_fatal(result).map_err(|error| fault = Some(error)).ok()?;
            let judgement = judgement.unwrap_or(Judgement::Invalid(None));
            calls += u64::from(!matches!(judgement, Judgement::Invalid(_)));
            reporter.report(&Event::Shrinking { best, calls });
            Some(judgement)
        };
        let budget = match limits {
            TimeLimit::Step if *goal == Goal::SameSuspect => Budget::FOR_SUSPECT,
            TimeLimit::Step => Budget::USUAL,
            TimeLimit::Short => Budget::FOR_ENDLESS_LOOP,
            _ => Budget::FOR_TIME_LIMIT,
        };
        let mut shrinking = Shrinking::new(finding.evidence.clone(), budget, judge);
        (shrinking.driver.predicate.allows_other_kinds, shrinking.limits) =
            (*goal == Goal::AnyFailure, limits);
        evaluator.shrink_passes.iter().try_for_each(|pass| pass(&mut shrinking))?;
        let uses_problems_passes = uses_problems_passes && shrinking.report.profile.is_none();
        if uses_problems_passes {
            evaluator.problem.shrink(&mut shrinking)?;
        }
        let (best, report) = shrinking.finish();
        fault.map_or(Ok(()), Err)?;
        finding.shrink_calls += calls;
        if uses_problems_passes || report.profile.is_some() || best.input != finding.evidence.input
        {
            (finding.cut_short, finding.is_unvalidated) =
                (report.is_cut_short, report.is_unvalidated);
            (finding.generated, finding.remarks) = (report.generated, report.remarks);
            finding.profile = report.profile;
        }
        if !best.is_like(&finding.evidence) && !best.settles(&finding.evidence) {
            let first = finding.evidence.verdict;
            finding.remarks.push(format!("A larger input gives {first}; --keep-going shows both."));
        }
        Ok(best.with_source_of(&finding.evidence))
    }

    /// The evidence as cold runs give it, with the verdict `flaky` if they disagree.
    fn confirm(&mut self, evidence: &Evidence, least_runs: usize) -> Result<Evidence> {
        let (started, mut confirmed) = (Instant::now(), evidence.clone());
        let is_cross_checked =
            evidence.check == Check::Relation && self.session.evaluator.in_process.is_none();
        for runs in 1..=CONFIRMING_RUNS {
            let other = match self.judge_cold(evidence, self.variables)? {
                // The panic is now at another place. The first one probably left broken state
                // behind, such as a poisoned lock.
                Judgement::Fail(again)
                    if self.session.evaluator.in_process.is_some()
                        && again.verdict == evidence.verdict
                        && !again.is_like(evidence) =>
                {
                    format!("a panic at {}", again.site)
                }
                Judgement::Fail(again) if again.verdict == evidence.verdict => {
                    confirmed = again.with_source_of(evidence);
                    let time = if runs < least_runs { MAX_REPEATED_TIME } else { CONFIRMING_TIME };
                    if started.elapsed() > time {
                        break;
                    }
                    continue;
                }
                // Which limit an endless loop meets first, or whether recursion overflows the stack
                // before that, is up to the machine.
                Judgement::Fail(again)
                    if [&*again, evidence].iter().all(|it| it.verdict != Verdict::WrongAnswer) =>
                {
                    break;
                }
                // A cross-check may be silent this time because the reference has answered, or
                // because a run was too slow. That does not make the candidate flaky.
                _ if is_cross_checked => break,
                Judgement::Fail(again) => again.verdict.to_string(),
                // This time the reference gave no answer to compare with.
                Judgement::Pass(Check::Limits) if evidence.verdict == Verdict::WrongAnswer => break,
                // An interactor may pick another secret each time, so a pass refutes nothing.
                Judgement::Pass(Check::Interactor) => {
                    confirmed.notes.retain(|it| it != OTHER_DIALOGUE);
                    confirmed.notes.push(OTHER_DIALOGUE.into());
                    break;
                }
                Judgement::Pass(_) => "a pass".into(),
                _ => break,
            };
            let note = format!("Runs on this input disagree: {}, then {other}.", evidence.verdict);
            confirmed.notes.insert(0, note);
            confirmed.verdict = Verdict::Flaky;
            break;
        }
        Ok(confirmed)
    }
}
