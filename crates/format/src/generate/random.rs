//! Chooses at random, and aims at what breaks programs. Each case first picks a few traits.

use super::grids::Grid;
use super::numbers::{Draw, Known, scattered};
use super::plans::Plan;
use super::recipe::Follower;
use super::sizes::Sizes;
use super::words::{Alphabet, Spelling};
use super::{Chooser, Draft, INPUT_CAP, make, repair};
use crate::interval::Interval;
use crate::model::{Block, Model, Var};
use crate::number::Number::{self, Int};
use crate::value::Value;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::interrupt;

/// So many of the first cases have the least sizes, unless they are to be large.
const LEAST_CASES: u64 = 12;
/// A small case has no number with more digits than this, where it has the choice.
const SMALL_DIGITS: i64 = 40;
const REMEMBERED: usize = 4;

/// What a case is to be like.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub size: Size,
    /// Its index in its campaign.
    pub index: u64,
    /// Numbers from the programs' sources.
    pub constants: &'a [i64],
}

/// When a case is given up.
#[derive(Clone, Copy)]
pub struct Effort {
    pub attempts: usize,
    pub most_bytes: usize,
    /// How many words one attempt may choose.
    pub words: usize,
}

impl Effort {
    pub const FULL: Self = Self { attempts: 200, most_bytes: 2 * INPUT_CAP, words: usize::MAX };

    /// For a case that is only one of many tries, and should have about so many bytes.
    pub fn little(attempts: usize, bytes: usize) -> Self {
        let most_bytes = bytes.saturating_mul(4).saturating_add(20_000).min(Self::FULL.most_bytes);
        Self { attempts, most_bytes, words: bytes.saturating_mul(2).saturating_add(2000) }
    }
}

/// How a variable's values are chosen in its current group.
#[derive(Default)]
pub struct Style {
    pub draw: Option<Draw>,
    pub places: usize,
    pub plan: Option<Plan>,
    pub grid: Option<Grid>,
    pub spelling: Option<Spelling>,
    /// For the choice of a `one of`: the weight of each line.
    pub weights: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Rows {
    /// Counts every row that is begun, so that a plan knows when its own has ended.
    pub begun: u64,
    /// How often the current row has failed.
    pub tries: usize,
    /// How many rows in eight repeat an earlier one.
    pub repeats: usize,
    /// The earlier row that the current one repeats.
    pub original: Option<usize>,
}

pub struct Random<'a, 'b> {
    pub choices: &'a mut Choices<'b>,
    pub aim: Aim<'a>,
    pub sizes: Sizes,
    /// The way that most numbers of this case are drawn.
    pub mood: Option<Draw>,
    pub alphabet: Alphabet,
    pub styles: Vec<Style>,
    pub rows: Vec<Rows>,
    pub earlier: Vec<Number>,
    pub earlier_word: Option<Value>,
    /// Set if a recipe decides the traits.
    pub follower: Option<&'a mut Follower>,
}

/// An error holds the rule that was in the way most often.
pub fn generate<'m>(
    model: &'m Model,
    choices: &mut Choices<'_>,
    aim: Aim<'_>,
    effort: Effort,
    is_readable: &dyn Fn(&str) -> bool,
) -> Result<Draft<'m>, Option<usize>> {
    let (mut obstacles, mut made) = (vec![0; model.rules.len()], 0);
    for attempt in 0..effort.attempts {
        let is_least = aim.index < LEAST_CASES && aim.size == Size::Small && attempt < 8;
        let mood = match (is_least && attempt == 0, aim.index) {
            (true, 0) => Some(Draw::Tiny(0)),
            (true, 1) => Some(Draw::Tiny(2)),
            (true, 2) => Some(Draw::Low(0)),
            (true, 3) => Some(Draw::High(0)),
            _ => mood(choices, aim),
        };
        let sizes = Sizes::new(model, choices, aim.size, is_least, attempt);
        let mut random = Random::new(model, sizes, choices, aim, mood);
        match make(model, &mut random, effort) {
            Ok(draft) if is_readable(&draft.text) => {
                return Ok(Draft { failures: attempt, obstacle: commonest(&obstacles), ..draft });
            }
            Ok(_) | Err(None) => {}
            Err(Some(rule)) => obstacles[rule] += 1,
        }
        // A format whose least inputs are large must not be tried for minutes.
        made += random.sizes.most_made;
        if made > 2 * effort.most_bytes || interrupt::requested() {
            break;
        }
    }
    Err(commonest(&obstacles))
}

fn commonest(obstacles: &[usize]) -> Option<usize> {
    (0..obstacles.len()).filter(|&rule| obstacles[rule] > 0).max_by_key(|&rule| obstacles[rule])
}

fn mood(choices: &mut Choices<'_>, aim: Aim<'_>) -> Option<Draw> {
    let spread = choices.pick(&[0, 0, 0, 1, 3, 100]);
    match choices.below(20) {
        _ if !aim.constants.is_empty() && choices.chance(1, 2) => Some(Draw::Special),
        0..=3 => Some(Draw::Tiny(choices.pick(&[1, 2, 3, 5, 9, 20]))),
        4..=6 if aim.size == Size::Small => Some(Draw::Tiny(choices.pick(&[2, 3, 5, 9]))),
        4..=8 => Some(Draw::High(spread)),
        9 => Some(Draw::Low(spread)),
        10 | 11 => Some(Draw::Uniform),
        12 => Some(Draw::Echo(spread)),
        _ => None,
    }
}

impl<'a, 'b> Random<'a, 'b> {
    pub fn new(
        model: &Model,
        sizes: Sizes,
        choices: &'a mut Choices<'b>,
        aim: Aim<'a>,
        mood: Option<Draw>,
    ) -> Self {
        Self {
            sizes,
            alphabet: Alphabet::any(choices),
            choices,
            aim,
            mood,
            styles: model.vars.iter().map(|_| Style::default()).collect(),
            rows: vec![Rows::default(); model.blocks.len()],
            earlier: Vec::new(),
            earlier_word: None,
            follower: None,
        }
    }

    /// A range in units of a variable's last decimal place.
    pub fn units(&self, model: &Model, var: Var, range: &Interval) -> Interval {
        let range = match &self.follower {
            Some(follower) => {
                follower.narrowed(model, var, range.clone()).in_units(self.styles[var].places)
            }
            None => range.in_units(self.styles[var].places),
        };
        if self.aim.size > Size::Medium || matches!((&range.low, &range.high), (Int(_), Int(_))) {
            return range;
        }
        let reach = Int(1).shifted(SMALL_DIGITS + self.styles[var].places as i64);
        let short = Interval { low: -&reach, high: reach }.intersect(range.clone());
        if short.is_empty() { range } else { short }
    }

    fn number(&mut self, draft: &mut Draft<'_>, var: Var, range: Interval) -> Option<Number> {
        let (info, style) = (&draft.state.model.vars[var], &self.styles[var]);
        let (rows, row) = (&self.rows[info.block], draft.state.rows[info.block]);
        let planned = style.plan.as_ref().and_then(|it| it.value(row));
        if let (Some(number), true) =
            (planned, style.plan.as_ref().is_some_and(|it| it.is_binding(rows.tries)))
        {
            return (range.contains(number)
                && draft.objection(var, &Value::Number(number.clone())).is_none())
            .then(|| number.clone());
        }
        let repeated = rows.original.and_then(|it| draft.state.table.values[var][it].number());
        let wish = match repeated.or(planned).filter(|_| rows.tries == 0) {
            Some(number) => range.nearest(number.clone()),
            None if info.is_size => self.size(draft, var, &range),
            None => match self.follower.as_ref().filter(|it| it.has_amount(var)) {
                Some(follower) => {
                    let range = follower.narrowed(draft.state.model, var, range.clone());
                    self.amount(draft, var, &range)
                }
                None => self.draw(draft.state.model, var, &range, rows.tries > 1),
            },
        };
        let Some(objection) = draft.objection(var, &Value::Number(wish.clone())) else {
            return Some(wish);
        };
        repair::number(draft, var, wish, objection, range, self.choices)
    }

    #[inline]
    fn draw(&mut self, model: &Model, var: Var, range: &Interval, is_stuck: bool) -> Number {
        let (units, style) = (self.units(model, var, range), &self.styles[var]);
        if units.is_empty() {
            return range.low.clone();
        }
        let draw = style.draw.as_ref().filter(|_| !is_stuck).unwrap_or(&Draw::Uniform);
        draw.draw(
            self.choices,
            &units,
            Known { constants: self.aim.constants, earlier: &self.earlier },
        )
        .shifted(-(style.places as i64))
    }

    /// Whether the draft was only made to learn a recipe's sizes, and has shown them all.
    fn has_found_peaks(&self) -> bool {
        self.follower.as_ref().is_some_and(|it| it.has_found_peaks())
    }

    pub fn remember(&mut self, number: &Number, row: usize) {
        if self.earlier.len() < REMEMBERED {
            self.earlier.push(number.floor());
        } else {
            self.earlier[row % REMEMBERED] = number.floor();
        }
    }
}

impl Chooser for Random<'_, '_> {
    const TRIES: usize = 40;

    fn begin_group(&mut self, draft: &mut Draft<'_>, block: Block) {
        draft.state.shares_sums = self.sizes.is_even;
        draft.state.branch = Some(self.choices.draw(u64::MAX) as usize);
        self.sizes.begin_group(self.choices, &mut draft.state, block);
        if !self.has_found_peaks() {
            self.plan_group(draft, block);
        }
    }

    #[inline]
    fn begin_row(&mut self, draft: &mut Draft<'_>, block: Block, tries: usize) {
        let rows = &mut self.rows[block];
        (rows.begun, rows.tries, rows.original) = (rows.begun + 1, tries, None);
        if tries > 0 {
            self.replan_row(draft, block);
        } else if rows.repeats > 0
            && let (position @ 1.., _) = draft.state.position(block)
            && self.choices.chance(rows.repeats, 8)
        {
            rows.original = Some(draft.state.rows[block] - scattered(self.choices, position));
        }
    }

    fn line(&mut self, draft: &mut Draft<'_>, choice: Var, lines: usize) -> usize {
        let block = draft.state.model.vars[choice].block;
        let (rows, weights) = (&self.rows[block], &mut self.styles[choice].weights);
        if let Some(number) =
            rows.original.and_then(|it| draft.state.table.values[choice][it].number())
        {
            return number.count();
        } else if rows.tries > 0 {
            return self.choices.below(lines);
        } else if self.follower.is_some() {
            return self.followed_line(draft, choice, lines);
        }
        // Halfway through, the mix may change: first all updates, and then all questions.
        let (position, count) = draft.state.position(block);
        if weights.is_empty() || (position == count / 2 && self.choices.chance(1, 3)) {
            *weights = match (self.choices.below(4), self.choices.below(lines)) {
                (0, only) => (0..lines).map(|it| usize::from(it == only)).collect(),
                (1, most) => (0..lines).map(|it| if it == most { 8 * lines } else { 1 }).collect(),
                _ => vec![1; lines],
            };
        }
        let mut left = self.choices.below(weights.iter().sum());
        weights
            .iter()
            .take_while(|&&it| left.checked_sub(it).map(|rest| left = rest).is_some())
            .count()
    }

    fn columns(
        &mut self,
        draft: &Draft<'_>,
        block: Block,
        rows: usize,
    ) -> Option<Vec<Vec<Number>>> {
        self.sizes.most_made = self.sizes.most_made.max(draft.text.len() + 2 * rows);
        if self.has_found_peaks() { None } else { self.whole_columns(draft, block, rows) }
    }

    #[inline]
    fn value(&mut self, draft: &mut Draft<'_>, var: Var, range: Interval) -> Option<Value> {
        self.sizes.most_made = self.sizes.most_made.max(draft.text.len());
        if self.has_found_peaks() {
            return None;
        } else if draft.state.model.vars[var].is_text {
            let word = self.word(draft, var, range)?;
            self.earlier_word = Some(word.clone());
            return Some(word);
        }
        let number = self.number(draft, var, range)?;
        self.remember(&number, draft.text.len());
        if !draft.state.model.vars[var].varying.is_empty() {
            draft.state.branch = Some(self.choices.draw(u64::MAX) as usize);
        }
        Some(Value::Number(number))
    }
}
