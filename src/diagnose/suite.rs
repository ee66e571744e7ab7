//! The tests for mutants: the pool's cases, each with what the original does on it.

use super::effort::ByEffort;
use super::pool::Case;
use super::subject::Subject;
use crate::mutation::{Build, Mutable, MutantRunner, TracedRun};
use crate::pairing::Grader;
use crate::verdict::Check;
use itertools::Itertools;
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use twinfall_core::error::Result;
use twinfall_mutants::{Budget, Mark, Source};

/// Tracing ends after this long. If the program is slow, it goes on for
/// up to `MAX_TIME` to get `MIN_TESTS`.
const TIME: ByEffort<Duration> =
    ByEffort { cheap: Duration::from_millis(120), thorough: Duration::from_millis(800) };
const MAX_TIME: Duration = Duration::from_secs(4);
const MIN_TESTS: usize = 40;
/// A test is slow if it takes this many times as long as the diagnosed case, and as `QUICK_TIME`.
const SLOW_FACTOR: u32 = 4;
const QUICK_TIME: Duration = Duration::from_millis(2);

pub struct Test {
    pub case: Case,
    pub original: TracedRun,
}

pub struct Suite {
    /// Each list starts with one test for each path through the program, so that its first few
    /// tests tell much. The first failing test is the case that is diagnosed.
    pub failing: Vec<Test>,
    pub passing: Vec<Test>,
    /// The tests that have refuted a fix. They are in neither list, since they may be large.
    hard_tests: Vec<Test>,
    /// For each mark, how many failing and how many passing tests have it.
    pub spectrum: BTreeMap<Mark, [usize; 2]>,
    /// What a mutant may cost on any test. A crash ends a test early, and its fix does not.
    usual_cost: Budget,
    usual_time: Duration,
}

impl Suite {
    /// Runs the cases on the build with probes, and fills in the answers of the passing ones. A case
    /// on which that build does not do as the real one is left out. `None` if that leaves no failing case.
    pub fn trace(
        subject: &Subject<'_>,
        mutable: &Mutable,
        probed: &Build,
        cases: &mut [Case],
    ) -> Result<Option<Self>> {
        let (effort, language) = (subject.effort, mutable.source.language);
        let is_endless = subject.evidence.verdict.is_limit();
        let budget = if is_endless { Budget::brief(language) } else { Budget::generous(language) };
        let (failing, passing): (Vec<_>, Vec<_>) =
            (0..cases.len()).partition(|&it| cases[it].fails);
        let order = failing.into_iter().interleave(passing).collect_vec();
        let usual_end = effort.end_of_step(effort.choose(TIME), 0.2);
        let last_end = effort.end_of_step(MAX_TIME, 0.25);
        let (next, runs) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        effort.on_all_threads(&|_| {
            let mut runner = MutantRunner::new(mutable, probed, subject.evidence.variables)?;
            let mut grader = subject.pairing.grader()?;
            // The first run is slow, since it starts the runtime.
            runner.trace(&cases[order[order.len().min(2) - 1]].input, budget)?;
            loop {
                let (number, now) = (next.fetch_add(1, Relaxed), Instant::now());
                let is_over =
                    number > 1 && now >= if number < MIN_TESTS { last_end } else { usual_end };
                let Some(&at) = order.get(number).filter(|_| !is_over) else { return Ok(()) };
                let run = runner.trace(&cases[at].input, budget)?;
                if does_as_real_build(subject, &mut grader, &cases[at], &run)? {
                    runs.lock().push((at, run));
                }
            }
        })?;
        let mut tests = Vec::new();
        for (at, original) in runs.into_inner().into_iter().sorted_by_key(|it| it.0) {
            if !cases[at].fails {
                cases[at].answer.clone_from(&original.output);
            }
            tests.push(Test { case: cases[at].clone(), original });
        }
        Ok(Self::new(tests))
    }

    pub fn new(tests: Vec<Test>) -> Option<Self> {
        let finished = tests.iter().map(|it| &it.original).filter(|it| it.output.is_some());
        let (costs, times) = finished.map(|it| (it.trace.cost, it.time)).unzip();
        let (usual_cost, usual_time) = (median(costs), median(times));
        let mut spectrum = BTreeMap::<_, [usize; 2]>::new();
        for Test { case, original } in &tests {
            original
                .trace
                .marks
                .iter()
                .for_each(|&it| spectrum.entry(it).or_default()[usize::from(!case.fails)] += 1);
        }
        let (failing, passing): (Vec<_>, Vec<_>) = tests.into_iter().partition(|it| it.case.fails);
        let path = failing.first()?.original.trace.marks.clone();
        let quick = SLOW_FACTOR * failing[0].original.time.min(usual_time).max(QUICK_TIME);
        let (failing, passing) = (spread(failing, &path, quick), spread(passing, &path, quick));
        Some(Self { failing, passing, hard_tests: Vec::new(), spectrum, usual_cost, usual_time })
    }

    pub fn add_hard_test(&mut self, test: Test) {
        self.hard_tests.push(test);
    }

    pub fn hard_tests(&self) -> impl Iterator<Item = &Test> {
        self.hard_tests.iter()
    }

    /// What a mutant may cost on a test, and how long the original takes there.
    pub fn allowance(&self, Test { original, .. }: &Test, mutable: &Mutable) -> (Budget, Duration) {
        let (cost, time) = match original.output {
            Some(_) => {
                (original.trace.cost.max(self.usual_cost), original.time.max(self.usual_time))
            }
            None => (self.usual_cost, self.usual_time),
        };
        (cost.for_mutants(mutable.source.language), time)
    }

    /// How many failing and how many passing tests have a mark.
    pub fn counts(&self, mark: Mark) -> [usize; 2] {
        self.spectrum.get(&mark).copied().unwrap_or_default()
    }

    /// Whether a failing test reaches a site.
    pub fn has_failure_at(&self, site: usize) -> bool {
        self.counts(Mark::Reached(site))[0] > 0
    }

    /// For each line that a failing case runs, how many failing and passing cases do, as in `8:12/30`.
    pub fn describe_lines(&self, source: &Source) -> String {
        let lines = |test: &Test| {
            BTreeSet::from_iter(
                test.original.trace.marks.iter().map(|it| source.sites[it.site()].line),
            )
        };
        let [failing, passing] =
            [&self.failing, &self.passing].map(|it| it.iter().flat_map(lines).counts());
        let counts = |line| format!("{line}:{}/{}", failing[line], passing.get(line).unwrap_or(&0));
        failing.keys().sorted().map(counts).join(" ")
    }

    /// Ochiai's measure of how closely a mark goes with failing, from 0 to 1. Passing tests count
    /// as if there were as many of them as failing ones, since the pool chooses how many it has.
    pub fn suspicion(&self, mark: Mark) -> f64 {
        let [failing, passing] = self.counts(mark).map(|it| it as f64);
        let (failing, passing) = (
            failing / self.failing.len() as f64,
            (passing + 0.5) / (self.passing.len() as f64 + 0.5),
        );
        failing / (failing + passing).sqrt()
    }
}

fn does_as_real_build(
    subject: &Subject<'_>,
    grader: &mut Grader,
    case: &Case,
    run: &TracedRun,
) -> Result<bool> {
    Ok(match &run.output {
        _ if run.trace.marks.is_empty() => false,
        None => case.fails,
        // A cross-check's objection cannot be checked again here.
        Some(_) if !case.fails || subject.evidence.check == Check::Relation => true,
        Some(output) => !grader.accepts(&case.input, case.answer.as_deref(), output)?,
    })
}

fn median<T: Ord + Default>(mut values: Vec<T>) -> T {
    values.sort();
    let at = values.len() / 2;
    values.into_iter().nth(at).unwrap_or_default()
}

/// Orders tests so that each path through the program comes once before any comes twice. Within
/// such a round, the paths that are most like `path` come first. Tests that take longer than
/// `quick` come last.
fn spread(tests: Vec<Test>, path: &BTreeSet<Mark>, quick: Duration) -> Vec<Test> {
    let mut seen = BTreeMap::<_, usize>::new();
    let mut key = |test: &Test| {
        let marks = &test.original.trace.marks;
        let round = seen.entry(marks.clone()).and_modify(|it| *it += 1).or_default();
        // The pool starts with the closest neighbours, which are all alike. So later rounds are shuffled.
        let place =
            if *round == 0 { 0 } else { 1 + blake3::hash(&test.case.input).as_bytes()[0] as usize };
        (test.original.time > quick, place, marks.symmetric_difference(path).count())
    };
    let keyed = Vec::from_iter(tests.into_iter().map(|it| (key(&it), it)));
    keyed.into_iter().sorted_by_key(|it| it.0).map(|it| it.1).collect()
}
