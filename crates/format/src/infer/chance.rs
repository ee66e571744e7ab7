//! Tells the rules of a problem from what a few inputs have in common by chance.
//!
//! A name's values are drawn anew, and a rule counts for as much as it is unlikely to survive that.

use super::catalog;
use super::hypothesis::{ALL_STEPS, Prior, QUICK_STEPS, Rule, Test};
use super::sketch::Sketch;
use crate::number::Number::Int;
use crate::state::Table;
use crate::value::Value;
use twinfall_core::choice::Choices;
use twinfall_core::interrupt;

/// Chance is tried on this many inputs, of about this many bytes in all.
const TRIED: usize = 24;
const TRIED_BYTES: usize = 30_000;
/// This many inputs suggest rules, and show whether a bound is reached.
const READ: usize = 400;
const READ_BYTES: usize = 200_000;
const REDRAWS: usize = 6;
const REDRAWN_ROWS: usize = 2000;
/// What an input is worth if it has many rows and no redrawing keeps a rule.
const CERTAIN: f64 = 8.0;
/// The evidence that a common rule needs.
const USUAL: f64 = 2.0;

/// With fewer inputs than this, a common rule is worth keeping at first even if it may be chance.
pub const FEW_INPUTS: usize = 10;

struct Trial {
    rule: Rule,
    test: Test,
    /// The evidence that it still lacks, as the negative logarithm of a probability.
    lacking: f64,
}

/// The places of about `count` inputs of all sizes, of about `most_bytes` in all.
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

/// The rules that hold in all inputs and not merely by chance; and the same with the common rules that may.
pub fn likely_rules(sketch: &Sketch, inputs: &mut [(Table, usize)]) -> [Vec<Rule>; 2] {
    let (tried, read) = (spread(inputs, TRIED, TRIED_BYTES), spread(inputs, READ, READ_BYTES));
    let rules = catalog::rules(sketch, &Vec::from_iter(read.iter().map(|&it| &inputs[it].0)));
    let mut trials = Vec::new();
    for rule in rules
        .into_iter()
        .filter(|it| it.prior != Prior::Unlikely)
        .take_while(|_| !interrupt::requested())
    {
        // Of the names that could be a graph's number of vertices, the first that fits is the likeliest.
        let is_new = trials.iter().all(|it: &Trial| it.rule.text != rule.text);
        let Some(test) = is_new.then(|| Test::of(&sketch.outline, &rule)).flatten() else {
            continue;
        };
        if tried.iter().all(|&it| test.holds(&mut inputs[it].0, QUICK_STEPS))
            && let Some(lacking) = needed_evidence(sketch, &rule.prior, inputs, &read)
        {
            trials.push(Trial { rule, test, lacking });
        }
    }
    let weight = (inputs.len() as f64 / tried.len() as f64).min(8.0);
    for own in trials.chunk_by_mut(|a, b| a.rule.subject == b.rule.subject) {
        let slot = sketch.outline.names[own[0].rule.subject].slot;
        let values =
            read.iter().flat_map(|&it| inputs[it].0.values[slot].iter().take(REDRAWN_ROWS));
        let pool = Vec::from_iter(values.filter(|it| **it != Value::Absent).cloned());
        for &at in tried.iter().filter(|_| !pool.is_empty() && !interrupt::requested()) {
            redraw(sketch, own, &mut inputs[at], &pool, weight);
        }
    }
    let likely = kept(sketch, &trials, inputs, |it| it.lacking <= 0.0);
    // A rule that no redrawing broke says nothing about these inputs.
    let is_possible = |it: &Trial| {
        it.lacking <= 0.0
            || (matches!(it.rule.prior, Prior::Usual | Prior::Near(_)) && it.lacking < USUAL)
    };
    match inputs.len() < FEW_INPUTS {
        true => [likely, kept(sketch, &trials, inputs, is_possible)],
        false => [likely, Vec::new()],
    }
}

/// Of the wanted rules that all inputs keep, those that no other implies, after those that they need.
fn kept(
    sketch: &Sketch,
    trials: &[Trial],
    inputs: &mut [(Table, usize)],
    is_wanted: fn(&Trial) -> bool,
) -> Vec<Rule> {
    let (mut rules, mut implied) = (Vec::new(), Vec::new());
    // The stronger rules come later, and each that holds saves the check of the weaker.
    for Trial { rule, test, .. } in trials.iter().rev().filter(|it| is_wanted(it)) {
        let holds = |input: &mut (Table, usize)| {
            !interrupt::requested() && test.holds(&mut input.0, ALL_STEPS)
        };
        if !implied.contains(&&rule.text) && inputs.iter_mut().all(holds) {
            implied.extend(&rule.implies);
            rules.push(rule.clone());
        }
    }
    let needed = Vec::from_iter(rules.iter().flat_map(|it| &it.needs).cloned());
    let needed = trials.iter().map(|it| &it.rule).filter(|it| needed.contains(&it.text));
    let mut kept = Sketch { rules: needed.cloned().collect(), ..sketch.clone() };
    for rule in rules.iter().rev().filter(|it| !implied.contains(&&it.text)) {
        kept.add_rule(rule, std::iter::empty());
    }
    kept.rules
}

/// `None` if no evidence will do.
fn needed_evidence(
    sketch: &Sketch,
    prior: &Prior,
    inputs: &mut [(Table, usize)],
    read: &[usize],
) -> Option<f64> {
    let mut is_broken = |stricter: &str, times: usize| {
        let Some(test) = Test::new(&sketch.outline, stricter) else { return false };
        read.iter()
            .filter(|&&it| !test.holds(&mut inputs[it].0, 20 * QUICK_STEPS))
            .nth(times - 1)
            .is_some()
    };
    match prior {
        Prior::Assumed => Some(0.0),
        Prior::Near(stricter) if is_broken(stricter, 1) => Some(0.0),
        Prior::Near(_) | Prior::Usual => Some(USUAL),
        Prior::Reached(stricter) => Some(if is_broken(stricter, read.len().div_ceil(4).min(3)) {
            3.0
        } else {
            f64::INFINITY
        }),
        Prior::Often(stricter) => {
            (read.len() >= 30 && is_broken(stricter, read.len() / 4)).then_some(3.0)
        }
        Prior::Unusual => Some(7.0),
        Prior::Rare => Some(14.0),
        Prior::Unlikely => None,
    }
}

/// Credits each rule of one name with how seldom it holds when that name's values are drawn anew.
fn redraw(
    sketch: &Sketch,
    trials: &mut [Trial],
    (table, bytes): &mut (Table, usize),
    pool: &[Value],
    weight: f64,
) {
    let subject = trials[0].rule.subject;
    let (slot, range) = (sketch.outline.names[subject].slot, &sketch.domains[subject].range);
    let rows = table.values[slot].len().min(REDRAWN_ROWS);
    let (own, choices) =
        (table.values[slot][..rows].to_vec(), &mut Choices::seeded(subject as u64, *bytes as u64));
    let words: usize = own.iter().map(|it| it.letters().len().max(1)).sum();
    let mut evidence = vec![0.0f64; trials.len()];
    for is_uniform in [false, true] {
        let mut survivals = vec![0; trials.len()];
        for _ in 0..REDRAWS {
            for (value, own) in
                table.values[slot].iter_mut().zip(&own).filter(|it| *it.1 != Value::Absent)
            {
                *value = match (own, range.low.int().zip(range.high.int())) {
                    (Value::Number(_), Some((low, high))) if is_uniform => Value::Number(Int(
                        low.wrapping_add_unsigned(choices.draw(high.abs_diff(low)))
                    )),
                    (Value::Word(_) | Value::Letter(_), _) if is_uniform => {
                        let mut letter = |_| {
                            let letters = pool[choices.below(pool.len())].letters();
                            letters.get(choices.below(letters.len().max(1))).copied()
                        };
                        Value::word(
                            own.letters()
                                .iter()
                                .take(REDRAWN_ROWS)
                                .filter_map(&mut letter)
                                .collect(),
                        )
                    }
                    _ => choices.pick(pool),
                };
            }
            for (trial, count) in trials
                .iter()
                .zip(&mut survivals)
                .filter(|it| it.0.lacking > 0.0 && it.0.lacking.is_finite())
            {
                // What holds for all rows of a large input is slow to try again, and seldom chance.
                let is_taken = trial.test.reads_all() && *bytes > TRIED_BYTES && rows > 100;
                *count += usize::from(!is_taken && trial.test.holds(table, QUICK_STEPS));
            }
        }
        for (evidence, count) in evidence.iter_mut().zip(survivals) {
            *evidence = evidence.max(match count {
                0 if words >= 16 => CERTAIN,
                REDRAWS => 0.0,
                _ => -((count as f64 + 0.5) / (REDRAWS as f64 + 0.5)).ln(),
            });
        }
    }
    table.values[slot][..rows].clone_from_slice(&own);
    trials.iter_mut().zip(evidence).for_each(|(trial, own)| trial.lacking -= weight * own);
}
