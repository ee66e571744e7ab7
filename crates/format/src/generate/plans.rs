//! Plans a group's numbers ahead, where they must have a property or are to have a shape.

use super::graphs::{self, Needs};
use super::grids::Grid;
use super::numbers::{Draw, Known};
use super::random::{Random, Style};
use super::{Draft, lists, points};
use crate::interval::Interval;
use crate::model::{ROOT, Role, Scope, Slot, members};
use crate::number::Number;
use crate::syntax::Comparison;
use std::ops::Range;
use twinfall_core::choice::{Choices, Size};

/// A row that fails more often than this gives up its planned values.
const BOUND_TRIES: usize = 12;
/// A list has only so many special numbers, and then repeats them, since a prime takes long to find.
const COSTLY_DRAWS: usize = 2000;

/// Values for a slot, from one row on. There may be some to spare.
pub struct Plan {
    first_row: usize,
    values: Vec<Number>,
    /// It lasts while this scope is at the row that was begun with this number.
    owner: (Scope, u64),
    /// A property needs these values.
    pub meets_property: bool,
    /// It needs them in any order, so a row that cannot have its own takes another's.
    pub is_a_set: bool,
    /// The other end, if these are the first ends of edges.
    pub other_end: Option<Slot>,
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
    pub(super) fn plan(&self, slot: Slot) -> Option<&Plan> {
        self.styles[slot].plan.as_ref().filter(|it| self.rows[it.owner.0].begun == it.owner.1)
    }

    fn has_plan(&self, slot: Slot) -> bool {
        self.plan(slot).is_some()
    }

    pub(super) fn take_plan(&mut self, slot: Slot, count: usize) -> Option<Vec<Number>> {
        self.plan(slot)?;
        let mut values = self.styles[slot].plan.take()?.values;
        values.truncate(count);
        Some(values)
    }

    /// `columns` are in units of each slot's last decimal place.
    pub fn set_plans(
        &mut self,
        draft: &Draft<'_>,
        slots: &[Slot],
        columns: Columns,
        within: Scope,
    ) {
        for (&slot, mut values) in slots.iter().zip(columns) {
            let places = self.styles[slot].places as i64;
            values.iter_mut().filter(|_| places > 0).for_each(|it| *it = it.shifted(-places));
            let (first_row, owner) =
                (draft.state.table.values[slot].len(), (within, self.rows[within].begun));
            self.styles[slot].plan = Some(Plan {
                first_row,
                values,
                owner,
                meets_property: false,
                is_a_set: false,
                other_end: None,
            });
        }
    }

    pub(super) fn plan_group(&mut self, draft: &mut Draft<'_>, scope: Scope) {
        let (model, count) = (draft.state.model, draft.state.position(scope).1);
        let info = &model.scopes[scope];
        for slot in members(info.own).filter(|_| count > 0) {
            if !self.has_plan(slot) || scope == ROOT {
                self.choose_style(draft, slot);
            }
        }
        self.rows[scope].repeats = 0;
        if scope == ROOT || count == 0 {
            return;
        } else if self.follower.is_some() {
            self.follow_group(draft, scope, count);
        }
        for property in
            model.properties.iter().filter(|it| it.scope == scope && !it.slots.is_empty())
        {
            let is_open = |&slot: &Slot| !self.has_plan(slot) && !model.slots[slot].is_text;
            if property.slots.iter().any(is_open) && draft.state.meets(property.condition.as_ref())
            {
                self.plan_property(draft, property, count);
            }
        }
        if count == 1 || info.is_tests || self.follower.is_some() {
            return;
        }
        if self.choices.chance(if self.aim.size > Size::Medium { 3 } else { 1 }, 8)
            && self.plan_spans(draft, scope)
        {
            return;
        }
        let is_free = |random: &Self, slot: Slot| {
            let own = &model.slots[slot];
            !random.has_plan(slot)
                && !own.is_text
                && !own.is_size
                && !random.units(draft.state.model, slot, &draft.state.ranges[slot]).is_empty()
        };
        if info.slots.len() > 1 && !model.properties.iter().any(|it| it.scope == scope) {
            self.rows[scope].repeats = self.choices.pick(&[0, 0, 0, 0, 0, 2, 4, 8]);
        }
        for (at, &slot) in info.slots.iter().enumerate() {
            let next = info
                .slots
                .get(at + 1)
                .copied()
                .filter(|&it| is_free(self, it) && is_free(self, slot));
            let own = &model.slots[slot];
            let is_vertex = !own.steady.is_empty() && own.varying.is_empty();
            if let Some(next) = next.filter(|_| self.choices.chance(1 + usize::from(is_vertex), 3))
            {
                self.plan_pair(draft, [slot, next], count);
            }
            if is_free(self, slot)
                && (self.styles[slot].grid.is_some() || self.choices.chance(1, 2))
            {
                self.plan_list(draft, slot, count);
            }
        }
    }

    /// Makes every range `l <= r` of a row nearly whole. Returns whether the rows have one.
    fn plan_spans(&mut self, draft: &Draft<'_>, scope: Scope) -> bool {
        let (model, spread) = (draft.state.model, self.choices.pick(&[0, 1, 1, 9]));
        let mut has_span = false;
        for &end in &model.scopes[scope].slots {
            let constraints = model.slots[end].varying.iter().map(|&it| &model.constraints[it]);
            for (comparison, bound) in constraints.filter_map(|it| it.as_bound_on(end)) {
                if let (Comparison::AtLeast | Comparison::Greater, Some(start)) =
                    (comparison, bound.slot())
                    && model.scopes[scope].slots.contains(&start)
                {
                    self.styles[start].draw = Some(Draw::Low(spread));
                    self.styles[end].draw = Some(Draw::High(spread));
                    has_span = true;
                }
            }
        }
        has_span
    }

    fn choose_style(&mut self, draft: &Draft<'_>, slot: Slot) {
        let (info, range) = (&draft.state.model.slots[slot], &draft.state.ranges[slot]);
        let old = std::mem::take(&mut self.styles[slot]);
        if self.follower.is_some() {
            self.styles[slot] = self.followed_style(draft, slot);
        } else if info.is_text {
            self.styles[slot].spelling = Some(self.spelling(draft, slot));
        } else if info.role == Role::Word && !info.is_size {
            let places = self.choices.pick(&[
                info.places.0,
                info.made_places(),
                (info.places.0 + 1).min(info.made_places()),
            ]);
            self.styles[slot].places =
                if range.in_units(places).count() < 2 { info.made_places() } else { places };
            // The rows of a matrix are mostly alike.
            let scope = draft.state.model.scope_of(slot);
            let is_later_row = scope.is_list
                && !draft.state.model.scopes[scope.parent].is_tests
                && draft.state.position(scope.parent).0 > 0;
            if is_later_row && old.draw.is_some() {
                self.styles[slot] = Style { plan: None, ..old };
                return;
            }
            let (units, known) = (
                self.units(draft.state.model, slot, range),
                Known { constants: self.aim.constants, earlier: &self.earlier },
            );
            // An id is no measure of anything, so a case of great or tiny values has ids of all kinds.
            let is_id = !info.steady.is_empty() || !info.varying.is_empty();
            let follows_mood =
                self.aim.index < 4 || self.choices.chance(if is_id { 1 } else { 7 }, 8);
            self.styles[slot].draw = match &self.mood {
                Some(mood) if follows_mood => Some(mood.clone()),
                _ if units.is_empty() || (is_id && self.choices.chance(1, 2)) => None,
                _ => Some(Draw::any(self.choices, &units, known)),
            };
            self.styles[slot].grid =
                (scope.is_list && scope.parent != ROOT && self.choices.chance(1, 4))
                    .then(|| Grid::any(self.choices));
        }
    }

    /// Calls `make` with the slot's range and its way to draw a value.
    pub(super) fn with_draw<T>(
        &mut self,
        slot: Slot,
        range: &Interval,
        make: impl FnOnce(&mut Choices<'_>, &mut lists::One<'_>) -> T,
    ) -> T {
        let (draw, known) = (
            self.styles[slot].draw.as_ref().unwrap_or(&Draw::Uniform),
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

    fn plan_list(&mut self, draft: &Draft<'_>, slot: Slot, count: usize) {
        let (state, parent) = (&draft.state, draft.state.model.scope_of(slot).parent);
        let range = self.units(draft.state.model, slot, &state.ranges[slot]);
        let earlier = &state.table.values[self.choices.below(slot + 1)];
        let list = if let Some(grid) = self.styles[slot].grid {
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
            self.with_draw(slot, &range, |choices, one| lists::shaped(choices, count, &range, one))
        };
        self.set_plans(draft, &[slot], vec![list], parent);
    }

    /// Two numbers side by side may be an edge or a point, though no rule says so.
    fn plan_pair(&mut self, draft: &Draft<'_>, slots: [Slot; 2], count: usize) {
        let (model, ranges) = (
            draft.state.model,
            slots.map(|it| self.units(draft.state.model, it, &draft.state.ranges[it])),
        );
        let are_ids = slots.iter().all(|&it| !model.slots[it].steady.is_empty());
        let planned = match are_ids {
            true => edges(
                self.choices,
                count,
                &ranges[0].clone().hull(ranges[1].clone()),
                Needs::default(),
            ),
            false => points::points(self.choices, count, &ranges).map(columns),
        };
        self.set_plans(draft, &slots, planned.unwrap_or_default(), model.scope_of(slots[0]).parent);
    }

    /// After a row has failed: turns its edge around, or exchanges its values with a later row's.
    pub(super) fn replan_row(&mut self, draft: &Draft<'_>, scope: Scope) {
        let (row, slots) = (draft.state.rows[scope], &draft.state.model.scopes[scope].slots);
        let (is_turn, later) =
            (self.rows[scope].tries % 2 == 1, self.choices.draw(u32::MAX.into()) as usize);
        for &slot in slots {
            let Some(plan) =
                self.styles[slot].plan.as_ref().filter(|it| it.is_a_set && it.value(row).is_some())
            else {
                continue;
            };
            let (at, other_end) = (row - plan.first_row, plan.other_end);
            let is_edge = slots
                .iter()
                .any(|&it| self.styles[it].plan.as_ref().is_some_and(|it| it.other_end.is_some()));
            if !is_edge || !is_turn {
                self.styles[slot].plan.iter_mut().for_each(|Plan { values, .. }| {
                    let other = at + later % (values.len() - at);
                    values.swap(at, other);
                });
            } else if let Some(Ok([Style { plan: Some(a), .. }, Style { plan: Some(b), .. }])) =
                other_end.map(|it| self.styles.get_disjoint_mut([slot, it]))
                && let Some(other) = b.values.get_mut(at)
            {
                std::mem::swap(&mut a.values[at], other);
            }
        }
    }
}
