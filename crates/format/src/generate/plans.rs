//! Plans a group's numbers ahead, where they must have a property or are to have a shape.

use super::graphs::{self, Needs};
use super::grids::Grid;
use super::numbers::{Draw, Known, shuffle};
use super::random::{Random, Style};
use super::{Draft, INPUT_CAP, lists, points};
use crate::interval::Interval;
use crate::model::{Property, ROOT, Role, Scope, Slot, members};
use crate::number::Number;
use crate::syntax::{Comparison, Joint};
use twinfall_core::choice::{Choices, ChoicesExt};

/// A row that fails more often than this gives up its planned values.
const BOUND_TRIES: usize = 12;

/// Values for a slot, from one row on. There may be some to spare.
pub struct Plan {
    first_row: usize,
    values: Vec<Number>,
    /// It lasts while this scope is at the row that was begun with this number.
    owner: (Scope, u64),
    /// A property needs these values, in any order. A row that cannot have its own takes another's.
    is_a_set: bool,
    /// The other end, if these are the first ends of edges.
    other_end: Option<Slot>,
}

impl Plan {
    #[inline]
    pub fn value(&self, row: usize) -> Option<&Number> {
        self.values.get(row.wrapping_sub(self.first_row))
    }

    pub fn is_binding(&self, tries: usize) -> bool {
        self.is_a_set && tries < BOUND_TRIES
    }
}

type Columns = Vec<Vec<Number>>;

fn columns<const N: usize>(rows: impl IntoIterator<Item = [Number; N]>) -> Columns {
    let mut columns = vec![Vec::new(); N];
    rows.into_iter().for_each(|row| columns.iter_mut().zip(row).for_each(|(column, it)| column.push(it)));
    columns
}

fn edges(choices: &mut Choices<'_>, count: usize, vertices: &Interval, needs: Needs) -> Option<Columns> {
    let all = Some(vertices.count()).filter(|&it| it > 0)?;
    let used = all.min(if needs.is_connected { count + 1 } else { choices.pick(&[count + 1, 2 * count + 2]) });
    let (edges, labels) = (graphs::graph(choices, used, count, needs), graphs::labels(choices, used, all));
    Some(columns(edges.into_iter().map(|(a, b)| [a, b].map(|it| &vertices.low + &labels[it].into()))))
}

impl Random<'_, '_> {
    fn has_plan(&self, slot: Slot) -> bool {
        self.styles[slot].plan.as_ref().is_some_and(|it| self.rows[it.owner.0].begun == it.owner.1)
    }

    /// `columns` are in units of each slot's last decimal place.
    fn set_plans(&mut self, draft: &Draft<'_>, slots: &[Slot], columns: Columns, within: Scope, is_a_set: bool) {
        for (&slot, mut values) in slots.iter().zip(columns) {
            let places = self.styles[slot].places as i64;
            values.iter_mut().filter(|_| places > 0).for_each(|it| *it = it.shifted(-places));
            let (first_row, owner) = (draft.state.table.values[slot].len(), (within, self.rows[within].begun));
            self.styles[slot].plan = Some(Plan { first_row, values, owner, is_a_set, other_end: None });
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
        }
        for property in model.properties.iter().filter(|it| it.scope == scope && !it.slots.is_empty()) {
            let is_open = |&slot: &Slot| !self.has_plan(slot) && !model.slots[slot].is_text;
            if property.slots.iter().any(is_open) && draft.state.meets(property.condition.as_ref()) {
                self.plan_property(draft, property, count);
            }
        }
        if count == 1 || info.is_tests {
            return;
        }
        let is_free = |random: &Self, slot: Slot| {
            let own = &model.slots[slot];
            !random.has_plan(slot) && !own.is_text && !own.is_size && !random.units(slot, &draft.state.ranges[slot]).is_empty()
        };
        if info.slots.len() > 1 && !model.properties.iter().any(|it| it.scope == scope) {
            self.rows[scope].repeats = self.choices.pick(&[0, 0, 0, 0, 0, 2, 4, 8]);
        }
        for (at, &slot) in info.slots.iter().enumerate() {
            let next = info.slots.get(at + 1).copied().filter(|&it| is_free(self, it) && is_free(self, slot));
            if let Some(next) = next.filter(|_| self.choices.chance(1, 3)) {
                self.plan_pair(draft, [slot, next], count);
            }
            if is_free(self, slot) && (self.styles[slot].grid.is_some() || self.choices.chance(1, 2)) {
                self.plan_list(draft, slot, count);
            }
        }
    }

    fn choose_style(&mut self, draft: &Draft<'_>, slot: Slot) {
        let (info, range) = (&draft.state.model.slots[slot], &draft.state.ranges[slot]);
        let old = std::mem::take(&mut self.styles[slot]);
        if info.is_text {
            self.styles[slot].spelling = Some(self.spelling(draft, slot));
        } else if info.role == Role::Word && !info.is_size {
            let places = self.choices.pick(&[info.places.0, info.made_places(), (info.places.0 + 1).min(info.made_places())]);
            self.styles[slot].places = if range.in_units(places).count() < 2 { info.made_places() } else { places };
            // The rows of a matrix are mostly alike.
            let scope = draft.state.model.scope_of(slot);
            let is_later_row = scope.is_list && !draft.state.model.scopes[scope.parent].is_tests && draft.state.position(scope.parent).0 > 0;
            if is_later_row && old.draw.is_some() {
                self.styles[slot] = Style { plan: None, ..old };
                return;
            }
            let (units, known) = (self.units(slot, range), Known { constants: self.aim.constants, earlier: &self.earlier });
            // An id is no measure of anything, so a case of great or tiny values has ids of all kinds.
            let is_id = !info.steady.is_empty() || !info.varying.is_empty();
            let follows_mood = self.aim.index < 4 || self.choices.chance(if is_id { 1 } else { 7 }, 8);
            self.styles[slot].draw = match &self.mood {
                Some(mood) if follows_mood => Some(mood.clone()),
                _ if units.is_empty() || (is_id && self.choices.chance(1, 2)) => None,
                _ => Some(Draw::any(self.choices, &units, known)),
            };
            self.styles[slot].grid = (scope.is_list && scope.parent != ROOT && self.choices.chance(1, 4)).then(|| Grid::any(self.choices));
        }
    }

    /// Calls `make` with the slot's range and its way to draw a value.
    fn with_draw<T>(&mut self, slot: Slot, range: &Interval, make: impl FnOnce(&mut Choices<'_>, &mut lists::One<'_>) -> T) -> T {
        let (draw, known) = (self.styles[slot].draw.as_ref().unwrap_or(&Draw::Uniform), Known { constants: self.aim.constants, earlier: &self.earlier });
        make(self.choices, &mut |choices| draw.draw(choices, range, known))
    }

    fn plan_list(&mut self, draft: &Draft<'_>, slot: Slot, count: usize) {
        let (state, parent) = (&draft.state, draft.state.model.scope_of(slot).parent);
        let range = self.units(slot, &state.ranges[slot]);
        let earlier = &state.table.values[self.choices.below(slot + 1)];
        let list = if let Some(grid) = self.styles[slot].grid {
            let values = [range.nearest(Number::Int(0)), range.high.clone()];
            (0..count).map(|at| values[grid.cell(state.position(parent), (at, count))].clone()).collect()
        } else if earlier.len() >= count && self.choices.chance(1, 4) {
            let mut list: Vec<_> = earlier[earlier.len() - count..].iter().filter_map(|it| Some(it.number()?.floor())).collect();
            if self.choices.chance(1, 2) {
                lists::arrange(self.choices, &mut list);
            }
            list
        } else {
            self.with_draw(slot, &range, |choices, one| lists::shaped(choices, count, &range, one))
        };
        self.set_plans(draft, &[slot], vec![list], parent, false);
    }

    /// Two numbers side by side may be an edge or a point, though no rule says so.
    fn plan_pair(&mut self, draft: &Draft<'_>, slots: [Slot; 2], count: usize) {
        let (model, ranges) = (draft.state.model, slots.map(|it| self.units(it, &draft.state.ranges[it])));
        let are_ids = slots.iter().all(|&it| !model.slots[it].steady.is_empty());
        let planned = match are_ids {
            true => edges(self.choices, count, &ranges[0].clone().hull(ranges[1].clone()), Needs::default()),
            false => points::points(self.choices, count, &ranges).map(columns),
        };
        self.set_plans(draft, &slots, planned.unwrap_or_default(), model.scope_of(slots[0]).parent, false);
    }

    fn plan_property(&mut self, draft: &mut Draft<'_>, property: &Property, mut count: usize) {
        let (model, state, slots) = (draft.state.model, &mut draft.state, &property.slots[..]);
        // All that is asked of the same names is planned at once.
        let is_same = |it: &&Property| it.slots.len() == slots.len() && it.slots.iter().all(|slot| slots.contains(slot));
        let joints: Vec<_> = model.properties.iter().filter(is_same).filter(|it| state.meets(it.condition.as_ref())).map(|it| it.joint).collect();
        let has = |joint| joints.contains(&joint);
        let bounds = model.properties.iter().filter(is_same).find_map(|it| it.bounds.as_ref());
        let bounds = bounds.map(|[low, high]| Interval { low: state.interval(low).low, high: state.interval(high).high });
        let mut ranges = Vec::new();
        for &slot in slots {
            let is_whole = property.forbids_repeats() || bounds.is_some() || property.joint.is_of_polygons();
            self.styles[slot].places = if is_whole { model.slots[slot].made_places() } else { self.styles[slot].places };
            // A list on a later line has not had its range worked out yet.
            ranges.push(self.units(slot, &state.steady_range(slot).0));
        }
        if ranges.iter().any(|it| it.is_empty() || !it.is_finite()) || slots.iter().any(|&it| model.slots[it].is_text) {
            return;
        }
        for between in members(model.scopes[property.scope].path & !model.scopes[property.within].path).filter(|&it| it != property.scope) {
            count = count.saturating_mul(state.position(between).1).min(INPUT_CAP / 4);
        }
        let order = joints.iter().find_map(|it| if let Joint::Ordered(comparison) = it { Some(*comparison) } else { None });
        let is_unique = joints.iter().any(|it| !matches!(it, Joint::Ordered(Comparison::AtMost | Comparison::AtLeast)));
        let is_graph = joints.iter().any(|it| it.is_of_graphs());
        let planned = match (slots, &bounds) {
            ([_, _], Some(vertices)) if is_graph && slots.iter().any(|&it| model.slots[it].role == Role::Counter) => {
                Some(parents(self.choices, vertices, slots, state))
            }
            ([_, _], Some(vertices)) if is_graph => {
                let is_simple = has(Joint::Simple);
                let (is_connected, is_forest) = (has(Joint::Tree) || has(Joint::Connected), has(Joint::Tree) || has(Joint::Forest));
                let is_directed_simple = has(Joint::DirectedSimple) || has(Joint::Distinct);
                edges(self.choices, count, vertices, Needs { is_connected, is_forest, is_acyclic: has(Joint::Acyclic), is_simple, is_directed_simple })
            }
            ([_, _], _) if joints.iter().any(|it| it.is_of_polygons()) => {
                points::polygon(self.choices, count.max(3), &[ranges[0].clone(), ranges[1].clone()], has(Joint::ConvexPolygon)).map(columns)
            }
            (&[slot], _) => {
                let range = &ranges[0];
                let mut list = self.with_draw(slot, range, |choices, one| if is_unique { lists::distinct(choices, count, range, one) } else { lists::shaped(choices, count, range, one) });
                let used = count.min(list.len());
                lists::arrange(self.choices, &mut list[..used]);
                Some(vec![list])
            }
            _ => self.tuples(slots, &ranges, count, is_unique),
        };
        let Some(mut planned) = planned else { return };
        if let Some(comparison) = order {
            let mut rows: Vec<_> = (0..count.min(planned[0].len())).collect();
            rows.sort_by(|&a, &b| planned.iter().map(|it| &it[a]).cmp(planned.iter().map(|it| &it[b])));
            if !comparison.is_rising() {
                rows.reverse();
            }
            planned = planned.iter().map(|column| rows.iter().map(|&it| column[it].clone()).collect()).collect();
        }
        let is_a_set = order.is_none() && !joints.iter().any(|it| it.is_of_polygons());
        self.set_plans(draft, slots, planned, property.within, is_a_set);
        if let (Some(plan), true) = (&mut self.styles[slots[0]].plan, is_graph) {
            plan.other_end = Some(slots[1]);
        }
    }

    /// All tuples of tight ranges in a random order. Wide ones need no plan to be distinct.
    fn tuples(&mut self, slots: &[Slot], ranges: &[Interval], count: usize, is_unique: bool) -> Option<Columns> {
        let all = ranges.iter().fold(1usize, |all, it| all.saturating_mul(it.count()));
        if !is_unique || all > 2 * lists::TIGHT * count {
            let column = |(&slot, range)| self.with_draw(slot, range, |choices, one| Vec::from_iter((0..count).map(|_| one(choices))));
            return (!is_unique).then(|| slots.iter().zip(ranges).map(column).collect());
        }
        let (mut numbers, mut stride) = (Vec::from_iter(0..all), 1);
        if self.choices.chance(3, 4) {
            shuffle(self.choices, &mut numbers);
        }
        let column = |range: &Interval| {
            let (own, size) = (stride, range.count());
            stride *= size;
            numbers.iter().map(|it| &range.low + &(it / own % size).into()).collect()
        };
        Some(ranges.iter().map(column).collect())
    }

    /// After a row has failed: turns its edge around, or exchanges its values with a later row's.
    pub(super) fn replan_row(&mut self, draft: &Draft<'_>, scope: Scope) {
        let (row, slots) = (draft.state.rows[scope], &draft.state.model.scopes[scope].slots);
        let (is_turn, later) = (self.rows[scope].tries % 2 == 1, self.choices.draw(u32::MAX.into()) as usize);
        for &slot in slots {
            let Some(plan) = self.styles[slot].plan.as_ref().filter(|it| it.is_a_set && it.value(row).is_some()) else { continue };
            let (at, other_end) = (row - plan.first_row, plan.other_end);
            let is_edge = slots.iter().any(|&it| self.styles[it].plan.as_ref().is_some_and(|it| it.other_end.is_some()));
            if !is_edge || !is_turn {
                self.styles[slot].plan.iter_mut().for_each(|Plan { values, .. }| {
                    let other = at + later % (values.len() - at);
                    values.swap(at, other);
                });
            } else if let Some(Ok([Style { plan: Some(a), .. }, Style { plan: Some(b), .. }])) = other_end.map(|it| self.styles.get_disjoint_mut([slot, it]))
                && let Some(other) = b.values.get_mut(at)
            {
                std::mem::swap(&mut a.values[at], other);
            }
        }
    }
}

/// For `(i, p) is tree` with a counter `i`: the parent of each vertex but the first, which is the root.
fn parents(choices: &mut Choices<'_>, vertices: &Interval, slots: &[Slot], state: &crate::state::State<'_>) -> Columns {
    let count = vertices.count().clamp(1, INPUT_CAP);
    let mut labels = Vec::from_iter(0..count);
    if slots.iter().all(|&it| state.model.slots[it].varying.is_empty()) && choices.chance(1, 2) {
        shuffle(choices, &mut labels[1..]);
    }
    let mut parents = vec![vertices.low.clone(); count - 1];
    graphs::tree(choices, count).into_iter().for_each(|(parent, child)| parents[labels[child] - 1] = &vertices.low + &labels[parent].into());
    vec![parents; 2]
}
