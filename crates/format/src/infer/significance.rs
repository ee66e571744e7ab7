//! Tells a problem's real rules from what a few samples have in common by coincidence.
//!
//! This is a randomization test. One variable's values are redrawn at random, and the less often a
//! rule survives that, the more support it gets.

use super::catalog;
use super::hypothesis::WithFewSamples::{AtLeastPossible, AtMostPossible};
use super::hypothesis::{ALL_STEPS, Prior, QUICK_STEPS, Rule, Test};
use super::learned::LearnedFormat;
use crate::interval::Interval;
use crate::number::Number::Int;
use crate::state::Table;
use crate::value::Value;
use twinfall_core::choice::Choices;
use twinfall_core::interrupt;

/// Values are redrawn in this many inputs, of about `MAX_REDRAWN_BYTES` in all.
const MAX_REDRAWN_INPUTS: usize = 24;
const MAX_REDRAWN_BYTES: usize = 30_000;
/// This many inputs, of about `MAX_READ_BYTES` in all, suggest rules and show whether a bound is
/// reached.
const MAX_READ_INPUTS: usize = 400;
const MAX_READ_BYTES: usize = 200_000;
/// How often one input's values are redrawn. The more often, the more support one input can give.
const REDRAWS: usize = 6;
const REDRAWS_OF_FEW_INPUTS: usize = 40;
const SHORT_BYTES: usize = 200;
const REDRAWN_ROWS: usize = 2000;
/// The support from one input that has many values, if the rule survives none of its redrawings.
const CERTAIN_SUPPORT: f64 = 8.0;
/// The support that a common rule needs.
const USUAL_SUPPORT: f64 = 2.0;
/// Samples that are written by hand are often sorted or distinct for no reason. So with few
/// samples, a rule needs this many times the support.
const FACTOR_FOR_FEW_INPUTS: f64 = 2.0;

/// With fewer inputs than this, the first generated cases obey a common rule that all inputs keep,
/// even if that may be coincidence.
pub const FEW_INPUTS: usize = 10;

struct Trial {
    rule: Rule,
    test: Test,
    /// The support that the rule still lacks, as the negative logarithm of a probability.
    lacking: f64,
    /// What `lacking` was before any value was redrawn.
    needed: f64,
}

impl Trial {
    /// Whether the samples may keep the rule because the statement says so. A rule that survived
    /// every redrawing has no support at all.
    fn is_possible(&self) -> bool {
        match self.rule.prior {
            _ if self.lacking <= 0.0 => true,
            _ if self.rule.with_few_samples == AtLeastPossible => true,
            Prior::Usual | Prior::Near(_) => self.lacking < self.needed,
            _ => self.needed.is_finite() && self.lacking * FACTOR_FOR_FEW_INPUTS <= self.needed,
        }
    }
}

/// Whether a rule is a bound with arithmetic in it, such as `a < N + b`. Hundreds of those are
/// proposed, so a few samples always keep some.
fn is_far_fetched(rule: &Rule) -> bool {
    matches!(rule.prior, Prior::Reached(_)) && rule.text.contains(['+', '-', '*', '/', '^', '('])
}

/// The indices of about `count` inputs that are spread over all sizes, and have about `most_bytes`
/// in all.
fn spread(inputs: &[(Table, usize)], count: usize, most_bytes: usize) -> Vec<usize> {
    let small =
        inputs.iter().take_while(|it| it.1 <= most_bytes / 4).count().max(1).min(inputs.len());
    let mut bytes = 0;
    let has_room = |&at: &usize| {
        bytes += inputs[at].1;
        at == 0 || bytes <= most_bytes
    };
    (0..small).step_by(small.div_ceil(count).max(1)).take_while(has_room).collect()
}

/// Two lists of the rules that hold in all inputs. The first has those that are unlikely to be
/// coincidence. The second also has common rules that may be coincidence, and is empty if there are
/// many inputs.
pub fn likely_rules(learned: &LearnedFormat, inputs: &mut [(Table, usize)]) -> [Vec<Rule>; 2] {
    let tried = spread(inputs, MAX_REDRAWN_INPUTS, MAX_REDRAWN_BYTES);
    let read = spread(inputs, MAX_READ_INPUTS, MAX_READ_BYTES);
    let rules = catalog::rules(learned, &Vec::from_iter(read.iter().map(|&it| &inputs[it].0)));
    let mut trials = Vec::new();
    let are_few = inputs.len() < FEW_INPUTS;
    let is_tried = |it: &Rule| match are_few {
        true if it.with_few_samples == AtLeastPossible => true,
        true if is_far_fetched(it) => false,
        _ => it.prior != Prior::Unlikely,
    };
    let rules = rules.into_iter().filter(is_tried);
    for rule in rules.take_while(|_| !interrupt::requested()) {
        // A graph rule is proposed once for each variable that could be its number of vertices. The
        // first that fits is the likeliest.
        let is_new = trials.iter().all(|it: &Trial| it.rule.text != rule.text);
        if is_new
            && let Some(test) = Test::of(&learned.schema, &rule)
            && tried.iter().all(|&it| test.holds(&mut inputs[it].0, QUICK_STEPS))
            && let Some(lacking) = needed_support(learned, &rule.prior, inputs, &read)
        {
            // Edges are seldom simple by coincidence, and a list is seldom a permutation.
            let is_shape = ["simple", "permutation"].iter().any(|it| rule.text.ends_with(it));
            let needed = lacking * if are_few && !is_shape { FACTOR_FOR_FEW_INPUTS } else { 1.0 };
            trials.push(Trial { rule, test, lacking: needed, needed });
        }
    }
    let weight = (inputs.len() as f64 / tried.len() as f64).min(8.0);
    for own in trials.chunk_by_mut(|a, b| a.rule.subject == b.rule.subject) {
        let var = learned.schema.names[own[0].rule.subject].var;
        let values = read.iter().flat_map(|&it| inputs[it].0.values[var].iter().take(REDRAWN_ROWS));
        let pool = Vec::from_iter(values.filter(|it| **it != Value::Absent).cloned());
        for &at in tried.iter().filter(|_| !pool.is_empty() && !interrupt::requested()) {
            let is_short = are_few && inputs[at].1 <= SHORT_BYTES;
            let redraws = if is_short { REDRAWS_OF_FEW_INPUTS } else { REDRAWS };
            redraw(learned, own, &mut inputs[at], &pool, (redraws, weight));
        }
    }
    let is_likely =
        |it: &Trial| it.lacking <= 0.0 && !(are_few && it.rule.with_few_samples == AtMostPossible);
    let likely = kept(learned, &trials, inputs, is_likely);
    match are_few {
        true => [likely, kept(learned, &trials, inputs, Trial::is_possible)],
        false => [likely, Vec::new()],
    }
}

/// The wanted rules that hold in all inputs and that no other rule implies, preceded by the rules
/// that they need.
fn kept(
    learned: &LearnedFormat,
    trials: &[Trial],
    inputs: &mut [(Table, usize)],
    is_wanted: impl Fn(&Trial) -> bool,
) -> Vec<Rule> {
    let (mut rules, mut implied) = (Vec::new(), Vec::new());
    // Stronger rules are listed later and checked first, because each one that holds saves checking
    // the weaker ones.
    for Trial { rule, test, .. } in trials.iter().rev().filter(|it| is_wanted(it)) {
        let holds = |input: &mut (Table, usize)| {
            !interrupt::requested() && test.holds(&mut input.0, ALL_STEPS)
        };
        if !implied.contains(&&rule.text) && inputs.iter_mut().all(holds) {
            implied.extend(&rule.implies);
            rules.push(rule.clone());
        }
    }
    // A few edges of a graph often make a polygon when they are read as points.
    let graphs =
        Vec::from_iter(rules.iter().filter(|it| !it.floor.is_empty()).map(|it| it.subject));
    rules.retain(|it| !(it.text.ends_with("polygon") && graphs.contains(&it.subject)));
    let needed = Vec::from_iter(rules.iter().flat_map(|it| &it.needs).cloned());
    let needed = trials.iter().map(|it| &it.rule).filter(|it| needed.contains(&it.text));
    let mut kept = LearnedFormat { rules: needed.cloned().collect(), ..learned.clone() };
    for rule in rules.iter().rev().filter(|it| !implied.contains(&&it.text)) {
        kept.add_rule(rule, std::iter::empty());
    }
    kept.rules
}

/// The support that a rule with this prior needs. `None` if the rule cannot be kept.
fn needed_support(
    learned: &LearnedFormat,
    prior: &Prior,
    inputs: &mut [(Table, usize)],
    read: &[usize],
) -> Option<f64> {
    let mut is_broken = |stricter: &str, times: usize| {
        let Some(test) = Test::new(&learned.schema, stricter) else { return false };
        let breaks = |&&it: &&usize| !test.holds(&mut inputs[it].0, 20 * QUICK_STEPS);
        read.iter().filter(breaks).nth(times - 1).is_some()
    };
    match prior {
        Prior::Assumed => Some(0.0),
        Prior::Near(stricter) if is_broken(stricter, 1) => Some(0.0),
        Prior::Near(_) | Prior::Usual => Some(USUAL_SUPPORT),
        Prior::Reached(stricter) if is_broken(stricter, read.len().div_ceil(4).min(3)) => Some(3.0),
        Prior::Reached(_) => Some(f64::INFINITY),
        Prior::Often(stricter) => {
            (read.len() >= 30 && is_broken(stricter, read.len() / 4)).then_some(3.0)
        }
        Prior::Unusual => Some(7.0),
        Prior::Rare => Some(14.0),
        Prior::Unlikely => Some(f64::INFINITY),
    }
}

/// A number from all of `range`, or a word of the same length with any letters of the pool.
fn uniform(
    like: &Value,
    range: &Interval,
    pool: &[Value],
    choices: &mut Choices<'_>,
) -> Option<Value> {
    if like.number().is_some() {
        let (low, high) = range.low.int().zip(range.high.int())?;
        return Some(Int(low.wrapping_add_unsigned(choices.draw(high.abs_diff(low)))).into());
    }
    let letter = |_| {
        let letters = pool[choices.below(pool.len())].letters();
        letters.get(choices.below(letters.len().max(1))).copied()
    };
    Some(Value::word(like.letters().iter().take(REDRAWN_ROWS).filter_map(letter).collect()))
}

/// Redraws one variable's values in one input. Each rule about that variable gains more support the
/// less often it survives.
fn redraw(
    learned: &LearnedFormat,
    trials: &mut [Trial],
    (table, bytes): &mut (Table, usize),
    pool: &[Value],
    (redraws, weight): (usize, f64),
) {
    let subject = trials[0].rule.subject;
    let (var, range) = (learned.schema.names[subject].var, &learned.domains[subject].range);
    let rows = table.values[var].len().min(REDRAWN_ROWS);
    let (own, choices) =
        (table.values[var][..rows].to_vec(), &mut Choices::seeded(subject as u64, *bytes as u64));
    let words: usize = own.iter().map(|it| it.letters().len().max(1)).sum();
    let mut support = vec![0.0f64; trials.len()];
    for is_uniform in [false, true] {
        let mut survivals = vec![0; trials.len()];
        for _ in 0..redraws {
            for (row, own) in own.iter().enumerate().filter(|it| *it.1 != Value::Absent) {
                let new = if is_uniform { uniform(own, range, pool, choices) } else { None };
                table.values[var][row] = new.unwrap_or_else(|| choices.pick(pool));
            }
            let is_open = |it: &Trial| it.lacking > 0.0 && it.lacking.is_finite();
            for (trial, count) in trials.iter().zip(&mut survivals).filter(|it| is_open(it.0)) {
                // A property of all rows is slow to check again on a large input, and is seldom
                // coincidence there. So it is counted as broken.
                let is_taken = trial.test.reads_all() && *bytes > MAX_REDRAWN_BYTES && rows > 100;
                *count += usize::from(!is_taken && trial.test.holds(table, QUICK_STEPS));
            }
        }
        for (support, count) in support.iter_mut().zip(survivals) {
            *support = support.max(match count {
                0 if words >= 16 => CERTAIN_SUPPORT,
                _ if count == redraws => 0.0,
                _ => -((count as f64 + 0.5) / (redraws as f64 + 0.5)).ln(),
            });
        }
    }
    table.values[var][..rows].clone_from_slice(&own);
    trials.iter_mut().zip(support).for_each(|(trial, own)| trial.lacking -= weight * own);
}
