//! The verdicts that a problem claims a solution will get from its tests, such as "wrong answer on some test".

use crate::oracles::kattis::Feedback;
use crate::verdict::Verdict;
use globset::GlobMatcher;
use itertools::Itertools;
use std::path::Path;

/// A set of the results that contest judges tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks(u8);

impl Marks {
    pub const AC: Self = Self(1);
    pub const WA: Self = Self(2);
    pub const TLE: Self = Self(4);
    pub const RTE: Self = Self(8);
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

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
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
    /// The least and the greatest score that each group which `tests` matches may get. Without
    /// `tests`, it is the solution's score.
    pub score: Option<[f64; 2]>,
    /// A time limit that the problem does not state is derived from the runs on this rule's tests.
    pub sets_time_limit: bool,
    /// The problem says that those runs must have no bearing on the time limit.
    pub is_exempt_from_timing: bool,
    /// The slowest run on this rule's tests should be well over the time limit.
    pub bounds_time_limit: bool,
}

impl Rule {
    pub const ANY: Self = Self {
        tests: None,
        permitted: Marks::ANY,
        required: Marks::ANY,
        message: None,
        score: None,
        sets_time_limit: false,
        is_exempt_from_timing: false,
        bounds_time_limit: false,
    };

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
        let sets_time_limit =
            if is_legacy { name == "accepted" } else { !permitted.meets(Marks::TLE) };
        let bounds_time_limit = required == Marks::TLE;
        Some(Self { permitted, required, sets_time_limit, bounds_time_limit, ..Self::ANY })
    }

    pub fn applies_to(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|own| is_matched(own, test))
    }

    fn results<'a>(&'a self, results: &'a [TestResult]) -> impl Iterator<Item = &'a TestResult> {
        results.iter().filter(|it| self.applies_to(&it.test))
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
        let message = self.message.as_ref()?;
        (!self.results(results).any(|it| it.feedback.message.contains(message)))
            .then(|| format!("no test{place} has the message {message:?}"))
    }
}

/// Whether a pattern matches a name or one of the folders above it.
pub fn is_matched(pattern: &GlobMatcher, name: &str) -> bool {
    Path::new(name).ancestors().any(|it| it != Path::new("") && pattern.is_match(it))
}

/// What one test gave.
#[derive(Clone, Debug, Default)]
pub struct TestResult {
    pub test: String,
    /// `None` for a pass.
    pub verdict: Option<Verdict>,
    /// Empty unless the claim [needs it](Claim::needs_feedback).
    pub feedback: Feedback,
    /// CPU time. For a time-out it is at least the limit.
    pub seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Claim {
    /// The word for it in reports, such as `wrong_answer`.
    pub name: String,
    pub rules: Vec<Rule>,
    /// The solution should pass only some groups of a scored problem, so a search stays within those groups.
    pub is_partial: bool,
    /// The solution should get some points, but not all.
    pub must_score_partly: bool,
    /// Testing stops at the first test that gives the required verdict, as in the legacy format.
    pub is_settled_early: bool,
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
        self.rules.iter().any(|it| it.applies_to(test) && !it.permitted.meets(Marks::TLE))
    }

    pub fn sets_time_limit(&self) -> bool {
        self.rules.iter().any(|it| it.sets_time_limit)
    }

    pub fn sets_time_limit_on(&self, test: &str) -> bool {
        self.rules.iter().any(|it| it.sets_time_limit && it.applies_to(test))
    }

    /// Whether the solution must not time out on a test, and all rules that say so are exempt from timing.
    pub fn is_exempt_from_timing_on(&self, test: &str) -> bool {
        let mut strict =
            self.rules.iter().filter(|it| it.applies_to(test) && !it.permitted.meets(Marks::TLE));
        self.must_be_quick_on(test) && strict.all(|it| it.is_exempt_from_timing)
    }

    pub fn states_score(&self) -> bool {
        self.rules.iter().any(|it| it.score.is_some())
    }

    /// Whether the claim depends on what the output validator writes besides its verdict.
    pub fn needs_feedback(&self) -> bool {
        self.is_partial || self.states_score() || self.rules.iter().any(|it| it.message.is_some())
    }

    /// Whether a test could give what the results so far lack, such as a required verdict.
    pub fn awaits(&self, test: &str, results: &[TestResult]) -> bool {
        self.rules.iter().any(|it| it.applies_to(test) && it.lack(results).is_some())
    }

    /// Whether a test could give a verdict that is not permitted.
    pub fn restricts(&self, test: &str) -> bool {
        self.rules.iter().any(|it| it.applies_to(test) && it.permitted != Marks::ANY)
    }

    /// Says which test gives a verdict that is not permitted, if one does.
    pub fn breach(&self, results: &[TestResult]) -> Option<String> {
        self.rules.iter().find_map(|rule| {
            let result = rule.breach(results)?;
            let (mark, permitted) = (Marks::of(result.verdict).words(), rule.permitted.words());
            Some(format!("{} gives {mark}, where only {permitted} is permitted", result.test))
        })
    }

    /// Says which required verdict or message no test gives, if there is one.
    pub fn lack(&self, results: &[TestResult]) -> Option<String> {
        self.rules.iter().find_map(|it| it.lack(results))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{MemoryLimit, TimeLimit, WrongAnswer};

    fn results(verdicts: &[Option<Verdict>]) -> Vec<TestResult> {
        let result = |(at, &verdict): (usize, &Option<Verdict>)| {
            let message = if verdict.is_some() { "too low" } else { "fine" }.into();
            let feedback = Feedback { message, ..Feedback::default() };
            TestResult { test: format!("secret/{at}/a"), verdict, feedback, seconds: 0.0 }
        };
        verdicts.iter().enumerate().map(result).collect()
    }

    fn claim(folder: &str, is_legacy: bool) -> Claim {
        Claim { rules: Vec::from_iter(Rule::of_folder(folder, is_legacy)), ..Claim::default() }
    }

    #[test]
    fn the_two_formats_permit_different_verdicts_beside_the_required_one() {
        let both = results(&[None, Some(WrongAnswer), Some(TimeLimit)]);
        assert_eq!(claim("time_limit_exceeded", true).breach(&both), None);
        let objection = claim("time_limit_exceeded", false).breach(&both).unwrap();
        assert_eq!(objection, "secret/1/a gives WA, where only AC or TLE is permitted");
        assert_eq!(claim("run_time_error", false).lack(&results(&[Some(MemoryLimit)])), None);
        assert_eq!(claim("wrong_answer", true).lack(&both[..1]).unwrap(), "no test gives WA");
    }

    #[test]
    fn a_rule_may_be_for_a_group_and_ask_for_the_message_of_any_test() {
        let lack = |pattern: &str, message: &str, required| {
            let tests = Some(globset::Glob::new(pattern).unwrap().compile_matcher());
            let rule = Rule { tests, message: Some(message.into()), required, ..Rule::ANY };
            Claim { rules: vec![rule], ..Claim::default() }
                .lack(&results(&[None, Some(WrongAnswer)]))
        };
        assert_eq!(lack("secret/1", "low", Marks::WA), None);
        assert_eq!(lack("secret", "fine", Marks::WA), None);
        assert_eq!(lack("secret/0", "low", Marks::WA).unwrap(), "no test of secret/0 gives WA");
        assert!(lack("secret/0", "low", Marks::ANY).unwrap().contains("message"));
    }
}
