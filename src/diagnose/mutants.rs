//! Screens the mutants in rounds, the likeliest first, until one of them is a fix or all have been tried.

use super::clues::{Scored, Trial};
use super::fix::{self, Checked};
use super::pool::Case;
use super::probed::Probed;
use super::ranking;
use super::round::{Results, Round};
use super::subject::Subject;
use super::suite::{Suite, Test};
use super::symptoms::Symptoms;
use crate::diagnosis::Diagnosis;
use crate::engine::{Event, Reporter};
use crate::evidence::Evidence;
use crate::mutation::MutantRunner;
use crate::verdict::Check;
use itertools::Itertools;
use twinfall_core::error::Result;
use twinfall_core::log;
use twinfall_core::text::grouped;
use twinfall_mutants::{Budget, Language, Mutant, Schema, Source};

/// How many mutants one thread gets in a round.
const BATCH: usize = 1000;
/// The mutants after this many are so unlikely that the time is better saved.
const MAX_MUTANTS: usize = 6000;
/// A mutant that needs a build of its own is tried only if it is this likely. C builds quickly.
const MIN_CHANCE_ALONE: f64 = 0.004;
const MIN_CHANCE_ALONE_IN_C: f64 = 0.0003;
/// How many of those one thread gets in a round.
const BATCH_ALONE: usize = 2;
const BATCH_ALONE_IN_C: usize = 12;
/// With this chance, one is tried before the thread's other mutants, which may take all the time.
const CHANCE_TO_GO_FIRST: f64 = 0.03;

struct Search<'a> {
    subject: &'a Subject<'a>,
    probed: &'a Probed,
    source: &'a Source,
    suite: Suite,
    /// The mutants that have not run, the likeliest first.
    waiting: Vec<Mutant>,
    scored: Vec<Scored>,
}

/// Adds the likeliest lines to the diagnosis, also if the search is cut short, and a fix if there is one.
pub fn search(
    subject: &Subject<'_>,
    probed: &Probed,
    suite: Suite,
    diagnosis: &mut Diagnosis,
    reporter: &mut dyn Reporter,
) -> Result<()> {
    let source = &probed.mutable.source;
    tracing::debug!(
        "failing and passing cases that run each line: {}",
        suite.describe_lines(source)
    );
    let mut search =
        Search { subject, probed, source, suite, waiting: Vec::new(), scored: Vec::new() };
    let result = match subject.effort.is_thorough {
        true => search.run(diagnosis, reporter),
        false => search.screen_first_build(),
    };
    let Search { suite, scored, .. } = &search;
    let (ran, [failing, passing]) = (scored.len(), [&suite.failing, &suite.passing].map(Vec::len));
    log!("{ran} mutants ran on up to {failing} failing and {passing} passing cases");
    diagnosis.lines = ranking::rank(subject, source, suite, scored);
    diagnosis.source.clone_from(&source.original);
    if result.is_err()
        && subject.effort.is_thorough
        && subject.knows_answers()
        && scored.iter().any(|it| it.score.is_flawless)
    {
        diagnosis.notes.push(
            "An edit has passed all the cases so far, but there was no time to test it as a fix."
                .into(),
        );
    }
    result
}

impl Search<'_> {
    fn promise(&self, mutant: &Mutant) -> f64 {
        ranking::promise(self.source, &self.suite, mutant)
    }

    fn in_c<T>(&self, in_c: T, otherwise: T) -> T {
        if self.source.language == Language::C { in_c } else { otherwise }
    }

    /// Screens the mutants that were built together with the probes.
    fn screen_first_build(&mut self) -> Result<()> {
        let Probed { mutable, build, mutants } = self.probed;
        let built = build.selectors.iter().map(|&(at, selector)| (&mutants[at], selector));
        let reached = built.filter(|it| self.suite.has_failure_at(it.0.site));
        let mutants =
            reached.sorted_by(|a, b| self.promise(b.0).total_cmp(&self.promise(a.0))).collect_vec();
        let (effort, round) = (self.subject.effort, Round::new(self.subject, mutable, &self.suite));
        let result = effort.on_all_threads(&|thread| {
            round.screen(build, mutants.iter().copied().skip(thread).step_by(effort.jobs))
        });
        self.scored = round.results().scored;
        result
    }

    fn run(&mut self, diagnosis: &mut Diagnosis, reporter: &mut dyn Reporter) -> Result<()> {
        let is_reached = |site| self.suite.has_failure_at(site);
        let mut mutants = Symptoms::of(self.subject.evidence).mutants(self.source, &is_reached);
        mutants.retain(|it| {
            it.fits_schema || it.chance >= self.in_c(MIN_CHANCE_ALONE_IN_C, MIN_CHANCE_ALONE)
        });
        let promising = mutants
            .into_iter()
            .map(|it| (self.promise(&it), it))
            .sorted_by(|a, b| b.0.total_cmp(&a.0));
        self.waiting = promising.map(|it| it.1).take(MAX_MUTANTS).collect();
        let all = self.waiting.len();
        while diagnosis.fix.is_none() {
            let flawless = self.scored.iter().enumerate().filter(|it| it.1.score.is_flawless);
            let best = flawless
                .max_by(|a, b| self.promise(&a.1.mutant).total_cmp(&self.promise(&b.1.mutant)));
            match best {
                Some((at, Scored { mutant, .. })) if self.subject.knows_answers() => {
                    reporter.report(&Event::Diagnosing(&format!(
                        "testing a fix of line {}",
                        mutant.line
                    )));
                    match fix::check(self.subject, self.source, &self.suite, mutant)? {
                        Checked::Fix(fix) => {
                            (diagnosis.fix, self.scored[at].trial) = (Some(fix), Trial::Passed)
                        }
                        Checked::Wrong(evidence) => self.refute(at, evidence.as_deref())?,
                    }
                }
                _ if self.waiting.is_empty() => {
                    let note = "No fix is offered, since it takes a reference to test one.";
                    diagnosis.notes.extend(best.map(|_| note.into()));
                    break;
                }
                _ => {
                    let [done, all] = [all - self.waiting.len(), all].map(|it| grouped(it as u64));
                    reporter.report(&Event::Diagnosing(&format!(
                        "trying small edits, {done} of {all}"
                    )));
                    self.run_round()?;
                }
            }
        }
        Ok(())
    }

    /// Notes that a flawless mutant is no fix. The input that shows it becomes a test, which the
    /// other flawless mutants must pass before they get a search of their own.
    fn refute(&mut self, at: usize, evidence: Option<&Evidence>) -> Result<()> {
        (self.scored[at].score.is_flawless, self.scored[at].trial) = (false, Trial::Refuted);
        let Some(evidence) =
            evidence.filter(|it| !it.verdict.is_limit() && it.check != Check::Relation)
        else {
            return Ok(());
        };
        let (mut case, Probed { mutable, build, .. }) = (Case::failing(evidence), self.probed);
        let mut runner = MutantRunner::new(mutable, build, evidence.variables)?;
        let original = runner.trace(&case.input, Budget::generous(self.source.language))?;
        if let Some(output) = &original.output {
            case.fails = !self.subject.pairing.grader()?.accepts(
                &case.input,
                case.answer.as_deref(),
                output,
            )?;
        }
        self.suite.add_hard_test(Test { case, original });
        let rivals = self.scored.extract_if(.., |it| it.score.is_flawless).map(|it| it.mutant);
        self.waiting.splice(..0, Vec::from_iter(rivals));
        Ok(())
    }

    /// Takes the next mutants that fit a schema, for each thread as many as one schema holds. They
    /// are dealt in turn, so that all threads start with the likeliest.
    fn deal_together(&mut self) -> Vec<Vec<Mutant>> {
        let jobs = self.subject.effort.jobs;
        let fitting =
            Vec::from_iter(self.waiting.iter().filter(|it| it.fits_schema).take(jobs * BATCH));
        let hand = |thread| Vec::from_iter(fitting.iter().copied().skip(thread).step_by(jobs));
        let first_left_out = |thread| thread + jobs * Schema::capacity(self.source, &hand(thread));
        let count = (0..jobs).map(first_left_out).min().unwrap_or(0);
        self.deal(count, true)
    }

    fn deal(&mut self, count: usize, fits_schema: bool) -> Vec<Vec<Mutant>> {
        let mut hands = vec![Vec::new(); self.subject.effort.jobs];
        let dealt = self.waiting.extract_if(.., |it| it.fits_schema == fits_schema).take(count);
        for (thread, mutant) in (0..hands.len()).cycle().zip(dealt) {
            hands[thread].push(mutant);
        }
        hands
    }

    fn run_round(&mut self) -> Result<()> {
        let effort = self.subject.effort;
        let together = self.deal_together();
        let alone = self.deal(effort.jobs * self.in_c(BATCH_ALONE_IN_C, BATCH_ALONE), false);
        let round = Round::new(self.subject, &self.probed.mutable, &self.suite);
        let result = effort.on_all_threads(&|thread| {
            let singles = alone[thread].iter().map(|it| vec![it]);
            let (first, last): (Vec<_>, Vec<_>) =
                singles.partition(|it| it[0].chance >= CHANCE_TO_GO_FIRST);
            let mut builds =
                first.into_iter().chain([Vec::from_iter(&together[thread])]).chain(last);
            builds.try_for_each(|mutants| round.build_and_screen(&mutants))
        });
        let Results { scored, put_off, .. } = round.results();
        self.scored.extend(scored);
        self.waiting.splice(..0, put_off);
        result
    }
}
