//! Turns the worst input of a search into its result.

use super::explain::{Explainer, MAX_RUN_TIME, Measure};
use super::ranking::Ranking;
use super::search::{Origin, Tried};
use super::{Subject, Worst};
use crate::evidence::{Evidence, RECIPE_INDEX};
use crate::executors::End;
use crate::profile::{Profile, Slowest};
use crate::verdict::Verdict;
use std::time::{Duration, Instant};
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;

/// Explaining is given up after this long, plus four times the time limit.
const MAX_EXPLAINING_TIME: Duration = Duration::from_secs(20);

pub fn describe_worst(
    subject: &Subject,
    mut best: Tried,
    ranking: Option<&Ranking<'_>>,
    peak_memory: u64,
    is_brief: bool,
) -> Result<Worst> {
    let slowest =
        (!is_brief).then(|| slowest(subject, &mut best, ranking, peak_memory)).transpose()?;
    let (index, explored) = match &best.origin {
        Origin::Source(index) => (Some(*index), None),
        Origin::File(_) => (None, None),
        Origin::Recipe(..) | Origin::Format => (None, Some(RECIPE_INDEX)),
    };
    if let (Origin::Recipe(recipe, _), Some(_)) = (best.origin, &best.failure) {
        *subject.failing.lock() = Some((blake3::hash(&best.input), recipe));
    }
    let evidence = best.failure.map(|it| Evidence { explored, ..it });
    Ok(Worst { input: best.input, index, explored, doubt: None, evidence, slowest })
}

fn slowest(
    subject: &Subject,
    best: &mut Tried,
    ranking: Option<&Ranking<'_>>,
    peak_memory: u64,
) -> Result<Slowest> {
    let limits = subject.solution.limits;
    let deadline = Some(Instant::now() + MAX_EXPLAINING_TIME + 4 * limits.time);
    let profile = match interrupt::with_deadline(deadline, || explain(subject, best, ranking)) {
        Err(Error::Interrupted) => {
            Profile { recipe: describe(&best.origin, ranking), ..Profile::default() }
        }
        profile => profile?,
    };
    Ok(Slowest {
        cost: best.reading.cost,
        is_cut_off: best.reading.end != End::Finished,
        time_limit: limits.time.as_secs_f64(),
        memory_limit: limits.memory,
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

/// Explains why `best` is slow. If a simpler recipe gives an input that is as bad, that input
/// replaces `best`.
fn explain(subject: &Subject, best: &mut Tried, ranking: Option<&Ranking<'_>>) -> Result<Profile> {
    let verdict = best.failure.as_ref().map(|it| it.verdict);
    let is_over_memory = verdict == Some(Verdict::MemoryLimit);
    let is_costly = verdict.is_none_or(|it| it == Verdict::TimeLimit) || is_over_memory;
    match (best.origin.clone(), ranking) {
        (Origin::Recipe(recipe, part), Some(ranking)) if is_costly => {
            let measure = if is_over_memory { Measure::Memory } else { Measure::Work };
            let explainer = Explainer::new(subject, ranking.recipes, ranking.part, measure)?;
            explainer.explain(best, &recipe, part)
        }
        (origin, _) => {
            let hottest = (is_costly && !is_over_memory)
                .then(|| subject.solution.hottest_line(&best.input, MAX_RUN_TIME));
            let (recipe, hottest) = (describe(&origin, ranking), hottest.transpose()?.flatten());
            Ok(Profile { recipe, hottest, ..Profile::default() })
        }
    }
}
