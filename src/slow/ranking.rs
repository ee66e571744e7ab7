//! Compares recipes at a scale where a run takes milliseconds, by what they would cost at the limits.

use super::deadlines::until;
use super::meter::{Meter, Reading};
use super::{Pool, Subject};
use crate::executors::End;
use crate::profile::Unit;
use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};
use twinfall_core::choice::Choices;
use twinfall_core::error::Result;
use twinfall_format::{Recipe, Recipes, Scale};

/// Recipes are tried in batches, called rounds, of this many. Some in each round are variations of
/// the `LEADERS` slowest recipes so far.
const RECIPES_PER_ROUND: usize = 8;
const LEADERS: usize = 6;
/// This many single shapes are tried before any variation, since a short search may get no further.
const SWEPT_FIRST: usize = 16;
/// Counted steps have no noise, so this small scale is enough to compare recipes.
const SCALE_FOR_COUNTING: f64 = 1.0 / 32.0;
/// The scale is lowered until a random input takes at most this long, not counting the program's start.
const MAX_TRIAL_SECONDS: f64 = 0.06;
/// The scale is raised while a random input takes less time and has fewer bytes than this.
const QUICK_TRIAL_SECONDS: f64 = 0.004;
const QUICK_TRIAL_BYTES: usize = 16 << 10;
/// The scale is not lowered below about this size, since a shorter list cannot show its shape.
const MIN_SIZE: f64 = 8.0;
const MIN_TRIAL_TIME_LIMIT: Duration = Duration::from_millis(250);
/// A recipe is run at the limits at once if its forecast is this many times that of any recipe run there so far.
const URGENT_FACTOR: f64 = 2.0;

struct Entry {
    recipe: Recipe,
    /// The work in its trial, less the work on a tiny input.
    work: f64,
    memory: u64,
    /// The work at the limits, which is infinite if a trial did not end well.
    forecast: f64,
    is_promoted: bool,
}

pub struct Ranking<'a> {
    subject: &'a Subject,
    meter: &'a Meter<'a>,
    pub recipes: &'a Recipes<'a>,
    /// The scale of the trials, as a fraction of the problem's limits.
    pub part: f64,
    /// A run on a tiny input.
    pub start: Reading,
    /// A trial is stopped after this time.
    cap: Duration,
    seed: u64,
    choices: Choices<'static>,
    sweep: VecDeque<Recipe>,
    tried: HashSet<Recipe>,
    /// In the order of their trials.
    entries: Vec<Entry>,
    promotions: usize,
    /// The time at the limits of each recipe that has run there. It is `None` if the input was
    /// invalid or crashed the program.
    at_limits: HashMap<Recipe, Option<f64>>,
}

/// Halves the scale `part` until it is not slow, or is near `least`. It bisects, since a limit of 10^18 allows 60 halvings.
pub fn greatest_quick_part(
    part: f64,
    least: f64,
    is_slow: impl Fn(f64) -> Result<bool>,
) -> Result<f64> {
    let (mut fewest, mut most) = (0, (part / least).log2().max(0.0) as i32);
    while fewest < most {
        let halvings = if fewest == 0 { 0 } else { (fewest + most) / 2 };
        if is_slow(part * 0.5f64.powi(halvings))? {
            fewest = halvings + 1;
        } else {
            most = halvings;
        }
    }
    Ok(part * 0.5f64.powi(most))
}

impl<'a> Ranking<'a> {
    /// `None` if not even the plain recipe makes an input. Each `stream` starts with other recipes.
    pub fn new(
        subject: &'a Subject,
        meter: &'a Meter<'a>,
        recipes: &'a Recipes<'a>,
        seed: u64,
        stream: u64,
    ) -> Result<Option<Self>> {
        let plain = recipes.plain(seed);
        let Some(start) = meter.start(recipes)? else { return Ok(None) };
        let mut sweep = VecDeque::from(recipes.sweep(seed));
        sweep.rotate_left((stream % sweep.len().max(1) as u64) as usize);
        sweep.push_front(plain.clone());
        let mut ranking = Self {
            subject,
            meter,
            recipes,
            part: 1.0,
            cap: MIN_TRIAL_TIME_LIMIT + Duration::from_secs_f64(3.0 * start.cost.seconds),
            start,
            seed,
            choices: Choices::seeded(seed, stream),
            sweep,
            tried: HashSet::new(),
            entries: Vec::new(),
            promotions: 0,
            at_limits: HashMap::new(),
        };
        ranking.choose_part(&plain)?;
        Ok(Some(ranking))
    }

    /// Chooses the trials' scale. It must be large enough that quadratic work, which would only just break the
    /// time limit at full size, stands out from the noise of the program's start.
    fn choose_part(&mut self, plain: &Recipe) -> Result<()> {
        let Some(quantity) = self.recipes.scaled_quantity(plain) else { return Ok(()) };
        let (start, limit) =
            (self.start.cost.seconds, self.subject.solution.limits.time.as_secs_f64());
        let above_noise = ((start + 0.002) / limit).sqrt().log2().round().exp2();
        let counts_steps = self.meter.unit() == Unit::Steps;
        self.part = if counts_steps { SCALE_FOR_COUNTING } else { above_noise.min(1.0) };
        let cost = |ranking: &Self, part: f64| {
            let cost = ranking.read(plain, part)?.map(|it| it.0.cost).unwrap_or_default();
            Ok((cost.seconds - start, cost.input_bytes))
        };
        let is_slow = |part: f64| Ok(cost(self, part)?.0 > MAX_TRIAL_SECONDS + start);
        self.part = greatest_quick_part(self.part, MIN_SIZE / quantity.at_full_scale, is_slow)?;
        while self.part < 1.0 {
            let (seconds, bytes) = cost(self, 2.0 * self.part)?;
            if seconds > QUICK_TRIAL_SECONDS + start / 2.0 || bytes > QUICK_TRIAL_BYTES {
                break;
            }
            self.part *= 2.0;
        }
        // If a size has a small limit, the work may be exponential in it, and far smaller inputs would show nothing.
        if quantity.at_full_scale * self.part < 2.0 * MIN_SIZE {
            self.part = self.part.max(0.5);
        }
        let unit = self.meter.unit();
        tracing::info!("recipes are compared at {} of the limits, in {unit:?}", self.part);
        Ok(())
    }

    fn read(&self, recipe: &Recipe, part: f64) -> Result<Option<(Reading, Vec<u8>)>> {
        let Some(input) = self.recipes.make(recipe, Scale::Part(part)) else { return Ok(None) };
        Ok(Some((self.meter.estimate(&input, self.cap)?, input)))
    }

    /// The indices of the entries, from the greatest key to the least.
    fn best(&self, key: fn(&Entry) -> f64) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.entries.len());
        order.sort_by(|&a, &b| key(&self.entries[b]).total_cmp(&key(&self.entries[a])));
        order
    }

    fn propose(&mut self, most: usize) -> Vec<Recipe> {
        let (by_work, by_memory) = (self.best(|it| it.forecast), self.best(|it| it.memory as f64));
        let leaders = by_work.iter().take(LEADERS).chain(by_memory.first());
        let leaders = Vec::from_iter(leaders.map(|&it| &self.entries[it].recipe));
        let (recipes, choices) = (self.recipes, &mut self.choices);
        let in_one_test = leaders.iter().map(|it| recipes.with_one_test(it));
        let in_one_test = in_one_test.filter(|it| self.tried.insert(it.clone()));
        let mut round = Vec::from_iter(in_one_test.take(most / 2));
        for _ in 0..20 * most {
            let leader = |choices: &mut Choices<'_>| {
                let first = choices.below(leaders.len());
                leaders[first.min(choices.below(leaders.len()))]
            };
            let is_early = self.entries.len() < SWEPT_FIRST;
            let swept = (is_early || choices.chance(5, 8)).then(|| self.sweep.pop_front());
            let recipe = match (swept.flatten(), choices.below(8)) {
                (Some(recipe), _) => recipe,
                (None, 0..=2) if !leaders.is_empty() => recipes.vary(leader(choices), choices),
                (None, 3) if !leaders.is_empty() => {
                    recipes.cross([leader(choices), leader(choices)], choices)
                }
                _ => recipes.vary(&recipes.plain(self.seed), choices),
            };
            round.extend(self.tried.insert(recipe.clone()).then_some(recipe));
            if round.len() == most {
                break;
            }
        }
        round
    }

    /// Runs a recipe at the trials' small scale. `bars` holds the work and the memory that it takes
    /// to be among the costliest recipes so far. A recipe that exceeds either is validated. One
    /// that exceeds the work is also run at twice the scale, to see how it grows.
    fn try_one(&self, recipe: &Recipe, bars: (f64, u64)) -> Result<Option<Entry>> {
        let Some((reading, input)) = self.read(recipe, self.part)? else { return Ok(None) };
        let net =
            |it: &Reading| (it.work - self.start.work).max(0.0) + self.meter.noise(&self.start);
        let (work, memory) = (net(&reading), reading.cost.memory);
        let mut forecast =
            if reading.end == End::Finished { work / self.part } else { f64::INFINITY };
        if (work > bars.0 || memory > bars.1 || forecast.is_infinite())
            && !self.subject.is_valid(&input)?
        {
            return Ok(None);
        }
        if work > bars.0 && forecast.is_finite() && self.part < 1.0 {
            forecast = match self.read(recipe, 2.0 * self.part)? {
                Some((larger, _)) if larger.end == End::Finished => {
                    let exponent = (net(&larger) / work).log2().clamp(0.0, 4.0);
                    net(&larger) * (2.0 * self.part).powf(-exponent)
                }
                Some(_) => f64::INFINITY,
                None => forecast,
            };
        }
        let describe = || self.recipes.describe(recipe);
        tracing::debug!("{work:.3e} for {}, which may reach {forecast:.3e}", describe());
        let is_promoted = self.at_limits.contains_key(recipe);
        if is_promoted && forecast.is_infinite() {
            forecast = work / self.part;
        }
        Ok(Some(Entry { recipe: recipe.clone(), work, memory, forecast, is_promoted }))
    }

    /// Tries up to `most` new recipes, and returns how many it got to by the deadline.
    pub fn run_round(&mut self, pool: &Pool, most: u64, deadline: Option<Instant>) -> Result<u64> {
        let bar = |key: fn(&Entry) -> f64, rank: usize| {
            self.best(key).get(rank).map_or(0.0, |&it| key(&self.entries[it]))
        };
        let bars = (bar(|it| it.work, LEADERS - 1), bar(|it| it.memory as f64, 1) as u64);
        let round = self
            .propose(RECIPES_PER_ROUND.max(pool.jobs()).min(most.try_into().unwrap_or(usize::MAX)));
        let results = pool.map(&round, |it| until(deadline, || self.try_one(it, bars)))?;
        let tried = results.iter().flatten().count();
        for (recipe, result) in round.into_iter().zip(results) {
            match result {
                Some(entry) => self.entries.extend(entry),
                None => {
                    self.tried.remove(&recipe);
                    self.sweep.push_front(recipe);
                }
            }
        }
        Ok(tried as u64)
    }

    pub fn has_tried_each_pick(&self) -> bool {
        self.sweep.is_empty()
    }

    fn promote(&mut self, at: usize) -> Recipe {
        self.entries[at].is_promoted = true;
        self.entries[at].recipe.clone()
    }

    /// A recipe whose forecast is far above those of all recipes that were run at the limits.
    pub fn urgent(&mut self) -> Option<Recipe> {
        let order = self.best(|it| it.forecast);
        let promoted = order.iter().map(|&it| &self.entries[it]).find(|it| it.is_promoted);
        let known = promoted.map_or(0.0, |it| it.forecast);
        let best =
            *order.first().filter(|&&it| self.entries[it].forecast > URGENT_FACTOR * known)?;
        Some(self.promote(best))
    }

    /// The next recipe to run at the limits. The slowest, the most memory-hungry and the simplest recipes take turns.
    /// Simple ones are included because an array or a stack that is too small only overflows at full size.
    pub fn next(&mut self) -> Option<Recipe> {
        self.promotions += 1;
        let order = match self.promotions % 4 {
            1 | 3 => self.best(|it| it.forecast),
            2 => self.best(|it| it.memory as f64),
            _ => (0..self.entries.len()).collect(),
        };
        let at = order.into_iter().find(|&it| !self.entries[it].is_promoted)?;
        Some(self.promote(at))
    }

    /// Whether a recipe's forecast is over the time limit. A forecast may be in steps, so it is compared
    /// with that of the slowest recipe that has run at the limits.
    pub fn is_likely_to_fail(&self, recipe: &Recipe) -> bool {
        let timed = self.entries.iter().filter(|it| it.forecast > 0.0);
        let timed = timed.filter_map(|it| Some(((*self.at_limits.get(&it.recipe)?)?, it.forecast)));
        let slowest = timed.max_by(|a, b| a.0.total_cmp(&b.0));
        let own = self.entries.iter().find(|it| it.recipe == *recipe).map_or(0.0, |it| it.forecast);
        let limit = self.subject.solution.limits.time.as_secs_f64();
        own.is_infinite() || slowest.is_some_and(|(seconds, other)| own / other * seconds > limit)
    }

    /// Notes a recipe's time at the limits, which is `None` if its input was invalid or crashed the
    /// program. Such a recipe is not varied further, and nor is one that has turned out quick.
    pub fn note_run_at_limits(&mut self, recipe: &Recipe, seconds: Option<f64>) {
        self.at_limits.insert(recipe.clone(), seconds);
        for entry in self.entries.iter_mut().filter(|it| it.recipe == *recipe) {
            if seconds.is_none() {
                entry.forecast = 0.0;
            } else if entry.forecast.is_infinite() {
                entry.forecast = entry.work / self.part;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_part_of_a_huge_limit_takes_few_runs() {
        let runs = std::cell::Cell::new(0);
        let find = |quick: f64| {
            let is_slow = |part| Ok(runs.replace(runs.get() + 1) < 99 && part > quick);
            greatest_quick_part(0.5, 1e-18, is_slow).unwrap()
        };
        assert_eq!((find(0.7), runs.take()), (0.5, 1));
        assert_eq!(find(1e-12), 0.5f64.powi(40));
        assert!(runs.take() <= 8 && find(0.0) < 2e-18);
    }
}
