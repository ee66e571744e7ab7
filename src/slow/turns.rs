//! Shares the time for one format among trials of recipes, runs at the limits, climbing and the
//! problem's own cases.

use super::climb::{Climber, Step};
use super::deadlines::until;
use super::meter::{Meter, Reading};
use super::ranking::Ranking;
use super::search::{Search, probes};
use super::tried::{Origin, Tried};
use crate::executors::End;
use crate::own::Largest;
use crate::profile::Unit;
use crate::time::Shares;
use std::sync::Arc;
use std::time::Instant;
use twinfall_core::choice::Choices;
use twinfall_core::error::Result;
use twinfall_format::{Recipe, Recipes, Scale};

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Trials,
    AtLimits,
    WithoutRecipe,
    Copies,
    /// In a short input every value can matter, so climbing gets more time than in a long one.
    ClimbShort,
    ClimbLong,
}

use Activity::{AtLimits, ClimbLong, ClimbShort, Copies, Trials, WithoutRecipe};

const ACTIVITIES: [Activity; 6] = [Trials, AtLimits, WithoutRecipe, Copies, ClimbShort, ClimbLong];
/// The share of the time that each of `ACTIVITIES` gets while it can run.
const WEIGHTS: [f64; 6] = [0.57, 0.35, 0.08, 0.4, 1.0, 0.2];
/// The fractions of the full size at which a recipe is made, until its input is valid. The full
/// size may be invalid, since a learned format may lack a limit on a sum.
const SCALES: [f64; 3] = [1.0, 0.5, 0.1];
/// A long input is changed before each shape has been tried only if it takes this much of the limit.
const PROMISING_PART_OF_LIMIT: f64 = 0.25;
/// The clock cannot tell shorter runs apart, so climbing compares them by their steps if it can.
const MIN_TIMED_SECONDS: f64 = 0.01;
/// About the least time that a counted step takes.
const STEP_SECONDS: f64 = 1e-10;

type IsReplaced<'a> = dyn Fn() -> Result<bool> + 'a;

struct Turns<'a, 's> {
    search: &'a mut Search<'s>,
    largest: &'a Arc<Largest>,
    recipes: &'a Recipes<'a>,
    /// Counts steps if the program allows that.
    meter: &'a Meter<'a>,
    climber: Climber<'a>,
}

impl Search<'_> {
    /// Searches among the inputs of a format, until the search is over, it has a suspect, or
    /// `is_replaced` says that a better format is known.
    pub fn search_format(
        &mut self,
        largest: &Arc<Largest>,
        is_replaced: &IsReplaced<'_>,
    ) -> Result<()> {
        let (subject, request) = (self.subject, self.request);
        let (seed, stream) = (request.seeding.seed, request.stream);
        let recipes = &Recipes::new(&largest.formatted.format, &largest.constants);
        let meter = &Meter::new(subject, probes(!request.is_brief))?;
        let climber = Climber::new(recipes, Choices::seeded(seed, !stream));
        let mut turns = Turns { search: self, largest, recipes, meter, climber };
        (turns.search.has_untried_shapes, turns.search.has_met_invalid_input) = (true, false);
        // Most slow programs need no special shape.
        let plain = recipes.plain(seed);
        let seconds = turns.run_at_limits(std::slice::from_ref(&plain), false)?[0];
        if turns.is_over() {
            return Ok(());
        }
        let rank = || Ranking::new(subject, meter, recipes, seed, stream);
        let Some(mut ranking) = until(turns.search.cut_off(), rank)?.flatten() else {
            return Ok(());
        };
        ranking.note_run_at_limits(&plain, seconds);
        turns.search.trial_part = Some(ranking.part);
        let result = turns.take_turns(&mut ranking, is_replaced);
        self.has_untried_shapes = !ranking.has_tried_each_pick();
        result
    }
}

impl Turns<'_, '_> {
    fn is_over(&self) -> bool {
        self.search.is_over() || self.search.has_suspect_limit()
    }

    fn take_turns(
        &mut self,
        ranking: &mut Ranking<'_>,
        is_replaced: &IsReplaced<'_>,
    ) -> Result<()> {
        let (mut shares, mut idle) = (Shares::new(WEIGHTS), Vec::new());
        while !self.is_over() && !is_replaced()? {
            let (started, urgent) = (Instant::now(), ranking.urgent());
            let is_promising = self.search.part_of_time_limit() > PROMISING_PART_OF_LIMIT;
            let can_run = |activity: &Activity| match activity {
                _ if idle.contains(activity) => false,
                Copies => self.search.is_fallback_due(),
                ClimbShort => self.climber.has_short_leader(),
                ClimbLong if self.climber.has_short_leader() => false,
                ClimbLong => is_promising || ranking.has_tried_each_pick(),
                _ => true,
            };
            let ready = ACTIVITIES.into_iter().filter(can_run).map(|it| it as usize);
            let due = urgent.as_ref().map(|_| AtLimits as usize).or(shares.furthest_behind(ready));
            let Some(activity) = due.map(|it| ACTIVITIES[it]) else { break };
            let has_run = match activity {
                Trials => self.run_trials(ranking)?,
                AtLimits => self.promote(ranking, urgent)?,
                WithoutRecipe => self.search.run_without_recipe(Some(self.largest))?,
                Copies => self.search.run_copies()?,
                ClimbShort | ClimbLong => self.climb()?,
            };
            shares.charge(activity as usize, started.elapsed());
            match has_run {
                // New recipes give the other activities new inputs to work on.
                true if activity == Trials => idle.clear(),
                true => {}
                false => idle.push(activity),
            }
            self.search.end_turn()?;
        }
        Ok(())
    }

    /// How many inputs may run side by side.
    fn batch(&self) -> u64 {
        self.search.trials_left().min(self.search.pool.jobs() as u64)
    }

    fn run_trials(&mut self, ranking: &mut Ranking<'_>) -> Result<bool> {
        // Half of what is left of `--cases` is kept for runs at the limits.
        let (most, deadline) = (self.search.trials_left() / 2, self.search.end_of_turn());
        let tried = ranking.run_round(&self.search.pool, most, deadline)?;
        self.search.trials += tried;
        Ok(tried > 0)
    }

    /// Runs the urgent recipe at the limits, or else the next ones.
    fn promote(&mut self, ranking: &mut Ranking<'_>, urgent: Option<Recipe>) -> Result<bool> {
        let is_likely_to_fail = urgent.as_ref().is_some_and(|it| ranking.is_likely_to_fail(it));
        let next = || Vec::from_iter((0..self.batch()).map_while(|_| ranking.next()));
        let chosen = urgent.map_or_else(next, |it| vec![it]);
        for (recipe, seconds) in chosen.iter().zip(self.run_at_limits(&chosen, is_likely_to_fail)?)
        {
            ranking.note_run_at_limits(recipe, seconds);
        }
        Ok(!chosen.is_empty())
    }

    /// Gives each recipe's time, or `None` if its input is invalid or crashes the program.
    fn run_at_limits(
        &mut self,
        chosen: &[Recipe],
        is_likely_to_fail: bool,
    ) -> Result<Vec<Option<f64>>> {
        let (recipes, largest, meter) = (self.recipes, self.largest, self.meter);
        // A broken limit shows only after the whole limit, which may be longer than the time left.
        let cut_off = self.search.cut_off().filter(|_| !is_likely_to_fail);
        let bar = self.search.bar();
        let run = |recipe: &Recipe| {
            for part in SCALES {
                let Some(input) = recipes.make(recipe, Scale::Part(part)) else { continue };
                let origin = Origin::Recipe(recipe.clone(), part);
                if let Some(tried) = Tried::run(meter, input, origin, Some(largest), bar)? {
                    let seconds = tried.reading.cost.seconds;
                    tracing::info!("{seconds:.3} s at the limits for {}", recipes.describe(recipe));
                    let cost = climbing_cost(meter, &tried.input, &tried.reading)?;
                    return Ok(Some((tried, cost)));
                }
            }
            Ok(None)
        };
        let mut all_seconds = Vec::new();
        for result in self.search.pool.map(chosen, |it| until(cut_off, || run(it)))? {
            let (tried, cost) = result.flatten().unzip();
            let is_whole = |it: &Tried| matches!(it.origin, Origin::Recipe(_, 1.0));
            self.search.has_met_invalid_input |= !tried.as_ref().is_some_and(is_whole);
            let harmless = tried.as_ref().filter(|it| !matches!(it.reading.end, End::Crashed(_)));
            all_seconds.push(harmless.map(|it| it.reading.cost.seconds));
            if let Some((tried, cost)) = harmless.zip(cost.flatten()) {
                self.climber.offer(&tried.input, cost);
            }
            tried.map_or(Ok(()), |it| self.search.note(it))?;
        }
        Ok(all_seconds)
    }

    fn climb(&mut self) -> Result<bool> {
        let (meter, batch, cut_off) = (self.meter, self.batch(), self.search.cut_off());
        let propose = || Ok(Vec::from_iter((0..batch).map_while(|_| self.climber.propose())));
        let steps = until(cut_off, propose)?.unwrap_or_default();
        let (bar, largest) = (self.search.bar(), self.largest);
        let run = |step: &Step| {
            let tried = Tried::run(meter, step.input.clone(), Origin::Changed, Some(largest), bar)?;
            let cost = tried.as_ref().map(|it| climbing_cost(meter, &it.input, &it.reading));
            Ok((cost.transpose()?.flatten(), tried))
        };
        let timed = |step: &Step| {
            let started = Instant::now();
            Ok((until(cut_off, || run(step))?.unwrap_or_default(), started.elapsed()))
        };
        for (step, ((cost, tried), time)) in steps.iter().zip(self.search.pool.map(&steps, timed)?)
        {
            self.climber.record(step, cost, time);
            self.search.note_if_valid(tried)?;
        }
        Ok(!steps.is_empty())
    }
}

/// The cost that climbing follows, in seconds. `None` if the run did not finish.
fn climbing_cost(meter: &Meter<'_>, input: &[u8], timed: &Reading) -> Result<Option<f64>> {
    if timed.end != End::Finished {
        return Ok(None);
    } else if timed.cost.seconds >= MIN_TIMED_SECONDS || meter.unit() != Unit::Steps {
        return Ok(Some(timed.cost.seconds));
    }
    let steps = meter.estimate(input, meter.long_time())?.work;
    Ok(Some((steps * STEP_SECONDS).min(MIN_TIMED_SECONDS)))
}
