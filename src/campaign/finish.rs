//! The last checks of a search or a replay.

use super::{Event, Plan, Reporter, Summary, Tally};
use crate::harness::Harness;
use crate::source::Method;
use twinfall_core::error::{Error, Party};
use twinfall_core::interrupt;
use twinfall_core::text::{counted, grouped};

pub fn pass_on_warnings(harness: &Harness, reporter: &mut dyn Reporter) {
    for warning in harness.notices.take_warnings() {
        reporter.report(&Event::Warning(warning));
    }
}

/// A search with fewer cases, or with no input as large as this, has shown little.
const FEW_CASES: u64 = 30;
const SMALL_INPUT_BYTES: usize = 1000;

/// Whether a user's generator or files make the cases, rather than twinfall.
fn has_generator(summary: &Summary) -> bool {
    !summary.is_learned && summary.origin.problem.as_ref().is_some_and(|it| !it.is_made_by_format())
}

/// Says what a search that has passed could not have shown.
pub fn warn_of_weak_pass(summary: &Summary, plan: &Plan, reporter: &mut dyn Reporter) {
    let (cases, cost) = (summary.tally.cases, summary.cost());
    let has_passed = summary.error.is_none() && summary.findings.is_empty();
    if !has_passed || !cost.is_known() || cases == 0 || plan.seeding.method != Method::Generator {
        return;
    }
    if cases < FEW_CASES && !summary.is_complete {
        let cases = counted(cases, "case");
        reporter
            .report(&Event::Warning(format!("this pass rests on only {cases}: give more --time")));
    }
    if cost.input_bytes < SMALL_INPUT_BYTES && has_generator(summary) {
        let bytes = counted(cost.input_bytes as u64, "byte");
        reporter.report(&Event::Warning(format!(
            "the largest input had only {bytes}: if the problem allows far more, slow code, overflows and short arrays are untested; add a --generator of large cases"
        )));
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
        && has_generator(&summary)
    {
        let cure = "seed the generator from its last argument, or let it make more kinds of cases";
        let (distinct, cases) = (grouped(distinct), grouped(cases));
        reporter.report(&Event::Warning(format!(
            "most cases repeat: only {distinct} of {cases} are distinct; {cure}"
        )));
    }
    let is_stored_only =
        summary.stored_cases > 0 && (invalid + unjudged == 0 || summary.is_learned);
    let nothing_judged = || match (unjudged, invalid) {
        (1.., _) => {
            let cases = counted(unjudged, "case");
            let what = match summary
                .origin
                .problem
                .as_ref()
                .and_then(|it| it.reference.as_ref()?.file_name())
            {
                Some(name) => format!(
                    "{} gave no answer to {cases} in time, so no case was judged: raise --reference-time-limit and --time",
                    name.display()
                ),
                None => format!("gave no answer to {cases}, so no case was judged"),
            };
            Error::blame(Party::Reference, what, None)
        }
        (0, 1..) => Error::blame(Party::Generator, "made no valid case", None),
        (0, 0) => Error::usage("no case was judged: allow more time or cases"),
    };
    if interrupt::requested() {
        summary.error = Some(Error::Interrupted);
    } else if summary.error.is_none() && summary.findings.is_empty() {
        let is_empty = cases == 0 && !is_stored_only && !may_be_empty;
        let obstacle = || summary.seeding.and_then(|_| harness.problem.obstacle());
        summary.error =
            harness.notices.blame().or_else(obstacle).or_else(|| is_empty.then(nothing_judged));
    }
    summary
}
