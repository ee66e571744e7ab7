//! Says why a recipe is slow: its simplest form, how its cost grows, and where.

use super::Subject;
use super::meter::{Meter, Reading};
use super::ranking::greatest_quick_part;
use super::search::{Origin, Tried};
use crate::executor::End;
use crate::profile::{Growth, Profile, Unit};
use std::time::Duration;
use twinfall_core::error::{Error, Result};
use twinfall_core::policy::{Start, TimeLimit};
use twinfall_exec::{Limits, profile};
use twinfall_format::{Recipe, Recipes, Scale};

/// A ladder ends with the first run that takes this long beyond the start, and no run takes longer than the next.
const TOP_SECONDS: f64 = 0.4;
pub const MOST_TIME: Duration = Duration::from_secs(4);
/// A ladder starts at about this size, and this far below its top.
const LEAST_SIZE: f64 = 8.0;
const RUNGS_BELOW: f64 = 16.0;
/// The growth is taken from the highest rungs, where lesser terms matter least: so many, and
/// any further ones that cost at least this part of the top.
const FITTED: usize = 3;
const FITTED_PART: f64 = 1.0 / 12.0;
const PLOTTED: usize = 6;
/// A simpler recipe must keep this part of the cost.
const KEPT: f64 = 0.7;
const SPECIMEN_BYTES: usize = 1500;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Work,
    Memory,
}

pub struct Rung {
    pub part: f64,
    reading: Reading,
    /// The part of its work that has nothing to do with the recipe.
    usual: f64,
}

pub struct Explainer<'a> {
    subject: &'a Subject,
    pub recipes: &'a Recipes<'a>,
    pub meter: Meter<'a>,
    /// A part of the limits at which most recipes are quick.
    part: f64,
    measure: Measure,
    /// A run on a tiny input.
    start: Reading,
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

pub fn hottest(subject: &Subject, input: &[u8]) -> Result<Option<String>> {
    let Some(profiled) = subject.profiled().filter(|_| subject.interaction().is_none()) else {
        return Ok(None);
    };
    let line = profile::hottest_line(
        profiled,
        input,
        Limits::new(MOST_TIME, 4 * subject.limits.memory + (2 << 30)),
    )?;
    Ok(line.map(|line| format!("{}:{line}", subject.program.name)))
}

impl<'a> Explainer<'a> {
    pub fn new(
        subject: &'a Subject,
        recipes: &'a Recipes<'a>,
        part: f64,
        measure: Measure,
    ) -> Result<Self> {
        let meter = if measure == Measure::Work {
            Meter::for_growth(subject)
        } else {
            Meter::new(subject, false)
        };
        let start =
            meter.start(recipes)?.ok_or_else(|| Error::usage("no recipe makes an input"))?;
        Ok(Self { subject, recipes, meter, part, measure, start })
    }

    /// Beyond that of a tiny input.
    fn cost(&self, reading: &Reading) -> f64 {
        match self.measure {
            Measure::Work => reading.work - self.start.work,
            Measure::Memory => reading.cost.memory as f64 - self.start.cost.memory as f64,
        }
    }

    fn rung(&self, recipe: &Recipe, part: f64, time: Duration) -> Result<Option<Rung>> {
        let Some(input) = self.recipes.make(recipe, Scale::Part(part)) else { return Ok(None) };
        Ok(Some(Rung { part, reading: self.meter.estimate(&input, time)?, usual: 0.0 }))
    }

    fn is_top(&self, rung: &Rung) -> bool {
        // The longer a runtime takes to start, the more that time varies.
        self.measure == Measure::Work
            && rung.reading.cost.seconds > TOP_SECONDS + 4.0 * self.start.cost.seconds
    }

    /// Runs at rising scales, all of which ended well.
    pub fn ladder(&self, recipe: &Recipe) -> Result<Vec<Rung>> {
        let Some(lead) = self.recipes.scaled_quantity(recipe) else { return Ok(Vec::new()) };
        // A small size may be an exponent, and so rises slowly.
        let (step, least) = (
            if lead.at_full_scale <= 100.0 { 2f64.sqrt().sqrt() } else { 2.0 },
            (LEAST_SIZE / lead.at_full_scale).min(0.5),
        );
        let (mut part, mut rungs) =
            ((self.part / RUNGS_BELOW).max(step.powf(least.log(step).ceil())), Vec::new());
        let brief =
            Duration::from_secs_f64(TOP_SECONDS / RUNGS_BELOW + 2.0 * self.start.cost.seconds);
        part = greatest_quick_part(part, least / 2.0, |part| {
            Ok(self.rung(recipe, part, brief)?.is_some_and(|it| it.reading.end == End::OverTime))
        })?;
        while part < 1.001 && !rungs.last().is_some_and(|it| self.is_top(it)) {
            match self.rung(recipe, part.min(1.0), MOST_TIME)? {
                Some(rung) if rung.reading.end != End::Finished => break,
                rung => rungs.extend(rung),
            }
            part *= step;
        }
        self.with_usual_costs(recipe, rungs)
    }

    fn fitted(&self, ladder: &[Rung]) -> usize {
        let least = ladder.last().map_or(0.0, |it| FITTED_PART * self.cost(&it.reading));
        ladder.iter().rev().take_while(|it| self.cost(&it.reading) >= least).count().max(FITTED)
    }

    /// The clock also sees reading. A random input has as much of that, so its
    /// cost is left out of the growth of a recipe that is far slower.
    fn with_usual_costs(&self, recipe: &Recipe, mut ladder: Vec<Rung>) -> Result<Vec<Rung>> {
        let is_timed = self.measure == Measure::Work && self.meter.unit() != Unit::Steps;
        let fitted = self.fitted(&ladder);
        // Noise only ever adds time.
        for rung in ladder.iter_mut().rev().take(fitted).filter(|_| is_timed) {
            for _ in 0..if rung.reading.cost.seconds < TOP_SECONDS { 3 } else { 1 } {
                let again = self.rung(recipe, rung.part, MOST_TIME)?;
                if let Some(again) = again.filter(|it| it.reading.work < rung.reading.work) {
                    *rung = again;
                }
            }
        }
        for (at, rung) in ladder.iter_mut().rev().take(fitted).enumerate().filter(|_| is_timed) {
            let plain = self.rung(&self.recipes.plain(0), rung.part, MOST_TIME)?;
            let usual = plain.map_or(0.0, |it| self.cost(&it.reading).max(0.0));
            if at == 0 && 2.0 * usual > self.cost(&rung.reading) {
                break;
            }
            rung.usual = usual;
        }
        Ok(ladder)
    }

    pub fn growth(&self, recipe: &Recipe, ladder: &[Rung]) -> Option<Growth> {
        let lead = self.recipes.scaled_quantity(recipe)?;
        let (unit, noise) = match self.measure {
            Measure::Work => (self.meter.unit(), 2.0 * self.meter.noise(&self.start)),
            Measure::Memory => (Unit::Bytes, f64::from(8 << 20)),
        };
        let size = |it: &Rung| (lead.at_full_scale * it.part).ceil();
        let audible = ladder.iter().rev().take_while(|it| self.cost(&it.reading) > noise);
        let mut rungs = Vec::from_iter(audible.take(self.fitted(ladder).max(PLOTTED)));
        rungs.dedup_by(|a, b| size(a) == size(b));
        let own = rungs
            .iter()
            .take(self.fitted(ladder))
            .map(|it| (size(it), self.cost(&it.reading) - it.usual));
        let own = own
            .zip(&rungs)
            .enumerate()
            .take_while(|(at, (own, rung))| own.1 > if *at < 2 { 0.0 } else { rung.usual });
        let exponent = exponent(&Vec::from_iter(own.map(|it| it.1.0)))?;
        let plotted = rungs.iter().step_by(rungs.len().div_ceil(PLOTTED));
        let mut points = Vec::from_iter(plotted.map(|it| (size(it), self.cost(&it.reading))));
        points.reverse();
        Some(Growth { name: lead.name, others: lead.others, exponent, unit, points })
    }

    /// The highest rung on which a run is still quick.
    fn middle<'l>(&self, ladder: &'l [Rung]) -> Option<&'l Rung> {
        ladder.iter().rfind(|it| !self.is_top(it)).or(ladder.last())
    }

    pub fn simplify(&self, recipe: &Recipe, ladder: &[Rung]) -> Result<Recipe> {
        let Some(rung) = self.middle(ladder) else { return Ok(recipe.clone()) };
        self.recipes.simplify(recipe, |simpler| {
            let own = self.rung(simpler, rung.part, MOST_TIME)?;
            Ok(own.is_some_and(|it| self.cost(&it.reading) >= KEPT * self.cost(&rung.reading)))
        })
    }

    /// Puts a recipe's input in the place of `best` if it is as bad, and returns whether it is.
    fn replace(&self, best: &mut Tried, recipe: &Recipe, part: f64) -> Result<bool> {
        let Some(input) = self.recipes.make(recipe, Scale::Part(part)) else { return Ok(false) };
        if !self.subject.is_valid(&input)? {
            return Ok(false);
        }
        let reading = self.meter.time(&input, self.meter.long_time(), Start::Alone)?;
        let is_as_bad = reading.end == best.reading.end
            && (reading.end != End::Finished
                || reading.cost.seconds >= 0.9 * best.reading.cost.seconds);
        let judge = || self.meter.judge(&input, TimeLimit::Stated);
        let failure = (is_as_bad && best.failure.is_some()).then(judge).transpose()?.flatten();
        let is_replaced = is_as_bad && failure.is_some() == best.failure.is_some();
        if is_replaced {
            *best = Tried {
                input,
                origin: Origin::Recipe(recipe.clone(), part),
                reading,
                failure,
                ..*best
            };
        }
        Ok(is_replaced)
    }

    /// `best` is the input of `recipe`, and gives way to that of a simpler one.
    pub fn explain(&self, best: &mut Tried, recipe: &Recipe, part: f64) -> Result<Profile> {
        let ladder = self.ladder(recipe)?;
        let simpler = self.simplify(recipe, &ladder)?;
        match simpler != *recipe && self.replace(best, &simpler, part)? {
            true => self.profile(&simpler, &self.ladder(&simpler)?),
            false => self.profile(recipe, &ladder),
        }
    }

    pub fn profile(&self, recipe: &Recipe, ladder: &[Rung]) -> Result<Profile> {
        // A traced run is far slower, and must still get past reading its input. A JVM is only sampled.
        // Where work sets in all at once, the rungs below that point show nothing of it.
        let growth = self.growth(recipe, ladder);
        let part = self
            .middle(ladder)
            .filter(|_| growth.is_some() && self.meter.unit() != Unit::InterpretedSeconds)
            .map_or(1.0, |it| it.part);
        let input =
            self.recipes.make(recipe, Scale::Part(part)).filter(|_| self.measure == Measure::Work);
        let specimen =
            self.recipes.make(recipe, Scale::Specimen).filter(|it| it.len() <= SPECIMEN_BYTES);
        Ok(Profile {
            recipe: self.recipes.describe(recipe),
            specimen,
            growth,
            hottest: input.map(|it| hottest(self.subject, &it)).transpose()?.flatten(),
        })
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
}
