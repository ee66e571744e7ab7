//! The last checks of a search or a replay.

use super::{Event, Reporter, Summary, Tally};
use crate::harness::Harness;
use twinfall_core::error::{Error, Party};
use twinfall_core::interrupt;
use twinfall_core::text::{counted, grouped};

pub fn pass_on_warnings(harness: &Harness, reporter: &mut dyn Reporter) {
    for warning in harness.notices.take_warnings() {
        reporter.report(&Event::Warning(warning));
    }
}

/// Makes sure that a run which proves nothing is not taken for a pass.
pub fn finish(
    harness: &Harness,
    mut summary: Summary,
    may_be_empty: bool,
    reporter: &mut dyn Reporter,
) -> Summary {
    pass_on_warnings(harness, reporter);
    let Tally { cases, invalid, unjudged, .. } = summary.tally;
    if let Some(distinct) =
        summary.tally.distinct.count(cases).filter(|&it| cases >= 10 && 2 * it < cases)
    {
        let cure = "seed the generator from its last argument, or let it make more kinds of cases";
        let (distinct, cases) = (grouped(distinct), grouped(cases));
        reporter.report(&Event::Warning(format!(
            "most cases repeat: only {distinct} of {cases} are distinct; {cure}"
        )));
    }
    let is_stored_only = summary.stored_cases > 0 && invalid + unjudged == 0;
    let nothing_judged = || match (unjudged, invalid) {
        (1.., _) => {
            let cases = counted(unjudged, "case");
            let cure =
                summary.origin.problem.as_ref().map_or("", |_| ": raise --reference-time-limit");
            let what = format!("gave no answer to {cases}, so no case was judged{cure}");
            Error::blame(Party::Reference, what, None)
        }
        (0, 1..) => Error::blame(Party::Generator, "made no valid case", None),
        (0, 0) => Error::usage("no case was judged: allow more time or cases"),
    };
    if interrupt::requested() {
        summary.error = Some(Error::Interrupted);
    } else if summary.error.is_none() && summary.findings.is_empty() {
        let is_empty = cases == 0 && !is_stored_only && !may_be_empty;
        summary.error = harness.notices.blame().or_else(|| is_empty.then(nothing_judged));
    }
    summary
}
