//! Plans the numbers that must have a property together, such as a tree's edges.

use super::graphs::{self, Needs};
use super::numbers::shuffle;
use super::plans::{Columns, columns, edges};
use super::random::Random;
use super::{Draft, INPUT_CAP, lists, points};
use crate::interval::Interval;
use crate::model::{Property, Role, Slot, members};
use crate::syntax::{Comparison, Joint};
use twinfall_core::choice::Choices;

impl Random<'_, '_> {
    pub(super) fn plan_property(
        &mut self,
        draft: &mut Draft<'_>,
        property: &Property,
        mut count: usize,
    ) {
        let (model, state, slots) = (draft.state.model, &mut draft.state, &property.slots[..]);
        // All that is asked of the same names is planned at once.
        let is_same = |it: &&Property| {
            it.slots.len() == slots.len() && it.slots.iter().all(|slot| slots.contains(slot))
        };
        let joints: Vec<_> = model
            .properties
            .iter()
            .filter(is_same)
            .filter(|it| state.meets(it.condition.as_ref()))
            .map(|it| it.joint)
            .collect();
        let has = |joint| joints.contains(&joint);
        let bounds = model.properties.iter().filter(is_same).find_map(|it| it.bounds.as_ref());
        let bounds = bounds.map(|[low, high]| Interval {
            low: state.interval(low).low,
            high: state.interval(high).high,
        });
        let mut ranges = Vec::new();
        for &slot in slots {
            let is_whole =
                property.forbids_repeats() || bounds.is_some() || property.joint.is_of_polygons();
            self.styles[slot].places =
                if is_whole { model.slots[slot].made_places() } else { self.styles[slot].places };
            // A list on a later line has not had its range worked out yet.
            ranges.push(self.units(model, slot, &state.steady_range(slot).0));
        }
        if ranges.iter().any(|it| it.is_empty() || !it.is_finite())
            || slots.iter().any(|&it| model.slots[it].is_text)
        {
            return;
        }
        for between in
            members(model.scopes[property.scope].path & !model.scopes[property.within].path)
                .filter(|&it| it != property.scope)
        {
            count = count.saturating_mul(state.position(between).1).min(INPUT_CAP / 4);
        }
        let order = joints.iter().find_map(|it| {
            if let Joint::Ordered(comparison) = it { Some(*comparison) } else { None }
        });
        let is_unique = joints
            .iter()
            .any(|it| !matches!(it, Joint::Ordered(Comparison::AtMost | Comparison::AtLeast)));
        let is_graph = joints.iter().any(|it| it.is_of_graphs());
        let planned = match (slots, &bounds) {
            ([_, _], Some(vertices))
                if is_graph && slots.iter().any(|&it| model.slots[it].role == Role::Counter) =>
            {
                Some(parents(self.choices, vertices, slots, state))
            }
            ([_, _], Some(vertices)) if is_graph => {
                edges(self.choices, count, vertices, Needs::of(has))
            }
            ([_, _], _) if joints.iter().any(|it| it.is_of_polygons()) => points::polygon(
                self.choices,
                count.max(3),
                &[ranges[0].clone(), ranges[1].clone()],
                has(Joint::ConvexPolygon),
            )
            .map(columns),
            (&[slot], _) => {
                let range = &ranges[0];
                let mut list = self.with_draw(slot, range, |choices, one| {
                    if is_unique {
                        lists::distinct(choices, count, range, one)
                    } else {
                        lists::shaped(choices, count, range, one)
                    }
                });
                let used = count.min(list.len());
                lists::arrange(self.choices, &mut list[..used]);
                Some(vec![list])
            }
            _ => self.tuples(slots, &ranges, count, is_unique),
        };
        let Some(mut planned) = planned else { return };
        if let Some(comparison) = order {
            let mut rows: Vec<_> = (0..count.min(planned[0].len())).collect();
            rows.sort_by(|&a, &b| {
                planned.iter().map(|it| &it[a]).cmp(planned.iter().map(|it| &it[b]))
            });
            if !comparison.is_rising() {
                rows.reverse();
            }
            planned = planned
                .iter()
                .map(|column| rows.iter().map(|&it| column[it].clone()).collect())
                .collect();
        }
        let is_a_set = order.is_none() && !joints.iter().any(|it| it.is_of_polygons());
        self.set_plans(draft, slots, planned, property.within);
        self.bind_plans(slots, is_a_set, is_graph);
    }

    /// Says of the plans that were just set that a property needs them.
    pub(super) fn bind_plans(&mut self, slots: &[Slot], is_a_set: bool, is_graph: bool) {
        for &slot in slots {
            if let Some(plan) = &mut self.styles[slot].plan {
                (plan.meets_property, plan.is_a_set) = (true, is_a_set);
                plan.other_end = (is_graph && slot == slots[0]).then(|| slots[1]);
            }
        }
    }

    /// All tuples of tight ranges in a random order. Wide ones need no plan to be distinct.
    fn tuples(
        &mut self,
        slots: &[Slot],
        ranges: &[Interval],
        count: usize,
        is_unique: bool,
    ) -> Option<Columns> {
        let all = ranges.iter().fold(1usize, |all, it| all.saturating_mul(it.count()));
        if !is_unique || all > 2 * lists::TIGHT * count {
            let column = |(&slot, range)| {
                self.with_draw(slot, range, |choices, one| {
                    Vec::from_iter((0..count).map(|_| one(choices)))
                })
            };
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
}

/// For `(i, p) is tree` with a counter `i`: the parent of each vertex but the first, which is the root.
fn parents(
    choices: &mut Choices<'_>,
    vertices: &Interval,
    slots: &[Slot],
    state: &crate::state::State<'_>,
) -> Columns {
    let count = vertices.count().clamp(1, INPUT_CAP);
    let mut labels = Vec::from_iter(0..count);
    if slots.iter().all(|&it| state.model.slots[it].varying.is_empty()) && choices.chance(1, 2) {
        shuffle(choices, &mut labels[1..]);
    }
    let mut parents = vec![vertices.low.clone(); count - 1];
    graphs::tree(choices, count).into_iter().for_each(|(parent, child)| {
        parents[labels[child] - 1] = &vertices.low + &labels[parent].into()
    });
    vec![parents; 2]
}
