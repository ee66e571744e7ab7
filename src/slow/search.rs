//! Keeps the worst input of a search, runs the problem's own cases, and ends the search on time.

use super::cases::{Case, Cases};
use super::conclude::describe_worst;
use super::deadlines::{Deadlines, until};
use super::meter::{Meter, Reading};
use super::tried::{Bar, Harm, Origin, Tried};
use super::{Found, Pool, Request, Subject, Worst};
use crate::evaluator::Probe;
use crate::executors::End;
use crate::guard::TICK;
use crate::own::{Largest, Pending, STILL_LEARNING};
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::cost::Cost;
use twinfall_core::error::{Error, Result};
use twinfall_core::interrupt;
use twinfall_core::policy::Start;
use twinfall_format::{Recipes, Scale};

/// An input that is found after the explanation is reported in place of the explained one only if it
/// is this many times as slow.
const CLEARLY_SLOWER: f64 = 1.25;
/// A format that is still being learned is searched for at least this long, since the search starts
/// again with each new one.
const MIN_DRAFT_TIME: Duration = Duration::from_secs(4);

pub struct Search<'a> {
    pub subject: &'a Subject,
    pub request: &'a Request,
    pub pool: Pool,
    pub trials: u64,
    /// The scale at which recipes are compared, once it is chosen.
    pub trial_part: Option<f64>,
    pub has_untried_shapes: bool,
    pub has_met_invalid_input: bool,
    progress: &'a mut dyn FnMut(u64),
    deadlines: Deadlines,
    meter: Meter<'a>,
    cases: Cases<'a>,
    cost: Cost,
    best: Option<Tried>,
    /// The input that was the worst shortly before the end, and its time.
    explained: Option<(Worst, f64)>,
}

pub fn probes(may_count_steps: bool) -> &'static [Probe] {
    if may_count_steps { &[Probe::Steps] } else { &[] }
}

impl<'a> Search<'a> {
    pub fn new(
        subject: &'a Subject,
        request: &'a Request,
        progress: &'a mut dyn FnMut(u64),
    ) -> Result<Self> {
        let own = subject.own.as_deref();
        // Asking for the format starts the learning, which goes on while the profiled build is compiled.
        let has_format =
            !matches!(own.map(|it| it.largest()).transpose()?, None | Some(Pending::Never));
        Ok(Self {
            subject,
            request,
            meter: Meter::new(subject, probes(has_format && !request.is_brief))?,
            pool: Pool::new(request.jobs)?,
            trials: 0,
            trial_part: None,
            has_untried_shapes: true,
            has_met_invalid_input: false,
            progress,
            deadlines: Deadlines::new(Instant::now(), request.deadline),
            cases: Cases::new(subject, request)?,
            cost: Cost::default(),
            best: None,
            explained: None,
        })
    }

    pub fn trials_left(&self) -> u64 {
        self.request.cases.map_or(u64::MAX, |it| it.saturating_sub(self.trials))
    }

    fn harm(&self) -> Harm {
        self.best.as_ref().map_or(Harm::Pass, Tried::harm)
    }

    pub fn has_suspect_limit(&self) -> bool {
        self.harm() == Harm::SuspectLimit
    }

    /// How much of the time limit the worst input takes.
    pub fn part_of_time_limit(&self) -> f64 {
        let seconds = self.best.as_ref().map_or(0.0, |it| it.reading.cost.seconds);
        seconds / self.subject.solution.limits.time.as_secs_f64()
    }

    /// What a run must exceed to be validated. `None` if inputs are to be validated before they run,
    /// because some are invalid, and each of those may keep the program busy for its whole limit.
    pub fn bar(&self) -> Option<Bar> {
        let best = self.best.as_ref().filter(|_| !self.has_met_invalid_input)?;
        Some(Bar::above(best, self.cost.memory))
    }

    pub fn is_over(&self) -> bool {
        self.harm() == Harm::Failure
            || self.deadlines.end.is_some_and(|it| Instant::now() >= it)
            || self.trials_left() == 0
            || interrupt::requested()
    }

    /// When a run is stopped. The first one never is, since a search must have a result.
    pub fn cut_off(&self) -> Option<Instant> {
        self.deadlines.cut_off.filter(|_| self.best.is_some())
    }

    fn awaits_explanation(&self) -> bool {
        !self.request.is_brief && self.explained.is_none() && self.best.is_some()
    }

    /// When work that can stop at any point should stop.
    pub fn end_of_turn(&self) -> Option<Instant> {
        let awaits = self.awaits_explanation() && self.harm() == Harm::Pass;
        if awaits { self.deadlines.explain } else { self.deadlines.end }
    }

    /// Reports the progress, and explains the worst input if the time for that has come.
    pub fn end_turn(&mut self) -> Result<()> {
        (self.progress)(self.trials);
        let is_due = self.deadlines.explain.is_some_and(|it| Instant::now() >= it);
        if is_due && self.awaits_explanation() && !self.is_over() {
            self.time_best_alone()?;
            if let Some(best) = self.best.clone().filter(|it| it.failure.is_none()) {
                let seconds = best.reading.cost.seconds;
                self.explained = Some((self.describe(best)?, seconds));
            }
        }
        Ok(())
    }

    /// Counts an input, which is `None` if it was invalid, and keeps it if it is the worst so far.
    pub fn note_if_valid(&mut self, tried: Option<Tried>) -> Result<()> {
        self.has_met_invalid_input |= tried.is_none();
        self.trials += u64::from(tried.is_none());
        tried.map_or(Ok(()), |it| self.note(it))
    }

    /// Keeps the input if it is the worst so far. One that has only just missed the time limit is not judged yet,
    /// since a slower one may follow.
    pub fn note(&mut self, mut tried: Tried) -> Result<()> {
        self.trials += 1;
        if !tried.is_validated {
            return Ok(());
        }
        self.cost.raise_to(tried.reading.cost);
        if tried.reading.end != End::Finished {
            let is_crash = matches!(tried.reading.end, End::Crashed(_));
            let is_news = tried.harm_if_it_fails(!is_crash) > self.harm();
            tried.failure = is_news.then(|| self.meter.judge(&tried.input)).transpose()?.flatten();
            if tried.failure.is_none() {
                return Ok(());
            }
        }
        let limits = self.subject.solution.limits;
        if self.best.as_ref().is_none_or(|best| tried.rank(limits) > best.rank(limits)) {
            self.best = Some(tried);
        }
        Ok(())
    }

    /// Runs one of the problem's own cases, or else one of the format's. Returns whether there was one.
    pub fn run_without_recipe(&mut self, largest: Option<&Arc<Largest>>) -> Result<bool> {
        let case = until(self.cut_off(), || self.cases.next(largest))?.flatten();
        self.run_case(case, largest)
    }

    pub fn is_fallback_due(&self) -> bool {
        self.deadlines.fallback.is_none_or(|it| Instant::now() >= it)
    }

    /// Runs an input of many copies of a sample's rows. Returns whether there was one.
    pub fn run_copies(&mut self) -> Result<bool> {
        let case = until(self.end_of_turn(), || self.cases.next_copy())?.flatten();
        self.run_case(case, None)
    }

    fn run_case(&mut self, case: Option<Case>, largest: Option<&Arc<Largest>>) -> Result<bool> {
        let Some((input, origin)) = case else { return Ok(false) };
        let largest = largest.filter(|_| matches!(origin, Origin::Format));
        let (meter, bar) = (&self.meter, self.bar());
        let run = || input.map_or(Ok(None), |it| Tried::run(meter, it, origin, largest, bar));
        self.note_if_valid(until(self.cut_off(), run)?.flatten())?;
        Ok(true)
    }

    /// Runs the problem's own cases until its format is learned, or the search is over. If learning
    /// takes long, it searches with the format as far as that is known.
    fn wait_for_format(&mut self) -> Result<Pending<Largest>> {
        let subject = self.subject;
        while let Some(own) = &subject.own {
            match own.largest()? {
                Pending::NotYet if self.request.is_brief => return Ok(own.largest_so_far()),
                Pending::NotYet if !self.is_over() => {}
                other => return Ok(other),
            }
            // A search that counts its cases waits, so that a slow validator does not use them up.
            let is_due = self.deadlines.fallback.is_some() && self.is_fallback_due();
            if is_due && let Pending::Ready(draft) = own.largest_so_far() {
                let (started, draft) = (Instant::now(), Arc::new(draft));
                let is_replaced = || {
                    Ok(match (own.largest()?, own.largest_so_far()) {
                        (Pending::Ready(last), _) => !last.is_like(&draft),
                        (_, Pending::Ready(newer)) => {
                            !newer.is_like(&draft) && started.elapsed() >= MIN_DRAFT_TIME
                        }
                        _ => false,
                    })
                };
                self.search_format(&draft, &is_replaced)?;
            }
            if self.is_over() {
                continue;
            } else if !(is_due && self.run_copies()? || self.run_without_recipe(None)?) {
                std::thread::sleep(TICK);
            }
            self.end_turn()?;
        }
        Ok(Pending::Never)
    }

    /// A few samples with small values look like indices or codes, and the guessed format then keeps
    /// them small. The program knows better: it crashes on a huge index.
    fn with_free_lists(&self, largest: Largest) -> Result<Largest> {
        let Some(wider) = largest.with_free_lists() else { return Ok(largest) };
        let recipes = Recipes::new(&wider.formatted.format, &wider.constants);
        let Some(input) = recipes.make(&recipes.plain(0), Scale::Specimen) else {
            return Ok(largest);
        };
        let run = || self.meter.time(&input, self.meter.long_time(), Start::Cold);
        let is_fit = until(self.deadlines.end, run)?.is_some_and(|it| it.end == End::Finished);
        Ok(if is_fit { wider } else { largest })
    }

    /// Times the worst input again with no other program running, and judges it if it is over the
    /// limit. Does nothing if that input has failed already.
    fn time_best_alone(&mut self) -> Result<()> {
        let best = self.best.as_mut().filter(|it| it.failure.is_none() && !interrupt::requested());
        let Some(best) = best else { return Ok(()) };
        let is_over =
            |it: &Reading| it.cost.seconds > self.subject.solution.limits.time.as_secs_f64();
        if is_over(&best.reading) || !self.request.is_brief {
            let cut_off = self.deadlines.cut_off.filter(|_| !is_over(&best.reading));
            let run = || self.meter.time(&best.input, self.meter.long_time(), Start::Alone);
            best.reading = until(cut_off, run)?.unwrap_or(best.reading.clone());
        }
        if is_over(&best.reading) {
            best.failure = self.meter.judge(&best.input)?;
        }
        Ok(())
    }

    fn describe(&self, best: Tried) -> Result<Worst> {
        let cut_off = self.deadlines.cut_off.filter(|_| best.failure.is_none());
        describe_worst(self.subject, best, self.trial_part, cut_off, self.request.is_brief)
    }

    /// Searches until the search is over. Returns what the user should know if it finds nothing.
    fn run(&mut self) -> Result<Option<&'static str>> {
        let (largest, warning) = match self.wait_for_format()? {
            Pending::Ready(largest) => (Some(Arc::new(self.with_free_lists(largest)?)), None),
            Pending::NotYet => (None, Some(STILL_LEARNING)),
            Pending::Never => (None, Some(NO_FORMAT)),
        };
        if let Some(largest) = largest.as_ref().filter(|_| !self.is_over() || self.best.is_none()) {
            self.search_format(largest, &|| Ok(false))?;
        }
        // After a suspect, only the user's own cases can still give a failure.
        let largest = largest.filter(|_| !self.has_suspect_limit());
        while !self.is_over()
            && (self.run_copies()? || self.run_without_recipe(largest.as_ref())?)
        {
            self.end_turn()?;
        }
        Ok(warning.or(self.has_untried_shapes.then_some(UNTRIED_SHAPES)))
    }

    fn worst(&mut self) -> Result<Option<Worst>> {
        let is_as_bad = |(_, seconds): &(Worst, f64)| {
            let is_near = |it: &Tried| it.reading.cost.seconds <= CLEARLY_SLOWER * seconds;
            self.harm() == Harm::Pass
                && self.part_of_time_limit() <= 1.0
                && self.best.as_ref().is_some_and(is_near)
        };
        if self.explained.as_ref().is_some_and(is_as_bad) {
            return Ok(self.explained.take().map(|it| it.0));
        }
        self.time_best_alone()?;
        self.best.take().map(|it| self.describe(it)).transpose()
    }

    pub fn find(mut self) -> Result<Found> {
        let warning = match self.run() {
            // After an interrupt, what was found so far is still worth having.
            Err(Error::Interrupted) => None,
            result => result?,
        };
        let mut worst = self.worst()?;
        if let Some(slowest) = worst.as_mut().and_then(|it| it.slowest.as_mut()) {
            slowest.peak_memory = self.cost.memory;
        }
        let has_failed = worst.as_ref().is_some_and(|it| it.evidence.is_some());
        let warning =
            warning.filter(|_| self.subject.own.is_some() && !self.request.is_brief && !has_failed);
        Ok(Found { trials: self.trials, cost: self.cost, worst, warning })
    }
}

const NO_FORMAT: &str =
    "only the problem's own cases were tried, since no format is known: give --format";
const UNTRIED_SHAPES: &str = "the search ended before each shape was tried once: give more --time";
