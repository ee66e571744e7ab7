//! Measures single runs of a program, each in a fresh process.

use super::Subject;
use crate::codec::{Input, Plain};
use crate::executor::{End, Executor, ProgramExecutor};
use crate::profile::Unit;
use crate::verdict::{Failure, Judgement};
use std::sync::Arc;
use std::time::Duration;
use twinfall_core::cost::Cost;
use twinfall_core::error::Result;
use twinfall_core::notices::Notices;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_core::variables::Variables;
use twinfall_exec::{Limits, Program, profile};
use twinfall_format::{Recipes, Scale};

/// A counted step takes far less. So where the CPU time says more, the work was in a library, and was not counted.
const SLOWEST_STEP: f64 = 60e-9;
/// A counting build starts within this time.
const START_SECONDS: f64 = 0.004;
/// Any runtime starts within this time.
const START_TIME: Duration = Duration::from_secs(1);
/// No limit is so large that this part of it is more than its least value.
const LEAST_PART: f64 = 1e-18;

#[derive(Clone, Debug)]
pub struct Reading {
    pub end: End,
    pub cost: Cost,
    /// In the meter's unit.
    pub work: f64,
}

pub struct Meter<'a> {
    subject: &'a Subject,
    counting: Option<&'a Arc<Program>>,
    interpreted: Option<Arc<Program>>,
}

impl<'a> Meter<'a> {
    /// A counting build takes seconds to compile, so it is only made if it `may_count`.
    pub fn new(subject: &'a Subject, may_count: bool) -> Self {
        let counting =
            (may_count && subject.program.can_be_sanitized).then(|| subject.profiled()).flatten();
        Self { subject, counting, interpreted: None }
    }

    /// The meter for how work grows. A JIT makes long runs quicker for each step, which would flatten that.
    pub fn for_growth(subject: &'a Subject) -> Self {
        Self {
            interpreted: subject.program.interpreted().map(Arc::new),
            ..Self::new(subject, true)
        }
    }

    pub fn unit(&self) -> Unit {
        match (self.counting, &self.interpreted) {
            (Some(_), _) => Unit::Steps,
            (None, Some(_)) => Unit::InterpretedSeconds,
            (None, None) => Unit::Seconds,
        }
    }

    /// A difference in work that means nothing, given the work on a tiny input.
    pub fn noise(&self, start: &Reading) -> f64 {
        if self.counting.is_some() { 1000.0 } else { 0.001 + start.work / 4.0 }
    }

    fn run(
        &self,
        program: &Arc<Program>,
        input: &[u8],
        time: Duration,
        start: Start,
    ) -> Result<(Reading, Vec<u8>)> {
        let (notices, limits) =
            (Arc::<Notices>::default(), Limits::new(time, self.subject.limits.memory));
        let (input, policy) =
            (Input::new(input.to_vec(), None), Policy::new(TimeLimit::Stated, start));
        let mut executor =
            ProgramExecutor::new(program, limits, &notices)?.with(self.subject.interaction())?;
        let observation = executor.run(&Plain, &[&input], &|| None, policy)?.swap_remove(0);
        let cost = notices.take_cost();
        Ok((Reading { end: observation.end, cost, work: cost.seconds }, observation.stderr))
    }

    /// For comparing inputs. It proves nothing.
    pub fn estimate(&self, input: &[u8], time: Duration) -> Result<Reading> {
        let Some(counting) = self.counting else {
            let program = self.interpreted.as_ref().unwrap_or(&self.subject.program);
            return Ok(self.run(program, input, time, Start::Cold)?.0);
        };
        let (reading, stderr) = self.run(counting, input, time, Start::Cold)?;
        let by_clock = (reading.cost.seconds - START_SECONDS) / SLOWEST_STEP;
        Ok(Reading { work: by_clock.max(profile::steps(&stderr).unwrap_or(0) as f64), ..reading })
    }

    /// A run on the least input. Even a specimen is too large for a program that tries all orders.
    pub fn start(&self, recipes: &Recipes<'_>) -> Result<Option<Reading>> {
        let make = |scale| recipes.make(&recipes.plain(0), scale);
        let Some(input) = make(Scale::Part(LEAST_PART)).or_else(|| make(Scale::Specimen)) else {
            return Ok(None);
        };
        let first = self.estimate(&input, START_TIME)?;
        if first.end == End::OverTime {
            // That was work, so the start is unknown, and counts as nothing.
            return Ok(Some(Reading { cost: Cost::default(), work: 0.0, ..first }));
        }
        let second = self.estimate(&input, START_TIME)?;
        Ok(Some(std::cmp::min_by(first, second, |a, b| a.work.total_cmp(&b.work))))
    }

    /// Runs the ordinary build. Its work is in seconds.
    pub fn time(&self, input: &[u8], time: Duration, start: Start) -> Result<Reading> {
        Ok(self.run(&self.subject.program, input, time, start)?.0)
    }

    /// The time after which the limit is clearly broken.
    pub fn long_time(&self) -> Duration {
        self.subject.limits.time * 3 / 2
    }

    /// The verdict of a fresh, ordinary run that has the machine to itself.
    pub fn judge(&self, input: &[u8], limits: TimeLimit) -> Result<Option<Failure>> {
        let strict = Policy::strict(Variables::default());
        let policy = Policy { limits, needs_no_answer: true, skips_reference: true, ..strict };
        (self.subject.new_worker)()?.judge(input, None, policy).map(Judgement::failure)
    }
}
