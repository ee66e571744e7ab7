//! Evaluates nodes: exactly where their values are known, and as intervals where they are yet to come.

use crate::interval::Interval;
use crate::model::{Constraint, Kind, Node, ROOT, Scope, Slot, bit, members};
use crate::number::Number::{self, Int};
use crate::state::{ANY_ROW, Cache, State};
use crate::syntax::{Comparison, Operator};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Estimate {
    Exact(Value),
    /// For a word, these are the bounds of its length.
    Between(Interval),
    /// A name is absent, or may turn out to be, so no claim is made.
    Absent,
    /// As for a division by zero. It fails the rule.
    Undefined,
}

use Estimate::{Absent, Between, Exact, Undefined};

const MAYBE: Estimate = Between(Interval { low: Int(0), high: Int(1) });

pub fn exact(number: Number) -> Estimate {
    Exact(Value::Number(number))
}

fn truth(holds: bool) -> Estimate {
    exact(Int(holds.into()))
}

impl Estimate {
    pub fn interval(self) -> Interval {
        match self {
            Exact(Value::Number(number)) => Interval::point(number),
            Between(interval) => interval,
            _ => Interval::ALL,
        }
    }

    pub fn exact(self) -> Option<Value> {
        if let Exact(value) = self { Some(value) } else { None }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Exact(Value::Number(Int(1))))
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Exact(Value::Number(Int(0))) | Undefined)
    }

    /// Applies `exactly` to a known value, and `roughly` to the bounds of an unknown one.
    fn map(
        self,
        exactly: impl FnOnce(&Value) -> Self,
        roughly: impl FnOnce(Interval) -> Self,
    ) -> Self {
        match self {
            Exact(value) => exactly(&value),
            Between(interval) => roughly(interval),
            other => other,
        }
    }
}

pub fn combine(operator: Operator, left: Estimate, right: Estimate) -> Estimate {
    match (operator, left, right) {
        (Operator::If, left, right) if left.is_true() || right == truth(false) => truth(true),
        (Operator::Or, left, right) if left.is_true() || right.is_true() => truth(true),
        (_, Absent, _) | (_, _, Absent) => Absent,
        (Operator::And, left, right) if left == truth(false) || right == truth(false) => {
            truth(false)
        }
        // The open side may yet settle it, even if the other has no value.
        (Operator::If | Operator::Or | Operator::And, Between(_), _)
        | (Operator::If | Operator::Or | Operator::And, _, Between(_)) => MAYBE,
        (_, Undefined, _) | (_, _, Undefined) => Undefined,
        (_, Exact(Value::Number(a)), Exact(Value::Number(b))) => {
            operator.apply(&a, &b).map_or(Undefined, exact)
        }
        (_, left, right) => {
            let (a, b) = (left.interval(), right.interval());
            Between(match operator {
                Operator::If | Operator::Or | Operator::And => return MAYBE,
                Operator::Add => a.add(&b),
                Operator::Subtract => a.subtract(&b),
                Operator::Multiply => a.multiply(&b),
                Operator::Divide => a.divide(&b),
                Operator::Remainder => a.remainder(&b),
                Operator::Power => a.power(&b),
                Operator::Min => Interval { low: a.low.min(b.low), high: a.high.min(b.high) },
                Operator::Max => Interval { low: a.low.max(b.low), high: a.high.max(b.high) },
                Operator::Gcd => Interval { low: Int(0), high: a.abs().high.max(b.abs().high) },
            })
        }
    }
}

fn compare_roughly(comparison: Comparison, a: &Interval, b: &Interval) -> Estimate {
    let orders = [a.low.cmp(&b.high), a.high.cmp(&b.low)];
    let holds = orders.map(|order| comparison.holds(order));
    if holds[0] == holds[1] && (comparison.is_order() || orders[0] == orders[1]) {
        truth(holds[0])
    } else {
        MAYBE
    }
}

pub fn is_balanced(letters: &[char]) -> bool {
    let mut open = Vec::new();
    let fits = |&letter: &char| match "([{<".find(letter) {
        Some(kind) => {
            open.push(kind);
            true
        }
        None => ")]}>".find(letter).is_none_or(|kind| open.pop() == Some(kind)),
    };
    letters.iter().all(fits) && open.is_empty()
}

pub fn occurrences(letters: &[char], part: &[char]) -> usize {
    let (mut count, mut at) = (0, 0);
    while at < letters.len() {
        let is_found = letters[at..].starts_with(part);
        (count, at) = if is_found { (count + 1, at + part.len()) } else { (count, at + 1) };
    }
    count
}

impl State<'_> {
    pub fn interval(&mut self, node: &Node) -> Interval {
        self.evaluate(node).interval()
    }

    /// Whether a condition, if there is one, is sure to hold.
    pub fn meets(&mut self, condition: Option<&Node>) -> bool {
        condition.is_none_or(|it| self.evaluate(it).is_true())
    }

    /// Whether the names that a constraint needs beside its own are sure to be present.
    pub fn is_guarded(&mut self, constraint: &Constraint) -> bool {
        members(constraint.guards)
            .all(|slot| self.value(slot, self.row(self.model.slots[slot].scope)) != Absent)
    }

    /// Whether every input has a value for this slot.
    pub fn is_needed(&mut self, slot: Slot) -> bool {
        let (focus, info) = (self.focus.take(), &self.model.slots[slot]);
        let is_needed = !info.is_optional && self.has_rows(info.scope);
        self.focus = focus;
        is_needed
    }

    /// Whether a scope is sure to have a row that its current one can stand for.
    pub fn has_rows(&mut self, scope: Scope) -> bool {
        let (model, info) = (self.model, &self.model.scopes[scope]);
        let holds_focus =
            self.focus.is_some_and(|it| model.is_within(model.slots[it].scope, scope));
        let is_entered = self.rows[scope] != ANY_ROW || self.blind & bit(scope) != 0;
        if scope == ROOT || holds_focus || is_entered {
            return true;
        }
        match self.group(scope) {
            Some(group) => !group.rows.is_empty(),
            None => self.interval(&info.count).low >= Int(1) && self.has_rows(info.parent),
        }
    }

    pub fn is_focus(&self, slot: Slot, row: usize) -> bool {
        let scope = self.model.slots[slot].scope;
        self.focus == Some(slot) && row == self.rows[scope] && self.blind & bit(scope) == 0
    }

    #[inline]
    fn value(&mut self, slot: Slot, row: usize) -> Estimate {
        match self.table.values[slot].get(row) {
            Some(Value::Absent) => Absent,
            Some(value) => Exact(value.clone()),
            None => self.unknown_value(slot, row),
        }
    }

    fn unknown_value(&mut self, slot: Slot, row: usize) -> Estimate {
        let info = &self.model.slots[slot];
        let is_in_line = !info.is_optional
            || (self.coming & bit(slot) != 0 && self.blind & bit(info.scope) == 0);
        if self.is_focus(slot, row) {
            Between(self.trial.as_ref().unwrap_or(&self.ranges[slot]).clone())
        } else if self.is_all_present
            || (is_in_line && (row != ANY_ROW || self.has_rows(info.scope)))
        {
            Between(self.ranges[slot].clone())
        } else {
            Absent
        }
    }

    /// The row that these indices choose in a slot's innermost scopes. `Err` tells why there is none.
    pub fn element_row(
        &mut self,
        slot: Slot,
        indices: &[Node],
        dimensions: usize,
    ) -> Result<usize, Estimate> {
        let model = self.model;
        let mut row = None;
        for (scope, index) in model.dimensions(slot, dimensions).zip(indices) {
            let info = &model.scopes[scope];
            let offset =
                combine(Operator::Subtract, self.evaluate(index), self.evaluate(&info.first));
            let parent_row = row.unwrap_or(self.row(info.parent));
            row = Some(
                match (self.table.groups[scope].get(parent_row).map(|it| it.rows.clone()), offset) {
                    (_, Undefined) => return Err(Undefined),
                    (Some(mut rows), Exact(Value::Number(Int(offset)))) => {
                        usize::try_from(offset).ok().and_then(|it| rows.nth(it)).ok_or(Absent)?
                    }
                    (None, Exact(Value::Number(offset)))
                        if offset >= Int(0)
                            && offset < self.interval(&info.count).low
                            && self.has_rows(info.parent) =>
                    {
                        // It will exist, but it is not the focus.
                        ANY_ROW - 1
                    }
                    _ if self.is_all_present => ANY_ROW,
                    _ => return Err(Absent),
                },
            );
        }
        row.ok_or(Absent)
    }

    pub fn evaluate(&mut self, node: &Node) -> Estimate {
        let number = |value: &Value| value.number().cloned().unwrap_or(Int(0));
        match &node.kind {
            Kind::Constant(value) => Exact(value.clone()),
            Kind::Slot(slot) => self.value(*slot, self.row(self.model.slots[*slot].scope)),
            Kind::Position(scope) if self.row(*scope) == ANY_ROW => {
                let last = &self.interval(&self.model.scopes[*scope].count).high - &Int(1);
                let positions = Interval { low: Int(0), high: last.max(Int(0)) };
                if self.has_rows(*scope) { Between(positions) } else { Absent }
            }
            Kind::Position(scope) => exact(self.position(*scope).0.into()),
            Kind::Index(index) => {
                self.indices.get(*index).copied().flatten().map_or(Absent, |it| exact(Int(it)))
            }
            Kind::Element(slot, indices) => self
                .element_row(*slot, indices, indices.len())
                .map_or_else(|why| why, |row| self.value(*slot, row)),
            Kind::Letter(parts) => match (self.evaluate(&parts[0]), self.evaluate(&parts[1])) {
                (Exact(word), Exact(Value::Number(Int(index @ 1..)))) => word
                    .letters()
                    .get(index as usize - 1)
                    .map_or(Absent, |&it| Exact(Value::Letter(it))),
                (_, Undefined) => Undefined,
                _ => Absent,
            },
            Kind::Length(word) => {
                self.evaluate(word).map(|it| exact(it.letters().len().into()), Between)
            }
            Kind::Count(word, part) => self.evaluate(word).map(
                |it| exact(occurrences(it.letters(), part).into()),
                |length| Between(Interval { low: Int(0), ..length }),
            ),
            Kind::Abs(part) => {
                self.evaluate(part).map(|it| exact(it.magnitude()), |it| Between(it.abs()))
            }
            Kind::Not(part) => self.evaluate(part).map(|it| truth(number(it) == Int(0)), |_| MAYBE),
            Kind::Is(sort, part) => self.evaluate(part).map(
                |it| truth(sort.has(&number(it))),
                |it| if it.high < sort.least() { truth(false) } else { MAYBE },
            ),
            Kind::Base(part) => self
                .evaluate(part)
                .map(|it| exact(it.least_base().into()), |_| Between(Interval::new(1, 36))),
            Kind::Brackets(word) => {
                self.evaluate(word).map(|it| truth(is_balanced(it.letters())), |_| MAYBE)
            }
            Kind::Binary(operator, parts) => {
                combine(*operator, self.evaluate(&parts[0]), self.evaluate(&parts[1]))
            }
            Kind::Compare(comparison, parts) => {
                match (self.evaluate(&parts[0]), self.evaluate(&parts[1])) {
                    (Exact(a), Exact(b)) => truth(comparison.holds(a.cmp(&b))),
                    (Absent, _) | (_, Absent) => Absent,
                    (Undefined, _) | (_, Undefined) => Undefined,
                    _ if self.model.is_text(&parts[0]) => MAYBE,
                    (a, b) => compare_roughly(*comparison, &a.interval(), &b.interval()),
                }
            }
            Kind::Fold(fold) => self.fold(fold),
            Kind::Among(value, slot, within, cache) => match self.evaluate(value) {
                Exact(value) => self.is_among(&value, *slot, *within, *cache),
                other => other.map(|_| MAYBE, |_| MAYBE),
            },
        }
    }

    fn is_among(&mut self, value: &Value, slot: Slot, within: Scope, cache: usize) -> Estimate {
        let (model, scope) = (self.model, self.model.slots[slot].scope);
        let between = model.scopes[scope].path & !model.scopes[within].path;
        let rows = self.table.rows_within(model, scope, within, self.row(within));
        let is_begun =
            members(between).next().is_none_or(|outermost| self.group(outermost).is_some());
        let Some(values) = self.table.values[slot]
            .get(rows.clone())
            .filter(|_| is_begun && self.open & between == 0)
        else {
            return MAYBE;
        };
        if values.len() < 16 {
            return truth(values.contains(value));
        } else if !matches!(&self.caches[cache], Cache::Set(_, own, _) if *own == rows) {
            self.caches[cache] = Cache::Set(scope, rows, values.iter().cloned().collect());
        }
        truth(matches!(&self.caches[cache], Cache::Set(.., set) if set.contains(value)))
    }
}
