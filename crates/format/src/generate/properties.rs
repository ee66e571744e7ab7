//! Plans the numbers that must have a property together, such as a tree's edges.

use super::graphs::{self, Needs};
use super::numbers::shuffle;
use super::plans::{Columns, columns, edges};
use super::random::Random;
use super::{Draft, INPUT_CAP, lists, points};
use crate::interval::Interval;
use crate::model::{Property, Role, Var, members};
use crate::syntax::{Comparison, Joint};
use twinfall_core::choice::Choices;

impl Random<'_, '_> {
    pub(super) fn plan_property(
        &mut self,
        draft: &mut Draft<'_>,
        property: &Property,
        mut count: usize,
    ) {
        let (model, state, vars) = (draft.state.model, &mut draft.state, &property.vars[..]);
        // All that is asked of the same names is planned at once.
        let is_same = |it: &&Property| {
            it.vars.len() == vars.len() && it.vars.iter().all(|var| vars.contains(var))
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
        for &var in vars {
            let is_whole =
                property.forbids_repeats() || bounds.is_some() || property.joint.is_of_polygons();
            self.styles[var].places =
                if is_whole { model.vars[var].made_places() } else { self.styles[var].places };
            // A list on a later line has not had its range worked out yet.
            ranges.push(self.units(model, var, &state.steady_range(var).0));
        }
        if ranges.iter().any(|it| it.is_empty() || !it.is_finite())
            || vars.iter().any(|&it| model.vars[it].is_text)
        {
            return;
        }
        for between in
            members(model.blocks[property.block].path & !model.blocks[property.within].path)
                .filter(|&it| it != property.block)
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
        let planned = match (vars, &bounds) {
            ([_, _], Some(vertices))
                if is_graph && vars.iter().any(|&it| model.vars[it].role == Role::Counter) =>
            {
                Some(parents(self.choices, vertices, vars, state))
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
            (&[var], _) => {
                let range = &ranges[0];
                let mut list = self.with_draw(var, range, |choices, one| {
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
            _ => self.tuples(vars, &ranges, count, is_unique),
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
        self.set_plans(draft, vars, planned, property.within);
        self.bind_plans(vars, is_a_set, is_graph);
    }

    /// Says of the plans that were just set that a property needs them.
    pub(super) fn bind_plans(&mut self, vars: &[Var], is_a_set: bool, is_graph: bool) {
        for &var in vars {
            if let Some(plan) = &mut self.styles[var].plan {
                (plan.meets_property, plan.is_a_set) = (true, is_a_set);
                plan.other_end = (is_graph && var == vars[0]).then(|| vars[1]);
            }
        }
    }

    /// All tuples of tight ranges in a random order. Wide ones need no plan to be distinct.
    fn tuples(
        &mut self,
        vars: &[Var],
        ranges: &[Interval],
        count: usize,
        is_unique: bool,
    ) -> Option<Columns> {
        let all = ranges.iter().fold(1usize, |all, it| all.saturating_mul(it.count()));
        if !is_unique || all > 2 * lists::TIGHT * count {
            let column = |(&var, range)| {
                self.with_draw(var, range, |choices, one| {
                    Vec::from_iter((0..count).map(|_| one(choices)))
                })
            };
            return (!is_unique).then(|| vars.iter().zip(ranges).map(column).collect());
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
    vars: &[Var],
    state: &crate::state::State<'_>,
) -> Columns {
    let count = vertices.count().clamp(1, INPUT_CAP);
    let mut labels = Vec::from_iter(0..count);
    if vars.iter().all(|&it| state.model.vars[it].varying.is_empty()) && choices.chance(1, 2) {
        shuffle(choices, &mut labels[1..]);
    }
    let mut parents = vec![vertices.low.clone(); count - 1];
    graphs::tree(choices, count).into_iter().for_each(|(parent, child)| {
        parents[labels[child] - 1] = &vertices.low + &labels[parent].into()
    });
    vec![parents; 2]
}
