//! The verdicts that a problem claims a solution will get from its tests, such as "wrong answer on some test".

use crate::verdict::Verdict;
use globset::GlobMatcher;
use itertools::Itertools;
use std::path::Path;

/// A set of the results that contest judges tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks(u8);

impl Marks {
    pub const AC: Self = Self(1);
    pub const TLE: Self = Self(4);
    pub const ANY: Self = Self(15);
    const NAMES: [&str; 4] = ["AC", "WA", "TLE", "RTE"];

    /// The error holds the first name that is not AC, WA, TLE or RTE.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, &'a str> {
        let bit = |name| Self::NAMES.iter().position(|&it| it == name).ok_or(name);
        names.into_iter().try_fold(Self(0), |all, name| Ok(Self(all.0 | 1 << bit(name)?)))
    }

    fn of_words(words: &str) -> Self {
        Self::named(words.split(' ')).expect("the names are marks")
    }

    /// The marks that a judge might give for a verdict. Too much output may get any failing mark,
    /// since some judges cut the run off and some let it go on.
    fn of(verdict: Option<Verdict>) -> Self {
        Self::of_words(match verdict {
            None => "AC",
            Some(Verdict::WrongAnswer) => "WA",
            Some(Verdict::TimeLimit) => "TLE",
            Some(Verdict::RuntimeError | Verdict::MemoryLimit) => "RTE",
            Some(Verdict::OutputLimit | Verdict::Flaky) => "WA TLE RTE",
        })
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn words(self) -> String {
        let own = Self::NAMES.iter().enumerate().filter(|it| self.0 >> it.0 & 1 == 1);
        own.map(|it| *it.1).join(" or ")
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// The rule applies to the tests that match this pattern or lie in a folder that does. `None` means all tests.
    pub tests: Option<GlobMatcher>,
    /// Every test gives one of these.
    pub permitted: Marks,
    /// Some test gives one of these.
    pub required: Marks,
    /// The checker says this on some test.
    pub message: Option<String>,
}

impl Rule {
    pub const ANY: Self =
        Self { tests: None, permitted: Marks::ANY, required: Marks::ANY, message: None };

    /// The rule that goes with the name of a folder of submissions. The legacy format permits more.
    pub fn of_folder(name: &str, is_legacy: bool) -> Option<Self> {
        let (permitted, required) = match name {
            "accepted" => ("AC", "AC WA TLE RTE"),
            "rejected" => ("AC WA TLE RTE", "WA TLE RTE"),
            "wrong_answer" => ("AC WA", "WA"),
            "time_limit_exceeded" if is_legacy => ("AC WA TLE", "TLE"),
            "time_limit_exceeded" => ("AC TLE", "TLE"),
            "run_time_error" | "runtime_error" if is_legacy => ("AC WA TLE RTE", "RTE"),
            "run_time_error" => ("AC RTE", "RTE"),
            "brute_force" => ("AC TLE RTE", "TLE RTE"),
            _ => return None,
        };
        let [permitted, required] = [permitted, required].map(Marks::of_words);
        Some(Self { permitted, required, ..Self::ANY })
    }

    fn results<'a>(&'a self, results: &'a [TestResult]) -> impl Iterator<Item = &'a TestResult> {
        results.iter().filter(|it| self.tests.as_ref().is_none_or(|own| is_matched(own, &it.test)))
    }

    fn breach<'a>(&'a self, results: &'a [TestResult]) -> Option<&'a TestResult> {
        self.results(results).find(|it| !Marks::of(it.verdict).meets(self.permitted))
    }

    fn lack(&self, results: &[TestResult]) -> Option<String> {
        let place = self.tests.as_ref().map(|it| format!(" of {}", it.glob())).unwrap_or_default();
        let gives = |it: &TestResult| Marks::of(it.verdict).meets(self.required);
        if self.required != Marks::ANY && !self.results(results).any(gives) {
            return Some(format!("no test{place} gives {}", self.required.words()));
        }
        // A checker's message is only kept with a failure.
        let failures = Vec::from_iter(self.results(results).filter(|it| it.verdict.is_some()));
        let message = self.message.as_ref().filter(|_| !failures.is_empty())?;
        (!failures.iter().any(|it| it.notes.contains(message)))
            .then(|| format!("no test{place} has the message {message:?}"))
    }
}

/// Whether a pattern matches a name or one of the folders above it.
pub fn is_matched(pattern: &GlobMatcher, name: &str) -> bool {
    Path::new(name).ancestors().any(|it| it != Path::new("") && pattern.is_match(it))
}

/// What one test gave.
#[derive(Clone, Debug)]
pub struct TestResult {
    pub test: String,
    /// `None` for a pass.
    pub verdict: Option<Verdict>,
    pub notes: String,
}

#[derive(Clone, Debug, Default)]
pub struct Claim {
    /// The word for it in reports, such as `wrong_answer`.
    pub name: String,
    pub rules: Vec<Rule>,
    /// The solution should pass only some groups of a scored problem, so a search stays within those groups.
    pub is_partial: bool,
    /// Testing stops at the first test that gives the required verdict, as in the legacy format.
    pub is_settled_early: bool,
    /// The time limit is derived from this solution's runs, on the tests where it must not time out.
    pub sets_time_limit: bool,
}

impl Claim {
    pub fn plain(is_rejected: bool) -> Self {
        let name = if is_rejected { "rejected" } else { "accepted" };
        let rules = Vec::from_iter(Rule::of_folder(name, true));
        Self { name: name.into(), rules, is_settled_early: true, ..Self::default() }
    }

    pub fn is_accepted(&self) -> bool {
        self.rules.iter().any(|it| it.tests.is_none() && it.permitted == Marks::AC)
    }

    pub fn is_rejected(&self) -> bool {
        !self.is_partial && self.rules.iter().any(|it| !it.required.meets(Marks::AC))
    }

    pub fn is_too_slow(&self) -> bool {
        self.is_rejected() && self.rules.iter().any(|it| it.required == Marks::TLE)
    }

    pub fn must_be_quick_on(&self, test: &str) -> bool {
        let verdict = Some(Verdict::TimeLimit);
        self.forbids(&TestResult { test: test.into(), verdict, notes: String::new() })
    }

    fn forbids(&self, result: &TestResult) -> bool {
        self.rules.iter().any(|it| it.breach(std::slice::from_ref(result)).is_some())
    }

    /// Whether the remaining tests can be skipped. Each further time-out would cost the whole limit.
    pub fn is_settled_by(&self, results: &[TestResult]) -> bool {
        let Some(latest) = results.last().and_then(|it| it.verdict) else { return false };
        let may_end = !self.is_partial && (self.is_settled_early || latest == Verdict::TimeLimit);
        results.last().is_some_and(|it| self.forbids(it))
            || (may_end && self.rules.iter().all(|it| it.lack(results).is_none()))
    }

    /// Says how the results contradict the claim, if they do.
    pub fn objection(&self, results: &[TestResult]) -> Option<String> {
        let breach = self.rules.iter().find_map(|rule| {
            let result = rule.breach(results)?;
            let (mark, permitted) = (Marks::of(result.verdict).words(), rule.permitted.words());
            Some(format!("{} gives {mark}, where only {permitted} is permitted", result.test))
        });
        breach.or_else(|| self.rules.iter().find_map(|it| it.lack(results)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{MemoryLimit, TimeLimit, WrongAnswer};

    fn results(verdicts: &[Option<Verdict>]) -> Vec<TestResult> {
        let result = |(at, &verdict)| TestResult {
            test: format!("secret/{at}/a"),
            verdict,
            notes: "too low".into(),
        };
        verdicts.iter().enumerate().map(result).collect()
    }

    fn claim(folder: &str, is_legacy: bool) -> Claim {
        let rules = Vec::from_iter(Rule::of_folder(folder, is_legacy));
        Claim { rules, is_settled_early: is_legacy, ..Claim::default() }
    }

    #[test]
    fn the_two_formats_permit_different_verdicts_beside_the_required_one() {
        let both = results(&[None, Some(WrongAnswer), Some(TimeLimit)]);
        assert_eq!(claim("time_limit_exceeded", true).objection(&both), None);
        let objection = claim("time_limit_exceeded", false).objection(&both).unwrap();
        assert_eq!(objection, "secret/1/a gives WA, where only AC or TLE is permitted");
        assert_eq!(claim("run_time_error", false).objection(&results(&[Some(MemoryLimit)])), None);
        assert_eq!(claim("wrong_answer", true).objection(&both[..1]).unwrap(), "no test gives WA");
    }

    #[test]
    fn only_the_legacy_format_stops_at_the_first_wrong_answer() {
        let wrong = results(&[None, Some(WrongAnswer)]);
        assert_eq!(
            [true, false].map(|it| claim("wrong_answer", it).is_settled_by(&wrong)),
            [true, false]
        );
        assert!(!claim("time_limit_exceeded", true).is_settled_by(&wrong));
        assert!(claim("accepted", false).is_settled_by(&wrong));
    }

    #[test]
    fn a_rule_may_be_for_a_group_and_ask_for_a_message() {
        let objection = |pattern: &str, message: &str| {
            let tests = Some(globset::Glob::new(pattern).unwrap().compile_matcher());
            let rule = Rule {
                tests,
                message: Some(message.into()),
                ..Rule::of_folder("rejected", false).unwrap()
            };
            Claim { rules: vec![rule], ..Claim::default() }
                .objection(&results(&[None, Some(WrongAnswer)]))
        };
        assert_eq!(objection("secret/1", "low"), None);
        assert!(objection("secret/0", "low").unwrap().starts_with("no test of secret/0 gives WA"));
        assert!(objection("secret", "high").unwrap().contains("message"));
    }
}
