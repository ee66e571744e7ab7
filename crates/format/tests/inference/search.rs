//! Finds a failure and shrinks it as twinfall does for a problem with no validator.
//!
//! Inference gets as many samples and answers as twinfall gathers from a user's programs.

use crate::Problem;
use twinfall_core::shrink::{Answer, Budget, Driver, Predicate};
use twinfall_format::{
    Answers, Failures, Guess, KnownInputs, ShrinkPlan, Starts, Validity, counts_answers, shrink,
};

const CASES: u64 = 300;
/// Twinfall takes this many samples from a warm generator, and about this many from a cold one.
pub const MANY_SAMPLES: u64 = 3000;
pub const FEW_SAMPLES: u64 = 400;
const ANSWERS: usize = 500;
const ANSWERED_BYTES: usize = 256 << 10;

pub struct Found {
    /// The smallest failing input that the generator itself made.
    pub generated: Vec<u8>,
    pub small: Vec<u8>,
}

/// The expected output if the candidate's answer is wrong, and otherwise what the driver is told.
pub fn judge(problem: &Problem, input: &[u8]) -> Result<Vec<u8>, Answer> {
    let expected = problem.run(input, false).ok_or(Answer::Invalid)?;
    let is_wrong = problem.run(input, true).is_some_and(|actual| actual != expected);
    if is_wrong { Ok(expected) } else { Err(Answer::No) }
}

struct WrongAnswer<'a> {
    problem: &'a Problem,
    answers: Option<Answers>,
}

impl Predicate for WrongAnswer<'_> {
    fn test(&mut self, input: &[u8]) -> Answer {
        match judge(self.problem, input) {
            Ok(expected) if self.answers.as_ref().is_none_or(|it| it.allow(&expected)) => {
                Answer::Yes
            }
            Ok(_) => Answer::No,
            Err(answer) => answer,
        }
    }
}

impl Failures for WrongAnswer<'_> {
    type Failure = Vec<u8>;

    fn failure_on(&self, best: &[u8]) -> Vec<u8> {
        best.into()
    }

    fn test_sample(&mut self, input: &[u8]) -> Result<Vec<u8>, Answer> {
        judge(self.problem, input).map(|_| input.into())
    }
}

pub fn find_and_shrink(problem: &Problem, samples: u64) -> Found {
    let mut cases = (0..CASES).map(|index| problem.input(1, index));
    let first = cases.find(|it| judge(problem, it).is_ok()).expect("no generated case fails");
    let mut samples: Vec<_> = (0..samples).map(|index| problem.input(0, index)).collect();
    samples.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    samples.dedup();

    let predicate = WrongAnswer { problem, answers: None };
    let mut driver = Driver::new(first.clone(), Budget::USUAL, predicate);
    let starts = Starts::find(&mut driver, &samples);
    let generated = driver.best().to_vec();

    let answered = answered(problem, &samples);
    let inputs = KnownInputs {
        samples: &samples,
        examples: &[],
        failing: Some(&first),
        counts_answers: counts_answers(&answered),
    };
    let plan = driver.off_the_clock(|| ShrinkPlan::new(Guess::learn(inputs, None).as_ref(), false));
    let known = answered.into_iter().map(|(_, answer)| answer);
    let known = known.chain(starts.failures.iter().filter_map(|it| problem.run(it, false)));
    driver.predicate.answers = Answers::learn(&known.collect::<Vec<_>>());
    let validity = Validity::Guessed { plan: &plan, preferred: &[] };
    shrink(&mut driver, validity, &starts, |_, search| search());
    Found { generated, small: driver.best().to_vec() }
}

/// The smallest samples, each with the reference's answer.
fn answered(problem: &Problem, samples: &[Vec<u8>]) -> Vec<(Vec<u8>, Vec<u8>)> {
    let mut bytes = 0;
    let has_room = |sample: &&Vec<u8>| {
        bytes += sample.len();
        bytes - sample.len() < ANSWERED_BYTES
    };
    let answer = |sample: &Vec<u8>| problem.run(sample, false).expect("the reference crashed");
    samples.iter().take(ANSWERS).take_while(has_room).map(|it| (it.clone(), answer(it))).collect()
}
