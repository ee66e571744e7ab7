//! Runs the candidate on some of an input's tests, to find the fewest that affect each other.

use super::outputs::full_lines;
use super::splitter::Splitter;
use crate::oracles::notation::quote;
use itertools::Itertools;
use std::collections::HashMap;
use twinfall_core::error::Result;
use twinfall_core::text::{number, words};
use twinfall_format::Tests;

/// Of a longer list, whole parts are dropped before each test is run alone.
const FEW_TESTS: usize = 8;
/// No more tests of one input are run alone.
pub const MAX_TESTS_ALONE: usize = 300;
/// A longer output is quoted from the word that differs.
const MAX_QUOTED_BYTES: usize = 40;

/// The candidate's output on an input. `None` if it crashes or breaks a limit.
pub type Run<'a> = dyn FnMut(&[u8]) -> Result<Option<Vec<u8>>> + 'a;

/// A *leak*: a test whose output changes when other tests run with it.
pub struct Leak {
    /// The indices of the tests that show it, in the order in which they run.
    pub order: Vec<usize>,
    /// These are all the case's tests, in its own order.
    pub is_whole_case: bool,
    /// The input that has those tests, and the candidate's output on it.
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    /// The index of the test whose output changes.
    pub affected: usize,
    pub input_alone: Vec<u8>,
    pub alone: Vec<u8>,
    /// Its part of `output`.
    pub together: Vec<u8>,
    /// `output` has more or fewer lines than the tests print alone.
    pub changes_line_count: bool,
}

/// Such as `test 2` or `tests 1, 2 and 5`, from indices that count from 0.
pub fn numbered(indices: &[usize]) -> String {
    let is_range = indices.iter().tuple_windows().all(|(a, b)| a + 1 == *b);
    match Vec::from_iter(indices.iter().map(|it| it + 1))[..] {
        [] => "no test".into(),
        [only] => format!("test {only}"),
        [first, _, .., last] if is_range => format!("tests {first} to {last}"),
        ref all if all.len() > FEW_TESTS => format!("{} of the tests", all.len()),
        [ref others @ .., last] => format!("tests {} and {last}", others.iter().join(", ")),
    }
}

/// Two outputs on one line each, with their difference in view.
fn quote_both(outputs: [&[u8]; 2]) -> [String; 2] {
    let is_long = outputs.iter().any(|it| it.trim_ascii().len() > MAX_QUOTED_BYTES);
    let shared = words(outputs[0]).zip(words(outputs[1])).take_while(|(a, b)| a == b).count();
    outputs.map(|output| match output.trim_ascii() {
        _ if is_long && shared > 0 => {
            let rest = Vec::from_iter([&b"..."[..]].into_iter().chain(words(output).skip(shared)));
            quote(&rest.join(&b' '))
        }
        word if !is_long && number(word).is_some() => String::from_utf8_lossy(word).into(),
        text => quote(text),
    })
}

impl Leak {
    /// Such as `Test 2 prints 1 alone, and 0 after test 1.`
    pub fn sentence(&self) -> String {
        let mut sides = self.order.split(|&it| it == self.affected);
        let [earlier, later] = [sides.next(), sides.next()].map(Option::unwrap_or_default);
        let sides =
            [("after", earlier), ("before", later)].into_iter().filter(|it| !it.1.is_empty());
        let place = sides.map(|(side, tests)| format!("{side} {}", numbered(tests))).join(" and ");
        let [alone, together] = quote_both([&self.alone, &self.together]);
        format!("Test {} prints {alone} alone, and {together} {place}.", self.affected + 1)
    }
}

pub struct Trial<'a, 'b> {
    splitter: &'a Splitter,
    tests: &'a Tests,
    run: &'a mut Run<'b>,
    /// The output on each list of tests that has been run.
    outputs: HashMap<Vec<usize>, Option<Vec<u8>>>,
}

impl<'a, 'b> Trial<'a, 'b> {
    pub fn new(splitter: &'a Splitter, tests: &'a Tests, run: &'a mut Run<'b>) -> Self {
        Self { splitter, tests, run, outputs: HashMap::new() }
    }

    /// Notes the output that the candidate has given on the whole input.
    pub fn with_output(mut self, output: &[u8]) -> Self {
        self.outputs.insert(self.all(), Some(output.into()));
        self
    }

    fn all(&self) -> Vec<usize> {
        (0..self.tests.count()).collect()
    }

    /// `None` if these tests make no valid input, or if the candidate does not end cleanly on it.
    pub fn output(&mut self, order: &[usize]) -> Result<Option<Vec<u8>>> {
        if !self.outputs.contains_key(order) {
            let input = self.tests.joined(order);
            let is_valid = self.splitter.format.allows(&input);
            let output = if is_valid { (self.run)(&input)? } else { None };
            self.outputs.insert(order.into(), output);
        }
        Ok(self.outputs[order].clone())
    }

    pub fn each_alone(&mut self, order: &[usize]) -> Result<Option<Vec<Vec<u8>>>> {
        order.iter().map(|&it| self.output(&[it]).transpose()).collect::<Option<_>>().transpose()
    }

    /// Whether these tests print together what they print alone.
    pub fn splits(&mut self, order: &[usize]) -> Result<bool> {
        let both = self.each_alone(order)?.zip(self.output(order)?);
        Ok(both.is_some_and(|it| self.splitter.matching.is_joined(&it.0, &it.1, true)))
    }

    /// Whether these tests print other words when they run backwards. That takes one run, and
    /// needs no knowledge of where each test's output ends.
    pub fn depends_on_order(&mut self, order: &[usize]) -> Result<bool> {
        let reversed = Vec::from_iter(order.iter().rev().copied());
        let both = self.output(order)?.zip(self.output(&reversed)?);
        Ok(both.is_some_and(|(a, b)| !words(&a).sorted_unstable().eq(words(&b).sorted_unstable())))
    }

    /// Whether a second run prints the same. A program that picks its answers at random does not.
    fn repeats(&mut self, order: &[usize]) -> Result<bool> {
        let first = self.outputs.remove(order).flatten();
        Ok(first == self.output(order)?)
    }

    /// Looks for a leak in the input's own order, and then in the opposite one.
    pub fn find_leak(&mut self) -> Result<Option<Leak>> {
        let mut order = self.all();
        if order.len() > FEW_TESTS {
            if !self.depends_on_order(&order)? || !self.repeats(&order)? {
                return Ok(None);
            }
            order = self.drop_parts(order)?;
        }
        if order.len() > MAX_TESTS_ALONE {
            return Ok(None);
        }
        let forwards = self.smallest_leak(&order)?;
        order.reverse();
        if forwards.is_some() { Ok(forwards) } else { self.smallest_leak(&order) }
    }

    /// Drops halves and quarters of the tests, for as long as their order still matters.
    fn drop_parts(&mut self, mut order: Vec<usize>) -> Result<Vec<usize>> {
        'smaller: while order.len() > FEW_TESTS {
            for (from, to) in [(2, 4), (0, 2), (3, 4), (2, 3), (1, 2), (0, 1)] {
                let [from, to] = [from, to].map(|quarters| quarters * order.len() / 4);
                let rest = [&order[..from], &order[to..]].concat();
                if self.depends_on_order(&rest)? {
                    order = rest;
                    continue 'smaller;
                }
            }
            break;
        }
        Ok(order)
    }

    /// A leak among these tests, in this order, from which no further test can be dropped.
    pub fn smallest_leak(&mut self, order: &[usize]) -> Result<Option<Leak>> {
        let Some(mut leak) = self.leak(order)? else { return Ok(None) };
        'smaller: while leak.order.len() > 2 {
            for position in (0..leak.order.len()).rev() {
                let rest = [&leak.order[..position], &leak.order[position + 1..]].concat();
                if let Some(smaller) = self.leak(&rest)? {
                    leak = smaller;
                    continue 'smaller;
                }
            }
            break;
        }
        let is_steady = self.repeats(&leak.order)? && self.repeats(&[leak.affected])?;
        Ok(is_steady.then_some(leak))
    }

    fn leak(&mut self, order: &[usize]) -> Result<Option<Leak>> {
        let Some((alone, output)) = self.each_alone(order)?.zip(self.output(order)?) else {
            return Ok(None);
        };
        let Some(mismatch) = self.splitter.matching.mismatch(&alone, &output) else {
            return Ok(None);
        };
        let (affected, lines) =
            (order[mismatch.position], alone.iter().flat_map(|it| full_lines(it)));
        Ok(Some(Leak {
            order: order.into(),
            is_whole_case: order == self.all(),
            input: self.tests.joined(order),
            affected,
            input_alone: self.tests.alone(affected),
            alone: alone[mismatch.position].clone(),
            together: mismatch.together.into(),
            changes_line_count: lines.count() != full_lines(&output).count(),
            output,
        }))
    }
}
