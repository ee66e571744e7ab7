//! Checks the rules on a whole input.

pub mod polygon;
mod properties;

use crate::evaluate::Estimate;
use crate::interval::Interval;
use crate::model::{Constraint, Index, Kind, Mask, Node, ROOT, Slot, bit, last, members};
use crate::state::{ANY_ROW, State};
use crate::value::Value;
use itertools::Itertools;
use std::ops::Range;

/// A rule that an input breaks.
pub struct Breach {
    pub rule: usize,
    /// What is wrong, such as the values of the rule's names.
    pub detail: String,
    /// A slot and a row that show where.
    pub place: Option<(Slot, usize)>,
}

pub struct Checker<'a, 'b> {
    state: &'b mut State<'a>,
    /// How many more evaluations are allowed.
    steps: usize,
}

const TOO_MANY: &str = "it has too many combinations to check on an input of this size";

impl Breach {
    /// Whether the check ran out of steps, so that the rule may well hold.
    pub fn is_undecided(&self) -> bool {
        self.detail == TOO_MANY
    }
}

impl<'a> State<'a> {
    /// Gives up with a breach after so many evaluations, since a rule with two indices is quadratic.
    pub fn check(&mut self, steps: usize) -> Result<(), Breach> {
        let model = self.model;
        (self.open, self.focus) = (0, None);
        let mut checker = Checker { state: self, steps };
        for constraint in model.constraints.iter().filter(|it| !it.is_implied) {
            checker.constraint(constraint)?;
        }
        model.properties.iter().try_for_each(|property| checker.property(property))?;
        model.takings.iter().try_for_each(|taking| checker.taking(taking))
    }

    /// The values that an index must try to meet all elements that exist. The earlier indices have theirs.
    pub fn index_range(&mut self, index: &Index, number: usize) -> Range<i64> {
        let (model, parts) = (self.model, index.user.kind.parts());
        let (first, count) = match &index.user.kind {
            Kind::Element(slot, indices) => {
                let scope =
                    model.dimensions(*slot, indices.len()).nth(index.dimension).unwrap_or(ROOT);
                let outer = match index.dimension {
                    0 => Some(self.row(model.scopes[scope].parent)),
                    dimension => self.element_row(*slot, &indices[..dimension], indices.len()).ok(),
                };
                let count = outer
                    .and_then(|row| self.table.groups[scope].get(row))
                    .map_or(0, |it| it.rows.len());
                (self.interval(&model.scopes[scope].first).low.int().unwrap_or(0), count)
            }
            _ => (1, self.evaluate(&parts[0]).exact().map_or(0, |word| word.letters().len())),
        };
        let count = count.min(1 << 40) as i64;
        match parts[index.dimension].as_shifted_index().filter(|it| it.0 == number) {
            Some((_, shift)) => {
                first.saturating_sub(shift)..first.saturating_sub(shift).saturating_add(count)
            }
            None => first.min(0)..first.saturating_add(count),
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// Calls `each` at every combination of rows of these scopes.
    fn for_rows(
        &mut self,
        scopes: Mask,
        each: &mut dyn FnMut(&mut Self) -> Result<(), Breach>,
    ) -> Result<(), Breach> {
        let Some(scope) = members(scopes & !bit(ROOT)).next() else { return each(self) };
        for row in self.state.group(scope).map_or(0..0, |it| it.rows.clone()) {
            self.state.rows[scope] = row;
            self.for_rows(scopes & !bit(scope), each)?;
        }
        self.state.rows[scope] = ANY_ROW;
        Ok(())
    }

    fn constraint(&mut self, constraint: &Constraint) -> Result<(), Breach> {
        let (model, node) = (self.state.model, &constraint.node);
        self.state.indices = vec![None; constraint.indices.len()];
        // Most rules bound all values of a group alike, and those need no evaluation for each row.
        let scope = last(node.scopes);
        let is_steady =
            |bound: &Node| bound.scopes & bit(scope) == 0 && model.is_chain(node.scopes);
        let mut own =
            members(node.slots).filter(|&it| model.slots[it].scope == scope && scope != ROOT);
        let bound_on =
            |slot| Some((slot, constraint.as_bound_on(slot).filter(|it| is_steady(&it.1))?));
        let Some((slot, (comparison, bound))) = own.find_map(bound_on) else {
            return self.for_rows(node.scopes, &mut |checker| checker.for_indices(constraint, 0));
        };
        self.for_rows(node.scopes & !bit(scope), &mut |checker| {
            let rows = checker.state.group(scope).map_or(0..0, |it| it.rows.clone());
            let bound = checker.state.evaluate(&bound);
            let holds = |value: &Value| match &bound {
                _ if *value == Value::Absent => true,
                Estimate::Exact(bound) => comparison.holds(value.cmp(bound)),
                other => *other == Estimate::Absent,
            };
            let values = &checker.state.table.values[slot][rows.clone()];
            let Some(offset) = values.iter().position(|it| !holds(it)) else { return Ok(()) };
            checker.state.rows[scope] = rows.start + offset;
            Err(checker.breach(constraint))
        })
    }

    fn for_indices(&mut self, constraint: &Constraint, number: usize) -> Result<(), Breach> {
        let Some(index) = constraint.indices.get(number) else {
            self.step(constraint.rule)?;
            let is_broken = self.state.evaluate(&constraint.node).is_false();
            return if is_broken { Err(self.breach(constraint)) } else { Ok(()) };
        };
        self.state.index_range(index, number).try_for_each(|value| {
            self.state.indices[number] = Some(value);
            self.for_indices(constraint, number + 1)
        })
    }

    #[inline]
    fn step(&mut self, rule: usize) -> Result<(), Breach> {
        let undecided = || Breach { rule, detail: TOO_MANY.into(), place: None };
        self.steps = self.steps.checked_sub(1).ok_or_else(undecided)?;
        Ok(())
    }

    /// Says what the constraint's names hold in the current rows.
    fn breach(&mut self, constraint: &Constraint) -> Breach {
        let (model, mut facts, mut place) = (self.state.model, Vec::new(), None);
        let mut nodes = vec![&constraint.node];
        while let Some(node) = nodes.pop() {
            let name = |slot: Slot| model.slots[slot].name.clone();
            let current = |slot: Slot| Some((slot, self.state.rows[model.slots[slot].scope]));
            let (what, at) = match &node.kind {
                Kind::Slot(slot) => (name(*slot), current(*slot)),
                Kind::Element(slot, indices) => {
                    let row = self.state.element_row(*slot, indices, indices.len()).ok();
                    let mut shown = indices.iter().map(|it| self.state.interval(it).low);
                    (format!("{}[{}]", name(*slot), shown.join("][")), row.map(|row| (*slot, row)))
                }
                Kind::Length(word) if word.slot().is_some() => {
                    (model.measure_of(last(word.slots)), current(last(word.slots)))
                }
                Kind::Fold(fold) => (format!("the {}", fold.operator.name_of_fold()), None),
                kind => {
                    nodes.extend(kind.parts().iter().rev());
                    continue;
                }
            };
            place = place.max(at);
            facts.extend(self.state.evaluate(node).exact().map(|it| format!("{what} is {it}")));
        }
        if self.state.evaluate(&constraint.node) == Estimate::Undefined {
            facts.push("it has no value, as after a division by zero".into());
        }
        if let Kind::Compare(comparison, sides) = &constraint.node.kind
            && comparison.is_order()
            && sides.iter().all(|it| matches!(it.kind, Kind::Fold(_)))
            && !model.rules[constraint.rule].0.contains('(')
        {
            let hint =
                "two lists are compared each with each, unless they have an index as in `A[i]`";
            facts.push(hint.into());
        }
        Breach { rule: constraint.rule, detail: facts.iter().unique().join(", "), place }
    }

    fn bounds(&mut self, bounds: &[Node; 2]) -> Interval {
        let [low, high] = bounds.each_ref().map(|it| self.state.interval(it));
        Interval { low: low.low, high: high.high }
    }
}
