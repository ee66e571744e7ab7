//! Decides whether a problem has a symmetry, from the samples and from the solution's own outputs.
//!
//! The inputs of the trial depend only on the format and the samples, so a replay comes to the same
//! result as the search did.

use super::effect::Effect;
use crate::formatted::Formatted;
use crate::oracles::judges::Judges;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::choice::{Choices, Size};
use twinfall_core::error::Result;
use twinfall_core::text::words;
use twinfall_format::{CaseSpec, Image, Symmetry, SymmetryKind};

/// This many inputs are drawn. Those that repeat another, or are too large, are left out.
const DRAWN_INPUTS: u64 = 600;
pub const MAX_SMALL_BYTES: usize = 2000;
/// A format's first cases have every size at its minimum, which leaves little to change.
const FIRST_INDEX: u64 = 12;
/// The commonest word of the outputs is found from this many inputs.
const INPUTS_FOR_COMMONEST: usize = 40;
/// A trial ends once it has this many telling cases, and fails if it never gets the second number.
const WANTED_CASES: usize = 100;
const MIN_CASES: usize = 30;
/// A trial is given up early if it has this many breaks more than twice its allowed share.
const SPARE_BREAKS: usize = 3;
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

/// What a symmetry needs in order to count.
struct Demands {
    /// The solution breaks it in at most this percentage of the telling cases.
    percent_broken: usize,
    /// It can be applied to the samples in at least this many ways.
    sample_images: usize,
}

/// If the order of an input matters at all, the samples mostly show it. So a new order may change
/// the output far more often than new values may, which often just fail to reach the answer.
fn demands(kind: SymmetryKind, are_inputs_valid: bool) -> Demands {
    use SymmetryKind::{Renumber, Reorder, Reverse, Transpose};
    match (matches!(kind, Reorder | Reverse | Renumber | Transpose), are_inputs_valid) {
        (true, true) => Demands { percent_broken: 33, sample_images: 1 },
        (true, false) => Demands { percent_broken: 20, sample_images: 2 },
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
    are_inputs_valid: bool,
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
    pub fn new(formatted: &Arc<Formatted>, judges: &Arc<Judges>, are_inputs_valid: bool) -> Self {
        let (formatted, judges) = (Arc::clone(formatted), Arc::clone(judges));
        let (inputs, outputs, spent) = Default::default();
        Self { formatted, judges, are_inputs_valid, inputs, outputs, spent }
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

    /// Every other input is a variation of a sample. Those have the rare answers, and the small
    /// numbers with which the parts of an input bear on each other.
    fn draw_input(&self, number: u64) -> Option<Vec<u8>> {
        let (format, samples) = (&self.formatted.format, &self.judges.samples);
        let (choices, round) = (&mut Choices::seeded(0, number), number / 2);
        let case = if number % 2 == 0 {
            let size = if round % 4 == 1 { Size::Medium } else { Size::Small };
            format.try_generate(
                choices,
                CaseSpec { size, index: FIRST_INDEX + round, constants: &[] },
            )
        } else {
            let sample = &samples[(round as usize).checked_rem(samples.len())?].input;
            format.vary(Some(sample).filter(|it| it.len() <= MAX_SMALL_BYTES)?, choices, &[])
        };
        case.map(|it| it.text).filter(|it| it.len() <= MAX_SMALL_BYTES)
    }

    fn inputs(&mut self) -> Arc<[Vec<u8>]> {
        let drawn = || (0..DRAWN_INPUTS).filter_map(|it| self.draw_input(it)).unique().collect();
        let inputs = self.inputs.clone().unwrap_or_else(drawn);
        Arc::clone(self.inputs.insert(inputs))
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
            images += 1;
        }
        let are_enough = images >= demands(symmetry.kind, self.are_inputs_valid).sample_images;
        Ok(effects.first().copied().filter(|_| are_enough))
    }

    /// The solution's record with a symmetry. `None` unless that is good enough for it to count.
    pub fn record(
        &mut self,
        symmetry: &Symmetry,
        effect: Effect,
        subject: &mut Subject<'_>,
    ) -> Outcome<Option<Record>> {
        let percent = demands(symmetry.kind, self.are_inputs_valid).percent_broken;
        let (commonest, mut record) = (self.commonest_word(subject)?, Record::default());
        for (number, input) in self.inputs().iter().enumerate() {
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
        twinfall_core::log!(
            "{}: kept in {} of {} cases",
            symmetry.phrase,
            record.kept,
            record.cases
        );
        let is_kept = 100 * (record.cases - record.kept) <= percent * record.cases;
        Ok((is_kept && record.cases >= MIN_CASES).then_some(record))
    }
}
