//! Knows where the tests of a problem's inputs begin and end, and what the statement calls them.

use super::outputs::Matching;
use crate::cross::Setting;
use crate::formatted::Formatted;
use crate::spec::reads_of;
use std::sync::Arc;
use twinfall_format::{Guess, KnownInputs, TestLayout, Tests, counts_answers};

pub struct Splitter {
    pub format: Arc<Formatted>,
    pub layout: TestLayout,
    pub has_statement: bool,
    pub are_called_tests: bool,
    pub matching: Matching,
}

pub fn are_called_tests(setting: &Setting) -> bool {
    setting.spec.statement.as_ref().is_some_and(|it| it.has_tests)
}

/// The format that the samples suggest, together with one further case.
fn learn(setting: &Setting, case: Option<(&[u8], &[u8])>) -> Option<Arc<Formatted>> {
    let samples = setting.judges.samples.iter().map(|it| (&it.input[..], &it.answer[..]));
    let samples = samples.filter(|it| case.is_none_or(|case| case.0 != it.0));
    let answered = Vec::from_iter(samples.chain(case).map(|it| (it.0.to_vec(), it.1.to_vec())));
    let examples = &Vec::from_iter(answered.iter().map(|it| it.0.clone()));
    let counts_answers = counts_answers(&answered);
    let known = KnownInputs { examples, counts_answers, ..KnownInputs::default() };
    let reads = setting.candidate.path.as_deref().map(reads_of).unwrap_or_default();
    let guess = Guess::learn_with_names(known, None, &reads)?;
    Formatted::learned(&guess.text(), &[]).ok().map(Arc::new)
}

impl Splitter {
    /// `None` if the inputs have no tests. Without a format, one is learned from the samples and
    /// from `case`, which is an input with its answer.
    pub fn new(setting: &Setting, case: Option<(&[u8], &[u8])>) -> Option<Self> {
        let format = setting.format.clone().or_else(|| learn(setting, case))?;
        let (layout, are_called_tests) = (format.whole.test_layout()?, are_called_tests(setting));
        let has_statement = setting.spec.statement.is_some();
        // If rows of one line were tests, a statement would say so.
        let least = if has_statement { TestLayout::Likely } else { TestLayout::Rows };
        (are_called_tests || layout >= least).then(|| Self {
            format,
            layout,
            has_statement,
            are_called_tests,
            matching: Matching::of(&setting.judges),
        })
    }

    /// `None` unless the input has several tests.
    pub fn split(&self, input: &[u8]) -> Option<Tests> {
        self.format.whole.tests(input).filter(|it| it.count() > 1)
    }
}
