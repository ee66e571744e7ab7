//! Looks for a simple condition that every failing input meets, and few passing ones do.

mod facts;

use super::pool::{Case, Pool};
use super::subject::Subject;
use crate::diagnosis::Condition;
use facts::{Facts, facts_of};
use itertools::Itertools;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_format::Format;

/// A condition is believed only with this many passing inputs that do not meet it.
const MIN_PASSING: usize = 30;
/// With fewer failing inputs, only a condition that no passing input meets is believed.
const MIN_FAILING: usize = 12;
/// At least this share of the inputs that meet it must fail, and at most this share of the passing
/// inputs may meet it.
const MIN_PRECISION: f64 = 0.6;
const MAX_SHARE_OF_PASSING: f64 = 0.2;
/// Two claims together need more evidence, since one of the many pairs may fit by chance.
const HIGH_PRECISION: f64 = 0.9;
const MIN_FAILING_FOR_PAIR: usize = 30;
/// How often, and for how long, inputs are tried that might refute a condition.
const MAX_CHALLENGES: usize = 3;
const TIME_FOR_CHALLENGE: Duration = Duration::from_millis(250);
/// A bound is taken from the failing inputs only if this many of them are right at it.
const MIN_AT_BOUND: usize = 3;

/// The bounds at which programs break, each with its name.
const LIMITS: [(i128, &str); 5] = [
    (1 << 63, "2^63"),
    (1 << 53, "2^53"),
    (1 << 32, "2^32"),
    (1 << 31, "2^31"),
    (1_000_000_000, "10^9"),
];

/// A claim about one fact of an input.
struct Claim {
    text: String,
    fact: String,
    holds: Box<dyn Fn(i128) -> bool + Sync>,
}

impl Claim {
    fn is_true_of(&self, facts: &Facts) -> bool {
        facts.get(&self.fact).is_some_and(|&it| (self.holds)(it))
    }
}

/// The claims about a fact that are true of all these values, the most telling first.
fn claims(fact: &facts::Fact, values: &[i128]) -> Vec<Claim> {
    let Some((&least, &most)) = values.iter().minmax().into_option() else { return Vec::new() };
    let (name, mut claims) = (&fact.name, Vec::new());
    let mut add = |text: String, holds: Box<dyn Fn(i128) -> bool + Sync>| {
        claims.push(Claim { text, fact: name.clone(), holds })
    };
    if let Some(opposite) = &fact.opposite {
        if least == most {
            add(
                if least == 1 { name.clone() } else { opposite.clone() },
                Box::new(move |it| it == least),
            );
        }
        return claims;
    }
    let is_firm = |bound| values.iter().filter(|&&it| it == bound).count() >= MIN_AT_BOUND;
    if least == most {
        add(format!("{name} is {least}"), Box::new(move |it| it == least));
        return claims;
    }
    if let Some(&(limit, power)) = LIMITS.iter().find(|it| it.0 <= least) {
        let word = if limit == least { "at least" } else { "over" };
        add(format!("{name} is {word} {power}"), Box::new(move |it| it >= limit));
    }
    if most < 0 {
        add(format!("{name} is negative"), Box::new(|it| it < 0));
    }
    if is_firm(most) {
        add(format!("{name} is at most {most}"), Box::new(move |it| it <= most));
    }
    if is_firm(least) {
        add(format!("{name} is at least {least}"), Box::new(move |it| it >= least));
    }
    let parity = least.rem_euclid(2);
    if values.iter().all(|it| it.rem_euclid(2) == parity) && values.iter().unique().count() >= 4 {
        add(
            format!("{name} is {}", if parity == 0 { "even" } else { "odd" }),
            Box::new(move |it| it.rem_euclid(2) == parity),
        );
    }
    claims
}

/// Finds a condition, and then tries inputs that do not meet it, in case one of them fails too.
/// `cases` are the pool's cases so far, with the answers that tracing has added.
pub fn find(subject: &Subject<'_>, pool: &Pool, mut cases: Vec<Case>) -> Result<Option<Condition>> {
    let Some(formatted) = subject.format.as_ref().filter(|_| subject.has_sure_failures()) else {
        return Ok(None);
    };
    let (format, mut seen) = (&formatted.format, cases.len());
    for _ in 0..MAX_CHALLENGES {
        let Some((condition, claims)) = separate(format, &cases) else { break };
        let is_outside = |input: &[u8]| {
            facts_of(format, input, None)
                .is_some_and(|(_, facts)| !claims.iter().all(|it| it.is_true_of(&facts)))
        };
        pool.grow_towards(subject, TIME_FOR_CHALLENGE, &is_outside)?;
        let new = pool.cases_from(seen);
        seen += new.len();
        cases.extend(new.into_iter().filter(|it| it.fails));
        if let Some((same, _)) = separate(format, &cases).filter(|it| it.0.text == condition.text) {
            return Ok(Some(same));
        }
    }
    Ok(None)
}

/// The best condition for these cases, and its claims. The first case is the one that is diagnosed.
fn separate(format: &Format, cases: &[Case]) -> Option<(Condition, Vec<Claim>)> {
    let facts = |case: &Case| facts_of(format, &case.input, case.answer.as_deref());
    // Without its answer, a passing case would seem not to meet any claim about the answer.
    let passing_have_answers = cases.iter().any(|it| !it.fails && it.answer.is_some());
    let passing =
        cases.iter().filter(|it| !it.fails && it.answer.is_some() == passing_have_answers);
    let passing = Vec::from_iter(passing.filter_map(facts).map(|it| it.1));
    let failing =
        Vec::from_iter(cases.iter().filter(|it| it.fails).filter_map(facts).map(|it| it.1));
    let first = cases.first()?;
    let (names, _) =
        facts_of(format, &first.input, first.answer.as_deref().filter(|_| passing_have_answers))?;
    let of_fact = |fact: &facts::Fact| {
        let values: Option<Vec<_>> = failing.iter().map(|it| it.get(&fact.name).copied()).collect();
        claims(fact, &values.unwrap_or_default())
    };
    let claims = Vec::from_iter(names.iter().flat_map(of_fact));
    let met = Vec::from_iter(
        claims.iter().map(|claim| Vec::from_iter(passing.iter().map(|it| claim.is_true_of(it)))),
    );
    let with_condition = |chosen: Vec<usize>| {
        let within = (0..passing.len()).filter(|&at| chosen.iter().all(|&it| met[it][at])).count();
        let text = chosen.iter().map(|&it| &claims[it].text).join(" and ");
        let passing_outside = passing.len() - within;
        (
            Condition { text, failing: failing.len(), passing_within: within, passing_outside },
            chosen,
        )
    };
    let best = |count, precision| {
        let all = (0..claims.len()).combinations(count).map(with_condition);
        all.min_by_key(|it| it.0.passing_within).filter(|it| is_believed(&it.0, precision))
    };
    let pair = || best(2, HIGH_PRECISION).filter(|_| failing.len() >= MIN_FAILING_FOR_PAIR);
    let (condition, chosen) =
        best(1, HIGH_PRECISION).or_else(pair).or_else(|| best(1, MIN_PRECISION))?;
    let claims = claims.into_iter().enumerate().filter(|it| chosen.contains(&it.0)).map(|it| it.1);
    Some((condition, claims.collect()))
}

fn is_believed(
    &Condition { failing, passing_within, passing_outside, .. }: &Condition,
    precision: f64,
) -> bool {
    passing_outside >= MIN_PASSING
        && (failing >= MIN_FAILING || passing_within == 0)
        && failing as f64 >= precision * (failing + passing_within) as f64
        && passing_within as f64 <= MAX_SHARE_OF_PASSING * (passing_within + passing_outside) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;
    use twinfall_core::choice::Choices;

    /// The condition for a program that fails on the lists for which `fails` is true.
    fn condition(scale: i64, fails: impl Fn(&[i64]) -> bool) -> Option<String> {
        let format = Format::parse_unbounded("N\nA[N]\n").unwrap();
        let case = |index| {
            let choices = &mut Choices::seeded(1, index);
            let list = Vec::from_iter(
                (0..choices.between(1..=5)).map(|_| (choices.below(19) as i64 - 9) * scale),
            );
            let input = Arc::new(format!("{}\n{}\n", list.len(), list.iter().join(" ")).into());
            Case { input, fails: fails(&list), answer: None, may_be_invalid: false }
        };
        let cases = (0..900).map(case).sorted_by_key(|it| !it.fails).collect_vec();
        separate(&format, &cases).map(|it| it.0.text)
    }

    #[test]
    fn the_condition_that_separates_the_failures_is_found() {
        assert_eq!(condition(1, |it| it.len() == 1).unwrap(), "N is 1");
        assert_eq!(
            condition(1, |it| it.iter().all(|&it| it < 0)).unwrap(),
            "the largest A is negative"
        );
        assert_eq!(condition(1, |it| it.contains(&0)).unwrap(), "some A is 0");
        let overflows = |it: &[i64]| it.iter().sum::<i64>() > i32::MAX.into();
        assert_eq!(condition(170_000_000, overflows).unwrap(), "the sum of A is over 2^31");
        let both = condition(1, |it| it.len() == 2 && it[1] < 0);
        assert_eq!(both.unwrap(), "N is 2 and the last A is negative");
    }

    #[test]
    fn failures_without_a_pattern_get_no_condition() {
        for modulus in [3, 7, 31] {
            let hash = |list: &[i64]| blake3::hash(format!("{list:?}").as_bytes()).as_bytes()[0];
            assert_eq!(condition(1, |it| hash(it) % modulus == 0), None);
        }
    }
}
