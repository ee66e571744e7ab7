//! The one pipeline: search, shrink, confirm, save, report.

mod event;
mod minimize;
mod plan;
mod replay;
mod search;
mod sweep;
mod tally;

pub use event::{Event, Finding, Reporter, Summary};
pub use minimize::minimize;
pub use plan::{Method, Plan, Sizes, Source};
pub use replay::replay;
pub use search::search;
pub use tally::{Hit, Tally};

use crate::corpus::{Corpus, Origin, Stored};
use crate::error::{Error, Party};
use crate::guard::Referee;
use crate::interrupt;
use crate::matchup::{Matchup, Rigor};
use crate::text::{counted, grouped};
use std::path::PathBuf;

fn is_over(plan: &Plan, tally: &Tally) -> bool {
    let has_enough = plan.cases.is_some_and(|cases| tally.cases >= cases);
    !tally.hits.is_empty() || has_enough || tally.next >= plan.end()
}

/// Runs the `first` cases, searches for a failure, then minimizes and saves it.
pub fn stress(
    matchup: &Matchup,
    first: &[Stored],
    plan: &Plan,
    corpus: &Corpus,
    reporter: &mut dyn Reporter,
) -> Summary {
    let mut summary = Summary { source: Some(plan.source), ..Summary::new(matchup) };
    let (problem, candidate) = (matchup.subject.name(), &*matchup.candidate.name);
    reporter.report(&Event::Started { problem, candidate, plan });
    summary.error = replay::run_first(matchup, first, &mut summary, reporter).err();
    if summary.error.is_none() && summary.stored_hits.is_empty() {
        let on_tick = &mut |tally: &Tally, elapsed| {
            pass_on_warnings(matchup, reporter);
            reporter.report(&Event::Searching { tally, elapsed });
        };
        summary.error = search(matchup, plan, &mut summary.tally, on_tick).err();
    }
    conclude(matchup, summary, corpus, reporter)
}

fn pass_on_warnings(matchup: &Matchup, reporter: &mut dyn Reporter) {
    for warning in matchup.notices.take_warnings() {
        reporter.report(&Event::Warning(warning));
    }
}

/// Minimizes and saves a clean input, if it fails.
pub fn shrink(
    matchup: &Matchup,
    input: &[u8],
    hash_seed: Option<u32>,
    corpus: &Corpus,
    reporter: &mut dyn Reporter,
) -> Summary {
    let mut summary = Summary::new(matchup);
    let mut referee = Referee::new(matchup);
    referee.set_hash_seed(hash_seed);
    match referee.judge(input, None, Rigor::Strict) {
        Ok(judgement) => summary.tally.add(judgement.into()),
        Err(error) => summary.error = Some(error),
    }
    summary.tally.hits.iter_mut().for_each(|hit| hit.index = None);
    conclude(matchup, summary, corpus, reporter)
}

fn conclude(
    matchup: &Matchup,
    mut summary: Summary,
    corpus: &Corpus,
    reporter: &mut dyn Reporter,
) -> Summary {
    let save =
        |input: &[u8], expected: Option<&[u8]>, origin: Origin, reporter: &mut dyn Reporter| {
            let saved = corpus.save(matchup.subject.name(), input, expected, &origin);
            saved
                .map_err(|error| {
                    reporter.report(&Event::Warning(format!("the case is not saved: {error}")))
                })
                .ok()
        };
    let origin = Origin::new(matchup, summary.source);
    let stored = summary.stored_hits.iter().map(|(path, hit)| (Some(path), hit));
    for (path, hit) in stored.chain(summary.tally.hits.iter().map(|hit| (None, hit))) {
        let mut finding = minimize(matchup, hit.clone(), reporter);
        finding.remarks.extend(path.map(|path| format!("It first failed on {}.", path.display())));
        let failure = &finding.failure;
        let origin = Origin {
            verdict: Some(failure.verdict),
            index: finding.index,
            python_hash_seed: failure.hash_seed,
            ..origin.clone()
        };
        finding.path = save(&failure.input, failure.expected.as_deref(), origin.clone(), reporter);
        if let Some(generated) = finding.generated.as_ref().filter(|it| it.input != failure.input) {
            finding.generated_path =
                save(&generated.input, generated.expected.as_deref(), origin, reporter);
            let remark = |path: &PathBuf| {
                format!("The smallest failing case that the generator made is {}.", path.display())
            };
            finding.remarks.extend(finding.generated_path.as_ref().map(remark));
        }
        summary.findings.push(finding);
    }
    if let Some(Error::Blame(blame)) = &summary.error
        && let (Party::Reference, Some(input), None, None) =
            (blame.party, &blame.input, &summary.error_path, &origin.problem)
    {
        let origin = Origin { candidate: blame.party.to_string(), index: blame.index, ..origin };
        summary.error_path = save(input, None, origin, reporter);
    }
    finish(matchup, summary, reporter)
}

/// Makes sure that a run which proves nothing is not taken for a pass.
fn finish(matchup: &Matchup, mut summary: Summary, reporter: &mut dyn Reporter) -> Summary {
    pass_on_warnings(matchup, reporter);
    if summary.findings.is_empty() {
        summary.error = summary.error.or(matchup.notices.blame());
    }
    let Tally { cases, invalid, unjudged, .. } = summary.tally;
    if let Some(distinct) =
        summary.tally.distinct.count(cases).filter(|&it| cases >= 10 && 2 * it < cases)
    {
        let cure = "seed the generator from its last argument, or let it make more kinds of cases";
        let warning = format!(
            "most cases repeat: only {} of {} are distinct; {cure}",
            grouped(distinct),
            grouped(cases)
        );
        reporter.report(&Event::Warning(warning));
    }
    let is_stored_only = summary.stored_cases > 0 && invalid + unjudged == 0;
    if interrupt::requested() {
        summary.error = Some(Error::Interrupted);
    } else if summary.error.is_none()
        && cases == 0
        && summary.findings.is_empty()
        && !is_stored_only
    {
        summary.error = Some(if unjudged > 0 {
            let what = format!(
                "gave no answer to {}, so no case was judged: raise --reference-time-limit",
                counted(unjudged, "case")
            );
            Error::blame(Party::Reference, what, None)
        } else if invalid > 0 {
            Error::blame(Party::Generator, "made no valid case", None)
        } else {
            Error::usage("no case was judged: raise --time or --cases")
        });
    }
    summary
}
