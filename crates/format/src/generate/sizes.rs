//! Chooses sizes: each apart from the others, and all within the room that a case has.

use super::numbers::{Draw, Known, scattered};
use super::random::Random;
use super::{Draft, INPUT_CAP};
use crate::interval::Interval;
use crate::model::{Block, Model, ROOT, Var, members};
use crate::number::Number::{self, Int};
use crate::state::State;
use crate::value::Value;
use twinfall_core::choice::{Choices, Size};

const TINY: usize = 3;

pub struct Sizes {
    /// No size goes further than this above zero, unless a rule makes it.
    cap: usize,
    /// The bytes that the input should stay within.
    room: usize,
    /// The size that is at its upper bound.
    star: Option<Var>,
    /// It is settled before the sizes that precede it, so that they leave it room.
    is_star_first: bool,
    /// The rows of a `repeat` are all alike. Otherwise one is large, and the others are tiny.
    pub is_even: bool,
    /// The position of that one in each block's current group.
    large_rows: Vec<usize>,
    /// How each size relates to the cap.
    habits: Vec<usize>,
    /// How long the text has grown.
    pub most_made: usize,
}

impl Sizes {
    /// Each failed attempt makes the next one smaller, since small inputs meet odd rules by chance.
    pub fn new(
        model: &Model,
        choices: &mut Choices<'_>,
        size: Size,
        is_least: bool,
        attempt: usize,
    ) -> Self {
        let sizes = (0..model.vars.len())
            .filter(|&it| model.vars[it].is_size && model.vars[it].range.count() > 1);
        let most = sizes
            .clone()
            .map(|it| model.vars[it].range.high.count())
            .max()
            .unwrap_or(1)
            .min(INPUT_CAP);
        let (cap, room) = match size {
            _ if is_least => (0, 0),
            Size::Small => (choices.pick(&[2, 3, 3, 4, 4, 5, 6, 8, 10]), 1 << 10),
            Size::Medium => (8 + scattered(choices, 15) * choices.between(1..=12), 8 << 10),
            Size::Large => {
                // The time of one case near the limit buys a hundred shapes at a lower scale.
                let scale =
                    [(); 2].map(|()| scattered(choices, most.div_ceil(128))).into_iter().min();
                ((scale.unwrap_or(1) * 128).min(most), INPUT_CAP / 4)
            }
            _ => (most, INPUT_CAP),
        };
        let decay = attempt.saturating_sub(3).min(30);
        let (cap, room) =
            (cap.min((cap >> decay).max(4 + attempt % 8)), room.min((room >> decay).max(1 << 10)));
        let sizes = Vec::from_iter(sizes.filter(|_| size == Size::Max && decay == 0));
        let star = (!sizes.is_empty()).then(|| choices.pick(&sizes));
        let is_even = star.is_none_or(|it| model.vars[it].block == ROOT)
            && (size == Size::Small || choices.chance(2, 3));
        let is_all_large = size == Size::Max && choices.chance(1, 3);
        let mut habit = |_| {
            if is_all_large || (size > Size::Medium && choices.chance(1, 3)) {
                0
            } else {
                choices.below(8)
            }
        };
        let habits = (0..model.vars.len()).map(&mut habit).collect();
        Self {
            cap,
            room,
            star,
            is_star_first: attempt == 0
                && star.is_some_and(|it| it != sizes[0] && model.vars[it].block == ROOT),
            is_even,
            large_rows: vec![0; model.blocks.len()],
            habits,
            most_made: 0,
        }
    }

    /// For a recipe, which has all the room and makes all rows alike.
    pub fn even(model: &Model) -> Self {
        Self {
            cap: INPUT_CAP,
            room: INPUT_CAP,
            star: None,
            is_star_first: false,
            is_even: true,
            large_rows: vec![0; model.blocks.len()],
            habits: vec![0; model.vars.len()],
            most_made: 0,
        }
    }

    pub fn begin_group(&mut self, choices: &mut Choices<'_>, state: &mut State<'_>, block: Block) {
        if let Some(star) = self.star.filter(|_| self.is_star_first && block == ROOT) {
            state.ranges[star].low = state.ranges[star].high.clone();
        }
        let rows = state.position(block).1;
        if !self.is_even && rows > 0 {
            let any = choices.below(rows);
            self.large_rows[block] = choices.pick(&[0, rows - 1, any]);
        }
    }
}

/// About the fewest bytes that a row of `block` can have, given the values so far.
pub fn least_bytes(state: &mut State<'_>, block: Block) -> usize {
    let model = state.model;
    let mut bytes = 0usize;
    for &var in &model.blocks[block].vars {
        let info = &model.vars[var];
        let fixed = info.patterns.iter().find_map(|it| Some(&it.counts[it.pattern.fixed_by()?]));
        bytes = bytes.saturating_add(match fixed {
            Some(count) => state.interval(count).low.count().saturating_add(1),
            None if info.is_text => info.range.low.count().saturating_add(1),
            None => (info.range.abs().high.bits() as usize * 3 / 10 + 2 + info.made_places())
                .min(INPUT_CAP),
        });
    }
    for inner in
        members(model.blocks[block].inner).skip(1).filter(|&it| model.blocks[it].parent == block)
    {
        let count = state.interval(&model.blocks[inner].count).low.count();
        bytes = bytes.saturating_add(count.saturating_mul(least_bytes(state, inner).max(1)));
    }
    bytes
}

impl Random<'_, '_> {
    /// A value of a size, or the length of a word.
    pub(super) fn size(&mut self, draft: &mut Draft<'_>, var: Var, range: &Interval) -> Number {
        if self.follower.is_some() {
            return self.amount(draft, var, range);
        }
        let (state, sizes, choices) = (&mut draft.state, &self.sizes, &mut *self.choices);
        let (model, block) = (state.model, state.model.vars[var].block);
        if range.low == range.high || sizes.cap == 0 {
            return range.low.clone();
        }
        let mut around = members(model.blocks[block].path).skip(1);
        let is_large =
            sizes.is_even || around.all(|it| state.position(it).0 == sizes.large_rows[it]);
        let is_tests = model.blocks.iter().any(|it| it.is_tests && it.count.var() == Some(var));
        let cap = range.nearest((if is_large { sizes.cap } else { sizes.cap.min(TINY) }).into());
        let (capped, tiny) =
            (Interval { low: range.low.clone(), high: cap.clone() }, Draw::Low(TINY as i64 - 1));
        let known = Known { constants: self.aim.constants, earlier: &self.earlier };
        let is_stuck = self.rows[block].tries > 1;
        let wish = match sizes.habits[var] {
            _ if is_stuck => Draw::Uniform.draw(choices, &capped, known),
            _ if is_large && sizes.star == Some(var) => range.high.clone(),
            _ if is_tests && sizes.star.is_some() => range.nearest(Int(1)),
            0..=3 if is_tests => range.nearest(Int(1)),
            4..=7 if is_tests && self.aim.size == Size::Small => tiny.draw(choices, &capped, known),
            0 | 1 | 7 if self.aim.size > Size::Small => cap,
            0 | 1 => Draw::High(1).draw(choices, &capped, known),
            2 => tiny.draw(choices, &capped, known),
            3 => Draw::Special.draw(choices, &capped, known),
            4 if cap > Int(100) => capped.nearest(cap.square_root()),
            5 => capped.nearest(scattered(choices, cap.count()).into()),
            _ => Draw::Uniform.draw(choices, &capped, known),
        };
        self.fitted(draft, var, range, wish)
    }

    /// The size nearest to a wish that leaves the input within its room.
    pub(super) fn fitted(
        &self,
        draft: &mut Draft<'_>,
        var: Var,
        range: &Interval,
        wish: Number,
    ) -> Number {
        if wish <= Int(TINY as i64) {
            return wish;
        }
        let (state, sizes) = (&mut draft.state, &self.sizes);
        let (model, block) = (state.model, state.model.vars[var].block);
        let around = members(model.blocks[block].path).skip(1).map(|it| state.position(it));
        let sharers = around
            .filter(|_| sizes.is_even)
            .fold(1usize, |all, (position, count)| all.saturating_mul(count - position));
        let room = sizes.room.saturating_sub(draft.text.len()) / sharers;
        if model.vars[var].is_text {
            return range.nearest(wish.min(room.max(TINY).into()));
        }
        let mut fits = |size: &Number| {
            state.table.values[var].push(Value::Number(size.clone()));
            let bytes = least_bytes(state, block);
            state.table.values[var].pop();
            bytes <= room
        };
        if fits(&wish) {
            return wish;
        }
        let (mut fitting, mut too_large) =
            (range.low.clone(), wish.min(range.low.clone().max(INPUT_CAP.into())));
        for _ in 0..32 {
            let middle = (&fitting + &too_large).half();
            if middle == fitting {
                break;
            }
            let end = if fits(&middle) { &mut fitting } else { &mut too_large };
            *end = middle;
        }
        fitting
    }
}
