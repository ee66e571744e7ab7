//! Tests a mutant as a fix. The edited source is built as the user would build it, and gets the
//! samples, every failure, and a search like that of `stress` with another seed.

use super::subject::{Subject, build_that_shows};
use super::suite::Suite;
use crate::diagnosis::Fix;
use crate::engine::{Campaign, Event, Plan, Reporter, Summary, stage_names};
use crate::evaluator::Session;
use crate::evidence::{DoubtKind, Evidence, Judgement};
use crate::pairing::Pairing;
use crate::sources::{Seeding, Sizes};
use crate::stages;
use crate::verdict::Verdict;
use itertools::Itertools;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use twinfall_core::error::{Error, Result, ok_unless_fatal};
use twinfall_core::interrupt::{self, Context};
use twinfall_core::log;
use twinfall_core::policy::{Policy, Start, TimeLimit};
use twinfall_mutants::{Mutant, Source};

/// The searches that a fix must pass, each with its sizes and its time. Small cases come first,
/// since they refute most wrong fixes sooner. The last two are for slow programs: each runs only
/// until the fix has passed this many cases in all.
const SEARCHES: [(Sizes, Duration, Option<u64>); 4] = [
    (Sizes::Small, Duration::from_millis(500), None),
    (Sizes::Mixed, Duration::from_millis(1500), None),
    (Sizes::Small, Duration::from_secs(3), Some(5000)),
    (Sizes::Small, Duration::from_secs(5), Some(300)),
];
/// A search counts as this old when it starts, so that it adds twinfall's own cases to a generator's
/// at once. Only those may reach the problem's largest sizes.
const HEAD_START: Duration = Duration::from_secs(1);
/// Of the failing cases that the diagnosis has made, this many run again on the real build. All of
/// them have run on the mutant.
const MAX_FAILING: usize = 32;

pub enum Checked {
    Fix(Fix),
    /// With the evidence against it, unless it does not compile or the search could not judge it.
    Wrong(Option<Box<Evidence>>),
}

/// Ends a search at its first hit, which need not be shrunk.
struct FirstHit {
    evidence: Option<Evidence>,
    has_hit: Arc<AtomicBool>,
}

impl Reporter for FirstHit {
    fn report(&mut self, event: &Event<'_>) {
        if let Event::Shrinking { best, .. } = event {
            self.evidence.get_or_insert_with(|| (*best).clone());
            self.has_hit.store(true, Relaxed);
        }
    }
}

pub fn check(
    subject: &Subject<'_>,
    source: &Source,
    suite: &Suite,
    mutant: &Mutant,
) -> Result<Checked> {
    let (line, text) = (mutant.line, source.edited_line(mutant));
    log!("testing as a fix of line {line}: {}", text.trim());
    let edited = match subject.pairing.with_source(&source.edited(mutant)) {
        Err(Error::Usage(_)) => return Ok(Checked::Wrong(None)),
        edited => edited?,
    };
    // An `int` that has become `long long` may now be printed with `%d`.
    if edited.solution.program.warnings.len() > subject.pairing.solution.program.warnings.len() {
        return Ok(Checked::Wrong(None));
    } else if let Some(evidence) = rerun_failures(subject, &edited, suite)? {
        return Ok(Checked::Wrong(Some(evidence)));
    }
    let (mut new_cases, mut largest_bytes, mut may_break_limit) = (0, 0, false);
    for (number, &(sizes, time, cases)) in (1..).zip(&SEARCHES) {
        let cases = cases.map(|it: u64| it.saturating_sub(new_cases));
        if cases == Some(0) {
            break;
        }
        let seed = subject.summary.seeding.map_or(0, |it| it.seed).wrapping_add(number);
        let plan = Plan {
            time: Some(HEAD_START + time),
            cases,
            jobs: subject.effort.jobs,
            ..Plan::new(Seeding::new(seed, sizes))
        };
        let (summary, hit) = search(subject, &edited, plan)?;
        if let Some(evidence) = hit.or_else(|| evidence_against(subject, &summary)) {
            log!("it is no fix: {} on {} bytes", evidence.verdict, evidence.input.len());
            return Ok(Checked::Wrong(Some(evidence.into())));
        }
        match summary.error {
            Some(error @ (Error::Interrupted | Error::Machine(_))) => return Err(error),
            Some(_) if sizes == Sizes::Mixed => return Ok(Checked::Wrong(None)),
            // A problem that has only fixed cases gives a search of small ones nothing to run.
            _ => {}
        }
        new_cases += summary.tally.cases + summary.added_cases();
        largest_bytes = summary.cost().input_bytes.max(largest_bytes);
        may_break_limit |= !summary.suspects.is_empty();
    }
    let caveats = [
        (
            may_break_limit,
            "On a large input it may still break a limit, so run `twinfall stress` after the change.",
        ),
        (
            text.contains(char::REPLACEMENT_CHARACTER),
            "The line has letters that are not saved as UTF-8 and cannot be shown, so type the change and do not paste the line.",
        ),
    ];
    Ok(Checked::Fix(Fix {
        line,
        old_text: source.line(line).into(),
        text,
        failing_cases: suite.failing.iter().filter(|it| !it.case.may_be_invalid).count(),
        new_cases,
        largest_bytes,
        has_samples: !edited.samples.is_empty(),
        caveats: caveats.iter().filter(|it| it.0).map(|it| it.1.into()).collect(),
    }))
}

/// The first evidence against the edited program on the cases on which the original goes wrong.
fn rerun_failures(
    subject: &Subject<'_>,
    edited: &Pairing,
    suite: &Suite,
) -> Result<Option<Box<Evidence>>> {
    let (_, evaluator) = build_that_shows(edited, subject.evidence)?;
    let failures = [subject.evidence]
        .into_iter()
        .chain(subject.summary.failures.iter().map(|it| &it.evidence));
    let reported = failures.map(|it| (&it.input, it.saved_answer(), it.variables, Start::Cold));
    let made = suite.failing.iter().filter(|it| !it.case.may_be_invalid).take(MAX_FAILING);
    let made = made.map(|it| (&it.case.input, None, subject.evidence.variables, Start::Checked));
    let mut session = Session::new(&evaluator);
    for (input, answer, variables, start) in reported.chain(made).unique_by(|it| it.0) {
        let policy = Policy { variables, ..Policy::new(TimeLimit::Stated, start) };
        match ok_unless_fatal(session.judge(input, answer, policy))? {
            _ if interrupt::requested() => return Err(Error::Interrupted),
            Some(Judgement::Fail(evidence)) => return Ok(Some(evidence)),
            _ => {}
        }
    }
    Ok(None)
}

/// The first finding of a search that speaks against the fix. A suspect for a limit does not, unless
/// that is what the fix is for: a solution that is slow under CPython stays so when its answer is mended.
fn evidence_against(subject: &Subject<'_>, summary: &Summary) -> Option<Evidence> {
    let is_tolerated =
        |it: &Evidence| it.verdict.is_limit() && it.verdict != subject.evidence.verdict;
    let suspects = summary.suspects.iter().filter(|it| !is_tolerated(&it.evidence));
    summary.failures.iter().chain(suspects).map(|it| it.evidence.clone()).next()
}

/// Runs a new search, which starts with the samples if it has all sizes. Returns its summary, and
/// the hit that ended it.
fn search(
    subject: &Subject<'_>,
    edited: &Pairing,
    plan: Plan,
) -> Result<(Summary, Option<Evidence>)> {
    let Subject { summary: earlier, evidence, .. } = subject;
    let indices = edited
        .own
        .as_ref()
        .filter(|_| !earlier.is_learned)
        .map_or(u64::MAX, |it| it.spec.indices());
    let (plan, has_all_sizes) = (Plan { indices, ..plan }, plan.seeding.sizes == Sizes::Mixed);
    let files = if has_all_sizes { &edited.samples[..] } else { &[] };
    let summary = Summary {
        seconds: HEAD_START.as_secs_f64(),
        explore: earlier.explore,
        is_learned: earlier.is_learned,
        ..Summary::new(&edited.evaluator)
    };
    let context = stages::Context { pairing: edited, plan: &plan, files, summary: &summary };
    let mut stages = stages::for_pairing(&context);
    // The searches for slow inputs and for undefined behaviour take seconds. So each runs only if
    // the fix is for that kind of failure.
    stages.retain(|it| match it.name() {
        stage_names::RECIPES | stage_names::SANITIZED if !has_all_sizes => false,
        stage_names::RECIPES => evidence.verdict == Verdict::TimeLimit,
        stage_names::SANITIZED => {
            evidence.has_doubt(DoubtKind::Sanitizer) || evidence.verdict == Verdict::RuntimeError
        }
        _ => true,
    });
    let mut first = FirstHit { evidence: None, has_hit: Arc::default() };
    let context = Context::current().also_cancelled_by(&first.has_hit);
    let mut campaign = Campaign::new(&edited.evaluator, None, &mut first);
    campaign.summary = summary;
    let summary = context.run(|| campaign.run(stages, &plan));
    Ok((summary, first.evidence))
}
