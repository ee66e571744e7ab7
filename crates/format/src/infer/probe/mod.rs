//! Learns a format by asking a validator about probes, which are inputs close to the valid ones.
//!
//! An accepted probe widens the ranges, and refutes the hypotheses that it breaks. A probe that is
//! rejected although it is within the ranges must break a rule. The few hypotheses that explain the
//! most such rejections become the format's rules.

mod bounds;
mod end;
mod explain;
mod layout;
mod rounds;
mod text;
mod totals;
mod words;

pub use text::guessed_rules;

use super::hypothesis::Rule;
use super::inputs::{KnownInputs, Texts};
use super::learned::{Domain, LearnedFormat};
use super::schema::{Name, Schema};
use crate::constants::constants_in;
use crate::generate::Generated;
use crate::interval::Interval;
use crate::number::Number;
use crate::state::Table;
use explain::{Hypothesis, Measure};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use std::cell::RefCell;
use std::hash::BuildHasher;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::interrupt;

/// Inputs of up to this many bytes are kept, to build trial inputs for the validator from, and to
/// test rules on that are proposed later.
const KEPT_BYTES: usize = 4000;
/// Possible rules are not tested on an input of more bytes than this, since that would take most of
/// the time.
const LARGE_BYTES: usize = 20_000;
/// A format is scored on this many of its cases, and is good enough if the validator accepts
/// `ENOUGH_CASES`.
const TRIED_CASES: usize = 20;
const ENOUGH_CASES: usize = 17;
const KEPT_INPUTS: usize = 600;

/// Says whether an input is valid, or gives `None` if it cannot be asked any more.
pub type Validator<'a> = &'a mut dyn FnMut(&[u8]) -> Option<bool>;

/// A format that was learned by asking a validator.
pub struct ValidatorFormat {
    pub text: String,
    /// The numbers of the lines whose upper bound is only a guess, since the validator may allow more.
    pub guessed_lines: Vec<usize>,
    /// The validator accepts most of the format's cases.
    pub is_complete: bool,
}

/// Wraps a validator so that no input is sent twice, and none is sent after the validator has
/// stopped.
#[derive(Clone)]
struct CachedValidator<'a> {
    validator: &'a dyn Fn(&[u8]) -> Option<bool>,
    answers: HashMap<u64, bool>,
    is_stopped: bool,
}

impl CachedValidator<'_> {
    /// Whether the input is valid, and whether this is the first time that it was asked about.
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

/// An input to ask the validator about: its plain form, and its values.
struct Probe(String, Table);

impl From<Generated<'_>> for Probe {
    fn from(input: Generated<'_>) -> Self {
        Self(input.text, input.state.table)
    }
}

/// An input that the validator has rejected.
struct Rejected {
    /// The input without the punctuation of a `written as` template. `None` if it is too long to keep.
    text: Option<String>,
    ranges: Vec<Interval>,
    /// The value in this input of each quantity in `Prober::measures`, such as `sum(N)`.
    measures: Vec<Option<Number>>,
}

struct Prober<'a> {
    validator: CachedValidator<'a>,
    /// The format so far. Its domains include every accepted input, and its rules explain the
    /// rejected ones.
    learned: LearnedFormat,
    /// For each variable, whether the validator has rejected the value just below its range, and
    /// the value just above.
    is_closed: Vec<[bool; 2]>,
    /// For each variable, whether its upper bound was found with inputs of more than `LARGE_BYTES`.
    /// That search is too slow to repeat.
    is_final: Vec<bool>,
    /// The hypotheses that hold in all accepted inputs.
    hypotheses: Vec<Hypothesis>,
    /// The text of every hypothesis ever proposed, so that none is proposed twice.
    proposed: HashSet<String>,
    /// The texts of the rules under which no input could be generated.
    hard: Vec<String>,
    measures: Vec<Measure>,
    /// Short valid inputs, each with its length.
    accepted: Vec<(Table, usize)>,
    rejected: Vec<Rejected>,
    /// The length in bytes of the input that the validator was last asked about.
    latest_bytes: usize,
    /// The largest size to ask the validator about. It is small until the rules have been learned.
    most_size: i64,
    /// The numbers in the validator's source.
    constants: Vec<i64>,
    source: &'a str,
    /// How many inputs the user has given.
    samples: usize,
    /// The validator has been asked about the limits on quantities such as `sum(N)`.
    are_totals_known: bool,
    /// This layout has been chosen, so each new bound is worth a draft.
    publishes_bounds: bool,
    on_draft: &'a dyn Fn(&str),
    latest_draft: String,
    choices: Choices<'static>,
}

/// Learns a format. `source` is the validator's source, which suggests limits
/// and words to ask about. `None` if no layout fits, or if the validator stopped.
///
/// `on_draft` gets the text of the format whenever more of it is known, first after the small probes.
///
/// The validator is asked about the same inputs as long as it gives the same answers. So a journal
/// of its answers is enough to resume learning.
pub fn learn_from_validator(
    known: KnownInputs<'_>,
    source: &str,
    validator: Validator<'_>,
    on_draft: &dyn Fn(&str),
) -> Option<ValidatorFormat> {
    let validator = RefCell::new(validator);
    let validator = &|input: &[u8]| validator.borrow_mut()(input);
    let mut validator =
        CachedValidator { validator, answers: HashMap::default(), is_stopped: false };
    let mut texts = Texts::new(known);
    let samples = texts.all.len();
    // Some layouts read the same inputs, such as an extra line before or after a block of similar
    // lines. They can be told apart only by how well the rules learned for them work.
    let mut best = None::<(usize, Prober<'_>)>;
    for schema in layout::likely_schemas(&mut texts, &mut validator) {
        let Some(mut prober) = Prober::new(validator.clone(), &texts, schema, source) else {
            continue;
        };
        (prober.samples, prober.on_draft) = (samples, on_draft);
        prober.learn_small();
        let score = prober.score();
        tracing::debug!("this format has the score {score}:\n{}", prober.learned.text(|_| None));
        if prober.validator.is_stopped() {
            return None;
        } else if best.as_ref().is_none_or(|best| score > best.0 + TRIED_CASES / 4) {
            prober.publish_draft();
            best = Some((score, prober));
        }
        if best.as_ref().is_some_and(|it| it.0 >= TRIED_CASES * 3 / 4) {
            break;
        }
    }
    let (_, mut prober) = best?;
    prober.learn_large();
    let is_complete = 2 * prober.try_cases(Size::Small, TRIED_CASES) >= TRIED_CASES;
    prober.result(is_complete)
}

impl<'a> Prober<'a> {
    /// `None` if the schema reads none of the texts.
    fn new(
        validator: CachedValidator<'a>,
        texts: &Texts,
        schema: Schema,
        source: &'a str,
    ) -> Option<Self> {
        let tables = Some(texts.tables(&schema)).filter(|it| !it.is_empty())?;
        let learned = LearnedFormat::new(schema);
        let mut prober = Self {
            validator,
            is_closed: vec![[false; 2]; learned.domains.len()],
            is_final: vec![false; learned.domains.len()],
            hypotheses: Vec::new(),
            proposed: HashSet::default(),
            hard: Vec::new(),
            measures: explain::measures(&learned),
            learned,
            accepted: Vec::new(),
            rejected: Vec::new(),
            latest_bytes: 0,
            most_size: bounds::MAX_EARLY_SIZE,
            constants: constants_in(source),
            source,
            samples: 0,
            are_totals_known: false,
            publishes_bounds: false,
            on_draft: &|_| {},
            latest_draft: String::new(),
            choices: Choices::seeded(0, 0),
        };
        // Large samples are added last. They are not kept, so the hypotheses must already exist to
        // be tested on them.
        let is_small = |at: usize, bytes| at == 0 || (at < KEPT_INPUTS / 2 && bytes <= KEPT_BYTES);
        let (small, large): (Vec<_>, Vec<_>) =
            tables.into_iter().enumerate().partition(|(at, it)| is_small(*at, it.1));
        small.into_iter().for_each(|(_, (table, bytes))| prober.note_accepted(table, bytes));
        prober.propose();
        for (_, (mut table, bytes)) in large {
            prober.hypotheses.retain(|it| it.holds(&mut table));
            prober.note_accepted(table, bytes);
        }
        Some(prober)
    }

    /// The rules of all hypotheses that no accepted input has refuted.
    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.hypotheses.iter().map(|it| &it.rule)
    }

    fn learn_small(&mut self) {
        self.probe_letters();
        self.change_inputs();
        self.explain();
        self.fit_patterns();
        self.probe_bounds();
        self.refine_rules(&[Size::Small]);
    }

    /// How many of 20 generated cases the validator accepts. The score is halved if a size stopped
    /// at a small number that is not in the validator's source, because that hides a missing rule.
    fn score(&mut self) -> usize {
        let is_stuck = |(name, domain): (&Name, &Domain)| {
            let high = domain.range.high.int().filter(|&it| it < bounds::MAX_EARLY_SIZE);
            name.is_size && !name.is_text() && high.is_some_and(|it| !self.constants.contains(&it))
        };
        let is_stuck = self.learned.schema.names.iter().zip(&self.learned.domains).any(is_stuck);
        let valid = [Size::Small, Size::Medium].map(|size| self.try_cases(size, TRIED_CASES / 2));
        (valid[0] + valid[1]) / if is_stuck { 2 } else { 1 }
    }

    /// Finds the limits of the sizes. The slowest questions come last.
    fn learn_large(&mut self) {
        self.publishes_bounds = true;
        self.most_size = bounds::most_size(&self.constants);
        for _ in 0..3 {
            let before = self.learned.text(|_| None);
            self.probe_bounds();
            self.refine_rules(&[Size::Small, Size::Medium]);
            self.publish_draft();
            if self.learned.text(|_| None) == before {
                break;
            }
        }
        self.probe_totals();
        self.publish_draft();
        self.lift_open_bounds();
        self.publish_draft();
        self.probe_open_sizes();
    }

    /// Asks the validator about an input that fits the layout, and learns from the answer.
    fn ask(&mut self, Probe(plain, table): Probe) -> bool {
        let (bytes, text) =
            (plain.len(), Some(&plain).filter(|it| it.len() <= KEPT_BYTES).cloned());
        let Some(input) = self.learned.schema.loose.written(plain) else { return false };
        let (is_valid, is_new) = self.validator.ask(&input);
        self.latest_bytes = bytes;
        let start = String::from_utf8_lossy(&input[..input.len().min(100)]);
        tracing::debug!("the validator says {is_valid} of {bytes} bytes: {start:?}");
        match is_valid {
            _ if !is_new && (!is_valid || bytes > KEPT_BYTES) => {}
            true => self.note_accepted(table, bytes),
            false => self.note_rejected(table, text, bytes),
        }
        is_valid
    }

    fn note_accepted(&mut self, mut table: Table, bytes: usize) {
        self.learned.widen(&table);
        self.hypotheses.retain(|it| bytes > LARGE_BYTES || it.holds(&mut table));
        for measure in &mut self.measures {
            measure.most = measure.most.take().max(measure.of(&mut table, bytes));
        }
        if self.accepted.is_empty() || bytes <= KEPT_BYTES {
            if self.accepted.len() == KEPT_INPUTS {
                // The first inputs are the user's samples, which are the most realistic, so a later
                // one is dropped.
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
        let ranges = self.learned.schema.names.iter().map(|it| table.range(it.var)).collect();
        self.rejected.push(Rejected { text, ranges, measures });
    }

    /// The index of an accepted input that has values for a variable. Of two random ones, the one
    /// with more values is picked.
    fn pick_accepted(&mut self, var: usize) -> Option<usize> {
        let fitting = self.accepted_with(var);
        let drawn =
            [(); 2].map(|()| fitting.get(self.choices.below(fitting.len().max(1))).copied());
        drawn.into_iter().flatten().max_by_key(|&it| self.accepted[it].0.values[var].len().min(6))
    }

    /// The positions of the accepted inputs in which a variable has a value.
    fn accepted_with(&self, var: usize) -> Vec<usize> {
        self.accepted.iter().positions(|it| it.0.present(var).next().is_some()).collect()
    }
}
