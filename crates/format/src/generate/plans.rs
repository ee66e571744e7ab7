//! Plans a group's numbers ahead, where they must have a property or are to have a shape.

use super::graphs::{self, Needs};
use super::grids::Grid;
use super::numbers::{Draw, Known};
use super::random::{Random, Style};
use super::{Draft, lists, points};
use crate::interval::Interval;
use crate::model::{Block, ROOT, Role, Var, members};
use crate::number::Number;
use crate::syntax::Comparison;
use std::ops::Range;
use twinfall_core::choice::{Choices, Size};

/// A row that fails more often than this gives up its planned values.
const BOUND_TRIES: usize = 12;
/// A list has only so many special numbers, and then repeats them, since a prime takes long to find.
const COSTLY_DRAWS: usize = 2000;

/// Values for a variable, from one row on. There may be some to spare.
pub struct Plan {
    first_row: usize,
    values: Vec<Number>,
    /// It lasts while this block is at the row that was begun with this number.
    owner: (Block, u64),
    /// A property needs these values.
    pub meets_property: bool,
    /// It needs them in any order, so a row that cannot have its own takes another's.
    pub is_a_set: bool,
    /// The other end, if these are the first ends of edges.
    pub other_end: Option<Var>,
}

impl Plan {
    #[inline]
    pub fn value(&self, row: usize) -> Option<&Number> {
        self.values.get(row.wrapping_sub(self.first_row))
    }

    /// Whether it starts at these rows, and has a value of the range for each.
    pub fn fills(&self, rows: Range<usize>, range: &Interval) -> bool {
        let values = self.values.get(..rows.len()).filter(|_| rows.start == self.first_row);
        values.is_some_and(|values| values.iter().all(|it| range.contains(it)))
    }

    pub fn is_binding(&self, tries: usize) -> bool {
        self.is_a_set && tries < BOUND_TRIES
    }
}

pub type Columns = Vec<Vec<Number>>;

pub fn columns<const N: usize>(rows: impl IntoIterator<Item = [Number; N]>) -> Columns {
    let rows = rows.into_iter();
    let mut columns = [(); N].map(|()| Vec::with_capacity(rows.size_hint().0));
    for row in rows {
        columns.iter_mut().zip(row).for_each(|(column, it)| column.push(it));
    }
    columns.into()
}

pub fn edges(
    choices: &mut Choices<'_>,
    count: usize,
    vertices: &Interval,
    needs: Needs,
) -> Option<Columns> {
    let all = Some(vertices.count()).filter(|&it| it > 0)?;
    let used = all.min(if needs.is_connected {
        count + 1
    } else {
        choices.pick(&[count + 1, 2 * count + 2])
    });
    let (edges, labels) =
        (graphs::graph(choices, used, count, needs), graphs::labels(choices, used, all));
    let id = |vertex: usize| &vertices.low + &labels[vertex].into();
    Some(vec![edges.iter().map(|it| id(it.0)).collect(), edges.iter().map(|it| id(it.1)).collect()])
}

impl Random<'_, '_> {
    pub(super) fn plan(&self, var: Var) -> Option<&Plan> {
        self.styles[var].plan.as_ref().filter(|it| self.rows[it.owner.0].begun == it.owner.1)
    }

    fn has_plan(&self, var: Var) -> bool {
        self.plan(var).is_some()
    }

    pub(super) fn take_plan(&mut self, var: Var, count: usize) -> Option<Vec<Number>> {
        self.plan(var)?;
        let mut values = self.styles[var].plan.take()?.values;
        values.truncate(count);
        Some(values)
    }

    /// `columns` are in units of each variable's last decimal place.
    pub fn set_plans(&mut self, draft: &Draft<'_>, vars: &[Var], columns: Columns, within: Block) {
        for (&var, mut values) in vars.iter().zip(columns) {
            let places = self.styles[var].places as i64;
            values.iter_mut().filter(|_| places > 0).for_each(|it| *it = it.shifted(-places));
            let (first_row, owner) =
                (draft.state.table.values[var].len(), (within, self.rows[within].begun));
            self.styles[var].plan = Some(Plan {
                first_row,
                values,
                owner,
                meets_property: false,
                is_a_set: false,
                other_end: None,
            });
        }
    }

    pub(super) fn plan_group(&mut self, draft: &mut Draft<'_>, block: Block) {
        let (model, count) = (draft.state.model, draft.state.position(block).1);
        let info = &model.blocks[block];
        for var in members(info.own).filter(|_| count > 0) {
            if !self.has_plan(var) || block == ROOT {
                self.choose_style(draft, var);
            }
        }
        self.rows[block].repeats = 0;
        if block == ROOT || count == 0 {
            return;
        } else if self.follower.is_some() {
            self.follow_group(draft, block, count);
        }
        for property in
            model.properties.iter().filter(|it| it.block == block && !it.vars.is_empty())
        {
            let is_open = |&var: &Var| !self.has_plan(var) && !model.vars[var].is_text;
            if property.vars.iter().any(is_open) && draft.state.meets(property.condition.as_ref()) {
                self.plan_property(draft, property, count);
            }
        }
        if count == 1 || info.is_tests || self.follower.is_some() {
            return;
        }
        if self.choices.chance(if self.aim.size > Size::Medium { 3 } else { 1 }, 8)
            && self.plan_spans(draft, block)
        {
            return;
        }
        let is_free = |random: &Self, var: Var| {
            let own = &model.vars[var];
            !random.has_plan(var)
                && !own.is_text
                && !own.is_size
                && !random.units(draft.state.model, var, &draft.state.ranges[var]).is_empty()
        };
        if info.vars.len() > 1 && !model.properties.iter().any(|it| it.block == block) {
            self.rows[block].repeats = self.choices.pick(&[0, 0, 0, 0, 0, 2, 4, 8]);
        }
        for (at, &var) in info.vars.iter().enumerate() {
            let next = info
                .vars
                .get(at + 1)
                .copied()
                .filter(|&it| is_free(self, it) && is_free(self, var));
            let own = &model.vars[var];
            let is_vertex = !own.steady.is_empty() && own.varying.is_empty();
            if let Some(next) = next.filter(|_| self.choices.chance(1 + usize::from(is_vertex), 3))
            {
                self.plan_pair(draft, [var, next], count);
            }
            if is_free(self, var) && (self.styles[var].grid.is_some() || self.choices.chance(1, 2))
            {
                self.plan_list(draft, var, count);
            }
        }
    }

    /// Makes every range `l <= r` of a row nearly whole. Returns whether the rows have one.
    fn plan_spans(&mut self, draft: &Draft<'_>, block: Block) -> bool {
        let (model, spread) = (draft.state.model, self.choices.pick(&[0, 1, 1, 9]));
        let mut has_span = false;
        for &end in &model.blocks[block].vars {
            let constraints = model.vars[end].varying.iter().map(|&it| &model.constraints[it]);
            for (comparison, bound) in constraints.filter_map(|it| it.as_bound_on(end)) {
                if let (Comparison::AtLeast | Comparison::Greater, Some(start)) =
                    (comparison, bound.var())
                    && model.blocks[block].vars.contains(&start)
                {
                    self.styles[start].draw = Some(Draw::Low(spread));
                    self.styles[end].draw = Some(Draw::High(spread));
                    has_span = true;
                }
            }
        }
        has_span
    }

    fn choose_style(&mut self, draft: &Draft<'_>, var: Var) {
        let (info, range) = (&draft.state.model.vars[var], &draft.state.ranges[var]);
        let old = std::mem::take(&mut self.styles[var]);
        if self.follower.is_some() {
            self.styles[var] = self.followed_style(draft, var);
        } else if info.is_text {
            self.styles[var].spelling = Some(self.spelling(draft, var));
        } else if info.role == Role::Word && !info.is_size {
            let places = self.choices.pick(&[
                info.places.0,
                info.made_places(),
                (info.places.0 + 1).min(info.made_places()),
            ]);
            self.styles[var].places =
                if range.in_units(places).count() < 2 { info.made_places() } else { places };
            // The rows of a matrix are mostly alike.
            let block = draft.state.model.block_of(var);
            let is_later_row = block.is_list
                && !draft.state.model.blocks[block.parent].is_tests
                && draft.state.position(block.parent).0 > 0;
            if is_later_row && old.draw.is_some() {
                self.styles[var] = Style { plan: None, ..old };
                return;
            }
            let (units, known) = (
                self.units(draft.state.model, var, range),
                Known { constants: self.aim.constants, earlier: &self.earlier },
            );
            // An id is no measure of anything, so a case of great or tiny values has ids of all kinds.
            let is_id = !info.steady.is_empty() || !info.varying.is_empty();
            let follows_mood =
                self.aim.index < 4 || self.choices.chance(if is_id { 1 } else { 7 }, 8);
            self.styles[var].draw = match &self.mood {
                Some(mood) if follows_mood => Some(mood.clone()),
                _ if units.is_empty() || (is_id && self.choices.chance(1, 2)) => None,
                _ => Some(Draw::any(self.choices, &units, known)),
            };
            self.styles[var].grid =
                (block.is_list && block.parent != ROOT && self.choices.chance(1, 4))
                    .then(|| Grid::any(self.choices));
        }
    }

    /// Calls `make` with the variable's range and its way to draw a value.
    pub(super) fn with_draw<T>(
        &mut self,
        var: Var,
        range: &Interval,
        make: impl FnOnce(&mut Choices<'_>, &mut lists::One<'_>) -> T,
    ) -> T {
        let (draw, known) = (
            self.styles[var].draw.as_ref().unwrap_or(&Draw::Uniform),
            Known { constants: self.aim.constants, earlier: &self.earlier },
        );
        let (is_costly, mut pool) = (matches!(draw, Draw::Special | Draw::Mixed), Vec::new());
        make(self.choices, &mut |choices| {
            if pool.len() == COSTLY_DRAWS {
                return choices.pick(&pool);
            }
            let number = draw.draw(choices, range, known);
            pool.extend(is_costly.then(|| number.clone()));
            number
        })
    }

    fn plan_list(&mut self, draft: &Draft<'_>, var: Var, count: usize) {
        let (state, parent) = (&draft.state, draft.state.model.block_of(var).parent);
        let range = self.units(draft.state.model, var, &state.ranges[var]);
        let earlier = &state.table.values[self.choices.below(var + 1)];
        let list = if let Some(grid) = self.styles[var].grid {
            let values = [range.nearest(Number::Int(0)), range.high.clone()];
            (0..count)
                .map(|at| values[grid.cell(state.position(parent), (at, count))].clone())
                .collect()
        } else if earlier.len() >= count && self.choices.chance(1, 4) {
            let mut list: Vec<_> = earlier[earlier.len() - count..]
                .iter()
                .filter_map(|it| Some(it.number()?.floor()))
                .collect();
            if self.choices.chance(1, 2) {
                lists::arrange(self.choices, &mut list);
            }
            list
        } else {
            self.with_draw(var, &range, |choices, one| lists::shaped(choices, count, &range, one))
        };
        self.set_plans(draft, &[var], vec![list], parent);
    }

    /// Two numbers side by side may be an edge or a point, though no rule says so.
    fn plan_pair(&mut self, draft: &Draft<'_>, vars: [Var; 2], count: usize) {
        let (model, ranges) = (
            draft.state.model,
            vars.map(|it| self.units(draft.state.model, it, &draft.state.ranges[it])),
        );
        let are_ids = vars.iter().all(|&it| !model.vars[it].steady.is_empty());
        let planned = match are_ids {
            true => edges(
                self.choices,
                count,
                &ranges[0].clone().hull(ranges[1].clone()),
                Needs::default(),
            ),
            false => points::points(self.choices, count, &ranges).map(columns),
        };
        self.set_plans(draft, &vars, planned.unwrap_or_default(), model.block_of(vars[0]).parent);
    }

    /// After a row has failed: turns its edge around, or exchanges its values with a later row's.
    pub(super) fn replan_row(&mut self, draft: &Draft<'_>, block: Block) {
        let (row, vars) = (draft.state.rows[block], &draft.state.model.blocks[block].vars);
        let (is_turn, later) =
            (self.rows[block].tries % 2 == 1, self.choices.draw(u32::MAX.into()) as usize);
        for &var in vars {
            let Some(plan) =
                self.styles[var].plan.as_ref().filter(|it| it.is_a_set && it.value(row).is_some())
            else {
                continue;
            };
            let (at, other_end) = (row - plan.first_row, plan.other_end);
            let is_edge = vars
                .iter()
                .any(|&it| self.styles[it].plan.as_ref().is_some_and(|it| it.other_end.is_some()));
            if !is_edge || !is_turn {
                self.styles[var].plan.iter_mut().for_each(|Plan { values, .. }| {
                    let other = at + later % (values.len() - at);
                    values.swap(at, other);
                });
            } else if let Some(Ok([Style { plan: Some(a), .. }, Style { plan: Some(b), .. }])) =
                other_end.map(|it| self.styles.get_disjoint_mut([var, it]))
                && let Some(other) = b.values.get_mut(at)
            {
                std::mem::swap(&mut a.values[at], other);
            }
        }
    }
}
