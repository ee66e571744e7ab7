//! Holds an output against that of the same source with wider numbers.
//!
//! A solution that is right prints the same with `long` in place of `int`, or with exact division.
//! If it prints 1410065408 and its widened build 10000000000, an `int` has overflowed. A hash that
//! overflows on purpose takes other values in that build, but leads to the same answer.

use super::{Answered, CrossCheck, Runs, Setting};
use crate::evidence::Contrast;
use crate::oracles::Objection;
use crate::oracles::judges::Judges;
use crate::oracles::widened::{Agreement, Size, WidenedBuild, is_same_answer, is_same_word};
use std::sync::Arc;
use std::time::Instant;
use twinfall_core::error::Result;
use twinfall_core::text::words;
use twinfall_exec::{Program, Widening};

/// If the candidate may be random, both builds must repeat their outputs this many times. Otherwise
/// chance may explain the difference.
const REPEATS_IF_RANDOM: usize = 4;
/// A source with one of these may read the clock.
const CLOCK_WORDS: &str = "clock time( time. perf_counter gettimeofday rdtsc nanoTime TimeMillis";
/// Exact arithmetic is far slower than floats, and its bugs need no long input.
const MAX_EXACT_INPUT_BYTES: usize = 4 << 10;
/// A note quotes a word of an output only up to this length.
const MAX_QUOTED_BYTES: usize = 40;

struct Builds {
    setting: Arc<Setting>,
    build: Arc<WidenedBuild>,
    /// Two runs of the candidate on one input may differ.
    may_vary: bool,
    /// Nothing states how large a search's numbers may be. Any `int` overflows if that guess is too
    /// high.
    are_bounds_guessed: bool,
}

pub fn new(setting: &Arc<Setting>) -> Option<Box<dyn CrossCheck>> {
    let (build, program) = (setting.candidate.widened.clone()?, &setting.candidate.program);
    let reads_clock = CLOCK_WORDS.split(' ').any(|it| program.source().contains(it));
    // A slower build gets less done before a deadline, and does so every time.
    let is_slowed = reads_clock && build.widening == Widening::ExactInPython;
    if is_slowed || setting.judges.allows_any_answer() {
        return None;
    }
    let has_bounds = setting.spec.usable_statement().is_some() || setting.format.is_none();
    Some(Box::new(Builds {
        setting: Arc::clone(setting),
        build,
        may_vary: reads_clock || program.may_be_random(),
        are_bounds_guessed: !has_bounds && !setting.is_format_sure,
    }))
}

impl CrossCheck for Builds {
    fn inspect(&self, case: &Answered<'_>, runs: &mut Runs) -> Result<Option<Objection>> {
        let other = match case.is_searched {
            true => self.other_answer_in_search(case, runs)?,
            false => self.other_answer(case, runs)?,
        };
        Ok(other.map(|it| objection(self.build.widening, &self.setting.judges, case.output, it)))
    }
}

impl Builds {
    /// The widened build's output, if it speaks against the candidate's.
    fn other_answer(&self, case: &Answered<'_>, runs: &mut Runs) -> Result<Option<Vec<u8>>> {
        let Some(program) = self.build.outside_search()? else { return Ok(None) };
        let Some(other) = runs.output(&program, case.input)? else { return Ok(None) };
        let speaks = self.agreement(case, &other) == Agreement::Differs
            && (!self.may_vary || self.is_repeated(case, &program, &other, runs)?);
        Ok(speaks.then_some(other))
    }

    /// Like [`Self::other_answer`], but it skips cases, and learns whether the build can be trusted.
    fn other_answer_in_search(
        &self,
        case: &Answered<'_>,
        runs: &mut Runs,
    ) -> Result<Option<Vec<u8>>> {
        let is_exact = self.build.widening == Widening::ExactInPython;
        if self.are_bounds_guessed || is_exact && case.input.len() > MAX_EXACT_INPUT_BYTES {
            return Ok(None);
        }
        let Some(program) = self.build.if_ready()? else { return Ok(None) };
        let (sampling, size) = (&self.build.sampling, Size::of(case.input, case.output));
        if !sampling.lock().takes(size, self.build.search_time()) {
            return Ok(None);
        }
        let started = Instant::now();
        let other = runs.output(&program, case.input)?;
        sampling.lock().charge(started.elapsed());
        let Some(other) = other else { return Ok(None) };
        let agreement = self.agreement(case, &other);
        if !sampling.lock().believes(agreement) {
            return Ok(None);
        } else if !self.is_repeated(case, &program, &other, runs)? {
            sampling.lock().discredit("one of the two builds does not repeat its output");
            return Ok(None);
        }
        Ok(Some(other))
    }

    fn agreement(&self, case: &Answered<'_>, other: &[u8]) -> Agreement {
        let is_small = || [case.output, other].iter().all(|it| Size::of(case.input, it).is_small());
        if is_same_answer(&self.setting.judges, other, case.output)
            || ends_early(case.output, other)
        {
            Agreement::Same
        } else if self.build.widening != Widening::ExactInPython && is_small() {
            Agreement::DiffersOnSmallCase
        } else {
            Agreement::Differs
        }
    }

    fn is_repeated(
        &self,
        case: &Answered<'_>,
        widened: &Arc<Program>,
        other: &[u8],
        runs: &mut Runs,
    ) -> Result<bool> {
        for _ in 0..if self.may_vary { REPEATS_IF_RANDOM } else { 1 } {
            if runs.candidate(case.input)?.as_deref() != Some(case.output)
                || runs.output(widened, case.input)?.as_deref() != Some(other)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether the widened build has printed only the start of the candidate's output. A Java thread that
/// runs out of memory stops like that, and the program still ends with status 0.
fn ends_early(own: &[u8], other: &[u8]) -> bool {
    let mut own = words(own);
    words(other).all(|it| own.next() == Some(it))
}

/// Such as `it prints 5 instead of 3`.
fn difference(judges: &Judges, own: &[u8], other: &[u8]) -> String {
    let first = words(other).zip(words(own)).find(|(a, b)| !is_same_word(judges, a, b));
    let text = String::from_utf8_lossy;
    match first.filter(|(a, b)| a.len().max(b.len()) <= MAX_QUOTED_BYTES) {
        Some((other, own)) => format!("it prints {} instead of {}", text(other), text(own)),
        None => "it prints another answer".into(),
    }
}

fn objection(widening: Widening, judges: &Judges, own: &[u8], other: Vec<u8>) -> Objection {
    const OVERFLOW: &str = "So a number overflows. That is a bug, unless the problem asks for it.";
    const ROUNDING: &str =
        "So the rounding of a float changes the answer. Use //, math.isqrt or fractions.Fraction.";
    let (title, change, doubt) = match widening {
        Widening::LongInC => ("With 64 bits", "With 64-bit integers in place of int", OVERFLOW),
        Widening::LongInJava => {
            ("With long", "With long in place of int, and no overflow in any a * b % m", OVERFLOW)
        }
        Widening::ExactInPython => {
            ("Exact", "With exact division, square roots and decimal numbers", ROUNDING)
        }
    };
    Objection {
        site: "widened build".into(),
        notes: vec![format!("{change}, {}.", difference(judges, own, &other))],
        doubt: Some(doubt.into()),
        contrasts: vec![Contrast { title: title.into(), input: None, output: other }],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_that_only_stops_too_soon_is_no_other_answer() {
        let others: [&[u8]; 4] = [b"", b"12\n", b"1", b"12 3 4"];
        assert_eq!(others.map(|it| ends_early(b"12 3", it)), [true, true, false, false]);
    }

    #[test]
    fn the_note_quotes_the_first_words_that_differ() {
        let said = |own: &str, other: &str| {
            difference(&Judges::default(), own.as_bytes(), other.as_bytes())
        };
        assert_eq!(said("7 -1 0", "7 4294967295 1"), "it prints 4294967295 instead of -1");
        assert_eq!(said("7", "7 8"), "it prints another answer");
    }
}
