//! Recognizes two outputs that may both be right, because the problem asks for any example.
//!
//! Such an example is called a witness: the pair after `YES`, or the path after its length.

use itertools::Itertools;
use twinfall_core::text::{number, words};

pub const YES: [&str; 2] = ["yes", "possible"];
pub const NO: [&str; 3] = ["no", "impossible", "none"];
/// How a source prints a lone -1, with its spaces removed.
const PRINTS_MINUS_ONE: [&str; 7] =
    ["print(-1)", "println(-1)", "<<-1<<", "<<-1;", "\"-1\"", "'-1'", "\"-1\\n\""];

/// What the samples and the programs' sources show about a problem's answers.
#[derive(Clone, Copy, Default)]
pub struct AnswerForm {
    /// Some inputs have no solution, which an answer says with a word such as `NO`, or with -1.
    may_say_no: bool,
    minus_one_means_no: bool,
    /// In every sample, the first line of the answer counts the other lines.
    counts_its_lines: bool,
    /// The samples' answers are orders of 1 to N, of which a problem often accepts several.
    is_an_order: bool,
}

type Line<'a> = Vec<&'a [u8]>;

/// The lines that are not blank, without a prefix such as `Case #1:`.
fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let line = |line| {
        let line = Vec::from_iter(words(line));
        let has_prefix =
            line.len() > 1 && line[0].eq_ignore_ascii_case(b"case") && line[1].ends_with(b":");
        line[if has_prefix { 2 } else { 0 }..].to_vec()
    };
    text.split(|&it| it == b'\n').map(line).filter(|it| !it.is_empty()).collect()
}

fn lone_number(line: &Line<'_>) -> Option<f64> {
    number(line[0]).filter(|_| line.len() == 1)
}

fn is_one_of(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
}

pub fn is_yes_or_no(word: &[u8]) -> bool {
    is_one_of(word, &YES) || is_one_of(word, &NO)
}

/// Whether the words are the numbers from 1 to their count, in any order.
fn is_order(line: &Line<'_>) -> bool {
    let numbers = line.iter().map(|it| number(it).unwrap_or(0.0) as usize);
    line.len() > 1 && numbers.sorted().eq(1..=line.len())
}

impl AnswerForm {
    pub fn new(answers: &[&[u8]], sources: &[&str]) -> Self {
        let answers = answers.iter().map(|it| lines(it)).collect_vec();
        let source = sources.concat().to_lowercase().replace(' ', "");
        let has_line = |test: &dyn Fn(&Line<'_>) -> bool| answers.iter().flatten().any(test);
        let minus_one_means_no = !has_line(&|it| it.len() > 1 && it.contains(&&b"-1"[..]))
            && (has_line(&|it| lone_number(it) == Some(-1.0))
                || PRINTS_MINUS_ONE.iter().any(|it| source.contains(it)));
        let is_quoted = |word: &&str| {
            let forms = ["\"_\"", "'_'", "\"_\\n", "\"_solution", "'_solution"];
            forms.iter().any(|form| source.contains(&form.replace('_', word)))
        };
        let counts =
            |it: &Vec<Line<'_>>| it.first().and_then(lone_number) == Some(it.len() as f64 - 1.0);
        Self {
            may_say_no: minus_one_means_no
                || has_line(&|it| is_one_of(it[0], &NO))
                || NO.iter().any(is_quoted),
            minus_one_means_no,
            is_an_order: has_line(&|it| is_order(it) && !it.is_sorted_by_key(|it| number(it)))
                && !has_line(&|it| it.len() > 1 && !is_order(it)),
            counts_its_lines: answers.iter().any(|it| it.len() > 2 && counts(it))
                && answers.iter().all(|it| counts(it) || it.len() == 1),
        }
    }

    /// Whether a line says that there is a solution. `None` if it says neither that nor the opposite.
    fn verdict(&self, line: &Line<'_>) -> Option<bool> {
        let is_no =
            is_one_of(line[0], &NO) || (self.minus_one_means_no && lone_number(line) == Some(-1.0));
        if is_no { Some(false) } else { is_one_of(line[0], &YES).then_some(true) }
    }

    /// If two outputs have the same verdicts, returns the lines that they share at their start and the
    /// first line in which each differs.
    fn split<'a>(&self, a: &'a [u8], b: &'a [u8]) -> Option<(Vec<Line<'a>>, [Line<'a>; 2])> {
        let (mut a, mut b) = (lines(a), lines(b));
        let verdicts = |lines: &[Line<'_>]| {
            let all = lines.iter().map(|it| self.verdict(it));
            all.dedup_by(|a, b| a.is_none() && b.is_none()).collect_vec()
        };
        let is_same = |a: &Line<'_>, b: &Line<'_>| {
            a == b
                || (a.len() == 1
                    && b.len() == 1
                    && self.verdict(a).is_some()
                    && self.verdict(a) == self.verdict(b))
        };
        let at = a.iter().zip(&b).position(|(a, b)| !is_same(a, b))?;
        let may_be_witness = verdicts(&a) == verdicts(&b)
            && self.verdict(&a[at]) == self.verdict(&b[at])
            && self.verdict(&a[at]).is_none_or(|yes| yes && a[at].len().min(b[at].len()) > 1);
        let differing = [a.drain(at..).next()?, b.swap_remove(at)];
        may_be_witness.then_some((a, differing))
    }

    /// Whether two outputs say yes and no in the same places, and differ elsewhere.
    pub fn have_same_verdicts(&self, a: &[u8], b: &[u8]) -> bool {
        self.split(a, b).is_some()
    }

    /// Whether two outputs have the same verdicts, and differ in more than a single number or name.
    pub fn differ_in_a_list(&self, a: &[u8], b: &[u8]) -> bool {
        let is_reordered = || words(a).sorted().eq(words(b).sorted());
        self.split(a, b).is_some_and(|(_, differing)| is_list(&differing) || is_reordered())
            || self.differ_in_a_witness(a, b)
    }

    /// Whether two outputs agree that there is a solution, or on its value, and then show different ones.
    pub fn differ_in_a_witness(&self, a: &[u8], b: &[u8]) -> bool {
        let Some((shared, differing)) = self.split(a, b) else { return false };
        let last_verdict = shared.iter().chain(&differing).rev().find_map(|it| self.verdict(it));
        let follows_number = shared.iter().any(|it| lone_number(it).is_some());
        last_verdict == Some(true)
            || (is_list(&differing) && (self.may_say_no || follows_number))
            || (follows_number && self.counts_its_lines)
            || (self.is_an_order && differing.iter().all(is_order))
    }
}

/// Whether both lines have several words, or are strings of one length, such as the rows of a grid.
fn is_list([a, b]: &[Line<'_>; 2]) -> bool {
    let is_string = |word: &[u8]| word.len() > 1 && number(word).is_none();
    (a.len() > 1 && b.len() > 1) || (is_string(a[0]) && is_string(b[0]) && a[0].len() == b[0].len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_witness(sample: &str, source: &str, a: &str, b: &str) -> bool {
        let [sample, a, b] = [sample, a, b].map(|it| it.replace('|', "\n").into_bytes());
        AnswerForm::new(&[&sample], &[source]).differ_in_a_witness(&a, &b)
    }

    #[test]
    fn outputs_that_agree_on_the_verdict_may_show_different_witnesses() {
        for (sample, source, a, b) in [
            ("2 3", "print('IMPOSSIBLE')", "1 4", "2 3"),
            ("-1", "", "-1|2 1 3", "-1|3 1 2"),
            ("", "cout << -1 << endl;", "#.|.#", ".#|#."),
            ("", "", "NO|Yes|7", "no|YES|5"),
            ("", "", "Case #1: POSSIBLE 1 2", "Case #1: POSSIBLE 2 1"),
            ("", "", "3|1 2 4", "3|1 3 4"),
            ("2|5|6", "", "1|4", "1|3"),
            ("3 1 2", "", "1 2", "2 1"),
        ] {
            assert!(is_witness(sample, source, a, b), "{a} {b}");
        }
    }

    #[test]
    fn another_verdict_number_or_plain_list_is_no_witness() {
        for (sample, source, a, b) in [
            ("1 2 3", "", "1 2 3", "2 1 3"),
            ("3 1 2", "", "1 2", "2 2"),
            ("-1", "", "1 2", "-1"),
            ("-1", "", "5", "6"),
            ("-1", "", "-1|1 2", "1 2|-1"),
            ("0 -1 2", "print(-1)", "0 1", "0 2"),
            ("", "", "YES|1 2", "YES"),
            ("", "", "YES|1 2|NO", "YES|2 1|YES|1 1"),
            ("", "", "3|1 2 4", "2|1 4"),
            ("4|5|6", "", "1|4", "1|3"),
            ("", "print('No')", "Alice", "Bob"),
        ] {
            assert!(!is_witness(sample, source, a, b), "{a} {b}");
        }
    }
}
