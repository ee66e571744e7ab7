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

use crate::corpus::{Corpus, Origin};
use crate::error::{Error, Party};
use crate::guard::Referee;
use crate::interrupt;
use crate::matchup::{Matchup, Rigor};
use crate::text::counted;

fn is_over(plan: &Plan, tally: &Tally) -> bool {
    let has_enough = plan.cases.is_some_and(|cases| tally.cases >= cases);
    !tally.hits.is_empty() || has_enough || tally.next >= plan.end()
}

/// Searches for a failure, then minimizes and saves it.
pub fn stress(
    matchup: &Matchup,
    plan: &Plan,
    corpus: &Corpus,
    reporter: &mut dyn Reporter,
) -> Summary {
    let mut summary = Summary { source: Some(plan.source), ..Summary::new(matchup) };
    let (problem, candidate) = (matchup.subject.name(), &*matchup.candidate.name);
    reporter.report(&Event::Started { problem, candidate, plan });
    let on_tick =
        &mut |tally: &Tally, elapsed| reporter.report(&Event::Searching { tally, elapsed });
    summary.error = search(matchup, plan, &mut summary.tally, on_tick).err();
    conclude(matchup, summary, corpus, reporter)
}

/// Minimizes and saves a clean input, if it fails.
pub fn shrink(
    matchup: &Matchup,
    input: &[u8],
    corpus: &Corpus,
    reporter: &mut dyn Reporter,
) -> Summary {
    let mut summary = Summary::new(matchup);
    match Referee::new(matchup).judge(input, None, Rigor::Strict) {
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
    for hit in summary.tally.hits.clone() {
        let mut finding = minimize(matchup, hit, reporter);
        let failure = &finding.failure;
        let origin =
            Origin { verdict: Some(failure.verdict), index: finding.index, ..origin.clone() };
        finding.path = save(&failure.input, failure.expected.as_deref(), origin, reporter);
        summary.findings.push(finding);
    }
    if let Some(Error::Blame(blame)) = &summary.error
        && let (Party::Reference, Some(input)) = (blame.party, &blame.input)
    {
        let origin = Origin { candidate: blame.party.to_string(), index: blame.index, ..origin };
        summary.error_path = save(input, None, origin, reporter);
    }
    finish(summary)
}

/// Makes sure that a run which proves nothing is not taken for a pass.
fn finish(mut summary: Summary) -> Summary {
    let Tally { cases, invalid, unjudged, .. } = summary.tally;
    if interrupt::requested() {
        summary.error = Some(Error::Interrupted);
    } else if summary.error.is_none() && cases == 0 {
        summary.error = Some(if unjudged > 0 {
            let what =
                format!("gave no answer to {}, so no case was judged", counted(unjudged, "case"));
            Error::blame(Party::Reference, what, None)
        } else if invalid > 0 {
            Error::blame(Party::Generator, "made no valid case", None)
        } else {
            Error::usage("no case was judged: raise --time or --cases")
        });
    }
    summary
}
