//! Guesses a format from samples alone, for problems that have no validator.

use super::ambiguity::{self, Reference};
use super::hypothesis::{Prior, QUICK_STEPS, Rule, Test};
use super::inputs::{KnownInputs, Texts};
use super::layouts::layout::Layout;
use super::learned::{LearnedFormat, Topic};
use super::renaming::Renaming;
use super::schema::{Kind, Schema};
use super::significance::{FEW_INPUTS, likely_rules};
use crate::generate::{AttemptLimits, CaseSpec, generate};
use crate::interval::Interval;
use crate::number::Number::{self, Int};
use crate::reads::Read;
use crate::state::Table;
use std::cmp::Reverse;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::text::counted;

/// A sample of this many bytes says nothing about how small an input may be.
const LARGE_BYTES: usize = 50_000;
/// At most this many rules are tested for being implied by the others, each on `IMPLICATION_CASES`
/// cases.
const MAX_IMPLICATION_TESTS: usize = 40;
const IMPLICATION_CASES: usize = 80;
const MAX_MOVED_LAYOUTS: usize = 2;

pub struct Guess {
    /// The format with exactly the ranges that the samples have.
    pub(super) learned: LearnedFormat,
    /// The rules of `learned`, and also common rules that a few samples may keep by coincidence.
    /// Empty if there are many samples.
    pub(super) possible_rules: Vec<Rule>,
    /// How many values of each variable the samples have.
    pub(super) seen: Vec<usize>,
    pub(super) inputs: usize,
    is_all_large: bool,
    /// From the names that the layout was given at first to those that the format has.
    pub renaming: Renaming,
}

impl Guess {
    /// `None` if no layout fits the inputs. If several fit, the reference decides between them.
    pub fn learn(known: KnownInputs<'_>, reference: Option<Reference<'_>>) -> Option<Self> {
        Self::learn_with_names(known, reference, &[])
    }

    /// Like [`Self::learn`], with the names of a solution's `reads` as far as they fit the layout.
    pub fn learn_with_names(
        known: KnownInputs<'_>,
        reference: Option<Reference<'_>>,
        reads: &[Read],
    ) -> Option<Self> {
        let texts = Texts::new(known);
        let (layout, schema) = ambiguity::choose(&texts, reference)?;
        let is_cheap = texts.all.iter().all(|it| !it.is_huge());
        let fits = |it: &Layout| is_cheap && texts.all.iter().all(|text| it.fits(text));
        let moved =
            layout.moved().into_iter().filter(fits).filter_map(|it| Some((texts.schema(&it)?, it)));
        let schemas = [(schema, layout.clone())].into_iter().chain(moved.take(MAX_MOVED_LAYOUTS));
        let renamed = schemas.map(|(schema, layout)| {
            let renaming = Renaming::new(schema.model(), reads);
            match (!renaming.is_empty()).then(|| texts.renamed_schema(&layout, &renaming)) {
                Some(Some(renamed)) => (renamed, renaming),
                _ => (schema, Renaming::default()),
            }
        });
        let all = Vec::from_iter(renamed.map(|it| (texts.tables(&it.0), it)));
        drop(texts);
        // A line that is wrongly counted among a block's rows breaks most of their rules, so the
        // layout with the most such rules wins.
        let guesses = all
            .into_iter()
            .filter_map(|(inputs, (schema, renaming))| Self::of(schema, renaming, inputs));
        let guess = guesses.min_by_key(|it| Reverse(it.rules_of_rows()))?;
        tracing::info!("format learned:\n{}", guess.text());
        Some(guess)
    }

    /// The format with the samples' ranges, and even the rules that they may keep by coincidence.
    pub(super) fn careful(&self) -> LearnedFormat {
        let mut learned = self.learned.clone();
        if !self.possible_rules.is_empty() {
            learned.rules.clone_from(&self.possible_rules);
        }
        learned
    }

    fn rules_of_rows(&self) -> usize {
        let schema = &self.learned.schema;
        let rules = self.learned.rules.iter();
        let own = rules.filter(|it| schema.is_column(&schema.names[it.subject]));
        own.filter(|it| matches!(it.prior, Prior::Assumed | Prior::Usual | Prior::Near(_)))
            .map(|it| 1 + it.implies.len())
            .sum()
    }

    fn of(schema: Schema, renaming: Renaming, mut inputs: Vec<(Table, usize)>) -> Option<Self> {
        inputs.first()?;
        let count = |var: usize| inputs.iter().map(|it| it.0.present(var).count()).sum();
        let seen = schema.names.iter().map(|it| count(it.var)).collect();
        let mut learned = LearnedFormat::new(schema);
        inputs.iter().for_each(|it| learned.widen(&it.0));
        for (domain, name) in learned.domains.iter_mut().zip(&learned.schema.names) {
            domain.fit = domain.vocabulary.likely_fit(name);
        }
        if inputs.len() < FEW_INPUTS {
            learned.share_keywords();
        }
        let [rules, possible_rules] = likely_rules(&learned, &mut inputs);
        learned.rules = rules;
        // A statement that puts several tests in one input allows a single one too.
        if learned.schema.has_tests && inputs.len() < FEW_INPUTS && learned.schema.names[0].is_size
        {
            let range = &mut learned.domains[0].range;
            range.low = range.low.clone().min(Int(1));
        }
        learned.make_satisfiable()?;
        let is_all_large = inputs.iter().all(|it| it.1 >= LARGE_BYTES);
        let mut guess =
            Self { learned, possible_rules, seen, inputs: inputs.len(), is_all_large, renaming };
        guess.learned = guess.with_ids_following(guess.learned.clone());
        guess.drop_implied_rules();
        guess.learned.make_satisfiable()?;
        Some(guess)
    }

    /// Drops each rule that still holds in all cases generated without it, such as `u <= N*v`
    /// beside `u <= N`.
    fn drop_implied_rules(&mut self) {
        let is_derived = |it: &&Rule| {
            it.needs.is_empty()
                && matches!(it.prior, Prior::Reached(_) | Prior::Unusual | Prior::Rare)
        };
        let rules = self.learned.rules.clone();
        for rule in rules.iter().rev().filter(is_derived).take(MAX_IMPLICATION_TESTS) {
            let mut others = self.bold();
            others.rules.retain(|it| it.text != rule.text);
            let is_needed = others.rules.iter().any(|it| it.needs.contains(&rule.text));
            let Some(format) = others.format().filter(|_| !is_needed) else { continue };
            let Some(test) = Test::of(&others.schema, rule) else { continue };
            let holds = |index: u64| {
                let size = if index.is_multiple_of(4) { Size::Medium } else { Size::Small };
                let (spec, limits) = (CaseSpec::new(size, index), AttemptLimits::little(4, 0));
                let choices = &mut Choices::seeded(0, index);
                let made = generate(&format.model, choices, spec, limits, &|_| true).ok()?;
                Some(test.holds(&mut { made.state.table }, QUICK_STEPS))
            };
            let mut trials =
                (0..2 * IMPLICATION_CASES as u64).filter_map(holds).take_while(|&holds| holds);
            if trials.nth(IMPLICATION_CASES).is_some() {
                self.learned.rules = others.rules;
            }
        }
    }

    /// The rule such as `u <= N` that marks a variable as an id, which is a label such as a vertex
    /// number. The variable's values must come near the other variable, and never exceed it.
    pub(super) fn id_rule(&self, number: usize) -> Option<&Rule> {
        let high = |it: usize| &self.learned.domains[it].range.high;
        let is_near = |rule: &Rule, other: usize| {
            // The more values the samples have, the closer their greatest must be to the bound.
            let parts = (self.seen[number] / 8).clamp(2, 20);
            let slack = high(other).divide(&parts.into()).unwrap_or(Int(0));
            rule.prior == Prior::Assumed || high(number) + &Int(1) >= high(other) - &slack
        };
        let may_be_id = !self.learned.schema.names[number].is_size || self.inputs >= FEW_INPUTS;
        let mut rules = self.learned.rules.iter().filter(|it| may_be_id && it.subject == number);
        rules.find(|rule| rule.ceiling.is_some_and(|(other, _)| is_near(rule, other)))
    }

    /// Raises the upper bound of each label, such as a vertex `u` with `u <= N`, to the upper bound
    /// of N.
    pub(super) fn with_ids_following(&self, mut learned: LearnedFormat) -> LearnedFormat {
        for number in 0..learned.domains.len() {
            learned.raise_to(number, self.id_rule(number).and_then(|it| it.ceiling));
        }
        learned
    }

    /// Whether a variable gives a length, or limits a list of labels, as N does for vertices 1..N.
    pub(super) fn is_size(&self, number: usize) -> bool {
        let is_bounded = |id: usize| {
            self.id_rule(id).and_then(|it| it.ceiling).is_some_and(|it| it.0 == number)
                && self.learned.schema.is_column(&self.learned.schema.names[id])
                && !self.learned.schema.is_column(&self.learned.schema.names[number])
        };
        self.learned.schema.names[number].is_size || (0..self.seen.len()).any(is_bounded)
    }

    /// A variable's likely lower limit: 1, unless the samples seem to have reached the true limit.
    pub(super) fn likely_least(&self, number: usize) -> Number {
        let (name, seen) = (&self.learned.schema.names[number], self.seen[number]);
        let Interval { low: least, high: most } = &self.learned.domains[number].range;
        let is_large = self.is_all_large && *least > Int(10) && !name.is_text();
        let is_limit = match self.is_size(number) {
            // A generator that was allowed to make a single test would seldom start at two.
            _ if number == 0 && self.learned.schema.has_tests => {
                seen >= FEW_INPUTS && *least == Int(2) && most > least
            }
            // If all samples are large, their least values only show the generator's taste for
            // large cases.
            is_size if is_large && (is_size || self.id_rule(number).is_some()) => false,
            // Short text that always has one length, such as a date, must keep that length.
            true if name.is_text() && least == most => *least <= Int(30) && seen > 1,
            // If sizes vary and the least is small, the generator probably went as low as it may.
            true => {
                seen >= FEW_INPUTS
                    && (*least <= Int(3) && most > least
                        || *least <= Int(8) && *most >= least * &Int(8))
            }
            // The least value is a limit if it is much further from zero than the usual gap between
            // values, or if it is small and there are many values.
            false if seen < FEW_INPUTS && *least < Int(100) => false,
            false => {
                least * &seen.into() > &(most - least) * &Int(12)
                    || (*least <= Int(3) && seen >= 100)
            }
        };
        if is_limit { least.clone() } else { least.clone().min(Int(1)) }
    }

    /// The format to show to the user. The bounds that the samples have are rules, and wider
    /// guesses are comments.
    pub fn text(&self) -> String {
        let wider = self.widest();
        let remark = |topic: Topic| match topic {
            Topic::Range(number) if wider.bounds(number) == self.learned.bounds(number) => None,
            Topic::Range(number) => Some(format!("as seen; guess: {}", wider.bounds(number))),
            Topic::Pattern(_) => Some("as seen".into()),
            Topic::Rule => Some("guess".into()),
        };
        let basis = counted(self.inputs as u64, "input");
        let advice = "with no validator: check it against the statement";
        format!("# Learned from {basis}, {advice}.\n{}", self.learned.text(remark))
    }

    /// The format with the likely lower limits, and with upper limits rounded up.
    fn widest(&self) -> LearnedFormat {
        let mut learned = self.learned.clone();
        let domains = learned.domains.iter_mut().enumerate();
        for (number, domain) in domains.filter(|it| !it.1.range.is_empty()) {
            if self.has_fixed_length(number) {
                continue;
            }
            domain.range.low = self.likely_least(number);
            domain.range.high = self.likely_most(number);
        }
        self.with_ids_following(learned)
    }

    /// Whether a length that no count gives is the same in all samples, and so is taken to be fixed.
    pub(super) fn has_fixed_length(&self, number: usize) -> bool {
        let seen = &self.learned.domains[number].range;
        !matches!(self.learned.schema.names[number].kind, Kind::Number(..))
            && seen.low == seen.high
            && (self.seen[number] > 2 || seen.high == Int(1))
    }

    /// Whether a variable takes a few small values many times, like a code for the kind of a query.
    pub(super) fn is_code(&self, number: usize) -> bool {
        let range = &self.learned.domains[number].range;
        let is_small = range.low >= Int(-1) && range.high <= Int(5);
        is_small && self.seen[number] >= (2 * range.count()).max(4) && !self.is_size(number)
    }

    /// A variable's likely upper limit: the next power of ten, at least 100. A code or a negative
    /// variable keeps the greatest value seen.
    pub(super) fn likely_most(&self, number: usize) -> Number {
        let most = &self.learned.domains[number].range.high;
        let digits = (&most.ceiling() - &Int(1)).to_string().len();
        let round = Int(1).shifted(digits as i64).max(Int(100));
        // The next power of ten after 10^18 does not fit in 64 bits.
        if self.is_code(number) || most.sign() < 0 || digits == 19 { most.clone() } else { round }
    }
}
