//! The format that samples suggest where no validator can be asked.

use super::chance::{FEW_INPUTS, likely_rules};
use super::evidence::{Evidence, Texts};
use super::hypothesis::{Prior, QUICK_STEPS, Rule, Test};
use super::layouts::layout::Layout;
use super::outline::Outline;
use super::rivals::{self, Reference};
use super::sketch::{Sketch, Topic};
use crate::generate::{AttemptLimits, CaseSpec, generate};
use crate::number::Number::{self, Int};
use crate::state::Table;
use crate::value::Value;
use std::cmp::Reverse;
use twinfall_core::choice::{Choices, ChoicesExt, Size};
use twinfall_core::text::counted;

/// A sample of this many bytes says nothing about how small an input may be.
const LARGE_BYTES: usize = 50_000;
/// So many rules are tested for being implied, each on so many cases.
const MOST_DERIVED: usize = 40;
const IMPLYING_CASES: usize = 80;
const MOST_MOVED: usize = 2;

pub struct Guess {
    /// Its ranges are those that were seen.
    pub(super) sketch: Sketch,
    /// Its rules, and the common ones that a few samples may keep by chance. Empty if there are many samples.
    pub(super) possible_rules: Vec<Rule>,
    /// How many values each name was seen with.
    pub(super) seen: Vec<usize>,
    pub(super) inputs: usize,
    is_all_large: bool,
}

impl Guess {
    /// `None` if no layout fits. Among layouts that all fit, the reference decides.
    pub fn learn(evidence: Evidence<'_>, reference: Option<Reference<'_>>) -> Option<Self> {
        let texts = Texts::new(evidence);
        let (layout, outline) = rivals::choose(&texts, reference)?;
        let is_cheap = texts.all.iter().all(|it| !it.is_huge());
        let fits = |it: &Layout| is_cheap && texts.all.iter().all(|text| it.fits(text));
        let moved = layout.moved().into_iter().filter(fits).filter_map(|it| texts.outline(&it));
        let outlines = [outline].into_iter().chain(moved.take(MOST_MOVED));
        let all = Vec::from_iter(outlines.map(|it| (texts.tables(&it), it)));
        drop(texts);
        // One line that does not belong among a block's rows breaks most of their rules.
        let guesses = all.into_iter().filter_map(|(inputs, outline)| Self::of(outline, inputs));
        let guess = guesses.min_by_key(|it| Reverse(it.rules_of_rows()))?;
        tracing::info!("format learned:\n{}", guess.text());
        Some(guess)
    }

    fn rules_of_rows(&self) -> usize {
        let outline = &self.sketch.outline;
        let rules = self.sketch.rules.iter();
        let own = rules.filter(|it| outline.is_column(&outline.names[it.subject]));
        own.filter(|it| matches!(it.prior, Prior::Assumed | Prior::Usual | Prior::Near(_)))
            .map(|it| 1 + it.implies.len())
            .sum()
    }

    fn of(outline: Outline, mut inputs: Vec<(Table, usize)>) -> Option<Self> {
        inputs.first()?;
        let count = |slot: usize| {
            inputs
                .iter()
                .flat_map(|it| &it.0.values[slot])
                .filter(|it| **it != Value::Absent)
                .count()
        };
        let seen = outline.names.iter().map(|it| count(it.slot)).collect();
        let mut sketch = Sketch::new(outline);
        inputs.iter().for_each(|it| sketch.widen(&it.0));
        for (domain, name) in sketch.domains.iter_mut().zip(&sketch.outline.names) {
            domain.fit = domain.vocabulary.likely_fit(name);
        }
        let [rules, possible_rules] = likely_rules(&sketch, &mut inputs);
        sketch.rules = rules;
        sketch.make_satisfiable()?;
        let is_all_large = inputs.iter().all(|it| it.1 >= LARGE_BYTES);
        let mut guess = Self { sketch, possible_rules, seen, inputs: inputs.len(), is_all_large };
        guess.sketch = guess.with_ids_following(guess.sketch.clone());
        guess.drop_implied_rules();
        guess.sketch.make_satisfiable()?;
        Some(guess)
    }

    /// Leaves out each rule that all cases keep which are made without it, such as `u <= N*v` beside `u <= N`.
    fn drop_implied_rules(&mut self) {
        let is_derived = |it: &&Rule| {
            it.needs.is_empty()
                && matches!(it.prior, Prior::Reached(_) | Prior::Unusual | Prior::Rare)
        };
        for rule in self.sketch.rules.clone().iter().rev().filter(is_derived).take(MOST_DERIVED) {
            let mut others = self.bold();
            others.rules.retain(|it| it.text != rule.text);
            let is_needed = others.rules.iter().any(|it| it.needs.contains(&rule.text));
            let (Some(format), Some(test), false) =
                (others.format(), Test::of(&others.outline, rule), is_needed)
            else {
                continue;
            };
            let holds = |index: u64| {
                let aim = CaseSpec {
                    size: if index.is_multiple_of(4) { Size::Medium } else { Size::Small },
                    index,
                    constants: &[],
                };
                let draft = generate(
                    &format.model,
                    &mut Choices::seeded(0, index),
                    aim,
                    AttemptLimits::little(4, 0),
                    &|_| true,
                )
                .ok()?;
                Some(test.holds(&mut { draft.state.table }, QUICK_STEPS))
            };
            let mut trials =
                (0..2 * IMPLYING_CASES as u64).filter_map(holds).take_while(|&holds| holds);
            if trials.nth(IMPLYING_CASES).is_some() {
                self.sketch.rules = others.rules;
            }
        }
    }

    /// The rule by which a name is an id: it comes near another name, and is never above it.
    pub(super) fn id_rule(&self, number: usize) -> Option<&Rule> {
        let is_near = |rule: &&Rule| {
            rule.subject == number
                && rule.ceiling.is_some_and(|(other, _)| {
                    let high = |it: usize| &self.sketch.domains[it].range.high;
                    // The more values there are, the nearer the greatest must come.
                    let slack = high(other)
                        .divide(&(self.seen[number] / 8).clamp(2, 20).into())
                        .unwrap_or(Int(0));
                    let is_size = self.sketch.outline.names[number].is_size;
                    (rule.prior == Prior::Assumed || high(number) + &Int(1) >= high(other) - &slack)
                        && !(is_size && self.inputs < FEW_INPUTS)
                })
        };
        self.sketch.rules.iter().find(is_near)
    }

    /// Lets each id go as far as the name that bounds it.
    pub(super) fn with_ids_following(&self, mut sketch: Sketch) -> Sketch {
        for number in 0..sketch.domains.len() {
            if let Some((other, gap)) = self.id_rule(number).and_then(|it| it.ceiling) {
                let high = &sketch.domains[other].range.high - &Int(gap);
                let range = &mut sketch.domains[number].range;
                range.high = high.max(range.high.clone());
            }
        }
        sketch
    }

    /// Whether a name counts something or, as a number of vertices does, bounds many ids.
    pub(super) fn is_size(&self, number: usize) -> bool {
        let is_bounded = |id: usize| {
            self.id_rule(id).and_then(|it| it.ceiling).is_some_and(|it| it.0 == number)
                && self.sketch.outline.is_column(&self.sketch.outline.names[id])
                && !self.sketch.outline.is_column(&self.sketch.outline.names[number])
        };
        self.sketch.outline.names[number].is_size || (0..self.seen.len()).any(is_bounded)
    }

    /// The lower limit that a name is likely to have: 1, unless the samples seem to have reached the true one.
    pub(super) fn likely_least(&self, number: usize) -> Number {
        let (name, seen) = (&self.sketch.outline.names[number], self.seen[number]);
        let (least, most) =
            (&self.sketch.domains[number].range.low, &self.sketch.domains[number].range.high);
        let is_limit = match self.is_size(number) {
            // A generator that is free to make a single test seldom starts at two.
            _ if number == 0 && self.sketch.outline.has_tests => {
                seen >= FEW_INPUTS && *least == Int(2) && most > least
            }
            // The least values of large samples show how large the generator likes its cases.
            is_size
                if self.is_all_large
                    && *least > Int(10)
                    && !name.is_text()
                    && (is_size || self.id_rule(number).is_some()) =>
            {
                false
            }
            // Short text that always has one length, such as a date, must keep that length.
            true if name.is_text() && least == most => *least <= Int(30) && seen > 1,
            // If sizes vary and the least is small, the generator probably went as low as it may.
            true => {
                seen >= FEW_INPUTS
                    && (*least <= Int(3) && most > least
                        || *least <= Int(8) && *most >= least * &Int(8))
            }
            // A limit is much further from zero than the gaps between values, or is small and often met.
            false if seen < FEW_INPUTS && *least < Int(100) => false,
            false => {
                least * &seen.into() > &(most - least) * &Int(12)
                    || (*least <= Int(3) && seen >= 100)
            }
        };
        if is_limit { least.clone() } else { least.clone().min(Int(1)) }
    }

    /// The bounds that were seen are rules, and wider guesses are comments.
    pub fn text(&self) -> String {
        let wider = self.widest();
        let remark = |topic: Topic| match topic {
            Topic::Range(number) if wider.bounds(number) == self.sketch.bounds(number) => None,
            Topic::Range(number) => Some(format!("as seen; guess: {}", wider.bounds(number))),
            Topic::Pattern => Some("as seen".into()),
            Topic::Rule => Some("guess".into()),
        };
        let basis = counted(self.inputs as u64, "input");
        format!(
            "# Learned from {basis}, with no validator: check it against the statement.\n{}",
            self.sketch.text(remark)
        )
    }

    /// The likely lower limits, and upper ones that are round and further out.
    fn widest(&self) -> Sketch {
        let mut sketch = self.sketch.clone();
        for (number, domain) in
            sketch.domains.iter_mut().enumerate().filter(|it| !it.1.range.is_empty())
        {
            domain.range.low = self.likely_least(number);
            domain.range.high = self.likely_most(number);
        }
        self.with_ids_following(sketch)
    }

    /// Whether a name has so few small values, so often, that each is likely to have a meaning of its own.
    pub(super) fn is_code(&self, number: usize) -> bool {
        let range = &self.sketch.domains[number].range;
        range.high <= Int(5)
            && range.low >= Int(-1)
            && self.seen[number] >= (2 * range.count()).max(4)
            && !self.is_size(number)
    }

    /// A round number above what was seen, unless the samples have met their limit often.
    pub(super) fn likely_most(&self, number: usize) -> Number {
        let most = &self.sketch.domains[number].range.high;
        let digits = (&most.ceiling() - &Int(1)).to_string().len();
        if self.is_code(number) || most.sign() < 0 {
            most.clone()
        } else {
            Int(1).shifted(digits as i64).max(Int(100))
        }
    }
}
