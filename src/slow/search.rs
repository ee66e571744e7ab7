//! Shares a search's time among trials of recipes, runs at the limits and the problem's own cases.

use super::meter::{Meter, Reading};
use super::ranking::Ranking;
use super::{Found, Pool, Request, Subject, Worst};
use crate::evaluator::Probe;
use crate::evidence::Evidence;
use crate::executors::End;
use crate::guard::TICK;
use crate::own::{Largest, Pending};
use crate::sources::{Method, Seeding};
use crate::time::Shares;
use crate::worker::Worker;
use std::path::PathBuf;
use std::time::Instant;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::cost::Cost;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt;
use twinfall_core::policy::Start;
use twinfall_core::text::read_file;
use twinfall_format::{CaseSpec, Recipe, Recipes, Scale};

/// Indices into `WEIGHTS`, which splits the search's time: 35% for recipes at the problem's limits,
/// 8% for cases without a recipe, and 57% for trials of recipes at a small scale.
const AT_LIMITS: usize = 0;
const WITHOUT_RECIPE: usize = 1;
const WEIGHTS: [f64; 3] = [0.35, 0.08, 0.57];
/// An input without a recipe cannot be explained, so its time is multiplied by this when inputs are
/// ranked.
const UNEXPLAINED_FACTOR: f64 = 0.8;
/// The fractions of the full size at which a recipe is made, until its input is valid. The full
/// size may be invalid, since a learned format may lack a limit on a sum.
const SCALES: [f64; 3] = [1.0, 0.5, 0.1];

#[derive(Clone)]
pub enum Origin {
    /// A recipe, and the scale that it was made at.
    Recipe(Recipe, f64),
    /// A format's own case of size `max`, which may have shapes that no recipe has.
    Format,
    Source(u64),
    File(PathBuf),
}

/// A valid input that has been run at its full size.
pub struct Tried {
    pub input: Vec<u8>,
    pub origin: Origin,
    pub reading: Reading,
    pub failure: Option<Evidence>,
    pub is_inferred: bool,
}

pub struct Search<'a> {
    subject: &'a Subject,
    request: &'a Request,
    meter: Meter<'a>,
    pool: Pool,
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

fn probes(may_count_steps: bool) -> &'static [Probe] {
    if may_count_steps { &[Probe::Steps] } else { &[] }
}

impl<'a> Search<'a> {
    pub fn new(subject: &'a Subject, request: &'a Request) -> Result<Self> {
        let own = subject.own.as_deref();
        // Asking for the format starts the learning, which goes on while the profiled build is compiled.
        let has_format =
            !matches!(own.map(|it| it.largest()).transpose()?, None | Some(Pending::Never));
        let samples = own.filter(|_| !request.is_brief).into_iter().flat_map(|it| &it.spec.samples);
        let mut files = Vec::from_iter(samples.map(|it| it.input.clone()));
        files.sort_by_cached_key(|it| it.metadata().map_or(0, |it| it.len()));
        Ok(Self {
            subject,
            request,
            meter: Meter::new(subject, probes(has_format && !request.is_brief))?,
            pool: Pool::new(request.jobs)?,
            worker: (subject.evaluator.new_worker)()?,
            files,
            next_index: 0,
            format_cases: 0,
            trials: 0,
            cost: Cost::default(),
            best: None,
        })
    }

    fn trials_left(&self) -> u64 {
        self.request.cases.map_or(u64::MAX, |it| it.saturating_sub(self.trials))
    }

    fn has_certain_failure(&self) -> bool {
        self.best.as_ref().is_some_and(|it| it.failure.is_some() && !it.is_inferred)
    }

    fn is_over(&self) -> bool {
        self.has_certain_failure()
            || self.request.deadline.is_some_and(|it| Instant::now() >= it)
            || self.trials_left() == 0
            || interrupt::requested()
    }

    /// Orders inputs from harmless to worst: a pass, a crash on a guessed input, a broken limit on a guessed
    /// input, and a failure on a valid one. Within each class, the input nearest to a limit is worst.
    fn rank(&self, tried: &Tried) -> (u8, f64) {
        let (cost, limits) = (tried.reading.cost, self.subject.solution.limits);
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
        (class, if is_explainable { nearness } else { UNEXPLAINED_FACTOR * nearness })
    }

    fn has_suspect_limit(&self) -> bool {
        self.best.as_ref().is_some_and(|it| self.rank(it).0 == 2)
    }

    /// `None` if there is no input, or if it is not valid.
    fn run_one(
        subject: &Subject,
        meter: &Meter<'_>,
        input: Option<Vec<u8>>,
        origin: Origin,
        is_inferred: bool,
    ) -> Result<Option<Tried>> {
        let Some(input) = input else { return Ok(None) };
        if !subject.is_valid(&input)? {
            return Ok(None);
        }
        let reading = meter.time(&input, meter.long_time(), Start::Cold)?;
        Ok(Some(Tried { input, origin, reading, failure: None, is_inferred }))
    }

    /// Keeps the input if it is the worst so far. One that has only just missed the time limit is not judged yet,
    /// since a slower one may follow.
    fn note(&mut self, mut tried: Tried) -> Result<()> {
        self.trials += 1;
        self.cost.raise_to(tried.reading.cost);
        let class = self.best.as_ref().map_or(0, |it| self.rank(it).0);
        let is_crash = matches!(tried.reading.end, End::Crashed(_));
        let is_news = if tried.is_inferred { class < 2 - u8::from(is_crash) } else { class < 3 };
        if tried.reading.end != End::Finished {
            tried.failure = is_news.then(|| self.meter.judge(&tried.input)).transpose()?.flatten();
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
        let generated = subject.own.as_ref().map(|it| &it.spec);
        let is_own = generated.is_none_or(|it| !it.is_made_by_format() && index < it.indices());
        let seeding = Seeding { method: Method::Generator, ..self.request.seeding };
        let (input, origin) = match (self.files.pop(), largest) {
            _ if self.request.is_brief => return Ok(false),
            (Some(path), _) => {
                let raw = ok_unless_fatal(read_file(&path))?;
                (raw.and_then(|it| subject.evaluator.problem.clean(&it).ok()), Origin::File(path))
            }
            (None, Some(largest)) if !is_own || self.format_cases < index => {
                let index = self.request.stream + self.format_cases;
                let aim = CaseSpec { size: Size::Max, index, constants: &largest.constants };
                let choices = &mut Choices::seeded(seeding.seed, index);
                let case = largest.formatted.format.try_generate(choices, aim);
                self.format_cases += 1;
                (case.map(|it| it.text), Origin::Format)
            }
            (None, _) if is_own => {
                self.next_index += 1;
                (ok_unless_fatal(self.worker.input(&seeding, index))?, Origin::Source(index))
            }
            _ => return Ok(false),
        };
        let is_inferred =
            matches!(origin, Origin::Format) && largest.is_some_and(Largest::is_guessed);
        match Self::run_one(subject, &self.meter, input, origin, is_inferred)? {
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
            for part in SCALES {
                let input = recipes.make(recipe, Scale::Part(part));
                let origin = Origin::Recipe(recipe.clone(), part);
                if let Some(tried) = Self::run_one(subject, meter, input, origin, is_inferred)? {
                    let seconds = tried.reading.cost.seconds;
                    tracing::info!("{seconds:.3} s at the limits for {}", recipes.describe(recipe));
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
        let (started, mut shares) = (Instant::now(), Shares::new(WEIGHTS));
        let is_due =
            |shares: &Shares, activity| !shares.remainder(activity, started.elapsed()).is_zero();
        // Most slow programs need no special shape.
        let plain = ranking.recipes.plain(self.request.seeding.seed);
        self.run_at_limits(ranking, &[plain], largest.is_guessed())?;
        while !self.is_over() && !self.has_suspect_limit() {
            // Half of what is left of `--cases` is kept for runs at the limits.
            let round = || ranking.run_round(&self.pool, self.trials_left() / 2);
            let deadline = self.request.deadline.filter(|_| self.best.is_some());
            let tried = interrupt::with_deadline(deadline, round)?;
            self.trials += tried;
            let turn = Instant::now();
            let mut chosen = Vec::from_iter(ranking.urgent());
            if chosen.is_empty() && (is_due(&shares, AT_LIMITS) || tried == 0) {
                let most = self.trials_left().min(self.pool.jobs() as u64);
                chosen.extend((0..most).map_while(|_| ranking.next()));
            }
            self.run_at_limits(ranking, &chosen, largest.is_guessed())?;
            shares.charge(AT_LIMITS, turn.elapsed());
            if tried == 0 && chosen.is_empty() {
                break;
            }
            while is_due(&shares, WITHOUT_RECIPE) && !self.is_over() {
                let turn = Instant::now();
                if !self.run_without_recipe(Some(largest))? {
                    break;
                }
                shares.charge(WITHOUT_RECIPE, turn.elapsed());
            }
            progress(self.trials);
        }
        Ok(())
    }

    /// Runs the problem's own cases until its format is learned, or the search is over.
    fn wait_for_format(&mut self, progress: &mut dyn FnMut(u64)) -> Result<Pending<Largest>> {
        while let Some(own) = &self.subject.own {
            match own.largest()? {
                Pending::NotYet if !self.is_over() && !self.request.is_brief => {}
                other => return Ok(other),
            }
            if !self.run_without_recipe(None)? {
                std::thread::sleep(TICK);
            }
            progress(self.trials);
        }
        Ok(Pending::Never)
    }

    /// Times the worst input again with no other program running, and judges it if it is over the
    /// limit. Does nothing if that input has failed already.
    fn time_best_alone(&mut self) -> Result<()> {
        let best = self.best.as_mut().filter(|it| it.failure.is_none() && !interrupt::requested());
        let Some(best) = best else { return Ok(()) };
        let is_over =
            |it: &Reading| it.cost.seconds > self.subject.solution.limits.time.as_secs_f64();
        if is_over(&best.reading) || !self.request.is_brief {
            best.reading = self.meter.time(&best.input, self.meter.long_time(), Start::Alone)?;
        }
        if is_over(&best.reading) {
            best.failure = self.meter.judge(&best.input)?;
        }
        Ok(())
    }

    /// `describe` gets the worst input, the ranking that can explain its recipe, and the most memory that any input took.
    pub fn find(
        mut self,
        progress: &mut dyn FnMut(u64),
        describe: impl FnOnce(Tried, Option<&Ranking<'_>>, u64) -> Result<Worst>,
    ) -> Result<Found> {
        let pending = self.wait_for_format(progress)?;
        let is_learning = matches!(pending, Pending::NotYet) && !self.request.is_brief;
        let largest = if let Pending::Ready(largest) = &pending { Some(largest) } else { None };
        let largest = largest.filter(|_| !self.has_certain_failure());
        let recipes = largest.map(|it| Recipes::new(&it.formatted.format, &it.constants));
        let Request { seeding: Seeding { seed, .. }, stream, is_brief, .. } = *self.request;
        let meter = Meter::new(self.subject, probes(recipes.is_some() && !is_brief))?;
        let rank = |recipes| Ranking::new(self.subject, &meter, recipes, seed, stream);
        let mut ranking = recipes.as_ref().map(rank).transpose()?.flatten();
        let mut searched = match (&mut ranking, largest) {
            (Some(ranking), Some(largest)) => self.run_recipes(ranking, largest, progress),
            _ => Ok(()),
        };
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
        let mut found = Found { trials: self.trials, cost: self.cost, ..Found::default() };
        let has_failed = self.best.as_ref().is_some_and(|it| it.failure.is_some());
        found.warning = match (self.subject.own.is_some() && !is_brief && !has_failed, &ranking) {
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
        if let Some(best) = self.best {
            let guessed = largest.filter(|_| best.is_inferred);
            let worst = describe(best, ranking.as_ref(), self.cost.memory)?;
            found.worst =
                Some(Worst { doubt: guessed.and_then(|it| it.doubt(&worst.input)), ..worst });
        }
        Ok(found)
    }
}
