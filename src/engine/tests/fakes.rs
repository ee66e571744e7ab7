use crate::codec::{Batch, Input, Output, Plain, Solve};
use crate::engine::{Event, Plan, Reporter};
use crate::evaluator::{AnyProblem, Candidate, Evaluator};
use crate::evidence::{Arbiter, Cause, Evidence, Opinion, Overlooked};
use crate::executors::{Executor, Function, Observation};
use crate::oracles::{Assessment, Expectation, Grade, Oracle};
use crate::shrinking::Shrinking;
use crate::sources::{Offer, Seeding, Sizes, Source};
use crate::time::Clock;
use crate::verdict::Check;
use crate::worker::worker;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_core::policy::Policy;
use twinfall_core::text::InputError;

/// Time passes only when something sleeps.
pub struct FakeClock {
    start: Instant,
    elapsed: Mutex<Duration>,
}

impl FakeClock {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { start: Instant::now(), elapsed: Mutex::default() })
    }

    pub fn seconds(&self) -> f64 {
        self.elapsed.lock().as_secs_f64()
    }
}

impl Clock for FakeClock {
    fn now(&self) -> Instant {
        self.start + *self.elapsed.lock()
    }

    fn sleep(&self, time: Duration) {
        *self.elapsed.lock() += time;
    }
}

/// Case `i` is `i % 50` letters. The answer is the input itself.
struct Letters;

impl Source<Plain> for Letters {
    fn make(&mut self, _: &Plain, _: &Seeding, indices: Range<u64>) -> Batch<Result<Offer<Plain>>> {
        let input = |index: u64| Input {
            digest: Some(index % 50),
            ..Input::new(vec![b'a'; index as usize % 50], Some(index))
        };
        indices.map(|index| Ok(Ok(input(index)))).collect()
    }
}

impl Oracle<Plain> for Letters {
    fn assess(
        &mut self,
        _: &Plain,
        inputs: &[&Input<Plain>],
        _: Policy,
    ) -> Result<Batch<Result<Assessment<Plain>>>> {
        let expect = |input: &&Input<Plain>| Expectation {
            output: Some(Output::Text(input.case.clone())),
            check: Check::Reference,
            situations: 0,
        };
        Ok(inputs.iter().map(|input| Ok(Assessment::Valid(expect(input)))).collect())
    }

    fn grade(
        &mut self,
        codec: &Plain,
        case: &Vec<u8>,
        _: &Expectation<Plain>,
        output: &Output<Plain>,
        _: Option<&Solve<Plain>>,
        _: Policy,
    ) -> Result<Grade> {
        Ok(if *output.text(codec) == **case { Grade::Right } else { Grade::Wrong(Vec::new()) })
    }
}

impl AnyProblem for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn generator_version(&self) -> String {
        "1".into()
    }

    fn clean(&self, raw: &[u8]) -> Result<Vec<u8>, InputError> {
        Ok(raw.into())
    }

    fn shrink(&self, shrinking: &mut Shrinking<'_>) -> Result<()> {
        for length in (0..shrinking.driver.best().len()).rev() {
            shrinking.driver.try_input(&vec![b'a'; length]);
        }
        Ok(())
    }
}

/// Says that the reference is doubtful on inputs of 7 letters.
#[derive(Default)]
struct DoubtsSeven(Overlooked);

impl Arbiter for DoubtsSeven {
    fn opinion(&self, evidence: &Evidence) -> Result<Option<Opinion>> {
        let doubt = || Opinion::Doubted(Cause::Reference, "Seven is hard.".into());
        Ok((evidence.input.len() == 7).then(doubt))
    }

    fn overlooked(&self) -> &Overlooked {
        &self.0
    }
}

/// Is given the number of letters, and returns how many the candidate prints.
type Program = Arc<dyn Fn(usize) -> Result<usize> + Send + Sync>;

impl Executor<Plain> for Program {
    fn run(
        &mut self,
        _: &Plain,
        inputs: &[&Input<Plain>],
        _: &dyn Fn() -> Option<usize>,
        _: Policy,
    ) -> Result<Batch<Observation<Plain>>> {
        let printed = self(inputs[0].case.len())?;
        Ok([Function::<Plain>(Arc::new(move |_| vec![b'a'; printed])).call(&inputs[0].case)].into())
    }
}

pub fn evaluator(program: impl Fn(usize) -> Result<usize> + Send + Sync + 'static) -> Evaluator {
    let program: Program = Arc::new(program);
    let new_worker = move || Ok(worker(&Arc::new(Plain), Letters, Letters, program.clone()));
    let mut evaluator = Evaluator::new(Arc::new(Letters), Candidate::default(), new_worker);
    evaluator.arbiter = Some(Arc::new(DoubtsSeven::default()));
    evaluator
}

/// Fails the test at a warning, since that is how a skipped case shows.
pub struct NoWarnings;

impl Reporter for NoWarnings {
    fn report(&mut self, event: &Event<'_>) {
        if let Event::Warning(warning) = event {
            panic!("{warning}");
        }
    }
}

pub fn plan() -> Plan {
    Plan { jobs: 1, ..Plan::new(Seeding::new(1, Sizes::Small)) }
}
