//! Shrinks an input whose format only the generator's samples reveal.

use super::Custom;
use super::answers::{Answers, EVIDENCE, counts_answers};
use super::generators::Generators;
use super::structure::{Evidence, Structure};
use crate::interrupt;
use crate::matchup::Subject;
use crate::program::{End, Job};
use crate::shrink::Driver;
use crate::source::{Sizes, Source};
use crate::text::words;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// Work goes on to the first count while it is quick, and to the second while it is bearable.
/// With the first alone, a slow program or a busy machine would leave too little to learn from.
struct Effort([(usize, Duration); 2]);

impl Effort {
    fn allows(&self, done: usize, started: Instant) -> bool {
        self.0.iter().any(|&(count, time)| done < count && started.elapsed() < time)
    }
}

const SAMPLES: Effort =
    Effort([(3000, Duration::from_millis(1500)), (400, Duration::from_secs(10))]);
const SAMPLE_BYTES: usize = 8 << 20;
const ANSWERS: Effort =
    Effort([(500, Duration::from_millis(500)), (2 * EVIDENCE, Duration::from_secs(10))]);
/// One slow answer must not use up the time for all.
const ANSWER_TIME: Duration = Duration::from_millis(500);
/// How many failing samples are shrunk, and how many samples are tried in search of them.
const STARTS: usize = 4;
const SAMPLE_CALLS: u64 = 400;
const HUGE_BYTES: usize = 50_000;

pub fn shrink(custom: &Custom, driver: &mut Driver<'_>) {
    let samples = driver.off_the_clock(|| custom.samples.get_or_init(|| sample(custom)));
    let first = driver.best().to_vec();
    let found = driver.try_start(&first);
    // Smallest first, so the first to fail is the smallest that the generator gave.
    let mut starts = Vec::new();
    for sample in samples {
        let is_enough = starts.len() == STARTS || driver.calls() >= SAMPLE_CALLS;
        if (sample.len() >= driver.best().len() && is_enough) || driver.is_half_spent() {
            break;
        }
        starts.extend(driver.try_start(sample));
    }
    if custom.validator.is_none() && !samples.is_empty() {
        driver.keep_best_as_generated();
    }
    // Among several words there may be a promise that no rule has caught.
    let is_worth_keeping =
        samples.iter().any(|sample| sample == driver.best()) && words(driver.best()).count() > 3;
    // A huge input is dear to shrink, and seldom ends below several small ones.
    starts.extend(found.filter(|_| starts.len() < STARTS || first.len() < HUGE_BYTES));

    let fixed = custom
        .setup
        .fixed
        .iter()
        .filter_map(|case| custom.clean(&std::fs::read(&case.input).ok()?).ok());
    let fixed: Vec<_> = fixed.take(50).collect();
    let has_validator = custom.validator.is_some();
    let answer_once = || custom.answered.get_or_init(|| answer(custom, samples, &fixed));
    // Also where the reference may be always silent, which these answers then show.
    let needs_answers = !has_validator || !custom.has_answered();
    let answered = if needs_answers { driver.off_the_clock(answer_once) } else { &[][..] };
    let evidence = Evidence {
        samples,
        examples: &fixed,
        failing: &first,
        has_validator,
        counts_answers: counts_answers(answered),
    };
    let structure = driver.off_the_clock(|| Structure::learn(evidence));
    let known = answered.iter().map(|(_, answer)| answer.clone());
    let known: Vec<_> = known.chain(starts.iter().filter_map(|it| it.expected.clone())).collect();
    if let Some(answers) = Answers::learn(&known).filter(|_| !has_validator) {
        driver.require(move |failure| failure.expected.as_ref().is_none_or(|it| answers.allow(it)));
    }
    for start in starts {
        driver.branch(start, |driver| structure.shrink(driver));
    }
    structure.search_below(driver);
    if is_worth_keeping {
        driver.prefer_generated();
    }
    if !has_validator {
        if driver.best() != first && !samples.iter().any(|sample| sample == driver.best()) {
            driver.mark_as_inferred();
        }
        let basis = match (samples.is_empty(), fixed.is_empty()) {
            (false, _) => "the generator's output",
            (true, false) => "the fixed cases",
            (true, true) => "this one input",
        };
        driver.remark(format!("Validity was inferred from {basis}: check the input against the statement, or give --validator."));
    }
}

/// Distinct outputs of the generators, smallest first.
fn sample(custom: &Custom) -> Vec<Vec<u8>> {
    let (mut generators, started) = (Generators::for_sampling(), Instant::now());
    let (mut samples, mut bytes) = (BTreeSet::new(), 0);
    let (first, mut batch) = (custom.singles.len() as u64, 1);
    let mut next = first;
    while next < custom.indices()
        && SAMPLES.allows((next - first) as usize, started)
        && !interrupt::requested()
    {
        let batch_started = Instant::now();
        let Ok(made) = generators.make(custom, &Source::new(0, Sizes::Mixed), next..next + batch)
        else {
            break;
        };
        next += made.len() as u64;
        batch =
            if batch_started.elapsed() < Duration::from_millis(50) { 2 * batch } else { batch / 2 }
                .clamp(1, 64);
        for made in made.into_iter().flatten().flatten() {
            let length = made.input.len();
            bytes += length * usize::from(samples.insert((length, made.input)));
        }
        while bytes > SAMPLE_BYTES && samples.len() > 1 {
            bytes -= samples.pop_last().map_or(0, |(length, _)| length);
        }
    }
    samples.into_iter().map(|(_, sample)| sample).collect()
}

/// The reference's answers to the fixed cases and the smallest samples.
fn answer(custom: &Custom, samples: &[Vec<u8>], fixed: &[Vec<u8>]) -> Vec<(Vec<u8>, Vec<u8>)> {
    let Some(Ok(mut reference)) = custom.reference.as_ref().map(|it| custom.runner(it)) else {
        return Vec::new();
    };
    reference.limits.time = reference.limits.time.min(ANSWER_TIME);
    // Fixed cases may be huge, so enough small samples go before them.
    let (smallest, others) = samples.split_at(samples.len().min(EVIDENCE));
    let (inputs, started) = (smallest.iter().chain(fixed).chain(others), Instant::now());
    let runs = inputs
        .enumerate()
        .take_while(|&(done, _)| ANSWERS.allows(done, started) && !interrupt::requested())
        .map_while(|(_, input)| {
            Some((input, reference.run(&Job { input, ..Job::default() }).ok()?))
        });
    runs.inspect(|(_, run)| custom.watch_for_silence(run))
        .filter(|(_, run)| run.end == End::Exited(0))
        .map(|(input, run)| (input.clone(), run.stdout))
        .collect()
}
