//! Decides whether a problem has a symmetry, from the samples and from the solution's own outputs.
//!
//! The inputs of the trial depend only on the format and the samples, so a replay comes to the same
//! result as the search did.

use super::effect::Effect;
use super::inputs::{self, MAX_SMALL_BYTES};
use crate::formatted::Formatted;
use crate::oracles::judges::Judges;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_core::log;
use twinfall_core::text::words;
use twinfall_format::{Image, Symmetry, SymmetryKind};

/// The commonest word of the outputs is found from this many inputs.
const INPUTS_FOR_COMMONEST: usize = 40;
/// A trial ends once it has this many telling cases, and fails if it never gets the second number.
const WANTED_CASES: usize = 100;
const MIN_CASES: usize = 30;
/// A trial is given up early if it has this many breaks more than twice its allowed share.
const SPARE_BREAKS: usize = 3;
/// A new order that is broken more often than this gets no second chance.
const PERCENT_FOR_SECOND_CHANCE: usize = 66;
/// In a search, the trials may take this long for starting the program, and so long for each run.
const START_TIME: Duration = Duration::from_secs(3);
const TIME_PER_RUN: Duration = Duration::from_millis(25);
/// Outside a search they may take this many times as long, so that a busier machine still replays.
const REPLAY_SLOWDOWN: u32 = 5;

/// Runs the candidate.
pub trait Solver {
    /// The output on an input that a report may show. `None` for a crash or a broken limit.
    fn output(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>>;

    /// Like [`Self::output`], for an input that only counts towards a trial.
    fn quick_output(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>>;

    fn is_search_over(&self) -> bool;
}

/// How often the solution has kept a symmetry. Only *telling* cases count: those that the symmetry
/// changes, and in which the solution prints more than its commonest word.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    pub kept: usize,
    pub cases: usize,
}

impl Record {
    /// Whether it has enough cases, and at most this percentage of them is broken.
    fn is_within(self, percent: usize) -> bool {
        self.cases >= MIN_CASES && 100 * (self.cases - self.kept) <= percent * self.cases
    }
}

fn is_about_order(kind: SymmetryKind) -> bool {
    use SymmetryKind::{Renumber, Reorder, Reverse, Transpose};
    matches!(kind, Reorder | Reverse | Renumber | Transpose)
}

/// What is known besides the solution's outputs.
#[derive(Clone, Copy)]
pub struct Grounds {
    pub are_inputs_valid: bool,
    /// A reference checks the solution on inputs as small as a trial's. So if the solution breaks a
    /// symmetry there, the problem does not have it.
    pub has_reference: bool,
}

/// What a symmetry needs in order to count.
struct Demands {
    /// The solution breaks it in at most this percentage of the telling cases.
    percent_broken: usize,
    /// It can be applied to the samples in at least this many ways.
    sample_images: usize,
}

/// If the order of an input matters at all, the samples mostly show it. So a new order may change
/// the output far more often than new values may, which often just fail to reach the answer.
/// A reversal may do so most often: a loop that starts or ends one place off breaks it on about half
/// of all inputs, and few problems that lack this symmetry keep it on their samples.
/// New numbers for a few items often leave a right answer as it is, so they must do better.
fn demands(kind: SymmetryKind, grounds: Grounds) -> Demands {
    match (is_about_order(kind), grounds.are_inputs_valid) {
        _ if grounds.has_reference => Demands { percent_broken: 0, sample_images: 1 },
        (true, _) if kind == SymmetryKind::Renumber => {
            Demands { percent_broken: 20, sample_images: 2 }
        }
        (true, true) if kind == SymmetryKind::Reverse => {
            Demands { percent_broken: 50, sample_images: 1 }
        }
        (true, true) => Demands { percent_broken: 33, sample_images: 1 },
        (true, false) => Demands { percent_broken: 30, sample_images: 2 },
        (false, true) => Demands { percent_broken: 7, sample_images: 2 },
        (false, false) => Demands { percent_broken: 5, sample_images: 2 },
    }
}

/// Why a trial has no result.
pub enum Stop {
    /// The solution is too slow, or the search has ended.
    OutOfTime,
    Error(twinfall_core::error::Error),
}

type Outcome<T> = std::result::Result<T, Stop>;

/// The inputs on which all symmetries are tried, and the outputs so far.
pub struct Trials {
    formatted: Arc<Formatted>,
    judges: Arc<Judges>,
    grounds: Grounds,
    inputs: Option<Arc<[Vec<u8>]>>,
    outputs: HashMap<Vec<u8>, Option<Vec<u8>>>,
    spent: Duration,
}

/// The candidate, and whether a search is waiting for the trial.
pub struct Subject<'a> {
    pub solver: &'a mut dyn Solver,
    pub is_searched: bool,
}

/// The image of an input, unless it breaks a rule of `--where`.
pub fn image(
    formatted: &Formatted,
    input: &[u8],
    symmetry: &Symmetry,
    variant: usize,
) -> Option<Image> {
    let is_wanted =
        |it: &Image| formatted.rules.is_empty() || formatted.format.validate(&it.text).is_ok();
    formatted.whole.image(input, symmetry, variant).filter(is_wanted)
}

impl Trials {
    pub fn new(formatted: &Arc<Formatted>, judges: &Arc<Judges>, grounds: Grounds) -> Self {
        let (formatted, judges) = (Arc::clone(formatted), Arc::clone(judges));
        let (inputs, outputs, spent) = Default::default();
        Self { formatted, judges, grounds, inputs, outputs, spent }
    }

    fn output(&mut self, input: &[u8], subject: &mut Subject<'_>) -> Outcome<Option<Vec<u8>>> {
        if let Some(known) = self.outputs.get(input) {
            return Ok(known.clone());
        }
        let allowed = START_TIME + TIME_PER_RUN * self.outputs.len() as u32;
        let is_out_of_time = match subject.is_searched {
            true => self.spent > allowed || subject.solver.is_search_over(),
            false => self.spent > allowed * REPLAY_SLOWDOWN,
        };
        if is_out_of_time {
            return Err(Stop::OutOfTime);
        }
        let started = Instant::now();
        let output = subject.solver.quick_output(input).map_err(Stop::Error)?;
        self.spent += started.elapsed();
        self.outputs.insert(input.into(), output.clone());
        Ok(output)
    }

    fn inputs(&mut self) -> Arc<[Vec<u8>]> {
        let draw = || inputs::varied(&self.formatted.format, &self.judges.samples).into();
        Arc::clone(self.inputs.get_or_insert_with(draw))
    }

    /// The word that makes up most of the outputs, such as `No` or `0`.
    fn commonest_word(&mut self, subject: &mut Subject<'_>) -> Outcome<Vec<u8>> {
        let mut shares = BTreeMap::<Vec<u8>, f64>::new();
        for input in self.inputs().iter().take(INPUTS_FOR_COMMONEST) {
            let output = self.output(input, subject)?.unwrap_or_default();
            let share = 1.0 / words(&output).count() as f64;
            words(&output).for_each(|word| *shares.entry(word.into()).or_default() += share);
        }
        Ok(shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0).unwrap_or_default())
    }

    /// The effect that a symmetry has on all samples. `None` if it has none, or too few show it.
    pub fn effect_on_samples(
        &mut self,
        symmetry: &Symmetry,
        subject: &mut Subject<'_>,
    ) -> Outcome<Option<Effect>> {
        let (judges, mut effects, mut images) =
            (Arc::clone(&self.judges), Effect::of(symmetry.kind).to_vec(), 0);
        let samples = judges.samples.iter().filter(|it| it.input.len() <= MAX_SMALL_BYTES);
        for (variant, sample) in (0..symmetry.variants()).cartesian_product(samples) {
            let Some(image) = self.formatted.whole.image(&sample.input, symmetry, variant) else {
                continue;
            };
            let Some(output) = self.output(&image.text, subject)? else { continue };
            effects.retain(|it| it.holds(&judges, &sample.answer, &output, image.amount));
            if effects.is_empty() {
                return Ok(None);
            }
            // An answer such as `YES YES` may stay the same by chance.
            let only_repeats = words(&output).nth(1).is_some() && words(&output).all_equal();
            images += usize::from(!only_repeats);
        }
        let are_enough = images >= demands(symmetry.kind, self.grounds).sample_images;
        Ok(effects.first().copied().filter(|_| are_enough))
    }

    /// The solution's record with a symmetry. `None` unless that is good enough for it to count.
    pub fn record(
        &mut self,
        symmetry: &Symmetry,
        effect: Effect,
        subject: &mut Subject<'_>,
    ) -> Outcome<Option<Record>> {
        let percent = demands(symmetry.kind, self.grounds).percent_broken;
        let inputs = self.inputs();
        let mut record = self.record_on(&inputs, symmetry, effect, subject)?;
        // The varied inputs are made to find bugs, so they often have their extremes at the ends.
        // A loop that misses an end fails on most of them, but seldom on a plain random list.
        let gets_second_chance = is_about_order(symmetry.kind)
            && !self.grounds.has_reference
            && record.is_within(PERCENT_FOR_SECOND_CHANCE);
        if gets_second_chance && !record.is_within(percent) {
            let plain = inputs::plain(&self.formatted.format);
            let Record { kept, cases } = self.record_on(&plain, symmetry, effect, subject)?;
            record = Record { kept: record.kept + kept, cases: record.cases + cases };
        }
        log!("{}: kept in {} of {} cases", symmetry.phrase, record.kept, record.cases);
        Ok(record.is_within(percent).then_some(record))
    }

    fn record_on(
        &mut self,
        inputs: &[Vec<u8>],
        symmetry: &Symmetry,
        effect: Effect,
        subject: &mut Subject<'_>,
    ) -> Outcome<Record> {
        let percent = demands(symmetry.kind, self.grounds).percent_broken;
        let (commonest, mut record) = (self.commonest_word(subject)?, Record::default());
        for (number, input) in inputs.iter().enumerate() {
            // Generated inputs and variations take turns, and both should meet every variant.
            let variant = number / 2 % symmetry.variants();
            let Some(image) = image(&self.formatted, input, symmetry, variant) else { continue };
            let Some(old) = self.output(input, subject)? else { continue };
            let Some(new) = self.output(&image.text, subject)? else { continue };
            let is_dull = words(&old).chain(words(&new)).all(|it| it == commonest);
            if is_dull || (effect != Effect::Unchanged && old == new) {
                continue;
            }
            record.cases += 1;
            record.kept += usize::from(effect.holds(&self.judges, &old, &new, image.amount));
            let breaks = record.cases - record.kept;
            if record.cases == WANTED_CASES
                || breaks > SPARE_BREAKS + 2 * percent * record.cases / 100
            {
                break;
            }
        }
        Ok(record)
    }
}
