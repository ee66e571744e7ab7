//! Changes the values of the failing input one at a time, to see which of them matter.

mod values;

use super::pool::{Judge, Pool, Tried};
use super::subject::Subject;
use crate::diagnosis::{Diagnosis, Near};
use itertools::Itertools;
use std::time::{Duration, Instant};
use twinfall_core::choice::Choices;
use twinfall_core::error::Result;
use twinfall_core::shrink::READABLE_BYTES;
use values::Values;

/// The search for a near input, and that for the free values, each take at most this long.
const MAX_TIME: Duration = Duration::from_millis(1500);
/// A value could be anything only if this many others were valid in its place, and all failed.
const MIN_OTHER_VALUES: usize = 4;
/// How often the free values are changed all at once.
const JOINT_TRIALS: u64 = 12;
/// Stands in a pattern for a value that could be anything.
const FREE: &str = "?";

/// A position, and the other values to try there.
type Others = (usize, Vec<String>);

/// Adds the near input to the diagnosis and, if the effort is thorough, the values that could be anything.
pub fn search(subject: &Subject<'_>, pool: &Pool, diagnosis: &mut Diagnosis) -> Result<()> {
    let (evidence, effort) = (subject.evidence, subject.effort);
    let text = str::from_utf8(&evidence.input)
        .ok()
        .filter(|_| subject.format.is_some() || subject.validates);
    let Some(values) = text.map(Values::new) else { return Ok(()) };
    let texts = [&evidence.input[..]].into_iter().chain(subject.samples().map(|it| it.0));
    let letters = texts.flat_map(|it| it.iter().take(1000)).filter(|it| it.is_ascii_graphic());
    let letters = letters
        .map(|&it| char::from(it))
        .unique()
        .sorted_by_key(char::is_ascii_digit)
        .collect_vec();
    let others = Vec::from_iter(values.positions().map(|at| (at, values.others(at, &letters))));
    let judge = &mut pool.judge(subject);
    diagnosis.near = nearest(&values, &others, judge, effort.end_of_step(MAX_TIME, 0.4))?;
    if subject.has_sure_failures()
        && evidence.input.len() <= READABLE_BYTES
        && !values.text.contains(FREE)
    {
        diagnosis.pattern = pattern(&values, &others, judge, effort.end_of_step(MAX_TIME, 0.1))?;
    }
    Ok(())
}

/// Tries the closest other value at each position, then the second closest, and so on. Later
/// positions come first, since the first values are mostly sizes.
fn nearest(
    values: &Values<'_>,
    others: &[Others],
    judge: &mut Judge<'_>,
    end: Instant,
) -> Result<Option<Near>> {
    let ranks = 0..others.iter().map(|it| it.1.len()).max().unwrap_or(0);
    let changes = ranks.flat_map(|rank| {
        others.iter().rev().filter_map(move |(at, all)| Some((*at, all.get(rank)?)))
    });
    for (at, new) in changes.take_while(|_| Instant::now() < end) {
        let input = values.with(&[(at, new)]);
        if let Tried::Passes { is_checked } = judge.try_edit(&input)?
            && judge.confirms_pass(&input)?
        {
            return Ok(Some(Near { input, change: values.describe(at, new), is_checked }));
        }
    }
    Ok(None)
}

/// The input with `?` for each value that can be changed, alone and with the others, and still fail.
fn pattern(
    values: &Values<'_>,
    others: &[Others],
    judge: &mut Judge<'_>,
    end: Instant,
) -> Result<Option<Vec<u8>>> {
    let mut free: Vec<(usize, Vec<&str>)> = Vec::new();
    // A word is only ever changed in one letter, which does not show that any word would fail.
    let is_short = |own: &str| own.chars().count() == 1 || own.parse::<f64>().is_ok();
    'values: for (at, others) in others.iter().filter(|it| is_short(values.get(it.0))) {
        let mut valid = Vec::new();
        for new in others {
            match judge.try_edit(&values.with(&[(*at, new)]))? {
                _ if Instant::now() >= end => break 'values,
                Tried::Passes { .. } => continue 'values,
                Tried::Fails => valid.push(&**new),
                Tried::Unknown => {}
            }
        }
        if valid.len() < MIN_OTHER_VALUES {
            continue;
        }
        free.push((*at, valid));
        for trial in 0..JOINT_TRIALS {
            let choices = &mut Choices::seeded(*at as u64, trial);
            let changes = Vec::from_iter(free.iter().map(|(at, valid)| (*at, choices.pick(valid))));
            if let Tried::Passes { .. } = judge.try_edit(&values.with(&changes))? {
                free.pop();
                break;
            }
        }
    }
    let marks = Vec::from_iter(free.iter().map(|it| (it.0, FREE)));
    Ok((!marks.is_empty()).then(|| values.with(&marks)))
}

/// Takes from the grown pool a near input if no single value matters, and drops the pattern if a
/// passing input fits it.
pub fn revise(subject: &Subject<'_>, pool: &Pool, diagnosis: &mut Diagnosis) {
    let passing = pool.passing();
    diagnosis.pattern.take_if(|pattern| passing.iter().any(|it| fits(pattern, &it.0)));
    let failing = &subject.evidence.input[..];
    let closest = passing
        .iter()
        .filter(|_| diagnosis.near.is_none())
        .min_by_key(|it| difference(failing, &it.0));
    if let Some((input, is_checked)) = closest
        && difference(failing, input) <= failing.len().max(8) + 4
        && pool.judge(subject).confirms_pass(input).is_ok_and(|it| it)
    {
        diagnosis.near =
            Some(Near { input: input.to_vec(), change: None, is_checked: *is_checked });
    }
}

fn fits(pattern: &[u8], input: &[u8]) -> bool {
    let [pattern, input] =
        [pattern, input].map(|it| Values::new(str::from_utf8(it).unwrap_or_default()));
    pattern.all().len() == input.all().len()
        && pattern.all().zip(input.all()).all(|(a, b)| a == b || a == FREE)
}

/// How many bytes of both texts lie between their common start and their common end.
fn difference(a: &[u8], b: &[u8]) -> usize {
    let start = a.iter().zip(b).take_while(|it| it.0 == it.1).count();
    let ends = a[start..].iter().rev().zip(b[start..].iter().rev());
    a.len() + b.len() - 2 * (start + ends.take_while(|it| it.0 == it.1).count())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_input_fits_a_pattern_if_only_its_free_values_differ() {
        let fits = |input: &str| super::fits(b"2 ?\n? 5\n", input.as_bytes());
        assert!(fits("2 7\n-1 5\n") && !fits("2 7\n-1 6\n") && !fits("2 7\n-1 5 0\n"));
    }
}
