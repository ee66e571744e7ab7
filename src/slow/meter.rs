//! Measures how much work a program does on an input, in steps if it can count them and otherwise in seconds.

use super::Subject;
use crate::evaluator::{Measurement, Probe, Session};
use crate::evidence::{Evidence, Judgement};
use crate::executors::End;
use crate::profile::Unit;
use std::time::Duration;
use twinfall_core::cost::Cost;
use twinfall_core::error::Result;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::variables::Variables;
use twinfall_format::{Recipes, Scale};

/// A counted step takes far less time than this. If a run took longer for each step, its work was in a library
/// and was not counted, so its steps are estimated from its time.
const MAX_STEP_SECONDS: f64 = 60e-9;
/// The time that a profiled build takes to start.
const START_SECONDS: f64 = 0.004;
/// The runtime of any language starts within this time.
const MAX_START_TIME: Duration = Duration::from_secs(1);
/// A scale factor small enough to put every size at its minimum.
const MIN_SCALE: f64 = 1e-18;

#[derive(Clone, Debug)]
pub struct Reading {
    pub end: End,
    pub cost: Cost,
    /// In the meter's unit.
    pub work: f64,
}

pub struct Meter<'a> {
    pub subject: &'a Subject,
    probe: Probe,
}

impl<'a> Meter<'a> {
    /// A meter for the first measure in `probes` that the program supports, such as counted steps,
    /// or else for CPU time. The call may take seconds, to compile a profiled build.
    pub fn new(subject: &'a Subject, probes: &[Probe]) -> Result<Self> {
        for &probe in probes {
            if subject.solution.build_for(probe)?.is_some() {
                return Ok(Self { subject, probe });
            }
        }
        Ok(Self { subject, probe: Probe::Cost })
    }

    pub fn unit(&self) -> Unit {
        match self.probe {
            Probe::Steps => Unit::Steps,
            Probe::Interpreted => Unit::InterpretedSeconds,
            Probe::Cost => Unit::Seconds,
        }
    }

    /// How much two readings may differ by chance. `start` is the reading on a tiny input.
    pub fn noise(&self, start: &Reading) -> f64 {
        if self.probe == Probe::Steps { 1000.0 } else { 0.001 + start.work / 4.0 }
    }

    fn read(&self, input: &[u8], probe: Probe, time: Duration, start: Start) -> Result<Reading> {
        let Measurement { end, cost, steps } =
            self.subject.solution.measure(input, probe, time, start)?;
        let work = match probe {
            Probe::Steps => (steps as f64).max((cost.seconds - START_SECONDS) / MAX_STEP_SECONDS),
            Probe::Cost | Probe::Interpreted => cost.seconds,
        };
        Ok(Reading { end, cost, work })
    }

    /// A reading for comparing inputs with each other. It is never used for a verdict.
    pub fn estimate(&self, input: &[u8], time: Duration) -> Result<Reading> {
        self.read(input, self.probe, time, Start::Cold)
    }

    /// A reading on the smallest input, which shows the cost of starting. A specimen would be too large
    /// for a program that tries all permutations.
    pub fn start(&self, recipes: &Recipes<'_>) -> Result<Option<Reading>> {
        let make = |scale| recipes.make(&recipes.plain(0), scale);
        let Some(input) = make(Scale::Part(MIN_SCALE)).or_else(|| make(Scale::Specimen)) else {
            return Ok(None);
        };
        let first = self.estimate(&input, MAX_START_TIME)?;
        if first.end == End::OverTime {
            // The program is slow even on this input, so its cost of starting is unknown and is taken as zero.
            return Ok(Some(Reading { cost: Cost::default(), work: 0.0, ..first }));
        }
        let second = self.estimate(&input, MAX_START_TIME)?;
        Ok(Some(std::cmp::min_by(first, second, |a, b| a.work.total_cmp(&b.work))))
    }

    /// Runs the ordinary build. Its work is in seconds.
    pub fn time(&self, input: &[u8], time: Duration, start: Start) -> Result<Reading> {
        self.read(input, Probe::Cost, time, start)
    }

    /// The time after which the limit is clearly broken.
    pub fn long_time(&self) -> Duration {
        self.subject.solution.limits.time * 3 / 2
    }

    /// Judges a cold run of the ordinary build, with no other program running.
    pub fn judge(&self, input: &[u8]) -> Result<Option<Evidence>> {
        let strict = Policy::strict(Variables::default());
        let policy = Policy { needs_no_answer: true, skips_reference: true, ..strict };
        Session::new(&self.subject.evaluator).judge(input, None, policy).map(Judgement::evidence)
    }
}
