//! The last checks of a search or a replay, so that a run which proves little is not taken for a pass.

use super::stage_names::MAIN;
use super::{Campaign, Plan, Summary, Tally};
use crate::corpus::Origin;
use crate::sources::Method;
use twinfall_core::error::{Error, Party};
use twinfall_core::interrupt;
use twinfall_core::text::{counted, grouped};

/// A pass gets a warning if it rests on fewer than `MIN_CASES` cases, or if its largest input has
/// fewer than `MIN_LARGEST_INPUT_BYTES`.
const MIN_CASES: u64 = 30;
const MIN_LARGEST_INPUT_BYTES: usize = 1000;

/// Whether a user's generator or files make the cases, rather than twinfall.
fn has_generator(summary: &Summary) -> bool {
    !summary.is_learned && summary.origin.problem.as_ref().is_some_and(|it| !it.is_made_by_format())
}

/// The error for a run that has judged no case. `None` if its cases from files are enough.
fn lack_of_cases(summary: &Summary) -> Option<Error> {
    let Tally { cases, invalid, unjudged, .. } = summary.tally;
    let has_only_files = invalid + unjudged == 0 || summary.is_learned;
    if cases > 0 || (summary.stored_cases() > 0 && has_only_files) {
        return None;
    } else if unjudged == 0 && invalid == 0 {
        return Some(Error::usage("no case was judged: allow more time or cases"));
    } else if unjudged == 0 {
        return Some(Error::blame(Party::Generator, "made no valid case", None));
    }
    let cases = counted(unjudged, "case");
    let reference =
        summary.origin.problem.as_ref().and_then(|it| it.reference.as_ref()?.file_name());
    let what = match reference.map(|it| it.display()) {
        Some(name) => format!(
            "{name} gave no answer to {cases} in time, so no case was judged: raise --reference-time-limit and --time"
        ),
        None => format!("gave no answer to {cases}, so no case was judged"),
    };
    Some(Error::blame(Party::Reference, what, None))
}

impl Campaign<'_> {
    /// Notes how a search has ended, and writes the last checkpoint.
    pub(super) fn end_search(mut self, plan: &Plan) -> Summary {
        let (summary, problem) = (&mut self.summary, &self.evaluator.problem);
        for (stage, it) in summary.other_tallies.iter().chain([(&MAIN.into(), &summary.tally)]) {
            let (cases, seconds) = (counted(it.cases, "case"), it.seconds);
            twinfall_core::log!(
                "stage {stage}: {cases} in {seconds:.2} s, {} in new processes",
                it.cold
            );
        }
        // Once cases have been overlooked, it would claim too much.
        let has_overlooked = self.evaluator.arbiter.iter().any(|it| !it.overlooked().is_empty());
        summary.reach = problem.reach().or(summary.reach.take()).filter(|_| !has_overlooked);
        let findings = summary.failures.iter().chain(&summary.suspects);
        if let (Some(slowest), Some(path)) =
            (&mut summary.slowest, findings.clone().find_map(|it| it.path.clone()))
        {
            slowest.path = Some(path);
        }
        if plan.seeding.method == Method::Exhaustive {
            let first_failed = summary.failures.iter().find_map(|it| it.index);
            summary.bound =
                problem.bound(first_failed.unwrap_or(summary.tally.next)).or(summary.bound.take());
        }
        // If shrinking was cut short, the checkpoint must keep the hit, so that a resumed run shrinks it.
        let may_store =
            !interrupt::requested() && !matches!(summary.error, Some(Error::Machine(_)));
        let is_blamed = matches!(summary.error, Some(Error::Blame(_)));
        let is_over = plan.is_over(&summary.tally) || summary.must_stop(plan);
        summary.has_ended = !interrupt::requested() && (summary.error.is_none() || is_blamed);
        summary.is_complete = summary.has_ended && (is_over || is_blamed);
        if plan.shard.is_some() && summary.has_ended && !summary.is_complete {
            self.reporter.warn("the shard is unfinished: run it again with more --time");
        }
        // With more shards than blocks, some have nothing to do.
        self.check_result(plan.shard.is_some() && plan.end() == 0);
        if plan.shard.is_none() && plan.seeding.method == Method::Generator {
            self.warn_of_weak_pass();
        }
        if may_store && let Err(error) = self.store() {
            self.summary.error = Some(error);
        }
        self.summary
    }

    /// Turns a run that was interrupted, or that judged no case, into an error.
    pub(super) fn check_result(&mut self, may_be_empty: bool) {
        self.pass_on_warnings();
        self.save_reference_crash();
        let (summary, evaluator) = (&mut self.summary, self.evaluator);
        let cases = summary.tally.cases;
        let distinct =
            summary.tally.distinct.count(cases).filter(|&it| cases >= 10 && 2 * it < cases);
        if let Some(distinct) = distinct.filter(|_| has_generator(summary)) {
            let (distinct, cases) = (grouped(distinct), grouped(cases));
            self.reporter.warn(&format!(
                "most cases repeat: only {distinct} of {cases} are distinct; seed the generator from its last argument, or let it make more kinds of cases"
            ));
        }
        if interrupt::requested() {
            summary.error = Some(Error::Interrupted);
        } else if summary.error.is_none() && summary.failures.is_empty() {
            let obstacle = || summary.seeding.and_then(|_| evaluator.problem.obstacle());
            let lack = || lack_of_cases(summary).filter(|_| !may_be_empty);
            summary.error = evaluator.notices.blame().or_else(obstacle).or_else(lack);
        }
    }

    fn warn_of_weak_pass(&mut self) {
        let (summary, cost) = (&self.summary, self.summary.cost());
        let cases = summary.tally.cases;
        if summary.error.is_some() || !summary.failures.is_empty() || !cost.is_known() || cases == 0
        {
            return;
        }
        if cases < MIN_CASES && !summary.is_complete && summary.suspects.is_empty() {
            let cases = counted(cases, "case");
            self.reporter.warn(&format!("only {cases} could be run: give more --time"));
        }
        if (1..MIN_LARGEST_INPUT_BYTES).contains(&cost.input_bytes) && has_generator(summary) {
            let bytes = counted(cost.input_bytes as u64, "byte");
            self.reporter.warn(&format!(
                "the largest input had only {bytes}: if the problem allows far more, slow code, overflows and short arrays are untested; add a --generator of large cases"
            ));
        }
    }

    /// Saves the input on which a reference in this process crashed, since that input is known to be
    /// valid. The input on which a user's program crashed is not saved, because it may be invalid.
    fn save_reference_crash(&mut self) {
        let summary = &mut self.summary;
        if let (Some(Error::Blame(blame)), None, None, Some(corpus)) =
            (&summary.error, &summary.error_path, &summary.origin.problem, self.corpus)
            && let (Party::Reference, Some(input)) = (blame.party, &blame.input)
        {
            let (candidate, index) = (blame.party.to_string(), blame.index);
            let origin = Origin { candidate, index, program: None, ..summary.origin.clone() };
            // The report shows the input even if it cannot be saved.
            summary.error_path = corpus.save(&summary.problem, input, None, &origin).ok();
        }
    }
}
