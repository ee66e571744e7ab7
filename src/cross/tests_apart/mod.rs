//! Checks that the tests of one input do not affect each other, by running them alone, together and
//! reordered. That finds an array or a counter that is not reset, and input that is left unread.
//!
//! Queries look like tests, and do depend on each other. So the check is made only if the statement
//! calls them tests or a sample's answer shows that they are, and is never certain if a sample says otherwise.

mod outputs;
mod sample;
mod splitter;
#[cfg(test)]
mod tests;
mod trial;

pub use sample::failing_test;

use super::{Answered, CrossCheck, Runs, Setting};
use crate::evidence::{Contrast, Evidence};
use crate::oracles::Objection;
use crate::oracles::judges::Sample;
use crate::oracles::notation::form;
use crate::oracles::programs::ProgramOracle;
use itertools::Itertools;
use parking_lot::Mutex;
use splitter::Splitter;
use std::sync::{Arc, OnceLock};
use trial::{Leak, Run, Trial, numbered};
use twinfall_core::error::Result;
use twinfall_core::text::words;
use twinfall_format::TestLayout;

const SITE: &str = "tests that affect each other";
/// This many tests of each sample are run alone, to see whether the sample splits.
const MAX_SAMPLE_TESTS: usize = 12;

const MAY_BE_QUERIES: &str = "That is a bug if they are separate tests, as they seem to be in the samples, and not if they are queries. A statement that calls them test cases settles it: give --statement.";
const MAY_BE_MEANT: &str = "The same happens on a sample, whose answer is right. It is a bug unless the statement lets a test depend on earlier ones.";
const MAY_BE_MISREAD: &str = "The format is not sure, so twinfall may have split the input in the wrong place. A --format of your own settles it.";
const MAY_BOTH_BE_RIGHT: &str = "Both outputs may be right, if a test has several answers. Give a --checker, or --compare lines if there is just one.";
const MAY_BE_ASKED_FOR: &str = "The statement may ask for something between or after the tests. A sample with several tests settles it.";

/// What the samples say about running their tests alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Samples {
    /// None has several tests, or their answers are all the same.
    SayNothing,
    /// An answer is made of the outputs on its tests alone.
    Split,
    /// The statement calls them tests, but one prints other values alone. Either it is right in the
    /// sample only by luck, or the tests are meant to depend on each other.
    Differ,
    DoNotSplit,
}

pub struct TestsApart {
    setting: Arc<Setting>,
    /// `None` if the problem's inputs have no tests.
    splitter: OnceLock<Option<Splitter>>,
    samples: Mutex<Option<Samples>>,
}

pub fn new(setting: &Arc<Setting>) -> Option<Box<dyn CrossCheck>> {
    let (splitter, samples) = Default::default();
    Some(Box::new(TestsApart { setting: Arc::clone(setting), splitter, samples }))
}

/// If a case shows tests that affect each other only once some are dropped or they are reordered,
/// this is the input that shows it as it stands.
pub fn rearranged_input(evidence: &Evidence) -> Option<&[u8]> {
    match &evidence.contrasts[..] {
        [rearranged, _alone] if evidence.site == SITE => rearranged.input.as_deref(),
        _ => None,
    }
}

impl CrossCheck for TestsApart {
    fn inspect(&self, case: &Answered<'_>, runs: &mut Runs) -> Result<Option<Objection>> {
        let splitter = self.splitter.get_or_init(|| Splitter::new(&self.setting, None));
        let Some(splitter) = splitter else { return Ok(None) };
        let run = &mut |input: &[u8]| runs.candidate(input);
        let mut known = self.samples.lock();
        let samples = match *known {
            Some(samples) => samples,
            None => *known.insert(ask_samples(splitter, &self.setting.judges.samples, run)?),
        };
        drop(known);
        let Some(leak) = find_leak(splitter, samples, case, run)? else { return Ok(None) };
        if self.is_allowed_by_any_answer(&leak) {
            return Ok(None);
        }
        let doubt = self.doubt(splitter, samples, &leak).map(String::from);
        Ok(self.are_inputs_valid(&leak)?.then(|| objection(leak, doubt)))
    }

    fn can_be_certain(&self) -> bool {
        splitter::are_called_tests(&self.setting) && self.setting.is_format_sure
    }
}

impl TestsApart {
    /// Whether the outputs differ only in a part that `--any-answer` does not compare.
    fn is_allowed_by_any_answer(&self, leak: &Leak) -> bool {
        let judges = &self.setting.judges;
        judges.by_first_words.is_some()
            && judges.mismatch(&leak.input_alone, &leak.alone, &leak.together).is_none()
    }

    fn doubt(&self, splitter: &Splitter, samples: Samples, leak: &Leak) -> Option<&'static str> {
        let Setting { spec, judges, candidate, .. } = &*self.setting;
        let differ_in_a_witness = || {
            let form = form(judges, candidate.program.source());
            !judges.has_unique_answers && form.differ_in_a_witness(&leak.alone, &leak.together)
        };
        if !splitter.are_called_tests {
            Some(MAY_BE_QUERIES)
        } else if samples == Samples::Differ {
            Some(MAY_BE_MEANT)
        } else if judges.allows_any_answer()
            || spec.needs_checker
            || spec.checker.is_some()
            || candidate.program.may_be_random()
            || differ_in_a_witness()
        {
            Some(MAY_BOTH_BE_RIGHT)
        } else if !self.setting.is_format_sure {
            Some(MAY_BE_MISREAD)
        } else {
            (samples != Samples::Split && leak.changes_line_count).then_some(MAY_BE_ASKED_FOR)
        }
    }

    /// The format has accepted the inputs already. A validator costs a run, so it is asked last.
    fn are_inputs_valid(&self, leak: &Leak) -> Result<bool> {
        let judges = &self.setting.judges;
        if judges.validators.is_empty() {
            return Ok(true);
        }
        let mut oracle = ProgramOracle::new(&judges.apart())?;
        Ok(oracle.is_valid(&leak.input)? == Some(true)
            && oracle.is_valid(&leak.input_alone)? == Some(true))
    }
}

fn ask_samples(splitter: &Splitter, samples: &[Sample], run: &mut Run<'_>) -> Result<Samples> {
    let mut all = Samples::SayNothing;
    for sample in samples {
        all = all.max(ask_sample(splitter, sample, run)?);
    }
    Ok(all)
}

fn ask_sample(splitter: &Splitter, sample: &Sample, run: &mut Run<'_>) -> Result<Samples> {
    let Some(tests) = splitter.split(&sample.input) else { return Ok(Samples::SayNothing) };
    let mut trial = Trial::new(splitter, &tests, run);
    let first = Vec::from_iter(0..tests.count().min(MAX_SAMPLE_TESTS));
    let Some(alone) = trial.each_alone(&first)? else { return Ok(Samples::DoNotSplit) };
    // The candidate's own output counts too, since the sample may have several right answers.
    let is_whole = first.len() == tests.count();
    if !splitter.matching.is_joined(&alone, &sample.answer, is_whole) && !trial.splits(&first)? {
        let has_same_length =
            alone.iter().flat_map(|it| words(it)).count() == words(&sample.answer).count();
        let differs = splitter.are_called_tests && is_whole && has_same_length;
        return Ok(if differs { Samples::Differ } else { Samples::DoNotSplit });
    } else if splitter.are_called_tests {
        return Ok(Samples::Split);
    }
    // Queries may happen not to depend on each other in one order, but seldom in both.
    let look_like_queries = splitter.has_statement || splitter.layout != TestLayout::Likely;
    let reversed = Vec::from_iter(first.iter().rev().copied());
    let is_silent = |output: &Vec<u8>| words(output).next().is_none();
    if alone.iter().any(is_silent) || (look_like_queries && !trial.splits(&reversed)?) {
        return Ok(Samples::DoNotSplit);
    }
    Ok(if alone.iter().all_equal() { Samples::SayNothing } else { Samples::Split })
}

fn find_leak(
    splitter: &Splitter,
    samples: Samples,
    case: &Answered<'_>,
    run: &mut Run<'_>,
) -> Result<Option<Leak>> {
    let are_tests = match samples {
        Samples::Split | Samples::Differ => true,
        Samples::SayNothing => splitter.are_called_tests,
        Samples::DoNotSplit => false,
    };
    let Some(tests) = are_tests.then(|| splitter.split(case.input)).flatten() else {
        return Ok(None);
    };
    let mut trial = Trial::new(splitter, &tests, run).with_output(case.output);
    // One run clears nearly every case of a search, however many tests it has.
    if case.is_searched && !trial.depends_on_order(&Vec::from_iter(0..tests.count()))? {
        return Ok(None);
    }
    trial.find_leak()
}

fn objection(leak: Leak, doubt: Option<String>) -> Objection {
    let notes = vec![leak.sentence()];
    let Leak { order, affected, is_whole_case, input, output, input_alone, alone, .. } = leak;
    let title = format!("Input with {}", numbered(&order));
    let rearranged = (!is_whole_case).then_some(Contrast { title, input: Some(input), output });
    let title = format!("Test {} alone", affected + 1);
    let alone = Contrast { title, input: Some(input_alone), output: alone };
    let contrasts = rearranged.into_iter().chain([alone]).collect();
    Objection { site: SITE.into(), notes, doubt, contrasts }
}
