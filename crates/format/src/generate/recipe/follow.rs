//! Has the random chooser follow a recipe. What that leaves open, and what a rule forbids, is still left to chance.

use super::amounts::{AMOUNTS, Scaled, part_of};
use super::lists::{Column, ORDERS, VALUES};
use super::networks::{Edge, NETWORKS, order_rows};
use super::pairs::PAIRS;
use super::spellings::{GRIDS, SPELLINGS};
use super::traits::{KINDS, Kind, Partner, Traits, is_column, properties};
use crate::generate::numbers::{shuffle, uniform};
use crate::generate::random::{Random, Style};
use crate::generate::sizes::Sizes;
use crate::generate::words::Spelling;
use crate::generate::{Aim, Draft, repair};
use crate::interval::Interval;
use crate::model::{Block, Model, Role, Var};
use crate::number::Number::{self, Int};
use crate::syntax::{Comparison, Joint};
use foldhash::HashSet;
use twinfall_core::choice::{Choices, Size};

pub struct Follower {
    /// For each variable and kind of trait, the place of its option in that kind's table.
    picked: Vec<[Option<usize>; KINDS]>,
    partners: Vec<Option<Partner>>,
    /// The value of each size. All rows and tests have the same.
    pub amounts: Vec<Option<Number>>,
    part_of_values: f64,
    /// While peaks are sought, the variables that lack theirs.
    sought: Option<Vec<bool>>,
}

impl Follower {
    pub(super) fn new(traits: &Traits, picks: &[usize], scaled: Scaled) -> Self {
        let mut picked = vec![[None; KINDS]; traits.partners.len()];
        for (own, &pick) in traits.all.iter().zip(picks) {
            picked[own.var][own.kind as usize] = Some(own.options[pick].0);
        }
        let Scaled { amounts, part_of_values } = scaled;
        Self { picked, partners: traits.partners.clone(), amounts, part_of_values, sought: None }
    }

    pub(super) fn seeking_peaks(traits: &Traits, picks: &[usize]) -> Self {
        let scaled = Scaled { amounts: vec![None; traits.partners.len()], part_of_values: 1.0 };
        Self { sought: Some(traits.has_peak.clone()), ..Self::new(traits, picks, scaled) }
    }

    pub(super) fn chooser<'a, 'b>(
        &'a mut self,
        model: &Model,
        choices: &'a mut Choices<'b>,
        constants: &'a [i64],
    ) -> Random<'a, 'b> {
        let aim = Aim { size: Size::Max, index: 0, constants };
        let mut chooser = Random::new(model, Sizes::even(model), choices, aim, None);
        chooser.follower = Some(self);
        chooser
    }

    pub fn has_found_peaks(&self) -> bool {
        self.sought.as_ref().is_some_and(|it| !it.contains(&true))
    }

    pub fn has_amount(&self, var: Var) -> bool {
        self.picked[var][Kind::Amount as usize].is_some()
    }

    /// The part of a range that a value may use at this scale.
    pub fn narrowed(&self, model: &Model, var: Var, range: Interval) -> Interval {
        if self.part_of_values == 1.0 || model.vars[var].is_size || self.amounts[var].is_some() {
            return range;
        }
        let most = part_of(&model.vars[var].range.abs().high, self.part_of_values).max(Int(8));
        Interval { low: range.nearest(-&most), high: range.nearest(most) }
    }
}

fn numbers(column: &Column<'_>, values: impl IntoIterator<Item = i64>) -> Vec<Number> {
    values.into_iter().map(|it| Int(it.clamp(column.low, column.high))).collect()
}

/// Puts the least unused values in the place of those that come twice.
fn make_distinct(column: &Column<'_>, values: &mut Vec<i64>) {
    let mut seen = HashSet::default();
    values.retain(|&it| (column.low..=column.high).contains(&it) && seen.insert(it));
    let unused = (column.low..=column.high).filter(|it| !seen.contains(it));
    values.extend(unused.take(column.count - values.len()));
}

impl Random<'_, '_> {
    fn picked(&self, var: Var, kind: Kind) -> Option<usize> {
        self.follower.as_ref()?.picked[var][kind as usize]
    }

    fn pick(&self, var: Var, kind: Kind) -> usize {
        self.picked(var, kind).unwrap_or(0)
    }

    /// A size, a word's length or a number that stands alone.
    pub(in crate::generate) fn amount(
        &mut self,
        draft: &mut Draft<'_>,
        var: Var,
        range: &Interval,
    ) -> Number {
        let (info, places) = (&draft.state.model.vars[var], self.styles[var].places);
        let units = Some(range.in_units(places)).filter(|it| !it.is_empty());
        let Some(units) = units.filter(|_| self.picked(var, Kind::Amount).is_some()) else {
            return range.low.clone();
        };
        let known = self.follower.as_ref().and_then(|it| it.amounts[var].clone());
        let mut wish = match known {
            Some(known) => units.nearest(known),
            None => {
                let wish =
                    units.nearest(AMOUNTS[self.pick(var, Kind::Amount)].1(self.choices, &units));
                if info.is_size { self.fitted(draft, var, range, wish) } else { wish }
            }
        };
        if let Some(Follower { sought: Some(sought), amounts, .. }) = &mut self.follower
            && std::mem::take(&mut sought[var])
        {
            amounts[var] = Some(wish.clone());
        }
        if self.rows[info.block].tries > 1 {
            wish = uniform(self.choices, &Interval { low: units.low, high: wish });
        }
        wish.shifted(-(places as i64))
    }

    pub(in crate::generate) fn followed_style(&self, draft: &Draft<'_>, var: Var) -> Style {
        let info = &draft.state.model.vars[var];
        let spelling = info.is_text.then(|| {
            // A start and a goal lie far apart, though not in a frame.
            let rows = draft.state.position(info.block).1;
            let inset = usize::from(
                rows > 2 && repair::letter_rules(draft.state.model, var).next().is_some(),
            );
            let ends = [inset, rows - 1 - inset].into_iter().cycle();
            let counted = repair::counted_letters(draft, var).into_iter().zip(ends).collect();
            let (grid, spell) =
                (GRIDS[self.pick(var, Kind::Grid)].1, self.pick(var, Kind::Spelling));
            let spell = (spell > 0).then_some(SPELLINGS[spell].1);
            Spelling::of_recipe(
                draft,
                var,
                counted,
                grid,
                spell,
                self.pick(var, Kind::Alphabet) > 0,
            )
        });
        Style {
            places: if info.is_text { 0 } else { info.made_places() },
            spelling,
            ..Style::default()
        }
    }

    pub(in crate::generate) fn followed_line(
        &mut self,
        draft: &Draft<'_>,
        choice: Var,
        lines: usize,
    ) -> usize {
        let (position, count) = draft.state.position(draft.state.model.vars[choice].block);
        match self.pick(choice, Kind::Mix) {
            0 => self.choices.below(lines),
            1 => position % lines,
            mix if mix % 2 == 0 || 2 * position < count => mix / 2 - 1,
            mix => (mix / 2 + self.choices.below(lines.max(2) - 1)) % lines,
        }
    }

    pub(in crate::generate) fn follow_group(
        &mut self,
        draft: &mut Draft<'_>,
        block: Block,
        count: usize,
    ) {
        for &var in &draft.state.model.blocks[block].vars {
            if self.plan(var).is_none() {
                let partner = self.follower.as_ref().and_then(|it| it.partners[var]);
                match (partner, self.pick(var, Kind::Pair)) {
                    (Some(partner), pick) if pick >= PAIRS.len() => {
                        self.follow_network(draft, var, partner, count)
                    }
                    (Some(partner), 1..) => self.follow_pair(draft, [var, partner.var], count),
                    _ => self.follow_column(draft, var, count),
                };
            }
        }
    }

    fn column(&self, draft: &mut Draft<'_>, var: Var, count: usize) -> Option<Column<'static>> {
        let range = draft.state.steady_range(var).0;
        Column::new(count, &self.units(draft.state.model, var, &range))
    }

    fn follow_column(&mut self, draft: &mut Draft<'_>, var: Var, count: usize) -> Option<()> {
        let (model, own) =
            (draft.state.model, properties(draft.state.model, var).filter(|it| it.vars.len() == 1));
        let (pick, order) = (self.picked(var, Kind::Values)?, self.pick(var, Kind::Order));
        let (grid, has_property) =
            (GRIDS[self.pick(var, Kind::Grid)].1, own.clone().next().is_some());
        // A plain value is drawn from what the rules leave open in its row.
        if pick + order == 0 && grid.is_none() && !has_property {
            return None;
        }
        let column = self.column(draft, var, count)?;
        let before = (0..var).rev().find(|&it| {
            is_column(model, it) && model.vars[it].role == Role::Word && !model.vars[it].is_text
        });
        let earlier = before
            .iter()
            .flat_map(|&it| draft.state.table.values[it].iter().rev().take(count).rev());
        let earlier = Vec::from_iter(earlier.filter_map(|it| it.number()?.int()));
        let column = Column { earlier: &earlier, constants: self.aim.constants, ..column };
        let mut values = match grid {
            Some(grid) => {
                let (row, flip) = (
                    draft.state.position(model.block_of(var).parent),
                    self.pick(var, Kind::Alphabet),
                );
                (0..count)
                    .map(|at| [column.low.max(0), column.high][grid.cell(row, (at, count)) ^ flip])
                    .collect()
            }
            None => VALUES[pick].1(self.choices, &column),
        };
        let is_lax =
            |joint| matches!(joint, Joint::Ordered(Comparison::AtMost | Comparison::AtLeast));
        if own.clone().any(|it| !is_lax(it.joint)) {
            make_distinct(&column, &mut values);
            if pick == 0 {
                shuffle(self.choices, &mut values);
            }
        }
        let sorting = own
            .clone()
            .find_map(|it| if let Joint::Ordered(it) = it.joint { Some(it) } else { None });
        if order > 0 || sorting.is_some() {
            values.sort_unstable();
            ORDERS[order].1(self.choices, &mut values);
        }
        if sorting.is_some_and(|it| !it.is_rising()) {
            values.reverse();
        }
        self.set_plans(draft, &[var], vec![numbers(&column, values)], model.block_of(var).parent);
        if has_property {
            self.bind_plans(&[var], sorting.is_none(), false);
        }
        Some(())
    }

    fn follow_pair(&mut self, draft: &mut Draft<'_>, vars: [Var; 2], count: usize) -> Option<()> {
        let columns = [self.column(draft, vars[0], count)?, self.column(draft, vars[1], count)?];
        let (pair, order) =
            (PAIRS[self.pick(vars[0], Kind::Pair)].1, self.pick(vars[0], Kind::RowOrder));
        let mut rows = Vec::from_iter((0..count).map(|at| pair(self.choices, &columns, at)));
        order_rows(self.choices, &mut rows, order);
        let planned = [0, 1].map(|side| numbers(&columns[side], rows.iter().map(|it| it[side])));
        self.set_plans(draft, &vars, planned.into(), draft.state.model.block_of(vars[0]).parent);
        Some(())
    }

    fn follow_network(
        &mut self,
        draft: &mut Draft<'_>,
        var: Var,
        partner: Partner,
        count: usize,
    ) -> Option<()> {
        let (model, vars) = (draft.state.model, [var, partner.var]);
        let (property, parent) =
            (partner.property.map(|it| &model.properties[it]), model.block_of(var).parent);
        let vertices = match property {
            Some(property) => {
                let [low, high] = property
                    .bounds
                    .as_ref()
                    .filter(|_| draft.state.meets(property.condition.as_ref()))?;
                Interval {
                    low: draft.state.interval(low).low,
                    high: draft.state.interval(high).high,
                }
            }
            None => draft.state.steady_range(var).0.hull(draft.state.steady_range(partner.var).0),
        };
        let (vertices, network) =
            (Column::new(count, &vertices)?, &NETWORKS[self.pick(var, Kind::Pair) - PAIRS.len()]);
        let all = usize::try_from(vertices.high - vertices.low + 1).ok()?;
        let has_parents = model.vars[partner.var].role == Role::Counter;
        let picks = [Kind::Labels, Kind::Direction]
            .map(|it| if has_parents { 0 } else { self.pick(var, it) });
        let (mut edges, order) = (
            network.make(self.choices, all, count, partner.needs, picks),
            self.pick(var, Kind::RowOrder),
        );
        let end = |edges: &[Edge], side: usize| {
            numbers(&vertices, edges.iter().map(|it| vertices.low + it.ends[side] as i64))
        };
        if has_parents {
            edges.sort_by_key(|it| it.ends[1]);
            self.set_plans(draft, &vars, vec![end(&edges, 0), end(&edges, 1)], parent);
            self.bind_plans(&vars, false, false);
            return Some(());
        }
        order_rows(self.choices, &mut edges, order);
        self.set_plans(
            draft,
            &vars,
            vec![end(&edges, 0), end(&edges, 1)],
            property.map_or(parent, |it| it.within),
        );
        if property.is_some() {
            self.bind_plans(&vars, true, true);
        }
        let is_plain =
            |&it: &Var| self.picked(it, Kind::Values) == Some(0) && self.pick(it, Kind::Order) == 0;
        let mut later = model.block_of(var).vars.iter().copied().filter(|&it| it > partner.var);
        let weight = later.find(is_plain).filter(|_| network.has_weights)?;
        let column = self.column(draft, weight, count)?;
        let weights = edges.iter().map(|it| i64::try_from(it.weight).unwrap_or(i64::MAX));
        self.set_plans(draft, &[weight], vec![numbers(&column, weights)], parent);
        Some(())
    }
}
