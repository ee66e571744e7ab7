//! Chooses the sizes of an input: each independently, and all within the bytes that the case may have.

use super::Random;
use crate::generate::INPUT_CAP;
use crate::generate::bytes::least_bytes;
use crate::generate::partial::PartialInput;
use crate::generate::selection::Aspect;
use crate::generate::shapes::numbers::{Distribution, NUMBERS, log_uniform_count, uniform};
use crate::interval::Interval;
use crate::model::{Block, Model, ROOT, Var, members};
use crate::number::Number::{self, Int};
use crate::state::State;
use crate::value::Value;
use twinfall_core::choice::{Choices, Size};

/// A size up to this counts as tiny, and is never lowered to save bytes.
const MAX_TINY_SIZE: usize = 3;

#[derive(Default)]
pub struct Sizes {
    /// No size is greater than this, unless a rule demands it.
    cap: usize,
    /// The bytes that the input should stay within.
    most_bytes: usize,
    /// The size that is at its upper bound.
    maximized: Option<Var>,
    /// Whether the size `maximized` is fixed before the sizes that precede it in the input, so that
    /// they leave it room.
    is_maximized_first: bool,
    /// Whether all rows of a `repeat` get sizes of the same scale. If not, one row is large and the
    /// others are tiny.
    pub are_rows_alike: bool,
    /// For each block, the position of the large row in its current group.
    large_rows: Vec<usize>,
    /// For each size, a number below 8 that selects how `Random::size` draws it, such as 2 for a
    /// tiny value.
    ways: Vec<usize>,
    /// The greatest length that the input's text has had.
    pub most_bytes_built: usize,
}

impl Sizes {
    /// Draws the size settings for one attempt at an input. After the first four attempts, each
    /// further one halves the limits, because small inputs meet odd rules by chance.
    pub fn draw(
        model: &Model,
        choices: &mut Choices<'_>,
        size: Size,
        is_minimal: bool,
        attempt: usize,
    ) -> Self {
        let can_vary = |&it: &Var| model.vars[it].is_size && model.vars[it].range.count() > 1;
        let vars = Vec::from_iter((0..model.vars.len()).filter(can_vary));
        let most = vars.iter().map(|&it| model.vars[it].range.high.count()).max();
        let most = most.unwrap_or(1).min(INPUT_CAP);
        let (cap, bytes) = match size {
            _ if is_minimal => (0, 0),
            Size::Small => (choices.pick(&[2, 3, 3, 4, 4, 5, 6, 8, 10]), 1 << 10),
            Size::Medium => (8 + log_uniform_count(choices, 15) * choices.between(1..=12), 8 << 10),
            Size::Large => {
                // One case near the limit takes as long as a hundred shapes at a lower scale.
                let [a, b] = [(); 2].map(|()| log_uniform_count(choices, most.div_ceil(128)));
                ((a.min(b) * 128).min(most), INPUT_CAP / 4)
            }
            _ => (most, INPUT_CAP),
        };
        let halvings = attempt.saturating_sub(3).min(30);
        let has_maximized = size == Size::Max && halvings == 0 && !vars.is_empty();
        let maximized = has_maximized.then(|| choices.pick(&vars));
        let is_at_top = |it: Var| model.vars[it].block == ROOT;
        let are_rows_alike =
            maximized.is_none_or(is_at_top) && (size == Size::Small || choices.chance(2, 3));
        let is_all_large = size == Size::Max && choices.chance(1, 3);
        let draw_way = |_| {
            let is_large = is_all_large || (size > Size::Medium && choices.chance(1, 3));
            if is_large { 0 } else { choices.below(8) }
        };
        Self {
            cap: cap.min((cap >> halvings).max(4 + attempt % 8)),
            most_bytes: bytes.min((bytes >> halvings).max(1 << 10)),
            maximized,
            is_maximized_first: attempt == 0
                && maximized.is_some_and(|it| it != vars[0] && is_at_top(it)),
            are_rows_alike,
            large_rows: vec![0; model.blocks.len()],
            ways: (0..model.vars.len()).map(draw_way).collect(),
            most_bytes_built: 0,
        }
    }

    /// The settings for a recipe, which selects its own sizes and is limited only by `INPUT_CAP`.
    pub fn unrestricted() -> Self {
        Self { most_bytes: INPUT_CAP, are_rows_alike: true, ..Self::default() }
    }

    pub fn begin_group(&mut self, choices: &mut Choices<'_>, state: &mut State<'_>, block: Block) {
        if let Some(var) = self.maximized.filter(|_| self.is_maximized_first && block == ROOT) {
            state.ranges[var].low = state.ranges[var].high.clone();
        }
        let rows = state.position(block).1;
        if !self.are_rows_alike && rows > 0 {
            let any = choices.below(rows);
            self.large_rows[block] = choices.pick(&[0, rows - 1, any]);
        }
    }

    /// The greatest size up to `wanted` that keeps the input within its bytes.
    fn fitted(&self, input: &mut PartialInput<'_>, range: &Interval, wanted: Number) -> Number {
        if wanted <= MAX_TINY_SIZE.into() {
            return wanted;
        }
        let (model, state, var) = (input.state.model, &mut input.state, input.var);
        let block = model.vars[var].block;
        let around = members(model.blocks[block].path).skip(1).map(|it| state.position(it));
        let rows_left = around.fold(1usize, |all, (at, count)| all.saturating_mul(count - at));
        let sharers = if self.are_rows_alike { rows_left } else { 1 };
        let room = self.most_bytes.saturating_sub(input.text.len()) / sharers;
        if model.vars[var].is_text {
            return range.nearest(wanted.min(room.max(MAX_TINY_SIZE).into()));
        }
        let mut fits = |size: &Number| {
            state.table.values[var].push(Value::Number(size.clone()));
            let bytes = least_bytes(state, block);
            state.table.values[var].pop();
            bytes <= room
        };
        if fits(&wanted) {
            return wanted;
        }
        let mut fitting = range.low.clone();
        let mut too_large = wanted.min(range.low.clone().max(INPUT_CAP.into()));
        for _ in 0..32 {
            let middle = (&fitting + &too_large).half();
            if middle == fitting {
                break;
            }
            if fits(&middle) { fitting = middle } else { too_large = middle }
        }
        fitting
    }
}

impl Random<'_, '_> {
    /// Chooses a size or the length of a word. A recipe's single numbers are chosen here too.
    pub(super) fn size(&mut self, input: &mut PartialInput<'_>, range: &Interval) -> Number {
        let (model, sizes, var) = (self.model, &self.sizes, input.var);
        let block = model.vars[var].block;
        if self.recipe.is_some() {
            return self.selected_size(input, range).unwrap_or_else(|| range.low.clone());
        } else if range.low == range.high || sizes.cap == 0 {
            return range.low.clone();
        }
        let mut around = members(model.blocks[block].path).skip(1);
        let is_large = sizes.are_rows_alike
            || around.all(|it| input.state.position(it).0 == sizes.large_rows[it]);
        let counts_tests = model.blocks.iter().any(|it| it.is_tests && it.count.var() == Some(var));
        let cap =
            range.nearest(if is_large { sizes.cap } else { sizes.cap.min(MAX_TINY_SIZE) }.into());
        let capped = Interval { low: range.low.clone(), high: cap.clone() };
        let tiny = Distribution::Low(MAX_TINY_SIZE as i64 - 1);
        let mut sample = |it: Distribution| it.sample(self.choices, &capped, &self.known);
        let wanted = match sizes.ways[var] {
            _ if self.rows[block].failures > 1 => sample(Distribution::Uniform),
            _ if is_large && sizes.maximized == Some(var) => range.high.clone(),
            way if counts_tests && (way < 4 || sizes.maximized.is_some()) => range.nearest(Int(1)),
            _ if counts_tests && self.spec.size == Size::Small => sample(tiny),
            0 | 1 | 7 if self.spec.size > Size::Small => cap,
            0 | 1 => sample(Distribution::High(1)),
            2 => sample(tiny),
            3 => sample(Distribution::Special),
            4 if cap > Int(100) => capped.nearest(cap.square_root()),
            5 => capped.nearest(log_uniform_count(self.choices, cap.count()).into()),
            _ => sample(Distribution::Uniform),
        };
        sizes.fitted(input, range, wanted)
    }

    /// The value that the recipe gives a size or a single number, as far as `range` allows.
    fn selected_size(&mut self, input: &mut PartialInput<'_>, range: &Interval) -> Option<Number> {
        let var = input.var;
        let (info, shape) = (&self.model.vars[var], self.selected(var, Aspect::Number)?);
        let units = Some(self.units(var, range)).filter(|it| !it.is_empty())?;
        let recipe = self.recipe.as_mut()?;
        let fixed = recipe.sizes[var].clone();
        let is_to_fit = info.is_size && fixed.is_none();
        let mut wanted =
            units.nearest(fixed.unwrap_or_else(|| (NUMBERS[shape].build)(self.choices, &units)));
        if is_to_fit {
            wanted = self.sizes.fitted(input, range, wanted);
        }
        if let Some(to_find) = recipe.sizes_to_find.as_mut().filter(|it| it.contains(&var)) {
            to_find.retain(|&it| it != var);
            recipe.sizes[var] = Some(wanted.clone());
        }
        if self.rows[info.block].failures > 1 {
            wanted = uniform(self.choices, &Interval { low: units.low, high: wanted });
        }
        Some(wanted.shifted(-(self.settings[var].places as i64)))
    }
}
