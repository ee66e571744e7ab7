//! Says why a recipe is slow: its simplest form, how its cost grows, and where.

use super::Subject;
use super::deadlines::{after_part, until};
use super::meter::{Meter, Reading};
use super::ranking::greatest_quick_part;
use super::tried::{Origin, Tried};
use crate::evaluator::Probe;
use crate::executors::End;
use crate::profile::{Growth, Profile, Unit};
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_core::interrupt;
use twinfall_core::policy::Start;
use twinfall_format::{Recipe, Recipes, Scale};

/// A recipe is run at growing scales until a run takes this long, not counting the program's start.
const LAST_RUN_SECONDS: f64 = 0.4;
pub const MAX_RUN_TIME: Duration = Duration::from_secs(4);
/// The first run has at least about this size, and a scale this many times below the one that recipes were compared at.
const MIN_SIZE: f64 = 8.0;
const FIRST_RUN_DIVISOR: f64 = 16.0;
/// The exponent is fitted to the largest runs, where lower-order terms matter least: to this many, and
/// to any further ones that cost at least this fraction of the largest.
const MIN_FITTED_RUNS: usize = 3;
const MIN_FITTED_FRACTION: f64 = 1.0 / 12.0;
const MAX_PLOTTED_RUNS: usize = 6;
/// A simpler recipe replaces another only if it keeps this fraction of the cost.
const MIN_KEPT_COST: f64 = 0.7;
const MAX_SPECIMEN_BYTES: usize = 1500;
/// The scale at which recipes are taken to be quick, if they have not been compared at another.
pub const USUAL_QUICK_PART: f64 = 1.0 / 16.0;
/// Each step of an explanation gets at most this fraction of the time that is left, so that a slow
/// one leaves some for the others.
const PART_OF_TIME_FOR_A_STEP: f64 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Work,
    Memory,
}

/// A run of a recipe at one scale.
pub struct ScaledRun {
    pub part: f64,
    reading: Reading,
    /// The work that a random input of the same size takes, such as reading it.
    usual: f64,
}

pub struct Explainer<'a> {
    subject: &'a Subject,
    pub recipes: &'a Recipes<'a>,
    pub meter: Meter<'a>,
    /// A scale at which most recipes are quick.
    part: f64,
    measure: Measure,
    /// A run on a tiny input.
    start: Reading,
    deadline: Instant,
}

/// The slope of the line that fits points best on logarithmic axes.
fn exponent(points: &[(f64, f64)]) -> Option<f64> {
    let logs = Vec::from_iter(points.iter().map(|it| (it.0.ln(), it.1.ln())));
    let mean =
        |of: &dyn Fn(&(f64, f64)) -> f64| logs.iter().map(of).sum::<f64>() / logs.len() as f64;
    let (x, y) = (mean(&|it| it.0), mean(&|it| it.1));
    Some(mean(&|it| (it.0 - x) * (it.1 - y)) / mean(&|it| (it.0 - x).powi(2)))
        .filter(|it| it.is_finite())
}

/// Like [`exponent`], but fitted to the differences between neighbouring costs, so that a constant
/// added to every cost does not change it. The sizes must fall in equal ratios, such as 800, 400,
/// 200.
fn exponent_of_increases(points: &[(f64, f64)]) -> Option<f64> {
    exponent(&Vec::from_iter(points.windows(2).map(|it| (it[0].0, it[0].1 - it[1].1))))
}

impl<'a> Explainer<'a> {
    /// `None` if no recipe makes an input, or if the deadline has passed.
    pub fn new(
        subject: &'a Subject,
        recipes: &'a Recipes<'a>,
        part: f64,
        measure: Measure,
        deadline: Instant,
    ) -> Result<Option<Self>> {
        // A JIT compiler speeds long runs up, which would hide how the work grows.
        let probes =
            if measure == Measure::Work { &[Probe::Steps, Probe::Interpreted][..] } else { &[] };
        let started = Instant::now();
        let Some(meter) = until(None, || Meter::new(subject, probes))? else { return Ok(None) };
        // The meter may have had to compile the program.
        let deadline = deadline + started.elapsed();
        let start = until(Some(deadline), || meter.start(recipes))?.flatten();
        Ok(start.map(|start| Self { subject, recipes, meter, part, measure, start, deadline }))
    }

    /// Runs one step of the explanation. Once its time is up, `run_at` gives it no more runs.
    fn step<T>(&self, work: impl FnOnce() -> T) -> T {
        interrupt::with_deadline(Some(after_part(self.deadline, PART_OF_TIME_FOR_A_STEP)), work)
    }

    /// The cost of a run, less the cost of a run on a tiny input.
    fn cost(&self, reading: &Reading) -> f64 {
        match self.measure {
            Measure::Work => reading.work - self.start.work,
            Measure::Memory => reading.cost.memory as f64 - self.start.cost.memory as f64,
        }
    }

    /// `None` if the recipe makes no input, or if the time is up.
    fn run_at(&self, recipe: &Recipe, part: f64, time: Duration) -> Result<Option<ScaledRun>> {
        let run = || {
            let input = self.recipes.make(recipe, Scale::Part(part));
            input.map(|it| self.meter.estimate(&it, time)).transpose()
        };
        Ok(until(None, run)?.flatten().map(|reading| ScaledRun { part, reading, usual: 0.0 }))
    }

    fn is_long(&self, run: &ScaledRun) -> bool {
        // The longer a runtime takes to start, the more that time varies.
        self.measure == Measure::Work
            && run.reading.cost.seconds > LAST_RUN_SECONDS + 4.0 * self.start.cost.seconds
    }

    /// Runs a recipe at ever larger scales, until a run is long or has the full size. Returns only
    /// the runs that finished.
    pub fn run_at_growing_scales(&self, recipe: &Recipe) -> Result<Vec<ScaledRun>> {
        self.step(|| self.with_usual_costs(recipe, self.growing_runs(recipe)?))
    }

    fn growing_runs(&self, recipe: &Recipe) -> Result<Vec<ScaledRun>> {
        let Some(quantity) = self.recipes.scaled_quantity(recipe) else { return Ok(Vec::new()) };
        // The work may be exponential in a size with a small limit, so such a size grows in small steps.
        let step = if quantity.at_full_scale <= 100.0 { 2f64.sqrt().sqrt() } else { 2.0 };
        let least = (MIN_SIZE / quantity.at_full_scale).min(0.5);
        let mut part = (self.part / FIRST_RUN_DIVISOR).max(step.powf(least.log(step).ceil()));
        let mut runs = Vec::new();
        let seconds = LAST_RUN_SECONDS / FIRST_RUN_DIVISOR + 2.0 * self.start.cost.seconds;
        let brief = Duration::from_secs_f64(seconds);
        part = greatest_quick_part(part, least / 2.0, |part| {
            Ok(self.run_at(recipe, part, brief)?.is_some_and(|it| it.reading.end == End::OverTime))
        })?;
        while part < 1.001 && !runs.last().is_some_and(|it| self.is_long(it)) {
            match self.run_at(recipe, part.min(1.0), MAX_RUN_TIME)? {
                Some(run) if run.reading.end != End::Finished => break,
                run => runs.extend(run),
            }
            part *= step;
        }
        Ok(runs)
    }

    fn fitted(&self, runs: &[ScaledRun]) -> usize {
        let least = runs.last().map_or(0.0, |it| MIN_FITTED_FRACTION * self.cost(&it.reading));
        let costly = runs.iter().rev().take_while(|it| self.cost(&it.reading) >= least);
        costly.count().max(MIN_FITTED_RUNS)
    }

    /// A run's time includes reading the input. If a recipe is far slower than a random input of the same size,
    /// the random input's time is subtracted before the growth is fitted.
    fn with_usual_costs(
        &self,
        recipe: &Recipe,
        mut runs: Vec<ScaledRun>,
    ) -> Result<Vec<ScaledRun>> {
        let is_timed = self.measure == Measure::Work && self.meter.unit() != Unit::Steps;
        let fitted = self.fitted(&runs);
        // Repeat the timed runs and keep the quickest, since noise only ever adds time.
        for run in runs.iter_mut().rev().take(fitted).filter(|_| is_timed) {
            for _ in 0..if run.reading.cost.seconds < LAST_RUN_SECONDS { 3 } else { 1 } {
                let again = self.run_at(recipe, run.part, MAX_RUN_TIME)?;
                if let Some(again) = again.filter(|it| it.reading.work < run.reading.work) {
                    *run = again;
                }
            }
        }
        for (at, run) in runs.iter_mut().rev().take(fitted).enumerate().filter(|_| is_timed) {
            let plain = self.run_at(&self.recipes.plain(0), run.part, MAX_RUN_TIME)?;
            let usual = plain.map_or(0.0, |it| self.cost(&it.reading).max(0.0));
            if at == 0 && 2.0 * usual > self.cost(&run.reading) {
                break;
            }
            run.usual = usual;
        }
        Ok(runs)
    }

    pub fn growth(&self, recipe: &Recipe, runs: &[ScaledRun]) -> Option<Growth> {
        let quantity = self.recipes.scaled_quantity(recipe)?;
        let (unit, noise) = match self.measure {
            Measure::Work => (self.meter.unit(), 2.0 * self.meter.noise(&self.start)),
            Measure::Memory => (Unit::Bytes, f64::from(8 << 20)),
        };
        let size = |it: &ScaledRun| (quantity.at_full_scale * it.part).ceil();
        let above_noise = runs.iter().rev().take_while(|it| self.cost(&it.reading) > noise);
        let fitted = self.fitted(runs);
        let mut runs = Vec::from_iter(above_noise.take(fitted.max(MAX_PLOTTED_RUNS)));
        runs.dedup_by(|a, b| size(a) == size(b));
        let own = runs.iter().take(fitted).map(|it| (size(it), self.cost(&it.reading) - it.usual));
        let own = own.zip(&runs).enumerate();
        let own = own.take_while(|(at, (own, run))| own.1 > if *at < 2 { 0.0 } else { run.usual });
        let own = Vec::from_iter(own.map(|it| it.1.0));
        // The peak memory of the tiny input's short run is only an estimate, so it must not decide the slope.
        let of_increases = (self.measure == Measure::Memory).then(|| exponent_of_increases(&own));
        let exponent = of_increases.flatten().or_else(|| exponent(&own))?;
        let plotted = runs.iter().step_by(runs.len().div_ceil(MAX_PLOTTED_RUNS));
        let mut points = Vec::from_iter(plotted.map(|it| (size(it), self.cost(&it.reading))));
        points.reverse();
        Some(Growth { name: quantity.name, others: quantity.others, exponent, unit, points })
    }

    /// The largest of the runs that are still quick.
    fn largest_quick<'l>(&self, runs: &'l [ScaledRun]) -> Option<&'l ScaledRun> {
        runs.iter().rfind(|it| !self.is_long(it)).or(runs.last())
    }

    /// The simplest recipe that keeps most of the cost that this one has in `runs`.
    pub fn simplest(&self, recipe: &Recipe, runs: &[ScaledRun]) -> Result<Recipe> {
        let Some(run) = self.largest_quick(runs) else { return Ok(recipe.clone()) };
        let keeps_cost = |simpler: &Recipe| {
            let own = self.run_at(simpler, run.part, MAX_RUN_TIME)?;
            Ok(own.is_some_and(|it| {
                self.cost(&it.reading) >= MIN_KEPT_COST * self.cost(&run.reading)
            }))
        };
        self.step(|| self.recipes.simplify(recipe, keeps_cost))
    }

    /// Replaces `best` with a recipe's input if that is as bad, and returns whether it did.
    fn replace(&self, best: &mut Tried, recipe: &Recipe, part: f64) -> Result<bool> {
        let Some(input) = self.recipes.make(recipe, Scale::Part(part)) else { return Ok(false) };
        if !self.subject.is_valid(&input)? {
            return Ok(false);
        }
        let reading = self.meter.time(&input, self.meter.long_time(), Start::Alone)?;
        let is_as_bad = reading.end == best.reading.end
            && (reading.end != End::Finished
                || reading.cost.seconds >= 0.9 * best.reading.cost.seconds);
        let judge = || self.meter.judge(&input);
        let failure = (is_as_bad && best.failure.is_some()).then(judge).transpose()?.flatten();
        let is_replaced = is_as_bad && failure.is_some() == best.failure.is_some();
        if is_replaced {
            let origin = Origin::Recipe(recipe.clone(), part);
            *best =
                Tried { input, origin, reading, failure, largest: best.largest.take(), ..*best };
        }
        Ok(is_replaced)
    }

    /// `best` is the input of `recipe`. If a simpler recipe gives one that is as bad, that replaces it.
    pub fn explain(&self, best: &mut Tried, recipe: &Recipe, part: f64) -> Result<Profile> {
        let runs = self.run_at_growing_scales(recipe)?;
        let simpler = self.simplest(recipe, &runs)?;
        let replace = || until(None, || self.replace(best, &simpler, part));
        if simpler == *recipe || self.step(replace)? != Some(true) {
            return self.profile(recipe, &runs, self.deadline);
        }
        self.profile(&simpler, &self.runs_or(&simpler, runs)?, self.deadline)
    }

    /// A simpler recipe's own runs at growing scales. If the time is too short for as many as the
    /// first recipe had, those stand in, since they cost about the same.
    fn runs_or(&self, simpler: &Recipe, first: Vec<ScaledRun>) -> Result<Vec<ScaledRun>> {
        let own = self.run_at_growing_scales(simpler)?;
        let is_whole = own.last().is_some_and(|it| self.is_long(it) || it.part > 0.999);
        Ok(if is_whole || own.len() >= first.len() { own } else { first })
    }

    pub fn profile(
        &self,
        recipe: &Recipe,
        runs: &[ScaledRun],
        deadline: Instant,
    ) -> Result<Profile> {
        // Tracing is slow, so the hottest line is sought at a moderate scale. The full scale is used for a JVM,
        // which is only sampled, and for work that sets in all at once and so does not show on smaller inputs.
        let growth = self.growth(recipe, runs);
        let is_traced = growth.is_some() && self.meter.unit() != Unit::InterpretedSeconds;
        let part = self.largest_quick(runs).filter(|_| is_traced).map_or(1.0, |it| it.part);
        let make = || Ok(self.recipes.make(recipe, Scale::Part(part)));
        let input =
            until(Some(deadline), make)?.flatten().filter(|_| self.measure == Measure::Work);
        let specimen =
            self.recipes.make(recipe, Scale::Specimen).filter(|it| it.len() <= MAX_SPECIMEN_BYTES);
        let hottest = input.map(|it| self.subject.hottest_line(&it, deadline));
        let hottest = hottest.transpose()?.flatten();
        Ok(Profile { recipe: self.recipes.describe(recipe), specimen, growth, hottest })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponent_of_a_power_is_found_and_one_point_has_none() {
        let points = [100.0, 200.0, 400.0].map(|size: f64| (size, 3.0 * size.powf(1.5)));
        assert!((exponent(&points).unwrap() - 1.5).abs() < 1e-9);
        assert_eq!([exponent(&points[..1]), exponent(&[])], [None, None]);
    }

    #[test]
    fn a_constant_cost_does_not_change_the_exponent_of_increases() {
        let points = [400.0, 200.0, 100.0].map(|size: f64| (size, 5e4 + size * size));
        assert!((exponent_of_increases(&points).unwrap() - 2.0).abs() < 1e-9);
    }
}
