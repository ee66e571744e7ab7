//! The random strategy, which favours the values and shapes that break programs.
//!
//! This module also builds a recipe's input. It then uses the shapes that the recipe selects
//! instead of drawing them, and leaves to chance only what the recipe does not say or a rule
//! forbids.

mod groups;
mod prepared;
mod properties;
mod sizes;
mod words;

use super::builder::{AttemptLimits, Generated, build};
use super::partial::{Columns, PartialInput, Strategy};
use super::repair;
use super::selection::{Aspect, Selection};
use super::shapes::{
    Alphabet, Distribution, Grid, Known, MIXES, Query, Shape, draw, log_uniform_count,
};
use crate::interval::Interval;
use crate::model::{Block, Model, Var};
use crate::number::Number::{self, Int};
use crate::value::Value;
use prepared::Prepared;
use sizes::Sizes;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::interrupt;
use words::WordSettings;

/// A small case with an index below this has every size at its minimum.
const MINIMAL_CASES: u64 = 12;
/// A small or medium case has no number with more digits than this, unless a rule demands one.
const MAX_SMALL_DIGITS: i64 = 40;

/// Says which case is wanted.
#[derive(Clone, Copy)]
pub struct CaseSpec<'a> {
    pub size: Size,
    /// The case's index in its campaign.
    pub index: u64,
    /// The numbers in the programs' sources.
    pub constants: &'a [i64],
}

impl CaseSpec<'_> {
    /// A case that uses no constants of the programs.
    pub(crate) fn new(size: Size, index: u64) -> Self {
        Self { size, index, constants: &[] }
    }
}

/// How a variable's values are chosen in its current group.
#[derive(Default)]
struct Settings {
    /// `None` is uniform, and lets the next row of a matrix draw another distribution.
    distribution: Option<Distribution>,
    /// The number of decimal places.
    places: usize,
    prepared: Option<Prepared>,
    /// The shape of a matrix or of a list of words.
    grid: Option<Grid>,
    words: Option<WordSettings>,
    /// How the lines of a `one of` are mixed, if this variable chooses among them: an index into
    /// `MIXES`, and the line that the mix favours.
    mix: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Default)]
struct RowState {
    /// Counts every row that is begun, so that values that were prepared for one row end with it.
    begun: u64,
    /// How often the current row has failed.
    failures: usize,
    /// How many rows in eight repeat an earlier row.
    repeated_eighths: usize,
    /// The earlier row that the current one repeats.
    original: Option<usize>,
}

struct Random<'a, 'b> {
    model: &'a Model,
    choices: &'a mut Choices<'b>,
    spec: CaseSpec<'a>,
    sizes: Sizes,
    /// The distribution that most numbers of this case have, and the alphabet that most words have.
    usual_distribution: Option<Distribution>,
    usual_alphabet: Alphabet,
    settings: Vec<Settings>,
    rows: Vec<RowState>,
    known: Known<'a>,
    last_word: Option<Value>,
    recipe: Option<&'a mut Selection>,
}

/// Generates a random input, in up to `limits.attempts` attempts. An error holds the rule that made
/// most attempts fail.
pub fn generate<'m>(
    model: &'m Model,
    choices: &mut Choices<'_>,
    spec: CaseSpec<'_>,
    limits: AttemptLimits,
    is_readable: &dyn Fn(&str) -> bool,
) -> Result<Generated<'m>, Option<usize>> {
    let (mut failures_by_rule, mut wasted_bytes) = (vec![0; model.rules.len()], 0);
    for attempt in 0..limits.attempts {
        let is_minimal = spec.index < MINIMAL_CASES && spec.size == Size::Small && attempt < 8;
        let usual_distribution = match (is_minimal && attempt == 0, spec.index) {
            (true, 0) => Some(Distribution::Tiny(0)),
            (true, 1) => Some(Distribution::Tiny(2)),
            (true, 2) => Some(Distribution::Low(0)),
            (true, 3) => Some(Distribution::High(0)),
            _ => draw_usual_distribution(choices, spec),
        };
        let sizes = Sizes::draw(model, choices, spec.size, is_minimal, attempt);
        let mut random = Random { sizes, usual_distribution, ..Random::new(model, choices, spec) };
        match build(model, &mut random, limits) {
            Ok(input) if is_readable(&input.text) => {
                let obstacle = most_frequent(&failures_by_rule);
                return Ok(Generated { failures: attempt, obstacle, ..input });
            }
            Ok(_) | Err(None) => {}
            Err(Some(rule)) => failures_by_rule[rule] += 1,
        }
        // A format whose least inputs are large must not be tried for minutes.
        wasted_bytes += random.sizes.most_bytes_built;
        if wasted_bytes > 2 * limits.most_bytes || interrupt::requested() {
            break;
        }
    }
    Err(most_frequent(&failures_by_rule))
}

/// Makes one attempt at the input that a recipe describes.
pub fn follow_recipe(
    model: &Model,
    choices: &mut Choices<'_>,
    constants: &[i64],
    selection: &mut Selection,
) -> Option<String> {
    let spec = CaseSpec { size: Size::Max, index: 0, constants };
    let mut random = Random { recipe: Some(selection), ..Random::new(model, choices, spec) };
    Some(build(model, &mut random, AttemptLimits::FULL).ok()?.text)
}

fn most_frequent(counts: &[usize]) -> Option<usize> {
    (0..counts.len()).filter(|&at| counts[at] > 0).max_by_key(|&at| counts[at])
}

fn draw_usual_distribution(choices: &mut Choices<'_>, spec: CaseSpec<'_>) -> Option<Distribution> {
    let spread = choices.pick(&[0, 0, 0, 1, 3, 100]);
    match choices.below(20) {
        _ if !spec.constants.is_empty() && choices.chance(1, 2) => Some(Distribution::Special),
        0..=3 => Some(Distribution::Tiny(choices.pick(&[1, 2, 3, 5, 9, 20]))),
        4..=6 if spec.size == Size::Small => Some(Distribution::Tiny(choices.pick(&[2, 3, 5, 9]))),
        4..=8 => Some(Distribution::High(spread)),
        9 => Some(Distribution::Low(spread)),
        10 | 11 => Some(Distribution::Uniform),
        12 => Some(Distribution::NearEarlier(spread)),
        _ => None,
    }
}

impl<'a, 'b> Random<'a, 'b> {
    fn new(model: &'a Model, choices: &'a mut Choices<'b>, spec: CaseSpec<'a>) -> Self {
        Self {
            model,
            usual_alphabet: Alphabet::any(choices),
            choices,
            spec,
            sizes: Sizes::unrestricted(),
            usual_distribution: None,
            settings: model.vars.iter().map(|_| Settings::default()).collect(),
            rows: vec![RowState::default(); model.blocks.len()],
            known: Known { constants: spec.constants, recent: Vec::new() },
            last_word: None,
            recipe: None,
        }
    }

    /// The index of the shape that the recipe selects, if there is a recipe and it has this aspect.
    fn selected(&self, var: Var, aspect: Aspect) -> Option<usize> {
        self.recipe.as_ref()?.shapes[var][aspect as usize]
    }

    /// Whether the recipe selects another shape than the default.
    fn is_shaped(&self, var: Var, aspect: Aspect) -> bool {
        self.selected(var, aspect) > Some(0)
    }

    /// A random event, which never happens in a recipe's input.
    fn happens(&mut self, times: usize, out_of: usize) -> bool {
        self.recipe.is_none() && self.choices.chance(times, out_of)
    }

    /// The shape that the recipe selects, or else a random one.
    fn shape<F: Copy>(&mut self, var: Var, aspect: Aspect, table: &[Shape<F>]) -> F {
        table[self.selected(var, aspect).unwrap_or_else(|| draw(self.choices, table))].build
    }

    /// The part of `range` that this case uses, in units of the variable's last decimal place.
    fn units(&self, var: Var, range: &Interval) -> Interval {
        let places = self.settings[var].places;
        let scaled = self.recipe.as_ref().and_then(|it| it.scaled_range(self.model, var, range));
        let range = scaled.as_ref().unwrap_or(range).in_units(places);
        if self.spec.size > Size::Medium || matches!((&range.low, &range.high), (Int(_), Int(_))) {
            return range;
        }
        let limit = Int(1).shifted(MAX_SMALL_DIGITS + places as i64);
        let short = Interval { low: -&limit, high: limit }.intersect(range.clone());
        if short.is_empty() { range } else { short }
    }

    fn number(&mut self, input: &mut PartialInput<'_>, range: Interval) -> Option<Number> {
        let var = input.var;
        let (info, prepared) = (&self.model.vars[var], self.settings[var].prepared.as_ref());
        let RowState { failures, original, .. } = self.rows[info.block];
        let ready = prepared.and_then(|it| it.value(input.state.rows[info.block]));
        let is_required = prepared.is_some_and(|it| it.is_required(failures));
        if let Some(number) = ready.filter(|_| is_required) {
            let is_valid = range.contains(number)
                && input.broken_constraint(&Value::Number(number.clone())).is_none();
            return is_valid.then(|| number.clone());
        }
        let repeated = original.and_then(|it| input.state.table.values[var][it].number());
        let wanted = match repeated.or(ready).filter(|_| failures == 0) {
            Some(number) => range.nearest(number.clone()),
            None if info.is_size || self.selected(var, Aspect::Number).is_some() => {
                self.size(input, &range)
            }
            None => self.sample(var, &range, failures > 1),
        };
        repair::nearest_valid(input, wanted, range, self.choices)
    }

    /// Draws a number in `range` from the variable's distribution. If `is_stuck` is true, the row
    /// has failed repeatedly and the draw is uniform, because the distribution may have no valid
    /// value.
    #[inline]
    fn sample(&mut self, var: Var, range: &Interval, is_stuck: bool) -> Number {
        let (units, settings) = (self.units(var, range), &self.settings[var]);
        if units.is_empty() {
            return range.low.clone();
        }
        let own = settings.distribution.as_ref().filter(|_| !is_stuck);
        let number =
            own.unwrap_or(&Distribution::Uniform).sample(self.choices, &units, &self.known);
        number.shifted(-(settings.places as i64))
    }

    /// Whether the input is only built to find a recipe's sizes, and has shown them all.
    fn has_found_sizes(&self) -> bool {
        self.recipe.as_ref().is_some_and(|it| it.sizes_to_find.as_ref().is_some_and(Vec::is_empty))
    }
}

impl Strategy for Random<'_, '_> {
    const MAX_ROW_TRIES: usize = 40;

    fn begin_group(&mut self, input: &mut PartialInput<'_>, block: Block) {
        input.state.shares_sums = self.sizes.are_rows_alike;
        input.state.branch = Some(self.choices.draw(u64::MAX) as usize);
        self.sizes.begin_group(self.choices, &mut input.state, block);
        if !self.has_found_sizes() {
            self.prepare_group(&mut input.state, block);
        }
    }

    #[inline]
    fn begin_row(&mut self, input: &mut PartialInput<'_>, block: Block, failures: usize) {
        let row = &mut self.rows[block];
        (row.begun, row.failures, row.original) = (row.begun + 1, failures, None);
        if failures > 0 {
            self.change_prepared_row(block, input.state.rows[block]);
        } else if row.repeated_eighths > 0
            && let (position @ 1.., _) = input.state.position(block)
            && self.choices.chance(row.repeated_eighths, 8)
        {
            let distance = log_uniform_count(self.choices, position);
            row.original = Some(input.state.rows[block] - distance);
        }
    }

    fn line(&mut self, input: &mut PartialInput<'_>, choice: Var, lines: usize) -> usize {
        let block = self.model.vars[choice].block;
        let RowState { failures, original, .. } = self.rows[block];
        if let Some(line) = original.and_then(|it| input.state.table.values[choice][it].number()) {
            return line.count();
        } else if failures > 0 {
            return self.choices.below(lines);
        }
        // Halfway through, the mix may change: first all updates, and then all questions.
        let (position, rows) = input.state.position(block);
        let is_kept = position != rows / 2 || self.choices.chance(2, 3);
        let selected = self.selected(choice, Aspect::Mix);
        let (mix, favourite) = (selected.map(|it| (it % MIXES.len(), it / MIXES.len())))
            .or(self.settings[choice].mix.filter(|_| is_kept))
            .unwrap_or_else(|| (draw(self.choices, MIXES), self.choices.below(lines)));
        self.settings[choice].mix = Some((mix, favourite));
        (MIXES[mix].build)(self.choices, Query { favourite, lines, position, rows })
    }

    fn columns(&mut self, input: &PartialInput<'_>, block: Block) -> Option<Columns> {
        let bytes = input.text.len() + 2 * input.state.position(block).1;
        self.sizes.most_bytes_built = self.sizes.most_bytes_built.max(bytes);
        if self.has_found_sizes() { None } else { self.whole_columns(&input.state, block) }
    }

    #[inline]
    fn value(&mut self, input: &mut PartialInput<'_>, range: Interval) -> Option<Value> {
        self.sizes.most_bytes_built = self.sizes.most_bytes_built.max(input.text.len());
        if self.has_found_sizes() {
            return None;
        } else if self.model.vars[input.var].is_text {
            self.last_word = Some(self.word(input, range)?);
            return self.last_word.clone();
        }
        let number = self.number(input, range)?;
        self.known.remember(&number, input.text.len());
        if !self.model.vars[input.var].varying.is_empty() {
            input.state.branch = Some(self.choices.draw(u64::MAX) as usize);
        }
        Some(Value::Number(number))
    }
}
