//! From a failure as found to a small one that is sure to repeat.

use super::{Event, Finding, Hit, Reporter};
use crate::error::{Error, Result};
use crate::explanation::Explanation;
use crate::guard::Referee;
use crate::interrupt;
use crate::matchup::{Matchup, Rigor};
use crate::shrink::{Budget, Driver};
use crate::verdict::{Check, Failure, Judgement, Verdict};
use std::time::{Duration, Instant};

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

pub fn minimize(matchup: &Matchup, hit: Hit, goal: Goal, reporter: &mut dyn Reporter) -> Finding {
    let mut finding = Finding::unshrunk(hit);
    let isolated = matchup.isolated();
    let matchup = match &isolated {
        _ if !finding.failure.is_fatal || matchup.in_process.is_none() => matchup,
        Some(isolated) => isolated,
        // Every step that kept the failure would cost another thread.
        None => return finding,
    };
    let mut minimizer = Minimizer { matchup, referee: Referee::new(matchup), goal, reporter };
    minimizer.referee.set_hash_seed(finding.failure.hash_seed);
    // Whatever goes wrong from here on, the failure in hand is real and is kept.
    if let Err(error) = minimizer.improve(&mut finding) {
        finding.remarks.push(format!("Shrinking stopped early: {error}."));
    }
    finding
}

pub fn explain(matchup: &Matchup, referee: &mut Referee, failure: &Failure) -> Option<Explanation> {
    let judge = &mut |input: &[u8]| referee.judge(input, None, Rigor::Quick).ok()?.failure();
    (failure.verdict == Verdict::WrongAnswer).then(|| matchup.subject.explain(failure, judge))?
}

/// One pass does not show that a flaky case is fixed.
pub fn retry_flaky(referee: &mut Referee, input: &[u8]) -> Result<Judgement> {
    let mut runs = 0;
    loop {
        runs += 1;
        match referee.judge(input, None, Rigor::Strict)? {
            Judgement::Fail(failure) => {
                return Ok(Failure { verdict: Verdict::Flaky, ..*failure }.into());
            }
            judgement if runs == 5 * CONFIRMING_RUNS => return Ok(judgement),
            _ => {}
        }
    }
}

struct Minimizer<'a> {
    matchup: &'a Matchup,
    referee: Referee,
    goal: Goal,
    reporter: &'a mut dyn Reporter,
}

impl Minimizer<'_> {
    fn improve(&mut self, finding: &mut Finding) -> Result<()> {
        if finding.failure.verdict == Verdict::TimeLimit && self.matchup.in_process.is_none() {
            let found = finding.index.map(|_| finding.failure.clone());
            self.shrink_slow(finding)?;
            // It may have broken only the hasty limit.
            if finding.generated.as_ref().is_some_and(|it| !self.repeats(it)) {
                finding.generated = found;
            }
        } else {
            finding.failure = self.confirm(&finding.failure)?;
            let confirmed = finding.clone();
            if confirmed.failure.verdict != Verdict::Flaky {
                self.shrink_usual(finding);
                let is_other_kind = !finding.failure.is_like(&confirmed.failure);
                finding.failure = self.confirm(&finding.failure)?;
                if is_other_kind && finding.failure.verdict == Verdict::Flaky {
                    (*finding, self.goal) = (confirmed, Goal::SameFailure);
                    return self.improve(finding);
                }
            }
        }
        finding.explanation = explain(self.matchup, &mut self.referee, &finding.failure);
        self.note_hash_order(&mut finding.failure)?;
        Ok(())
    }

    fn note_hash_order(&mut self, failure: &mut Failure) -> Result<()> {
        let Some(seed) = failure.hash_seed.filter(|_| failure.verdict == Verdict::WrongAnswer)
        else {
            return Ok(());
        };
        for other in (1..=6).map(|step| seed.wrapping_add(step)) {
            self.referee.set_hash_seed(Some(other));
            if let Judgement::Pass(_) = self.judge_again(failure)? {
                let cause = "it depends on the order of a set";
                failure.notes.push(format!(
                    "It fails with PYTHONHASHSEED={seed} and passes with {other}: {cause}."
                ));
                break;
            }
        }
        Ok(())
    }

    /// A fresh process for each step would take most of the time, so warm runners are believed.
    /// If fresh processes refute the end, shrinking starts again without that trust.
    fn shrink_usual(&mut self, finding: &mut Finding) {
        let mut trusting = finding.clone();
        trusting.failure = self.shrink(&mut trusting, Rigor::Trusting, Budget::USUAL);
        let mut holds = |end: &Failure| !end.is_unconfirmed || self.repeats(end);
        if holds(&trusting.failure) && trusting.generated.iter().all(holds) {
            *finding = trusting;
        } else {
            finding.failure = self.shrink(finding, Rigor::Quick, Budget::USUAL);
        }
    }

    /// Judges a failure's input in fresh processes.
    fn judge_again(&mut self, failure: &Failure) -> Result<Judgement> {
        // Without a reference, nothing else knows the answer.
        let has_own_answer = matches!(failure.check, Check::SavedAnswer | Check::Checker);
        let answer = failure.expected.as_deref().filter(|_| has_own_answer);
        self.referee.judge(&failure.input, answer, Rigor::Strict)
    }

    /// It outlasts one interrupt, which would otherwise cost all that shrinking has gained.
    fn repeats(&mut self, failure: &Failure) -> bool {
        let mut again = self.judge_again(failure);
        if let Err(Error::Interrupted) = again {
            again = interrupt::despite(|| self.judge_again(failure));
        }
        matches!(again, Ok(Judgement::Fail(again)) if again.is_like(failure))
    }

    /// Each step that keeps a time-limit failure costs the whole limit. An endless loop fails
    /// under a much shorter limit too, so that is tried first.
    fn shrink_slow(&mut self, finding: &mut Finding) -> Result<()> {
        for rigor in [Rigor::Hasty, Rigor::Patient] {
            let small = self.shrink(finding, rigor, Budget::FOR_TIME_LIMIT);
            if small.input == finding.failure.input {
                break;
            }
            if rigor == Rigor::Patient && interrupt::requested() {
                // It broke a longer limit than the real one, so it needs no second run.
                finding.failure = small;
                break;
            }
            let again = self.referee.judge(&small.input, None, Rigor::Strict)?.failure();
            if let Some(again) = again.filter(|again| again.is_like(&small)) {
                finding.failure = again;
                break;
            }
        }
        Ok(())
    }

    fn shrink(&mut self, finding: &mut Finding, rigor: Rigor, budget: Budget) -> Failure {
        let Self { matchup, referee, goal, reporter } = self;
        let judge = &mut |input: &[u8]| {
            // An input that breaks the reference or the checker is just not a step to take.
            (!referee.is_worn_out())
                .then(|| referee.judge(input, None, rigor).unwrap_or(Judgement::Invalid))
        };
        let on_progress = &mut |bytes, calls| reporter.report(&Event::Shrinking { bytes, calls });
        let mut driver = Driver::new(finding.failure.clone(), budget, judge, on_progress);
        if *goal == Goal::AnyFailure {
            driver.allow_other_kinds();
        }
        matchup.subject.shrink(&mut driver);
        finding.shrink_calls += driver.calls();
        finding.cut_short = driver.is_spent();
        let end = driver.finish();
        (finding.generated, finding.remarks) = (end.generated, end.remarks);
        finding.is_inferred = end.is_inferred;
        if !end.best.is_like(&finding.failure) {
            let first = finding.failure.verdict;
            finding.remarks.push(format!(
                "The first failure was another ({first}); --keep-going reports each kind."
            ));
        }
        end.best
    }

    /// The failure as fresh runs give it, or `flaky` if they disagree.
    fn confirm(&mut self, failure: &Failure) -> Result<Failure> {
        let started = Instant::now();
        let mut confirmed = failure.clone();
        for _ in 0..CONFIRMING_RUNS {
            let other = match self.judge_again(failure)? {
                // The first panic has left something broken behind, such as a poisoned lock.
                Judgement::Fail(again)
                    if self.matchup.in_process.is_some()
                        && again.verdict == failure.verdict
                        && !again.is_like(failure) =>
                {
                    format!("a panic at {}", again.site)
                }
                Judgement::Fail(again) if again.verdict == failure.verdict => {
                    confirmed = *again;
                    if started.elapsed() > CONFIRMING_TIME {
                        break;
                    }
                    continue;
                }
                // Which limit an endless loop meets first is up to the machine.
                Judgement::Fail(again)
                    if again.verdict.is_limit() && failure.verdict.is_limit() =>
                {
                    break;
                }
                Judgement::Fail(again) => again.verdict.to_string(),
                Judgement::Pass(_) => "a pass".into(),
                Judgement::Invalid | Judgement::Unjudged => break,
            };
            let note = format!("Runs on this input disagree: {}, then {other}.", failure.verdict);
            confirmed.notes.insert(0, note);
            confirmed.verdict = Verdict::Flaky;
            break;
        }
        Ok(confirmed)
    }
}
