//! The shrinking pass for a time-out: it finds the input's recipe, and scales that recipe down.

use super::explain::{Explainer, MAX_RUN_TIME, Measure, ScaledRun};
use super::{Request, Subject};
use crate::evidence::Evidence;
use crate::own::Pending;
use crate::shrinking::Shrinking;
use crate::sources::{Seeding, Sizes};
use std::time::{Duration, Instant};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_core::policy::{Start, TimeLimit};
use twinfall_core::shrink::READABLE_BYTES;
use twinfall_format::{Recipe, Recipes, Scale};

/// The most time that is spent on searching for a recipe that times out, if the failing input was
/// not made by one.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(5);

impl Explainer<'_> {
    /// The scales to try, from about the least that should break the time limit clearly up to the full size.
    fn scales_over_limit(&self, recipe: &Recipe, runs: &[ScaledRun]) -> Result<Vec<f64>> {
        let make = |part| Some((part, self.recipes.make(recipe, Scale::Part(part))?));
        let largest = runs.last().and_then(|it| make(it.part));
        let exponent = self.growth(recipe, runs).map(|it| it.exponent.max(0.3));
        let (first, step) = match largest.zip(exponent) {
            Some(((part, input), exponent)) => {
                let seconds = self.meter.time(&input, MAX_RUN_TIME, Start::Cold)?.cost.seconds;
                let wanted = 1.25 * self.meter.long_time().as_secs_f64();
                let first = part * (wanted / seconds.max(1e-3)).powf(1.0 / exponent);
                (first, 2f64.powf(1.0 / exponent))
            }
            // The program becomes slow all at once, as in an endless loop.
            None => (runs.last().map_or(1e-9, |it| 2.0 * it.part), 16.0),
        };
        let scales = std::iter::successors(Some(first), |it| Some(it * step));
        Ok(scales.take_while(|&it| it < 1.0).chain([1.0]).collect())
    }
}

impl Subject {
    /// A recipe whose input breaks the time limit too.
    fn recipe_like(&self, time_out: &Evidence) -> Result<Option<(blake3::Hash, Recipe)>> {
        let known = self.failing.lock().clone().filter(|it| it.0 == blake3::hash(&time_out.input));
        if known.is_some() {
            return Ok(known);
        }
        *self.failing.lock() = None;
        let (seeding, deadline) =
            (Seeding::new(0, Sizes::Max), Some(Instant::now() + MAX_SEARCH_TIME));
        let request =
            Request { seeding, stream: 0, deadline, cases: None, jobs: 1, is_brief: true };
        let evidence = self.search(&request, &mut |_| {})?.worst.and_then(|it| it.evidence);
        Ok(self.failing.lock().clone().filter(|_| evidence.is_some_and(|it| it.is_like(time_out))))
    }

    pub fn shrink_by_recipe(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        let applies =
            shrinking.limits == TimeLimit::Long && shrinking.driver.best().len() > READABLE_BYTES;
        let own = self.own.as_ref().filter(|it| applies && it.has_sure_format());
        match own.map(|it| it.largest()).transpose()? {
            Some(Pending::Ready(largest)) if !largest.is_guessed() => {
                let recipes = Recipes::new(&largest.formatted.format, &largest.constants);
                ok_unless_fatal(self.scale_down(&recipes, shrinking)).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn scale_down(&self, recipes: &Recipes<'_>, shrinking: &mut Shrinking<'_>) -> Result<()> {
        let driver = &mut shrinking.driver;
        let time_out = driver.predicate.best.clone();
        let Some((hash, recipe)) = driver.off_the_clock(|| self.recipe_like(&time_out))? else {
            return Ok(());
        };
        let explainer =
            driver.off_the_clock(|| Explainer::new(self, recipes, 1.0 / 16.0, Measure::Work))?;
        let (simpler, runs) = driver.off_the_clock(|| explainer.simplest(&recipe))?;
        driver.start_pass("scale_recipe_down");
        let mut is_scaled = false;
        for scale in driver.off_the_clock(|| explainer.scales_over_limit(&simpler, &runs))? {
            let Some(input) = recipes.make(&simpler, Scale::Part(scale)) else { continue };
            // Each of these runs may take the whole time limit.
            driver.extend(2 * explainer.meter.long_time());
            is_scaled = driver.try_input(&input);
            if is_scaled || input.len() >= time_out.input.len() {
                break;
            }
        }
        let (recipe, runs) = match is_scaled || simpler == recipe {
            true => (simpler, runs),
            false => {
                (recipe.clone(), driver.off_the_clock(|| explainer.run_at_growing_scales(&recipe))?)
            }
        };
        if is_scaled || hash == blake3::hash(&time_out.input) {
            let profile = driver.off_the_clock(|| explainer.profile(&recipe, &runs))?;
            shrinking.report.profile = Some(profile).filter(|it| it.growth.is_some());
        }
        Ok(())
    }
}
