//! The source of cases that are aimed at what random ones seldom hit. It takes turns among:
//!
//! - the smallest inputs of the format, all of them in order;
//! - variations of the inputs whose answers are rare;
//! - the inputs on both sides of a step in the reference's answer.

use super::explored::ExploredCases;
use super::format::input;
use super::{Offer, Seeding, Source};
use crate::codec::Batch;
use crate::evidence::{Evidence, Judgement};
use crate::formatted::Formatted;
use crate::oracles::format::FormatJudges;
use crate::oracles::programs::ProgramOracle;
use itertools::Itertools;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use twinfall_core::choice::{Choices, Size};
use twinfall_core::error::{Result, ok_unless_fatal};
use twinfall_format::{Case, CaseSpec, Enumeration, Format, Step};

/// The enumeration of the smallest inputs ends after this many steps. One that finds no input is slow,
/// and counts as `STEPS_PER_DEAD_END`.
const ENUMERATION_STEPS: u32 = 1000;
const STEPS_PER_DEAD_END: u32 = 10;
/// Bisection ends after this many attempts. One that finds no step counts as `ATTEMPTS_PER_MISS`.
const BISECTION_ATTEMPTS: u32 = 300;
const ATTEMPTS_PER_MISS: u32 = 5;
/// One bisection asks the reference up to 60 times, and is given up after this long.
const MAX_BISECTION_TIME: Duration = Duration::from_millis(200);

/// What all threads share of one format's aimed cases.
pub struct Aims {
    pub formatted: Arc<Formatted>,
    /// The cases of a learned format, whose assumptions aimed cases follow.
    explored: Option<Arc<ExploredCases>>,
    judges: Arc<FormatJudges>,
    enumeration: Mutex<Enumeration>,
    enumeration_steps: AtomicU32,
    bisection_attempts: AtomicU32,
}

impl Aims {
    pub fn new(
        formatted: &Arc<Formatted>,
        explored: Option<&Arc<ExploredCases>>,
        judges: &Arc<FormatJudges>,
    ) -> Self {
        let assumptions = explored.iter().flat_map(|it| &it.material.assumptions);
        let mut formats = assumptions.map(|it| &it.format).chain([&formatted.format]);
        let can_bisect =
            judges.programs.reference.is_some() && formats.any(Format::has_wide_numbers);
        judges.note_samples();
        // The smallest inputs of a guessed format are the likeliest to be invalid.
        let steps = if judges.is_guessed { ENUMERATION_STEPS } else { 0 };
        Self {
            formatted: Arc::clone(formatted),
            explored: explored.cloned(),
            judges: Arc::clone(judges),
            enumeration: Mutex::default(),
            enumeration_steps: steps.into(),
            bisection_attempts: if can_bisect { 0 } else { BISECTION_ATTEMPTS }.into(),
        }
    }

    fn may_enumerate(&self) -> bool {
        self.enumeration_steps.load(Relaxed) < ENUMERATION_STEPS
    }

    fn may_bisect(&self) -> bool {
        self.bisection_attempts.load(Relaxed) < BISECTION_ATTEMPTS
    }

    /// Whether there is anything to aim at for now. A rare answer may still turn up later.
    pub fn has_cases(&self) -> bool {
        self.may_enumerate() || self.may_bisect() || self.judges.experience.lock().rare.has_any()
    }

    fn next_smallest(&self) -> Option<Case> {
        let step = self.formatted.format.enumerate(&mut self.enumeration.lock());
        let (steps, case) = match step {
            Step::Input(text) => (1, self.formatted.case(text.into()).ok()),
            Step::Nothing => (STEPS_PER_DEAD_END, None),
            Step::End => (ENUMERATION_STEPS, None),
        };
        self.enumeration_steps.fetch_add(steps, Relaxed);
        case
    }

    /// `None` if the search has given up the assumption of this index.
    fn format_at(&self, index: u64) -> Option<&Format> {
        match &self.explored {
            Some(cases) => {
                cases.refusal(index, Size::Small).is_none().then(|| cases.format_at(index))
            }
            None => Some(&self.formatted.format),
        }
    }
}

/// One thread's maker of aimed cases.
pub struct AimedSource {
    aims: Arc<Aims>,
    reference: ProgramOracle,
    /// The upper side of the latest step.
    waiting: Option<Case>,
}

impl AimedSource {
    pub fn new(aims: &Arc<Aims>) -> Result<Self> {
        let reference = ProgramOracle::new(&aims.judges.programs)?;
        Ok(Self { aims: Arc::clone(aims), reference, waiting: None })
    }

    /// The lower side of a step near a random case, or else a case that the reference did not answer.
    fn bisect(
        &mut self,
        format: &Format,
        index: u64,
        choices: &mut Choices<'_>,
    ) -> Result<Option<Case>> {
        let (started, mut fault, mut unanswered) = (Instant::now(), None, None);
        let answer = &mut |case: &Case| {
            // A brute force may never end on numbers that are larger than any it has answered.
            let is_in_reach = self.aims.judges.experience.lock().reach.covers(&case.maxima);
            let time = MAX_BISECTION_TIME.checked_sub(started.elapsed()).filter(|_| is_in_reach);
            let output = self.reference.output(&case.text, MAX_BISECTION_TIME + time?);
            let output = ok_unless_fatal(output).map_err(|it| fault = Some(it)).ok()?.flatten();
            if output.is_none() {
                unanswered.get_or_insert_with(|| case.text.clone());
            }
            output
        };
        let start =
            format.try_generate(choices, CaseSpec { size: Size::Small, index, constants: &[] });
        let sides = start.and_then(|it| format.around_step(&it.text, choices, answer));
        let attempts = if sides.is_some() { 1 } else { ATTEMPTS_PER_MISS };
        self.aims.bisection_attempts.fetch_add(attempts, Relaxed);
        let [below, above] = sides.map_or([None, None], |it| it.map(Some));
        self.waiting = above;
        // A reference often breaks right at a step. The oracle reports that, if it gets the case.
        let unanswered = || self.aims.formatted.case(unanswered?).ok();
        fault.map_or(Ok(below.or_else(unanswered)), Err)
    }

    fn case(&mut self, seeding: &Seeding, index: u64) -> Result<Option<Case>> {
        let (aims, choices) = (Arc::clone(&self.aims), &mut seeding.choices(!index));
        if self.waiting.is_some() {
            return Ok(self.waiting.take());
        }
        let format = aims.format_at(index);
        Ok(match (index % 32, format) {
            (0, _) if aims.may_bisect() => match format.filter(|it| it.has_wide_numbers()) {
                Some(format) => self.bisect(format, index, choices)?,
                None => {
                    aims.bisection_attempts.fetch_add(1, Relaxed);
                    None
                }
            },
            (..16, _) if aims.may_enumerate() => aims.next_smallest(),
            (_, Some(format)) => {
                let original = aims.judges.experience.lock().rare.pick(choices);
                original.and_then(|it| format.vary(&it, choices, &[]))
            }
            (_, None) => None,
        })
    }
}

impl Source<Formatted> for AimedSource {
    fn make(
        &mut self,
        _: &Formatted,
        seeding: &Seeding,
        indices: Range<u64>,
    ) -> Batch<Result<Offer<Formatted>>> {
        let offer = |index| {
            let case = self.case(seeding, index)?;
            Ok(case.map(|it| input(it, index, Size::Small)).ok_or(Judgement::Skipped))
        };
        indices.map(offer).take_while_inclusive(Result::is_ok).collect()
    }

    fn note_failure(
        &mut self,
        _: &Formatted,
        _: &Seeding,
        index: u64,
        failure: &mut Evidence,
    ) -> Result<()> {
        failure.explored = self.aims.explored.is_some().then_some(index);
        Ok(())
    }
}
