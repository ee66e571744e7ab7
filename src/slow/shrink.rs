//! Shrinks a time-limit failure by its recipe.

use super::Subject;
use super::explain::{Explainer, MOST_TIME, Measure, Rung};
use super::search::{Origin, Search, Tried};
use crate::harness::{Effort, Readiness};
use crate::profile::Profile;
use crate::source::{Seeding, Sizes};
use crate::verdict::{Failure, Verdict};
use std::sync::PoisonError;
use std::time::Duration;
use twinfall_core::error::Result;
use twinfall_core::policy::{Start, TimeLimit};
use twinfall_format::{Recipe, Recipes, Scale};

/// How long a recipe is sought for a time-limit failure that has none.
const SEARCH_TIME: Duration = Duration::from_secs(5);

impl Explainer<'_> {
    /// The failure of a recipe at about the least scale that clearly breaks the time limit.
    fn scale_down(
        &self,
        recipe: &Recipe,
        ladder: &[Rung],
        most_bytes: usize,
    ) -> Result<Option<Failure>> {
        let top = ladder
            .last()
            .and_then(|it| Some((it.part, self.recipes.make(recipe, Scale::Part(it.part))?)));
        let exponent = self.growth(recipe, ladder).map(|it| it.exponent.max(0.3));
        let (mut part, step) = match top.zip(exponent) {
            Some(((part, input), exponent)) => {
                let seconds = self.meter.time(&input, MOST_TIME, Start::Cold)?.cost.seconds;
                let wanted = 1.25 * self.meter.long_time().as_secs_f64();
                (
                    part * (wanted / seconds.max(1e-3)).powf(1.0 / exponent),
                    2f64.powf(1.0 / exponent),
                )
            }
            // It is slow all at once, as an endless loop is.
            None => (ladder.last().map_or(1e-9, |it| 2.0 * it.part), 16.0),
        };
        loop {
            let input = self.recipes.make(recipe, Scale::Part(part.min(1.0)));
            match input {
                Some(input) if input.len() > most_bytes => return Ok(None),
                Some(input) => {
                    let limits = if part < 1.0 { TimeLimit::Long } else { TimeLimit::Stated };
                    if let Some(failure) = self.meter.judge(&input, limits)? {
                        return Ok(Some(failure).filter(|it| it.verdict == Verdict::TimeLimit));
                    }
                }
                None => {}
            }
            if part >= 1.0 {
                return Ok(None);
            }
            part *= step;
        }
    }
}

/// A time-limit failure that is no larger than this one, and whose recipe is known.
pub fn shrink(subject: &Subject, failure: &Failure) -> Result<Option<(Failure, Profile)>> {
    let own = subject.own.as_ref().filter(|it| it.has_sure_format());
    let Some(Readiness::Ready(largest)) = own.map(|it| it.largest()).transpose()? else {
        return Ok(None);
    };
    let known = subject.memory.failing.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let recipe = match known.filter(|it| it.0 == blake3::hash(&failure.input)) {
        Some((_, recipe)) => Some(recipe),
        None => {
            let seeding = Seeding::new(0, Sizes::Max);
            let effort = Effort {
                seeding,
                stream: 0,
                time: Some(SEARCH_TIME),
                cases: None,
                jobs: 1,
                is_brief: true,
            };
            Search::new(subject, &effort)?.find(&mut |_| {}, |best, _, _| {
                Ok(match best {
                    Some(Tried {
                        origin: Origin::Recipe(recipe, _), failure: Some(own), ..
                    }) if own.is_like(failure) => Some(recipe),
                    _ => None,
                })
            })?
        }
    };
    let Some(recipe) = recipe.filter(|_| !largest.is_guessed()) else { return Ok(None) };
    let recipes = Recipes::new(&largest.formatted.format, &largest.constants);
    let explainer = Explainer::new(subject, &recipes, 1.0 / 16.0, Measure::Work)?;
    let ladder = explainer.ladder(&recipe)?;
    let simpler = explainer.simplify(&recipe, &ladder)?;
    let (ladder, recipe) =
        (if simpler == recipe { ladder } else { explainer.ladder(&simpler)? }, simpler);
    let Some(smaller) = explainer.scale_down(&recipe, &ladder, failure.input.len())? else {
        return Ok(None);
    };
    Ok(Some((smaller, explainer.profile(&recipe, &ladder)?)))
}
