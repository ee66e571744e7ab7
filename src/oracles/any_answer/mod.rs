//! The comparison of `--any-answer`: of each test, only the word or number at its start counts.
//!
//! So `YES / 1 2` is as good as `YES / 3 4`, and `2 / a b` as `2 / c d`. A difference is certain only
//! if it is plain where the test starts, and that its first word is not a part of the example.

mod starts;
#[cfg(test)]
mod tests;

use super::test_reader::TestReader;
use super::witness::{NO, YES};
use itertools::{EitherOrBoth, Itertools};
use starts::{Example, Line, lines};
use twinfall_core::text::{number, words};

const MAY_BE_EXAMPLE: &str = "That may be a part of the example, and so be right too.";
const MAY_START_ELSEWHERE: &str = "twinfall has only guessed at which line that test starts.";

pub struct AnyAnswer {
    tests: TestReader,
    /// In lower case.
    reference_source: String,
    /// The problem's answers use words such as `NO`. Otherwise such a word is a random example.
    says_yes_or_no: bool,
    /// The kinds of example that fit every sample.
    examples: Vec<Example>,
    /// A sample has several tests, so those kinds have been put to a test.
    has_sample_with_tests: bool,
    /// A sample's answer starts with several numbers, so a lone number may be a list too.
    starts_with_list: bool,
}

/// A test whose output starts otherwise than its answer.
#[derive(Debug)]
pub struct Mismatch {
    /// It counts from 0.
    test: usize,
    pub expected: Vec<u8>,
    /// Empty if the output lacks the test.
    pub found: Vec<u8>,
    /// Why the output may be right after all.
    pub doubt: Option<&'static str>,
}

impl Mismatch {
    pub fn sentence(&self) -> String {
        let [expected, found] = [&self.expected, &self.found].map(|it| String::from_utf8_lossy(it));
        let test =
            if self.test == 0 { "The output".into() } else { format!("Test {}", self.test + 1) };
        match found.is_empty() {
            true => format!("{test} is missing. It should start with {expected:.40}."),
            false => format!("{test} starts with {found:.40}, and its answer with {expected:.40}."),
        }
    }
}

/// Says whether a word of the output matches that of the answer, which comes first.
type IsSame<'a> = &'a dyn Fn(&[u8], &[u8]) -> bool;

/// Whether a source in lower case has a string that starts with this word.
fn is_quoted(source: &str, word: &[u8]) -> bool {
    let word = String::from_utf8_lossy(word).to_lowercase();
    let is_whole = |(at, _): (usize, &str)| {
        source[..at].ends_with(['"', '\''])
            && source[at + word.len()..].starts_with(['"', '\'', '\\', ' '])
    };
    word.len() > 1
        && word.chars().all(char::is_alphabetic)
        && source.match_indices(&word).any(is_whole)
}

/// How many tests an input has, and whether a format says so. Without one, that is a guess.
fn count_tests(tests: &TestReader, input: &[u8]) -> (usize, bool) {
    if let Ok(values) = tests.read(input) {
        return (values.tests.len(), true);
    }
    let lines = lines(input);
    let count = lines.first().filter(|it| it.words.len() == 1).and_then(Line::count);
    (count.filter(|&it| it < lines.len()).unwrap_or(1), false)
}

impl AnyAnswer {
    /// Each sample is an input and its answer. The source is empty if it is not known.
    pub fn new(tests: TestReader, samples: &[[&[u8]; 2]], reference_source: &str) -> Self {
        let reference_source = reference_source.to_lowercase();
        let samples =
            samples.iter().map(|[input, answer]| (count_tests(&tests, input).0, lines(answer)));
        let samples = samples.collect_vec();
        let with_tests = samples.iter().filter(|it| it.0 > 1).collect_vec();
        let fits = |example: &Example| {
            with_tests.iter().all(|(count, answer)| example.starts(answer, *count).is_some())
        };
        let is_list = |line: &Line<'_>| line.words.len() > 1 && number(line.words[0]).is_some();
        Self {
            says_yes_or_no: reference_source.is_empty()
                || samples.iter().flat_map(|it| &it.1).any(Line::says_yes_or_no)
                || YES.iter().chain(&NO).any(|it| is_quoted(&reference_source, it.as_bytes())),
            examples: Example::ALL.into_iter().filter(fits).collect(),
            starts_with_list: samples.iter().filter_map(|it| it.1.first()).any(is_list),
            has_sample_with_tests: !with_tests.is_empty(),
            reference_source,
            tests,
        }
    }

    fn is_verdict(&self, line: &Line<'_>) -> bool {
        line.is_minus_one() || (self.says_yes_or_no && line.says_yes_or_no())
    }

    /// Whether two lines with different first words cannot both be right. `None` if they show
    /// different examples, and `Some(false)` if that is unclear.
    fn is_certain(&self, expected: &Line<'_>, found: &Line<'_>) -> Option<bool> {
        let counts_rest = |line: &Line<'_>| line.count() == Some(line.words.len() - 1);
        if self.is_verdict(expected) || self.is_verdict(found) {
            Some(true)
        } else if number(expected.words[0]).is_none() {
            // A word that the reference spells out, such as `Alice`, is no example that it has built.
            let quoted = [expected, found].map(|it| is_quoted(&self.reference_source, it.words[0]));
            quoted.contains(&true).then_some(quoted == [true; 2])
        } else if expected.words.iter().sorted().eq(found.words.iter().sorted()) {
            None
        } else {
            let differ_in_length = expected.words.len() != found.words.len();
            Some(
                (expected.words.len() == 1 && !self.starts_with_list)
                    || (differ_in_length && counts_rest(expected) && counts_rest(found)),
            )
        }
    }

    /// Compares the first lines of the tests. A certain mismatch comes before a doubtful one.
    fn compare(&self, starts: &[Vec<&Line<'_>>; 2], is_same: IsSame<'_>) -> Option<Mismatch> {
        let mismatch = |(test, pair): (usize, EitherOrBoth<&&Line<'_>, &&Line<'_>>)| {
            let (expected, found) = pair.left_and_right();
            let (expected, word) = (expected?, found.map_or(&[][..], |it| it.words[0]));
            let is_certain = match found {
                Some(_) if is_same(expected.words[0], word) => return None,
                Some(found) => self.is_certain(expected, found)?,
                None => true,
            };
            let doubt = (!is_certain).then_some(MAY_BE_EXAMPLE);
            Some(Mismatch { test, expected: expected.words[0].into(), found: word.into(), doubt })
        };
        let pairs = starts[0].iter().zip_longest(&starts[1]);
        pairs.enumerate().filter_map(mismatch).min_by_key(|it| it.doubt.is_some())
    }

    /// Like [`Self::mismatch`], for all tests. It finds nothing if it cannot tell them apart.
    fn in_any_test(
        &self,
        input: &[u8],
        texts: [&[Line<'_>]; 2],
        is_same: IsSame<'_>,
    ) -> Option<Mismatch> {
        let starting = |is_start: fn(&Line<'_>) -> bool| {
            texts.map(|lines| lines.iter().filter(|it| is_start(it)).collect_vec())
        };
        let after_prefixes = starting(|it| it.follows_prefix);
        if after_prefixes.iter().all(|it| !it.is_empty()) {
            return self.compare(&after_prefixes, is_same);
        }
        let (count, is_count_sure) = count_tests(&self.tests, input);
        let verdicts = starting(|it| it.says_yes_or_no());
        let (mismatch, is_sure) = if self.says_yes_or_no && verdicts[0].len() >= count.max(2) {
            let has_no_others = verdicts[1].len() <= verdicts[0].len();
            (has_no_others.then(|| self.compare(&verdicts, is_same))??, verdicts[0].len() == count)
        } else {
            let readings = self.examples.iter().filter_map(|example| {
                let starts = [example.starts(texts[0], count)?, example.starts(texts[1], count)?];
                Some(self.compare(&starts, is_same))
            });
            // The output is accepted if any way of reading the two accepts it.
            let mismatch = readings.collect::<Option<Vec<_>>>()?.into_iter().next()?;
            (mismatch, is_count_sure && (self.has_sample_with_tests || texts[0].len() == count))
        };
        let doubt = mismatch.doubt.or((!is_sure).then_some(MAY_START_ELSEWHERE));
        Some(Mismatch { doubt, ..mismatch })
    }

    /// `None` if the output may be right.
    pub fn mismatch(
        &self,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
        is_same: IsSame<'_>,
    ) -> Option<Mismatch> {
        if words(answer).eq(words(output)) {
            return None;
        }
        let (answer, output) = (lines(answer), lines(output));
        let firsts = [&answer, &output].map(|it| Vec::from_iter(it.first()));
        let first = self.compare(&firsts, is_same);
        let later = self.in_any_test(input, [&answer, &output], is_same);
        first.into_iter().chain(later).min_by_key(|it| it.doubt.is_some())
    }
}
