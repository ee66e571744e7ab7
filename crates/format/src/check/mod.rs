//! Checks the rules on a whole input.

pub mod polygon;
mod properties;

use crate::evaluate::Estimate;
use crate::interval::Interval;
use crate::model::{Constraint, Index, Kind, Mask, Node, ROOT, Slot, bit, last, members};
use crate::state::{ANY_ROW, State};
use crate::syntax::Comparison;
use crate::value::Value;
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
            _ => match self.evaluate(&parts[0]) {
                Estimate::Exact(word) => (1, word.letters().len()),
                _ => (1, 0),
            },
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
        let bounded =
            members(node.slots).filter(|&slot| model.slots[slot].scope == scope && scope != ROOT);
        let bounded = bounded
            .filter_map(|slot| {
                Some((slot, constraint.as_bound_on(slot).filter(|it| is_steady(&it.1))?))
            })
            .next();
        let Some((slot, (comparison, bound))) = bounded else {
            return self.for_rows(node.scopes, &mut |checker| checker.for_indices(constraint, 0));
        };
        self.for_rows(node.scopes & !bit(scope), &mut |checker| {
            let rows = checker.state.group(scope).map_or(0..0, |it| it.rows.clone());
            let bound = checker.state.evaluate(&bound);
            let holds = |value: &Value| match &bound {
                Estimate::Exact(bound) => {
                    comparison.holds(value.cmp(bound)) || *value == Value::Absent
                }
                other => *other == Estimate::Absent || *value == Value::Absent,
            };
            let Some(offset) =
                checker.state.table.values[slot][rows.clone()].iter().position(|it| !holds(it))
            else {
                return Ok(());
            };
            checker.state.rows[scope] = rows.start + offset;
            Err(checker.breach(constraint))
        })
    }

    fn for_indices(&mut self, constraint: &Constraint, number: usize) -> Result<(), Breach> {
        let Some(index) = constraint.indices.get(number) else {
            self.step(constraint.rule)?;
            return if self.state.evaluate(&constraint.node).is_false() {
                Err(self.breach(constraint))
            } else {
                Ok(())
            };
        };
        self.state.index_range(index, number).try_for_each(|value| {
            self.state.indices[number] = Some(value);
            self.for_indices(constraint, number + 1)
        })
    }

    #[inline]
    fn step(&mut self, rule: usize) -> Result<(), Breach> {
        self.steps = self.steps.checked_sub(1).ok_or_else(|| Breach {
            rule,
            detail: TOO_MANY.into(),
            place: None,
        })?;
        Ok(())
    }

    /// Says what the constraint's names hold in the current rows.
    fn breach(&mut self, constraint: &Constraint) -> Breach {
        let (model, mut facts, mut place) = (self.state.model, Vec::new(), None);
        let mut nodes = vec![&constraint.node];
        while let Some(node) = nodes.pop() {
            let name = |slot: Slot| model.slots[slot].name.clone();
            let what = match &node.kind {
                Kind::Slot(slot) => {
                    place = place.max(Some((*slot, self.state.rows[model.slots[*slot].scope])));
                    name(*slot)
                }
                Kind::Element(slot, indices) => {
                    place = place.max(
                        self.state
                            .element_row(*slot, indices, indices.len())
                            .ok()
                            .map(|row| (*slot, row)),
                    );
                    let index = |it| format!("[{}]", self.state.interval(it).low);
                    name(*slot) + &indices.iter().map(index).collect::<String>()
                }
                Kind::Length(word) if word.slot().is_some() => {
                    place = place.max(
                        word.slot().map(|slot| (slot, self.state.rows[model.slots[slot].scope])),
                    );
                    model.measure_of(last(word.slots))
                }
                Kind::Fold(fold) => format!("the {}", fold.operator.name_of_fold()),
                kind => {
                    nodes.extend(kind.parts().iter().rev());
                    continue;
                }
            };
            if let Estimate::Exact(value) = self.state.evaluate(node) {
                let fact = format!("{what} is {value}");
                facts.extend((!facts.contains(&fact)).then_some(fact));
            }
        }
        if self.state.evaluate(&constraint.node) == Estimate::Undefined {
            facts.push("it has no value, as after a division by zero".into());
        }
        if let Kind::Compare(
            Comparison::Less | Comparison::AtMost | Comparison::AtLeast | Comparison::Greater,
            sides,
        ) = &constraint.node.kind
            && sides.iter().all(|it| matches!(it.kind, Kind::Fold(_)))
            && !model.rules[constraint.rule].0.contains('(')
        {
            facts.push(
                "two lists are compared each with each, unless they have an index as in `A[i]`"
                    .into(),
            );
        }
        Breach { rule: constraint.rule, detail: facts.join(", "), place }
    }

    fn bounds(&mut self, bounds: &[Node; 2]) -> Interval {
        Interval {
            low: self.state.interval(&bounds[0]).low,
            high: self.state.interval(&bounds[1]).high,
        }
    }
}
