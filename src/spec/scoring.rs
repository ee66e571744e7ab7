//! Computes a solution's score on a scored problem from its results on the tests.

use super::claim::{Claim, TestResult};
use std::collections::BTreeMap;
use std::path::Path;

/// Scores that differ by less than this are equal. A sum of fractions is not exact.
const TOLERANCE: f64 = 1e-6;

#[derive(Debug)]
pub struct Scoring {
    pub root: ScoredGroup,
    /// The full score, if the problem has one.
    pub best: Option<f64>,
}

#[derive(Debug, Default)]
pub struct ScoredGroup {
    pub name: String,
    pub parts: Vec<Part>,
    pub aggregation: Aggregation,
    /// The score of a test that passes, unless the output validator gives another.
    pub accept_score: f64,
    pub reject_score: f64,
    /// The parts after a rejected one do not count.
    pub stops_at_rejection: bool,
    pub is_always_accepted: bool,
    pub needs_only_one_accepted: bool,
    /// The group scores nothing unless all tests in these groups pass.
    pub required: Vec<String>,
}

#[derive(Debug)]
pub enum Part {
    Test(String),
    Group(ScoredGroup),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group gets `accept_score` if all its parts pass.
    PassFail,
}

impl Aggregation {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "sum" => Self::Sum,
            "avg" => Self::Average,
            "min" => Self::Min,
            "max" => Self::Max,
            "pass-fail" => Self::PassFail,
            _ => return None,
        })
    }
}

/// Grades groups from a solution's results. A test without a result counts as rejected.
struct Grader<'a> {
    results: BTreeMap<&'a str, &'a TestResult>,
    /// For each group that is done, whether it is accepted and what it scores.
    graded: BTreeMap<&'a str, (bool, f64)>,
}

impl<'a> Grader<'a> {
    fn has_passed(&self, group: &str) -> bool {
        // The samples get no score, so they are not among the graded groups.
        let mut tests = self.results.values().filter(|it| Path::new(&it.test).starts_with(group));
        self.graded.get(group).map_or_else(|| tests.all(|it| it.verdict.is_none()), |it| it.0)
    }

    fn grade_test(&self, test: &str, group: &ScoredGroup) -> (bool, f64) {
        match self.results.get(test) {
            Some(TestResult { verdict: None, feedback, .. }) => {
                let usual = group.accept_score * feedback.multiplier.unwrap_or(1.0);
                (true, feedback.score.unwrap_or(usual))
            }
            _ => (false, group.reject_score),
        }
    }

    fn grade(&mut self, group: &'a ScoredGroup) -> (bool, f64) {
        let mut grades = Vec::new();
        for part in &group.parts {
            let grade = match part {
                Part::Test(test) => self.grade_test(test, group),
                Part::Group(inner) => self.grade(inner),
            };
            grades.push(grade);
            if group.stops_at_rejection && !grade.0 {
                break;
            }
        }
        let (accepted, scores) =
            (grades.iter().filter(|it| it.0).count(), grades.iter().map(|it| it.1));
        let is_accepted = accepted == grades.len()
            || group.is_always_accepted
            || (group.needs_only_one_accepted && accepted > 0);
        let score = match group.aggregation {
            Aggregation::Sum => scores.reduce(|all, it| all + it),
            Aggregation::Average => {
                scores.reduce(|all, it| all + it).map(|it| it / grades.len() as f64)
            }
            Aggregation::Min => scores.reduce(f64::min),
            Aggregation::Max => scores.reduce(f64::max),
            Aggregation::PassFail => is_accepted.then_some(group.accept_score),
        };
        let is_run = group.required.iter().all(|it| self.has_passed(it));
        let grade = if is_run { (is_accepted, score.unwrap_or(0.0)) } else { (false, 0.0) };
        self.graded.insert(&group.name, grade);
        grade
    }
}

impl ScoredGroup {
    /// The innermost group that holds a test.
    fn group_of(&self, test: &str) -> &Self {
        let inner = self.parts.iter().find_map(|part| match part {
            Part::Group(inner) if Path::new(test).starts_with(&inner.name) => Some(inner),
            _ => None,
        });
        inner.map_or(self, |it| it.group_of(test))
    }
}

impl Scoring {
    /// The score of each group, by its name.
    fn scores<'a>(&'a self, results: &'a [TestResult]) -> BTreeMap<&'a str, f64> {
        let results = results.iter().map(|it| (it.test.as_str(), it)).collect();
        let mut grader = Grader { results, graded: BTreeMap::new() };
        grader.grade(&self.root);
        grader.graded.into_iter().map(|(name, (_, score))| (name, score)).collect()
    }

    pub fn score(&self, results: &[TestResult]) -> f64 {
        self.scores(results)[self.root.name.as_str()]
    }

    /// `None` if the problem has no full score.
    pub fn is_full(&self, results: &[TestResult]) -> Option<bool> {
        self.best.map(|best| (self.score(results) - best).abs() < TOLERANCE)
    }

    /// Whether a test can still add to the score after another test of its group has failed.
    pub fn counts_after_failure(&self, test: &str) -> bool {
        !self.root.group_of(test).stops_at_rejection
    }

    /// Says which score is not the one that the claim states, if there is one.
    pub fn objection(&self, claim: &Claim, results: &[TestResult]) -> Option<String> {
        let scores = self.scores(results);
        claim.rules.iter().find_map(|rule| {
            let [least, most] = rule.score?;
            let is_meant = |name: &str| {
                rule.tests.as_ref().map_or(name == self.root.name, |it| it.is_match(name))
            };
            let allowed = least - TOLERANCE..=most + TOLERANCE;
            let (name, score) =
                scores.iter().find(|(name, score)| is_meant(name) && !allowed.contains(*score))?;
            let place = rule.tests.as_ref().map(|_| format!(" in {name}")).unwrap_or_default();
            let stated =
                if least == most { least.to_string() } else { format!("{least} to {most}") };
            Some(format!("it scores {}{place}, and not {stated}", (score * 1e6).round() / 1e6))
        })
    }
}
