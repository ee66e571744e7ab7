//! The first place at which a wrong answer differs from the expected one.

use super::text::shown;
use crate::corpus::ProblemRecord;
use crate::evidence::Evidence;
use crate::oracles::Comparison;
use crate::verdict::{Check, Verdict};
use twinfall_core::text::{grouped, words};

/// A long word is shown with this many bytes on each side of the difference.
const CONTEXT: usize = 6;

pub struct Difference {
    /// The byte offset of the difference in the expected output, and in the actual one.
    pub offsets: [usize; 2],
    /// The difference in words. `None` if it is in the spacing, or if another output might be right
    /// too.
    pub sentence: Option<String>,
}

fn shared_bytes(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// The nearest offset up to this one at which a character starts.
pub fn boundary(text: &[u8], offset: usize) -> usize {
    let is_start = |&at: &usize| text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
    (offset.saturating_sub(3)..=offset).rfind(is_start).unwrap_or(offset).min(text.len())
}

fn around(word: &[u8], offset: usize) -> String {
    if word.len() <= 4 * CONTEXT {
        return shown(word);
    }
    let [from, to] =
        [offset.saturating_sub(CONTEXT), offset + CONTEXT].map(|it| boundary(word, it));
    let [before, after] = [from > 0, to < word.len()].map(|is_cut| if is_cut { "..." } else { "" });
    format!("{before}{}{after}", shown(&word[from..to]))
}

impl Difference {
    /// Finds the first difference in a wrong answer. `judges` gives the `--compare` and
    /// `--tolerance` that decide which words are equal.
    pub fn find(failure: &Evidence, judges: Option<&ProblemRecord>) -> Option<Self> {
        let expected =
            failure.expected.as_deref().filter(|_| failure.verdict == Verdict::WrongAnswer)?;
        let outputs = [expected, &failure.actual];
        let (comparison, tolerance) =
            judges.map(|it| (it.compare, it.tolerance)).unwrap_or_default();
        let [mut own, mut other] = outputs.map(words);
        let pair =
            std::iter::repeat_with(|| [own.next(), other.next()]).find(|pair| match pair {
                [Some(a), Some(b)] => !comparison.accepts(tolerance, a, b),
                _ => true,
            })?;
        let within = pair[0].zip(pair[1]).map_or(0, |(a, b)| shared_bytes(a, b));
        let offset = |side: usize| match pair[side] {
            Some(word) => word.as_ptr().addr() - outputs[side].as_ptr().addr() + within,
            None if pair == [None; 2] => shared_bytes(expected, &failure.actual),
            None => outputs[side].trim_ascii_end().len(),
        };
        let offsets = [0, 1].map(offset);
        let lines = failure.actual[..offsets[1]].split(|&byte| byte == b'\n');
        let last = lines.clone().next_back().unwrap_or_default();
        let column = 1 + String::from_utf8_lossy(last).chars().count();
        let is_only_answer = !matches!(failure.check, Check::Checker | Check::Interactor)
            && comparison != Comparison::Kattis
            && !judges.is_some_and(|it| it.compares_first_words);
        let sentence = (is_only_answer && pair != [None; 2]).then(|| {
            let [expected, found] = pair.map(|it| it.map_or("nothing more".into(), |it| around(it, within)));
            let [line, column] = [lines.count(), column].map(|it| grouped(it as u64));
            format!("First difference, at line {line}, column {column}: expected {expected}, found {found}.")
        });
        Some(Self { offsets, sentence })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_word_that_the_comparison_rejects_is_named() {
        let judges = ProblemRecord {
            compare: Comparison::Caseless,
            tolerance: Some(0.1),
            ..Default::default()
        };
        let sentence = |expected: &str, actual: &str| {
            let failure = Evidence {
                expected: Some(expected.into()),
                actual: actual.into(),
                ..Evidence::new(Verdict::WrongAnswer, Check::Reference, Vec::new())
            };
            Difference::find(&failure, Some(&judges))
                .unwrap()
                .sentence
                .unwrap()
                .replace("First difference, at ", "")
                .trim_end_matches('.')
                .to_string()
        };
        assert_eq!(
            sentence("YES\n1.0 3\n", "yes\n1.01 5\n"),
            "line 2, column 6: expected 3, found 5"
        );
        assert_eq!(sentence("1 2\n", "1\n"), "line 1, column 2: expected 2, found nothing more");
        let [expected, actual] = ["a", "b"].map(|it| "я".repeat(500) + it);
        assert_eq!(
            sentence(&expected, &actual),
            "line 1, column 501: expected ...яяяa, found ...яяяb"
        );
    }
}
