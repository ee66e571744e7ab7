//! Gathers what inference learns from: the generators' inputs, and the reference's answers.
//!
//! Counts decide how much is gathered, so that a busy machine learns the same rules.

use super::kept::{Kept, digest};
use crate::corpus::CaseFile;
use crate::oracle::programs::{ProgramOracle, Programs};
use crate::source::generators::Generators;
use crate::source::{Seeding, Sizes, Turns};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use twinfall_core::error::{Result, tolerate};
use twinfall_core::interrupt;
use twinfall_core::policy::{Policy, Start};
use twinfall_core::text::{clean_plain, read_file};
use twinfall_exec::{End, Job, Program, Run, Runner};
use twinfall_format::{Guess, HUGE_BYTES, KnownInputs, MIN_ANSWERS, ShrinkPlan};

/// Two pairs of a count of runs and an amount of work. Gathering ends when, in each pair, one of the
/// two is reached. The first pair is what is wanted, and the second is the least to learn from.
type Bounds = [(usize, usize); 2];

const SAMPLES: Bounds = [(3000, 8 << 20), (400, 64 << 20)];
/// Exploring cannot begin before these are in, so it takes fewer.
const FOR_EXPLORING: Bounds = [(400, 2 << 20), (40, 16 << 20)];
const ANSWERS: Bounds = [(500, 256 << 10), (2 * MIN_ANSWERS, usize::MAX)];
/// Inference cannot afford many huge samples. So a generator that has made nothing else is given up
/// after this much work.
const ONLY_HUGE_WORK: usize = 16 << 20;
/// Work is counted in bytes of input. Starting a process costs about as much as this many.
const START_WORK: usize = 20_000;
/// Only the smallest samples are kept, up to this many bytes.
const KEPT_BYTES: usize = 8 << 20;
/// Nobody would wait for a very slow program to reach the counts. The report says so if this ends the work.
const PATIENCE: Duration = Duration::from_secs(10);
/// One slow answer must not use up the time for all.
const ANSWER_TIME: Duration = Duration::from_millis(500);
/// With so many samples, one more input seldom changes what is learned.
const MANY_SAMPLES: usize = 400;
/// Inference looks at this many of the problem's fixed cases.
const FIXED_CASES: usize = 50;
/// It cannot afford more bytes of huge ones than this.
const HUGE_FIXED_BYTES: usize = 4 << 20;

/// An input and its answer.
pub type Answered = (Vec<u8>, Vec<u8>);

pub struct Gathered<T> {
    pub items: Vec<T>,
    /// The program was too slow to reach the counts.
    pub is_cut_short: bool,
}

struct Effort {
    bounds: Bounds,
    runs: usize,
    work: usize,
    work_per_run: usize,
    is_all_huge: bool,
    started: Instant,
}

impl Effort {
    fn new<'a>(bounds: Bounds, mut programs: impl Iterator<Item = &'a Arc<Program>>) -> Self {
        let work_per_run = if programs.all(|it| it.has_warm_runner()) { 0 } else { START_WORK };
        Self { bounds, runs: 0, work: 0, work_per_run, is_all_huge: true, started: Instant::now() }
    }

    fn add(&mut self, bytes: usize) {
        self.runs += 1;
        self.is_all_huge &= bytes > HUGE_BYTES;
        self.work += self.work_per_run + bytes;
    }

    fn is_enough(&self) -> bool {
        self.bounds.iter().all(|&(runs, work)| self.runs >= runs || self.work >= work)
            || (self.is_all_huge && self.work >= ONLY_HUGE_WORK)
    }

    fn is_late(&self) -> bool {
        !self.is_enough() && self.started.elapsed() > PATIENCE
    }

    fn goes_on(&self) -> bool {
        !self.is_enough() && !self.is_late() && !interrupt::requested()
    }
}

/// Distinct outputs of the generators, smallest first. Nobody is blamed for these runs.
pub fn sample(generators: &Arc<Generators>) -> Result<Gathered<Vec<u8>>> {
    sample_within(SAMPLES, generators)
}

pub fn sample_for_exploring(generators: &Arc<Generators>) -> Result<Vec<Vec<u8>>> {
    Ok(sample_within(FOR_EXPLORING, generators)?.items)
}

fn sample_within(bounds: Bounds, generators: &Arc<Generators>) -> Result<Gathered<Vec<u8>>> {
    if generators.seeded.is_empty() {
        return Ok(Gathered { items: Vec::new(), is_cut_short: false });
    }
    let lists = Vec::from_iter(generators.seeded.iter().map(|it| &it.arguments));
    let parts = ("samples", bounds, lists, generators.singles.len(), generators.limits.time);
    let kept = Kept::new(generators.seeded.iter().map(|it| &it.program), &parts);
    if let Some(items) = kept.read() {
        return Ok(Gathered { items, is_cut_short: false });
    }
    let mut is_steady = true;
    let mut effort = Effort::new(bounds, generators.seeded.iter().map(|it| &it.program));
    let (mut turns, seeding) = (Turns::new(generators), Seeding::new(0, Sizes::Mixed));
    let (mut samples, mut bytes, mut batch) = (BTreeSet::new(), 0, 1);
    'batches: while effort.goes_on() {
        let (next, started) = ((generators.singles.len() + effort.runs) as u64, Instant::now());
        let Some(runs) = tolerate(turns.run(&seeding, next..next + batch))? else { break };
        let is_quick = started.elapsed() < Duration::from_millis(50);
        batch = if is_quick { 2 * batch } else { batch / 2 }.clamp(1, 64);
        for made in runs {
            let is_over_limit = made.as_ref().is_some_and(|it| it.run.end.is_over_limit());
            is_steady &= made.is_some() && !is_over_limit;
            // The size of a batch depends on the clock, so its end must not matter.
            if effort.is_enough() || is_over_limit {
                break 'batches;
            }
            let input = made.filter(|it| it.trouble().is_none()).map(|it| it.run.stdout);
            let length = input.as_ref().map_or(0, Vec::len);
            // A run that gave no input was repeated in a fresh process.
            effort.add(if input.is_some() { length } else { START_WORK });
            bytes += length * usize::from(input.is_some_and(|it| samples.insert((length, it))));
            while bytes > KEPT_BYTES && samples.len() > 1 {
                bytes -= samples.pop_last().map_or(0, |(length, _)| length);
            }
        }
    }
    let items = samples.into_iter().map(|(_, sample)| sample).collect();
    if is_steady && effort.is_enough() {
        kept.write(&items);
    }
    Ok(Gathered { items, is_cut_short: effort.is_late() })
}

/// The reference's answers to the fixed cases and the smallest samples.
pub fn answer(
    programs: &Programs,
    samples: &[Vec<u8>],
    fixed: &[Vec<u8>],
) -> Result<Gathered<Answered>> {
    let (mut effort, mut items) = (Effort::new(ANSWERS, programs.reference.iter()), Vec::new());
    if let Some(reference) = &programs.reference {
        let kept =
            Kept::new(programs.reference.iter(), &("answers", digest(samples), digest(fixed)));
        if let Some(items) = kept.read::<Vec<Answered>>() {
            items.iter().for_each(|it| programs.watch_for_silence(&Run::warm(0, it.1.clone())));
            return Ok(Gathered { items, is_cut_short: false });
        }
        let mut runner = Runner::new(reference, &programs.notices)?;
        let limits = programs.limits.within(ANSWER_TIME);
        // Fixed cases may be large, so enough small samples go before them.
        let (smallest, others) = samples.split_at(samples.len().min(MIN_ANSWERS));
        // Huge inputs are too slow to give enough answers to conclude anything from.
        let mut inputs =
            smallest.iter().chain(fixed).chain(others).filter(|it| it.len() <= HUGE_BYTES);
        while effort.goes_on()
            && let Some(input) = inputs.next()
            && let jobs = [Job { input, ..Job::default() }]
            && let Some(mut runs) =
                tolerate(runner.run(&jobs, Policy::new(limits, Start::Checked)))?
        {
            let run = runs.swap_remove(0);
            programs.watch_for_silence(&run);
            effort.add(input.len());
            items.extend((run.end == End::Exited(0)).then(|| (input.clone(), run.stdout)));
        }
        if !effort.is_late() {
            kept.write(&items);
        }
    }
    Ok(Gathered { items, is_cut_short: effort.is_late() })
}

/// The cases that came with the problem, as far as inference can afford them.
pub fn fixed_inputs(fixed: &[CaseFile]) -> Result<Vec<Vec<u8>>> {
    let (mut inputs, mut room) = (Vec::new(), HUGE_FIXED_BYTES);
    for case in fixed.iter().take(FIXED_CASES) {
        let bytes = std::fs::metadata(&case.input).map_or(0, |it| it.len() as usize);
        if bytes > HUGE_BYTES {
            let Some(left) = room.checked_sub(bytes) else { continue };
            room = left;
        }
        inputs.extend(tolerate(read_file(&case.input))?.and_then(|raw| clean_plain(&raw).ok()));
    }
    Ok(inputs)
}

/// The format that the evidence suggests. The reference is asked only if several layouts fit.
pub fn guess(programs: &Arc<Programs>, evidence: KnownInputs<'_>) -> Result<Option<Guess>> {
    let (mut oracle, mut fault) = (None, None);
    let mut output = |input: &[u8]| {
        if oracle.is_none() {
            oracle = Some(ProgramOracle::new(&Arc::new(programs.apart()))?);
        }
        oracle.as_mut().map_or(Ok(None), |it| it.output(input, ANSWER_TIME))
    };
    let reference =
        &mut |input: &[u8]| tolerate(output(input)).map_err(|it| fault = Some(it)).ok()??;
    let guess = Guess::learn(evidence, programs.reference.is_some().then_some(reference));
    fault.map_or(Ok(guess), Err)
}

/// The formats that a failure is shrunk within. Many samples say all there is to say, so what they
/// alone suggest is kept, and serves for each failing input that fits it.
pub fn plan(programs: &Arc<Programs>, evidence: KnownInputs<'_>) -> Result<ShrinkPlan> {
    let has_validator = programs.validators.are_sure();
    let learn = |evidence| Ok(ShrinkPlan::new(guess(programs, evidence)?.as_ref(), has_validator));
    let KnownInputs { samples, examples, failing: Some(failing), counts_answers } = evidence else {
        return learn(evidence);
    };
    if samples.len() < MANY_SAMPLES || failing.len() > HUGE_BYTES {
        return learn(evidence);
    }
    // Inference reads the smaller samples first, and may not get to those of the greatest sizes.
    let largest = samples.iter().rfind(|it| it.len() <= HUGE_BYTES).map(Vec::as_slice);
    let parts = ("plan", digest(samples), digest(examples), counts_answers, has_validator);
    let kept = Kept::new(programs.reference.iter(), &parts);
    let plan = match kept.read::<Vec<String>>().and_then(|it| ShrinkPlan::parse(&it, has_validator))
    {
        Some(plan) => plan,
        None => learn(KnownInputs { failing: largest, ..evidence })
            .inspect(|it| _ = kept.write(&it.texts()))?,
    };
    if plan.fits(failing) { Ok(plan) } else { learn(evidence) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_of_runs_and_bytes_end_the_gathering() {
        let runs_with = |bytes| {
            let mut effort = Effort::new(SAMPLES, std::iter::empty());
            while !effort.is_enough() {
                effort.add(bytes);
            }
            effort.runs
        };
        assert_eq!([10, 8 << 10, 64 << 10, 1 << 20].map(runs_with), [3000, 1024, 400, 64]);
        assert_eq!([2 << 20, 14 << 20, 50 << 20].map(runs_with), [8, 2, 1]);
    }
}
