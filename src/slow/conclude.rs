//! Turns the worst input of a search into its result.

use super::Subject;
use super::explain::{Explainer, Measure, hottest};
use super::ranking::Ranking;
use super::search::{Origin, Tried};
use crate::executor::End;
use crate::harness::{RECIPE_INDEX, SlowFind};
use crate::profile::{Profile, Slowest};
use crate::verdict::{Failure, Verdict};
use std::sync::PoisonError;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

/// An explanation is given up after this time, and that of a few runs at the limit.
const EXPLAINING_TIME: Duration = Duration::from_secs(20);

/// Adds the input, and its failure if it has one.
pub fn with_input(subject: &Subject, best: Tried, find: SlowFind) -> SlowFind {
    if let (Origin::Recipe(recipe, _), Some(_)) = (&best.origin, &best.failure) {
        let mut failing = subject.memory.failing.lock().unwrap_or_else(PoisonError::into_inner);
        *failing = Some((blake3::hash(&best.input), recipe.clone()));
    }
    let index = if let Origin::Source(index) = best.origin { Some(index) } else { None };
    let explored =
        matches!(best.origin, Origin::Recipe(..) | Origin::Format).then_some(RECIPE_INDEX);
    let failure = best.failure.map(|it| Failure { explored, ..it });
    SlowFind { input: best.input, index, explored, failure, ..find }
}

pub fn slowest(
    subject: &Subject,
    best: &mut Tried,
    ranking: Option<&Ranking<'_>>,
    peak_memory: u64,
) -> Result<Slowest> {
    let deadline = Some(Instant::now() + EXPLAINING_TIME + 4 * subject.limits.time);
    let profile = match interrupt::with_deadline(deadline, || explain(subject, best, ranking)) {
        Err(Error::Interrupted) => {
            Profile { recipe: describe(&best.origin, ranking), ..Profile::default() }
        }
        profile => profile?,
    };
    Ok(Slowest {
        cost: best.reading.cost,
        is_cut_off: best.reading.end != End::Finished,
        time_limit: subject.limits.time.as_secs_f64(),
        memory_limit: subject.limits.memory,
        peak_memory,
        is_inferred: best.is_inferred,
        profile,
        path: None,
    })
}

fn describe(origin: &Origin, ranking: Option<&Ranking<'_>>) -> String {
    match origin {
        Origin::Recipe(recipe, _) => {
            ranking.map(|it| it.recipes.describe(recipe)).unwrap_or_default()
        }
        Origin::Format => "one of the format's cases of size max".into(),
        Origin::Source(index) => format!("case {index} of the generator"),
        Origin::File(path) => format!("the case in {}", path.display()),
    }
}

/// `best` gives way to the input of a simpler recipe, if that is as bad.
fn explain(subject: &Subject, best: &mut Tried, ranking: Option<&Ranking<'_>>) -> Result<Profile> {
    let verdict = best.failure.as_ref().map(|it| it.verdict);
    let is_hungry = verdict == Some(Verdict::MemoryLimit);
    let is_costly = verdict.is_none_or(|it| it == Verdict::TimeLimit) || is_hungry;
    match (best.origin.clone(), ranking) {
        (Origin::Recipe(recipe, part), Some(ranking)) if is_costly => {
            let explainer = Explainer::new(
                subject,
                ranking.recipes,
                ranking.part,
                if is_hungry { Measure::Memory } else { Measure::Work },
            )?;
            explainer.explain(best, &recipe, part)
        }
        (origin, _) => {
            let hottest = (is_costly && !is_hungry).then(|| hottest(subject, &best.input));
            Ok(Profile {
                recipe: describe(&origin, ranking),
                hottest: hottest.transpose()?.flatten(),
                ..Profile::default()
            })
        }
    }
}
