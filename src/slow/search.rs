//! Shares a search's time among trials of recipes, runs at the limits and the problem's own cases.

use super::meter::{Meter, Reading};
use super::ranking::Ranking;
use super::{Pool, Subject};
use crate::executor::End;
use crate::guard::TICK;
use crate::harness::{Effort, Readiness, SlowFind};
use crate::own::Largest;
use crate::source::{Method, Seeding};
use crate::verdict::Failure;
use crate::worker::Worker;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use twinfall_core::choice::{Choices, ChoicesExt, Size};
use twinfall_core::cost::Cost;
use twinfall_core::error::{Error, Result, tolerate};
use twinfall_core::interrupt;
use twinfall_core::policy::{Start, TimeLimit};
use twinfall_core::text::read_file;
use twinfall_format::{CaseSpec, Recipe, Recipes, Scale};

/// The shares of the time for recipes at the limits, and for cases that have no recipe.
const AT_LIMITS: f64 = 0.35;
const WITHOUT_RECIPE: f64 = 0.08;
/// A recipe can be explained, so it beats another input that is only a little slower.
const WITHOUT_EXPLANATION: f64 = 0.8;
/// A learned format may lack a limit on a sum, so an invalid input is tried at these parts of its size too.
const PARTS: [f64; 3] = [1.0, 0.5, 0.1];

#[derive(Clone)]
pub enum Origin {
    /// With its part of the limits.
    Recipe(Recipe, f64),
    /// A format's own case of size `max`, which may have traits that no recipe has.
    Format,
    Source(u64),
    File(PathBuf),
}

/// A valid input that has been run at its full size.
pub struct Tried {
    pub input: Vec<u8>,
    pub origin: Origin,
    pub reading: Reading,
    pub failure: Option<Failure>,
    pub is_inferred: bool,
}

pub struct Search<'a> {
    subject: &'a Subject,
    effort: &'a Effort,
    meter: Meter<'a>,
    pool: Pool,
    started: Instant,
    worker: Box<dyn Worker>,
    /// The problem's files that have not been run, the largest last.
    files: Vec<PathBuf>,
    /// The next case of the generators, and how many the format has had.
    next_index: u64,
    format_cases: u64,
    trials: u64,
    cost: Cost,
    best: Option<Tried>,
}

impl<'a> Search<'a> {
    pub fn new(subject: &'a Subject, effort: &'a Effort) -> Result<Self> {
        let (started, own) = (Instant::now(), subject.own.as_deref());
        // Asking sets learning going, and the counting build is made meanwhile.
        let has_format =
            !matches!(own.map(|it| it.largest()).transpose()?, None | Some(Readiness::Never));
        let mut files = own.filter(|_| !effort.is_brief).map(|it| it.files()).unwrap_or_default();
        files.sort_by_cached_key(|it| it.metadata().map_or(0, |it| it.len()));
        Ok(Self {
            subject,
            effort,
            meter: Meter::new(subject, has_format && !effort.is_brief),
            pool: Pool::new(effort.jobs)?,
            started,
            worker: (subject.new_worker)()?,
            files,
            next_index: 0,
            format_cases: 0,
            trials: 0,
            cost: Cost::default(),
            best: None,
        })
    }

    fn trials_left(&self) -> u64 {
        self.effort.cases.map_or(u64::MAX, |it| it.saturating_sub(self.trials))
    }

    /// Trials are stopped then. A run at the limits is finished, and there is always one.
    fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.effort.time.filter(|_| self.best.is_some())?)
    }

    fn has_certain_failure(&self) -> bool {
        self.best.as_ref().is_some_and(|it| it.failure.is_some() && !it.is_inferred)
    }

    fn is_over(&self) -> bool {
        self.has_certain_failure()
            || self.effort.time.is_some_and(|it| self.started.elapsed() >= it)
            || self.trials_left() == 0
            || interrupt::requested()
    }

    /// A failure beats a suspect, a broken limit that may be invalid beats such a crash, and all beat a pass.
    fn rank(&self, tried: &Tried) -> (u8, f64) {
        let (cost, limits) = (tried.reading.cost, self.subject.limits);
        let class = match &tried.failure {
            Some(_) if !tried.is_inferred => 3,
            Some(failure) => 1 + u8::from(failure.verdict.is_limit()),
            None => 0,
        };
        let memory = cost.memory as f64 / limits.memory as f64;
        let time = cost.seconds / limits.time.as_secs_f64();
        let is_explainable = matches!(tried.origin, Origin::Recipe(..)) || time > 1.0;
        // A runtime's own memory would otherwise outweigh any quick run.
        let nearness = time.max(if memory > 0.5 { memory } else { 0.0 });
        (class, if is_explainable { nearness } else { WITHOUT_EXPLANATION * nearness })
    }

    fn has_suspect_limit(&self) -> bool {
        self.best.as_ref().is_some_and(|it| self.rank(it).0 == 2)
    }

    /// `None` if the input is not valid.
    fn run_one(
        subject: &Subject,
        meter: &Meter<'_>,
        input: Vec<u8>,
        origin: Origin,
        is_inferred: bool,
    ) -> Result<Option<Tried>> {
        if !subject.is_valid(&input)? {
            return Ok(None);
        }
        let reading = meter.time(&input, meter.long_time(), Start::Fresh)?;
        Ok(Some(Tried { input, origin, reading, failure: None, is_inferred }))
    }

    /// A run that has only just missed the time limit waits for its verdict, since a worse one may follow.
    fn note(&mut self, mut tried: Tried) -> Result<()> {
        self.trials += 1;
        self.cost.raise_to(tried.reading.cost);
        let class = self.best.as_ref().map_or(0, |it| self.rank(it).0);
        let is_crash = matches!(tried.reading.end, End::Crashed(_));
        let is_news = if tried.is_inferred { class < 2 - u8::from(is_crash) } else { class < 3 };
        if tried.reading.end != End::Finished {
            tried.failure = is_news
                .then(|| self.meter.judge(&tried.input, TimeLimit::Stated))
                .transpose()?
                .flatten();
            if tried.failure.is_none() {
                return Ok(());
            }
        }
        if self.best.as_ref().is_none_or(|best| self.rank(&tried) > self.rank(best)) {
            self.best = Some(tried);
        }
        Ok(())
    }

    /// Runs one of the problem's own cases, or else one of the format's. Returns whether there was one.
    fn run_without_recipe(&mut self, largest: Option<&Largest>) -> Result<bool> {
        let (index, subject) = (self.next_index, self.subject);
        let is_own = index < subject.own.as_ref().map_or(u64::MAX, |it| it.generated_indices());
        let seeding = Seeding { method: Method::Generator, ..self.effort.seeding };
        let (input, origin) = match (self.files.pop(), largest) {
            _ if self.effort.is_brief => return Ok(false),
            (Some(path), _) => {
                let raw = tolerate(read_file(&path))?;
                (raw.and_then(|it| subject.problem.clean(&it).ok()), Origin::File(path))
            }
            (None, Some(largest)) if !is_own || self.format_cases < index => {
                let index = self.effort.stream + self.format_cases;
                let aim = CaseSpec { size: Size::Max, index, constants: &largest.constants };
                let case = largest
                    .formatted
                    .format
                    .try_generate(&mut Choices::seeded(seeding.seed, index), aim);
                self.format_cases += 1;
                (case.map(|it| it.text), Origin::Format)
            }
            (None, _) if is_own => {
                self.next_index += 1;
                (tolerate(self.worker.input(&seeding, index))?, Origin::Source(index))
            }
            _ => return Ok(false),
        };
        let is_inferred =
            matches!(origin, Origin::Format) && largest.is_some_and(Largest::is_guessed);
        match input
            .map(|it| Self::run_one(subject, &self.meter, it, origin, is_inferred))
            .transpose()?
            .flatten()
        {
            Some(tried) => self.note(tried)?,
            None => self.trials += 1,
        }
        Ok(true)
    }

    fn run_at_limits(
        &mut self,
        ranking: &mut Ranking<'_>,
        chosen: &[Recipe],
        is_inferred: bool,
    ) -> Result<()> {
        let (subject, meter, recipes) = (self.subject, &self.meter, ranking.recipes);
        let run = |recipe: &Recipe| {
            for part in PARTS {
                let (input, origin) =
                    (recipes.make(recipe, Scale::Part(part)), Origin::Recipe(recipe.clone(), part));
                if let Some(tried) = input
                    .map(|it| Self::run_one(subject, meter, it, origin, is_inferred))
                    .transpose()?
                    .flatten()
                {
                    tracing::info!(
                        "{:.3} s at the limits for {}",
                        tried.reading.cost.seconds,
                        recipes.describe(recipe)
                    );
                    return Ok(Some(tried));
                }
            }
            Ok(None)
        };
        for (recipe, tried) in chosen.iter().zip(self.pool.map(chosen, run)?) {
            let is_harmful =
                tried.as_ref().is_some_and(|it| matches!(it.reading.end, End::Crashed(_)));
            ranking.discount(recipe, tried.is_some() && !is_harmful);
            tried.map_or(Ok(()), |it| self.note(it))?;
        }
        Ok(())
    }

    fn run_recipes(
        &mut self,
        ranking: &mut Ranking<'_>,
        largest: &Largest,
        progress: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let (started, mut at_limits, mut without_recipe) =
            (Instant::now(), Duration::ZERO, Duration::ZERO);
        // Most slow programs need no special shape.
        let plain = ranking.recipes.plain(self.effort.seeding.seed);
        self.run_at_limits(ranking, &[plain], largest.is_guessed())?;
        while !self.is_over() && !self.has_suspect_limit() {
            // The last of `--cases` are kept for the limits.
            let round = || ranking.run_round(&self.pool, self.trials_left() / 2);
            let tried = interrupt::until(self.deadline(), round)?;
            self.trials += tried;
            let (turn, is_due) = (Instant::now(), at_limits < started.elapsed().mul_f64(AT_LIMITS));
            let mut chosen = Vec::from_iter(ranking.urgent());
            if chosen.is_empty() && (is_due || tried == 0) {
                chosen.extend(
                    (0..self.trials_left().min(self.pool.jobs() as u64))
                        .map_while(|_| ranking.next()),
                );
            }
            self.run_at_limits(ranking, &chosen, largest.is_guessed())?;
            at_limits += turn.elapsed();
            if tried == 0 && chosen.is_empty() {
                break;
            }
            while without_recipe < started.elapsed().mul_f64(WITHOUT_RECIPE) && !self.is_over() {
                let turn = Instant::now();
                if !self.run_without_recipe(Some(largest))? {
                    break;
                }
                without_recipe += turn.elapsed();
            }
            progress(self.trials);
        }
        Ok(())
    }

    /// The problem's own cases run while its format is learned. `None` if it has none in time.
    fn wait_for_format(&mut self, progress: &mut dyn FnMut(u64)) -> Result<Readiness<Largest>> {
        while let Some(own) = &self.subject.own {
            match own.largest()? {
                Readiness::Learning if !self.is_over() && !self.effort.is_brief => {}
                other => return Ok(other),
            }
            if !self.run_without_recipe(None)? {
                std::thread::sleep(TICK);
            }
            progress(self.trials);
        }
        Ok(Readiness::Never)
    }

    /// Gives the best input that has not failed its true time, and its verdict if that is over the limit.
    fn time_best_alone(&mut self) -> Result<()> {
        let best = self.best.as_mut().filter(|it| it.failure.is_none() && !interrupt::requested());
        let Some(best) = best else { return Ok(()) };
        let is_over = |it: &Reading| it.cost.seconds > self.subject.limits.time.as_secs_f64();
        if is_over(&best.reading) || !self.effort.is_brief {
            best.reading = self.meter.time(&best.input, self.meter.long_time(), Start::Alone)?;
        }
        if is_over(&best.reading) {
            best.failure = self.meter.judge(&best.input, TimeLimit::Stated)?;
        }
        Ok(())
    }

    /// Searches, and then hands what is best to `end`, with the means to explain a recipe.
    pub fn find<T>(
        mut self,
        progress: &mut dyn FnMut(u64),
        end: impl FnOnce(Option<Tried>, Option<&Ranking<'_>>, SlowFind) -> Result<T>,
    ) -> Result<T> {
        let readiness = self.wait_for_format(progress)?;
        let is_learning = matches!(readiness, Readiness::Learning) && !self.effort.is_brief;
        let largest = if let Readiness::Ready(largest) = &readiness { Some(largest) } else { None };
        let largest = largest.filter(|_| !self.has_certain_failure());
        let recipes = largest.map(|it| Recipes::new(&it.formatted.format, &it.constants));
        let (meter, Effort { seeding, stream, .. }) =
            (Meter::new(self.subject, recipes.is_some() && !self.effort.is_brief), self.effort);
        let ranking = recipes
            .as_ref()
            .map(|it| Ranking::new(self.subject, &meter, it, seeding.seed, *stream));
        let mut ranking = ranking.transpose()?.flatten();
        let mut searched = ranking
            .as_mut()
            .zip(largest)
            .map_or(Ok(()), |(ranking, largest)| self.run_recipes(ranking, largest, progress));
        // After a suspect, only the user's own cases can still give a failure.
        let largest_to_run = largest.filter(|_| !self.has_suspect_limit());
        while searched.is_ok() && !self.is_over() {
            match self.run_without_recipe(largest_to_run) {
                Ok(true) => progress(self.trials),
                Ok(false) => break,
                Err(error) => searched = Err(error),
            }
        }
        // After an interrupt, what was found so far is still worth having.
        searched
            .or_else(|error| if let Error::Interrupted = error { Ok(()) } else { Err(error) })?;
        let mut find = SlowFind { trials: self.trials, cost: self.cost, ..SlowFind::default() };
        let has_failed = self.best.as_ref().is_some_and(|it| it.failure.is_some());
        find.warning = match (
            self.subject.own.is_some() && !self.effort.is_brief && !has_failed,
            &ranking,
        ) {
            (true, None) if is_learning => Some(
                "the time ran out while the format was being learned: run this again to go on from there, or give more --time",
            ),
            (true, None) => Some(
                "only the problem's own cases were tried, since no format is known: give --format",
            ),
            (true, Some(ranking)) if !ranking.has_tried_each_pick() => {
                Some("the search ended before each shape was tried once: give more --time")
            }
            _ => None,
        };
        self.time_best_alone()?;
        if let (Some(best), Some(largest)) =
            (self.best.as_ref().filter(|it| it.is_inferred), largest)
        {
            find.assumption = Some(largest.assumption(&best.input));
        }
        end(self.best, ranking.as_ref(), find)
    }
}
