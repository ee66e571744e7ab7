//! Learns a format by asking a validator about inputs that are near the valid ones.
//!
//! What it accepts widens the ranges, and ends the hypotheses that it breaks. What it rejects within
//! the ranges needs an explanation, and the few hypotheses that explain the most are the rules.

mod bounds;
mod end;
mod explain;
mod layout;
mod rounds;
mod words;

use super::evidence::{Evidence, Texts};
use super::outline::{Name, Outline};
use super::sketch::{Domain, Sketch, Topic, ranges};
use crate::constants::constants_in;
use crate::interval::Interval;
use crate::number::Number;
use crate::state::Table;
use explain::{Hypothesis, Measure};
use foldhash::{HashMap, HashSet};
use std::cell::RefCell;
use std::hash::BuildHasher;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::interrupt;
use twinfall_core::text::counted;

/// The line that marks a learned format as unfinished.
pub const MOSTLY_REJECTED: &str =
    "# The validator rejects most of its cases: a rule or a part of the layout is missing.\n";
/// Inputs of up to this many bytes are kept, to be changed and to test later hypotheses on.
const KEPT_BYTES: usize = 4000;
/// A probe of more bytes tests no hypothesis, since that would take longer than all else.
const LARGE_BYTES: usize = 20_000;
/// A format is judged by so many cases, and is good if the validator accepts so many of them.
const TRIED_CASES: usize = 20;
const ENOUGH_CASES: usize = 17;
const KEPT_INPUTS: usize = 600;

/// Says whether an input is valid, or gives `None` if it cannot be asked any more.
pub type Validator<'a> = &'a mut dyn FnMut(&[u8]) -> Option<bool>;

/// A validator that is asked nothing twice, and nothing after it has stopped.
#[derive(Clone)]
struct Asker<'a> {
    validator: &'a dyn Fn(&[u8]) -> Option<bool>,
    answers: HashMap<u64, bool>,
    is_stopped: bool,
}

impl Asker<'_> {
    /// The answer, and whether the input is new.
    fn ask(&mut self, input: &[u8]) -> (bool, bool) {
        let key = foldhash::quality::FixedState::default().hash_one(input);
        if let Some(&answer) = self.answers.get(&key) {
            return (answer, false);
        }
        let answer = (!self.is_stopped()).then(|| (self.validator)(input)).flatten();
        self.is_stopped |= answer.is_none();
        self.answers.extend(answer.map(|it| (key, it)));
        (answer == Some(true), answer.is_some())
    }

    fn is_stopped(&self) -> bool {
        self.is_stopped || interrupt::requested()
    }
}

/// An input that the validator has rejected.
struct Rejected {
    /// Its plain form, if that is short.
    text: Option<String>,
    ranges: Vec<Interval>,
    /// One for each measure.
    measures: Vec<Option<Number>>,
}

struct Prober<'a> {
    asker: Asker<'a>,
    /// Its domains hold all that was accepted, and its rules explain what was rejected.
    sketch: Sketch,
    /// For each name, whether the validator rejects what lies just below and just above its range.
    is_closed: Vec<[bool; 2]>,
    /// The names whose upper bound took large probes, which are not repeated.
    is_final: Vec<bool>,
    /// Those that hold in all accepted inputs.
    hypotheses: Vec<Hypothesis>,
    /// The texts of all that there have been.
    proposed: HashSet<String>,
    /// The texts of the rules that no inputs can be made for.
    hard: Vec<String>,
    measures: Vec<Measure>,
    /// Short valid inputs, each with its length.
    accepted: Vec<(Table, usize)>,
    rejected: Vec<Rejected>,
    /// The length of the latest probe.
    latest_bytes: usize,
    /// For now, no size is probed beyond this.
    most_size: i64,
    /// The numbers in the validator's source.
    constants: Vec<i64>,
    choices: Choices<'static>,
}

/// The text of a format. `source` is the validator's, which suggests limits and words to ask about.
/// `None` if no layout fits, or if the validator stopped. The same answers lead to the same questions.
pub fn learn_from_validator(
    evidence: Evidence<'_>,
    source: &str,
    validator: Validator<'_>,
) -> Option<String> {
    let validator = RefCell::new(validator);
    let validator = &|input: &[u8]| validator.borrow_mut()(input);
    let mut asker = Asker { validator, answers: HashMap::default(), is_stopped: false };
    let mut texts = Texts::new(evidence);
    let samples = texts.all.len();
    // Layouts that read the same inputs, such as a line before or after a block of its like,
    // differ only in the rules that can be learned for them.
    let mut best = None::<(usize, Prober<'_>)>;
    for outline in layout::settle(&mut texts, &mut asker) {
        let Some(mut prober) = Prober::new(asker.clone(), &texts, outline, source) else {
            continue;
        };
        prober.learn_small(source);
        let merit = prober.merit();
        tracing::debug!("this format has the merit {merit}:\n{}", prober.sketch.text(|_| None));
        if prober.asker.is_stopped() {
            return None;
        } else if best.as_ref().is_none_or(|best| merit > best.0 + TRIED_CASES / 4) {
            best = Some((merit, prober));
        }
        if best.as_ref().is_some_and(|it| it.0 >= TRIED_CASES * 3 / 4) {
            break;
        }
    }
    let (_, mut prober) = best?;
    prober.learn_large();
    let valid = prober.try_cases(Size::Small, TRIED_CASES);
    let warning = if 2 * valid < TRIED_CASES { MOSTLY_REJECTED } else { "" };
    let (asked, basis) = (prober.asker.answers.len() as u64, counted(samples as u64, "input"));
    let remark = |topic: Topic| match topic {
        Topic::Range(number)
            if !prober.is_closed[number][1]
                && prober.sketch.ceiling(number).is_none()
                && prober.is_unbounded(number) =>
        {
            Some("guess: the validator may allow more".into())
        }
        _ => None,
    };
    let text = format!(
        "# Learned from {basis} and {} of the validator.\n{warning}{}",
        counted(asked, "answer"),
        prober.sketch.text(remark)
    );
    (!prober.asker.is_stopped() && prober.sketch.format().is_some()).then_some(text)
}

impl<'a> Prober<'a> {
    /// `None` if the outline reads none of the texts.
    fn new(asker: Asker<'a>, texts: &Texts, outline: Outline, source: &str) -> Option<Self> {
        let tables = Some(texts.tables(&outline)).filter(|it| !it.is_empty())?;
        let sketch = Sketch::new(outline);
        let mut prober = Self {
            asker,
            is_closed: vec![[false; 2]; sketch.domains.len()],
            is_final: vec![false; sketch.domains.len()],
            hypotheses: Vec::new(),
            proposed: HashSet::default(),
            hard: Vec::new(),
            measures: explain::measures(&sketch),
            sketch,
            accepted: Vec::new(),
            rejected: Vec::new(),
            latest_bytes: 0,
            most_size: bounds::SMALL_SIZES,
            constants: constants_in(source),
            choices: Choices::seeded(0, 0),
        };
        // Large samples come last, so that there are hypotheses for them to end.
        let (small, large): (Vec<_>, Vec<_>) = tables
            .into_iter()
            .enumerate()
            .partition(|(at, it)| *at == 0 || (*at < KEPT_INPUTS / 2 && it.1 <= KEPT_BYTES));
        small.into_iter().for_each(|(_, (table, bytes))| prober.note_accepted(table, bytes));
        prober.propose();
        for (_, (mut table, bytes)) in large {
            prober.hypotheses.retain(|it| it.holds(&mut table));
            prober.note_accepted(table, bytes);
        }
        Some(prober)
    }

    fn learn_small(&mut self, source: &str) {
        self.probe_letters(source);
        self.change_inputs();
        self.explain();
        self.fit_patterns();
        self.probe_bounds();
        self.settle(&[Size::Small]);
    }

    /// How many of some cases are valid. A size that has stopped early at a number which the
    /// validator's source lacks halves that, since it avoids a rule that is missing.
    fn merit(&mut self) -> usize {
        let is_stuck = |(name, domain): (&Name, &Domain)| {
            let high = domain.range.high.int().filter(|&it| it < bounds::SMALL_SIZES);
            name.is_size && !name.is_text() && high.is_some_and(|it| !self.constants.contains(&it))
        };
        let is_stuck = self.sketch.outline.names.iter().zip(&self.sketch.domains).any(is_stuck);
        let valid = [Size::Small, Size::Medium].map(|size| self.try_cases(size, TRIED_CASES / 2));
        (valid[0] + valid[1]) / if is_stuck { 2 } else { 1 }
    }

    fn learn_large(&mut self) {
        self.most_size = bounds::most_size(&self.constants);
        for _ in 0..3 {
            let before = self.sketch.text(|_| None);
            self.probe_bounds();
            self.settle(&[Size::Small, Size::Medium]);
            if self.sketch.text(|_| None) == before {
                break;
            }
        }
        self.lift_open_bounds();
        self.settle_large();
    }

    /// Asks about an input that fits the layout, and learns from the answer.
    fn ask(&mut self, plain: String, table: Table) -> bool {
        let (bytes, text) =
            (plain.len(), Some(&plain).filter(|it| it.len() <= KEPT_BYTES).cloned());
        let Some(input) = self.sketch.outline.loose.written(plain) else { return false };
        let (is_valid, is_new) = self.asker.ask(&input);
        self.latest_bytes = bytes;
        tracing::trace!(
            "the validator says {is_valid} of {:?}",
            String::from_utf8_lossy(&input[..input.len().min(100)])
        );
        match is_valid {
            _ if !is_new && (!is_valid || bytes > KEPT_BYTES) => {}
            true => self.note_accepted(table, bytes),
            false => self.note_rejected(table, text, bytes),
        }
        is_valid
    }

    fn note_accepted(&mut self, mut table: Table, bytes: usize) {
        self.sketch.widen(&table);
        self.hypotheses.retain(|it| bytes > LARGE_BYTES || it.holds(&mut table));
        for measure in &mut self.measures {
            measure.most = measure.most.take().max(measure.of(&mut table, bytes));
        }
        if self.accepted.is_empty() || bytes <= KEPT_BYTES {
            if self.accepted.len() == KEPT_INPUTS {
                // The first are the user's own, and so the most lifelike.
                self.accepted.swap_remove(self.choices.between(KEPT_INPUTS / 2..=KEPT_INPUTS - 1));
            }
            self.accepted.push((table, bytes));
        }
    }

    fn note_rejected(&mut self, mut table: Table, text: Option<String>, bytes: usize) {
        for hypothesis in self.hypotheses.iter_mut().filter(|_| bytes <= LARGE_BYTES) {
            hypothesis.note(self.rejected.len(), &mut table);
        }
        let measures = self.measures.iter().map(|it| it.of(&mut table, bytes)).collect();
        self.rejected.push(Rejected {
            text,
            ranges: ranges(&self.sketch.outline, &table),
            measures,
        });
    }

    /// A short valid input in which a slot has values. Of a few at random, it is the one with the most.
    fn base(&mut self, slot: usize) -> Option<usize> {
        let fitting = Vec::from_iter(
            (0..self.accepted.len()).filter(|&it| has_value(&self.accepted[it].0, slot)),
        );
        let drawn = Vec::from_iter(
            (0..2).filter_map(|_| fitting.get(self.choices.below(fitting.len().max(1))).copied()),
        );
        drawn.into_iter().max_by_key(|&it| self.accepted[it].0.values[slot].len().min(6))
    }
}

fn has_value(table: &Table, slot: usize) -> bool {
    table.values[slot].iter().any(|it| *it != crate::value::Value::Absent)
}
