//! Runs a solution on a problem's own tests as a judge would, and holds the results to its claim.

use super::test_set::TestSet;
use crate::evaluator::Solution;
use crate::evidence::Outcome;
use crate::spec::claim::{Claim, TestResult};
use crate::spec::{ProblemSpec, Test};
use crate::verdict::Verdict;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_core::policy::Start;
use twinfall_exec::Limits;

/// The time limit for the runs that time the solutions, from which the problem's own limit is then
/// derived.
pub const MAX_TIMED_RUN: Duration = Duration::from_secs(60);

/// How one solution does on the tests.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The first test that it fails, with the verdict.
    pub failure: Option<(Test, Verdict)>,
    /// The groups of tests that a partial solution passes. A search expects it to be right within
    /// those. Empty for any other solution.
    pub groups: Vec<String>,
    /// The solution's longest CPU time on any test that it ran.
    pub seconds: f64,
    /// Its longest CPU time on the tests that a time limit is derived from.
    pub timed_seconds: f64,
    /// A solution that must time out has done so, but needs less than the judge's margin above the
    /// limit. This is its longest CPU time.
    pub seconds_within_margin: Option<f64>,
    /// The first test that it needs more than a derived limit for, and is exempt from timing on, with its CPU time.
    pub exempt_time_out: Option<(String, f64)>,
    /// How the tests go against its claim, if they do.
    pub objection: Option<String>,
    /// The objection might not stand if the tests that are left out could be run.
    pub is_unsure: bool,
}

impl Standing {
    /// Whether the tests let it through, wholly or in some groups.
    pub fn is_passed(&self) -> bool {
        self.failure.is_none() || !self.groups.is_empty()
    }

    pub fn outcome(&self) -> Outcome {
        match self.objection {
            None => Outcome::Pass,
            Some(_) if self.is_unsure => Outcome::Suspect,
            Some(_) => Outcome::Fail,
        }
    }
}

/// Which tests a solution runs on.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Those that the time limit is derived from.
    Timed,
    /// All that can go against its claim, except those after a time-out, which may each cost the whole limit.
    UntilTimeOut,
    /// All that can go against its claim.
    Whole,
}

fn with_time_limit(solution: &Solution, time: Duration) -> Solution {
    let with_sleep = Limits::new(time, 0).with_sleep;
    Solution { limits: Limits { time, with_sleep, ..solution.limits }, ..solution.clone() }
}

impl TestSet {
    /// Runs the tests in order, until the claim is settled. `report` hears the number of each. A
    /// test that the solution fails does not count if `is_excused` says so.
    pub fn run(
        &self,
        solution: &Solution,
        claim: &Claim,
        extent: Extent,
        has_derived_limit: bool,
        report: &dyn Fn(usize),
        is_excused: &dyn Fn(&Test) -> Result<bool>,
    ) -> Result<Standing> {
        let keeping = claim.needs_feedback().then(|| self.keeping_feedback()).transpose()?;
        let set = keeping.as_ref().unwrap_or(self);
        let (mut standing, mut results, mut failed_groups) =
            (Standing::default(), Vec::new(), BTreeSet::new());
        let mut known = BTreeMap::<_, TestResult>::new();
        for (number, test) in self.tests.iter().enumerate().filter(|it| !it.1.is_ignored) {
            let has_failed = match claim.is_partial {
                true => failed_groups.contains(&test.group),
                false => standing.failure.is_some(),
            };
            let is_wanted = match extent {
                Extent::Timed => claim.sets_time_limit_on(&test.name),
                _ => !has_failed || self.matters_after_failure(test, claim, &results, extent),
            };
            if !is_wanted {
                continue;
            }
            report(number);
            let key = self.identity(number);
            if !known.contains_key(&key) {
                let mut result = set.judge(number, solution, Start::Cold)?;
                let has_timed_out = result.verdict == Some(Verdict::TimeLimit);
                if has_timed_out && has_derived_limit && claim.is_exempt_from_timing_on(&test.name)
                {
                    // The limit was derived without this run, so it cannot be held against the run.
                    result =
                        set.judge(number, &with_time_limit(solution, MAX_TIMED_RUN), Start::Cold)?;
                    if result.verdict != Some(Verdict::TimeLimit) {
                        standing.exempt_time_out.get_or_insert((test.name.clone(), result.seconds));
                    }
                } else if has_timed_out && claim.must_be_quick_on(&test.name) {
                    result = set.judge(number, solution, Start::Alone)?;
                }
                known.insert(key.clone(), result);
            }
            let result = TestResult { test: test.name.clone(), ..known[&key].clone() };
            if result.verdict.is_some() && is_excused(test)? {
                continue;
            }
            standing.seconds = standing.seconds.max(result.seconds);
            if claim.sets_time_limit_on(&test.name) && result.verdict != Some(Verdict::TimeLimit) {
                standing.timed_seconds = standing.timed_seconds.max(result.seconds);
            }
            if let Some(verdict) = result.verdict {
                failed_groups.insert(test.group);
                standing.failure.get_or_insert((test.clone(), verdict));
            }
            standing.objection = claim.breach(std::slice::from_ref(&result));
            results.push(result);
            if standing.objection.is_some() {
                break;
            }
        }
        let mut objection = claim.lack(&results);
        objection = objection.or_else(|| self.spec.scoring.as_ref()?.objection(claim, &results));
        if claim.is_partial {
            let (groups, about_groups) = self.hold_to_groups(&failed_groups, &results);
            // After a breach, the remaining groups were not run.
            standing.groups = if standing.objection.is_none() { groups } else { Vec::new() };
            objection = objection.or(about_groups.filter(|_| claim.must_score_partly));
        }
        if standing.objection.is_none() {
            standing.is_unsure = self.spec.lacks_tests;
            standing.objection = objection;
        }
        if extent == Extent::Whole && standing.objection.is_none() {
            standing.seconds_within_margin =
                self.seconds_within_margin(solution, claim, &results)?;
        }
        Ok(standing)
    }

    /// Whether a test can still change what is said of a solution that has failed another.
    fn matters_after_failure(
        &self,
        test: &Test,
        claim: &Claim,
        results: &[TestResult],
        extent: Extent,
    ) -> bool {
        let has_timed_out = results.iter().any(|it| it.verdict == Some(Verdict::TimeLimit));
        let goes_on = !claim.is_settled_early && (extent == Extent::Whole || !has_timed_out);
        let may_add_to_score = self.spec.scoring.as_ref().is_some_and(|scoring| {
            scoring.counts_after_failure(&test.name)
                && (claim.states_score()
                    || (claim.must_score_partly && scoring.score(results) == 0.0))
        });
        claim.awaits(&test.name, results)
            || (goes_on && claim.restricts(&test.name))
            || may_add_to_score
    }

    /// Gives the groups that a partial solution is held to, and an objection if it passes all or none.
    fn hold_to_groups(
        &self,
        failed: &BTreeSet<usize>,
        results: &[TestResult],
    ) -> (Vec<String>, Option<String>) {
        let ProblemSpec { groups, scoring, .. } = &self.spec;
        let secret = self.tests.iter().map(|it| it.group).filter(|&it| !groups[it].is_sample());
        let secret = BTreeSet::from_iter(secret);
        let [failed, passed] = [true, false].map(|is_failed| {
            let own = secret.iter().filter(|it| failed.contains(it) == is_failed);
            own.map(|&it| &groups[it]).collect_vec()
        });
        // A passed group counts only if its validator arguments differ from those of every failed
        // group. Otherwise a search could not tell the two groups' inputs apart.
        let distinct = passed.iter().filter(|own| {
            failed.iter().all(|it| it.validator_arguments != own.validator_arguments)
        });
        let has_own_scores =
            results.iter().any(|it| it.feedback.score.or(it.feedback.multiplier).is_some());
        let is_full =
            scoring.as_ref().and_then(|it| it.is_full(results)).unwrap_or(!has_own_scores);
        let has_no_points = scoring.as_ref().is_none_or(|it| it.score(results) == 0.0);
        let objection = match (failed.len(), passed.len()) {
            (0, 1..) if is_full => Some("it passes every group"),
            (2.., 0) if has_no_points => Some("it passes no group"),
            _ => None,
        };
        (distinct.map(|it| it.name.clone()).collect(), objection.map(String::from))
    }

    /// Runs a solution that must time out with the limit raised by the judge's margin. Gives its
    /// longest time if it times out on no test then.
    fn seconds_within_margin(
        &self,
        solution: &Solution,
        claim: &Claim,
        results: &[TestResult],
    ) -> Result<Option<f64>> {
        let Some(margins) = self.spec.time_margins else { return Ok(None) };
        let patient = with_time_limit(solution, solution.limits.time.mul_f64(margins.above));
        let result_of = |test: &Test| results.iter().find(|it| it.test == test.name);
        'rules: for rule in claim.rules.iter().filter(|it| it.bounds_time_limit) {
            let tests = self.tests.iter().enumerate().filter(|(_, test)| {
                let may_be_slow =
                    result_of(test).is_none_or(|it| it.verdict == Some(Verdict::TimeLimit));
                rule.applies_to(&test.name) && !test.is_ignored && may_be_slow
            });
            let mut longest: f64 = 0.0;
            for (number, _) in tests.sorted_by_key(|it| result_of(it.1).is_none()) {
                let result = self.judge(number, &patient, Start::Cold)?;
                if result.verdict == Some(Verdict::TimeLimit) {
                    continue 'rules;
                }
                longest = longest.max(result.seconds);
            }
            return Ok(Some(longest));
        }
        Ok(None)
    }
}
