//! Finds which test of a sample goes wrong, and that test's part of the sample's answer.
//!
//! The part is only shown, and never saved as a case. If the tests are really queries, it is not the
//! answer to that test alone, and a right solution would fail on it.

use super::outputs::{
    Matching, first_number, full_lines, is_renumbered, spanning, with_first_number,
};
use super::splitter::Splitter;
use super::trial::{MAX_TESTS_ALONE, Run, Trial, numbered};
use crate::cross::{Runs, Setting};
use crate::evidence::{Evidence, FailingTest};
use crate::verdict::{Check, Verdict};
use std::ops::Range;
use std::sync::Arc;
use twinfall_core::error::Result;
use twinfall_core::policy::Policy;
use twinfall_core::text::words;
use twinfall_format::{HUGE_BYTES, TestLayout, Tests};

/// `None` unless the evidence is a wrong answer or a crash on an input with several tests.
pub fn failing_test(setting: &Setting, evidence: &Evidence) -> Result<Option<FailingTest>> {
    let applies = match evidence.verdict {
        Verdict::WrongAnswer => [Check::SavedAnswer, Check::Reference].contains(&evidence.check),
        Verdict::RuntimeError => setting.spec.interactor.is_none(),
        _ => false,
    };
    let case = (&evidence.input[..], evidence.expected.as_deref().unwrap_or_default());
    let splitter =
        (applies && case.0.len() <= HUGE_BYTES).then(|| Splitter::new(setting, Some(case)));
    let Some(splitter) = splitter.flatten() else { return Ok(None) };
    let mut runs = Runs::new(&setting.candidate.program, setting.candidate.limits);
    runs.follow(Policy { variables: evidence.variables, ..Policy::default() });
    find(&splitter, evidence, &mut |input| runs.candidate(input))
}

pub(super) fn find(
    splitter: &Splitter,
    evidence: &Evidence,
    run: &mut Run<'_>,
) -> Result<Option<FailingTest>> {
    let tests = splitter.split(&evidence.input).filter(|it| it.count() <= MAX_TESTS_ALONE);
    let Some(tests) = tests else { return Ok(None) };
    let trial = Trial::new(splitter, &tests, run);
    let mut search = Search { splitter, tests: &tests, evidence, trial };
    match &evidence.expected {
        _ if evidence.verdict == Verdict::RuntimeError => search.crash(),
        Some(answer) => {
            search.trial = search.trial.with_output(&evidence.actual);
            search.wrong_answer(answer)
        }
        None => Ok(None),
    }
}

struct Search<'a, 'b> {
    splitter: &'a Splitter,
    tests: &'a Tests,
    evidence: &'a Evidence,
    trial: Trial<'a, 'b>,
}

impl Search<'_, '_> {
    fn named(&self, index: usize) -> FailingTest {
        let (number, count) = (index + 1, self.tests.count());
        FailingTest { number, count, excerpt: None, remarks: Vec::new() }
    }

    fn shown(
        &self,
        index: usize,
        order: &[usize],
        [expected, actual]: [Vec<u8>; 2],
    ) -> FailingTest {
        let (input, expected) = (Arc::new(self.tests.joined(order)), Some(expected));
        let excerpt = Some(Evidence { input, expected, actual, ..self.evidence.clone() });
        let verb = if order.len() == 1 { "is" } else { "are" };
        let remark = format!("Only {} {verb} shown.", numbered(order));
        let remarks = Vec::from_iter((order.len() < self.tests.count()).then_some(remark));
        FailingTest { excerpt, remarks, ..self.named(index) }
    }

    fn look_like_tests(&self) -> bool {
        self.splitter.are_called_tests || self.splitter.layout == TestLayout::Likely
    }

    /// The first test that crashes after those before it. It gets no excerpt, since a crash can be
    /// shrunk without an answer.
    fn crash(&mut self) -> Result<Option<FailingTest>> {
        let all = Vec::from_iter(0..self.tests.count());
        if !self.look_like_tests() || !self.splitter.format.allows(&self.tests.alone(0)) {
            return Ok(None);
        }
        for &index in &all {
            if self.trial.output(&all[..=index])?.is_none() {
                return Ok(Some(self.named(index)));
            }
        }
        Ok(None)
    }

    fn wrong_answer(&mut self, answer: &[u8]) -> Result<Option<FailingTest>> {
        let all = Vec::from_iter(0..self.tests.count());
        let Some(alone) = self.trial.each_alone(&all)? else { return Ok(None) };
        let parts = Parts::new(self.splitter.matching, answer, &alone);
        let Some((index, lines)) = parts.first_wrong() else {
            return self.leak(&all, &alone, parts.is_numbered);
        };
        let are_tests = self.splitter.are_called_tests
            || (self.trial.splits(&all)? && (self.look_like_tests() || parts.has_right_test()));
        let test = match lines {
            Some(lines) => {
                let part = [spanning(answer, &parts.lines[lines]), b"\n"].concat();
                let part = if parts.is_numbered { with_first_number(&part, 1) } else { part };
                self.shown(index, &[index], [part, alone[index].clone()])
            }
            None => self.named(index),
        };
        Ok(are_tests.then_some(test))
    }

    /// Every test is right `alone`, so the fault is in what one leaves behind for another.
    fn leak(
        &mut self,
        all: &[usize],
        alone: &[Vec<u8>],
        is_numbered: bool,
    ) -> Result<Option<FailingTest>> {
        let Some(leak) = self.trial.smallest_leak(all)? else { return Ok(None) };
        let answer_at = |(&index, number): (&usize, usize)| {
            let answer = [alone[index].trim_ascii_end(), b"\n"].concat();
            if is_numbered { with_first_number(&answer, number) } else { answer }
        };
        let expected = leak.order.iter().zip(1..).flat_map(answer_at).collect();
        let mut test = self.shown(leak.affected, &leak.order, [expected, leak.output.clone()]);
        test.remarks.insert(0, leak.sentence());
        Ok(Some(test))
    }
}

/// Matches the lines of an answer with the outputs on each test alone.
struct Parts<'a> {
    matching: Matching,
    lines: Vec<&'a [u8]>,
    alone: Vec<Vec<&'a [u8]>>,
    /// Each test's output starts with its number, as in `Case #2:`.
    is_numbered: bool,
}

impl<'a> Parts<'a> {
    fn new(matching: Matching, answer: &'a [u8], alone: &'a [Vec<u8>]) -> Self {
        let starts_with = |number| move |text: &[u8]| first_number(text) == Some(number);
        let is_numbered = alone.iter().all(|it| starts_with(1)(it) && words(it).count() > 1)
            && starts_with(1)(answer)
            && full_lines(answer).any(starts_with(alone.len()));
        let alone = alone.iter().map(|it| full_lines(it).collect()).collect();
        Self { matching, lines: full_lines(answer).collect(), alone, is_numbered }
    }

    /// Whether the answer has a test's output from this line on.
    fn has_at(&self, index: usize, start: usize) -> bool {
        let (own, is_same) = (&self.alone[index], |(alone, word)| {
            self.matching.is_same_word(alone, word)
                || (self.is_numbered && is_renumbered(alone, word, index + 1))
        });
        let is_same_line = |(a, b): (&&'a [u8], &&'a [u8])| {
            words(a).count() == words(b).count() && words(a).zip(words(b)).all(is_same)
        };
        let lines = self.lines.get(start..start + own.len());
        lines.is_some_and(|lines| own.iter().zip(lines).all(is_same_line))
    }

    /// The number of lines that these tests print alone.
    fn lines_of(&self, tests: Range<usize>) -> usize {
        self.alone[tests].iter().map(Vec::len).sum()
    }

    /// Where the output of this test starts, if the answer ends with it and all later ones.
    fn start_from_end(&self, first: usize) -> Option<usize> {
        let count = self.alone.len();
        let start = self.lines.len().checked_sub(self.lines_of(first..count))?;
        (first..count).all(|it| self.has_at(it, start + self.lines_of(first..it))).then_some(start)
    }

    fn has_right_test(&self) -> bool {
        let is_right =
            |it| self.has_at(it, self.lines_of(0..it)) || self.start_from_end(it).is_some();
        (0..self.alone.len()).any(|it| !self.alone[it].is_empty() && is_right(it))
    }

    /// The first test that is wrong alone, and its lines of the answer if they can be told.
    fn first_wrong(&self) -> Option<(usize, Option<Range<usize>>)> {
        let count = self.alone.len();
        let right = (0..count).take_while(|&it| self.has_at(it, self.lines_of(0..it))).count();
        let start = self.lines_of(0..right);
        // If all later tests are right further on, the one before them has printed too few lines.
        if let Some(next) = self.start_from_end(right).filter(|&next| right > 0 && next > start) {
            return Some((right - 1, Some(self.lines_of(0..right - 1)..next)));
        }
        let own = self.alone.get(right)?.len();
        let has_all_lines = self.lines_of(0..count) == self.lines.len();
        let end = if has_all_lines { Some(start + own) } else { self.start_from_end(right + 1) };
        Some((right, end.filter(|&end| end >= start).map(|end| start..end)))
    }
}
