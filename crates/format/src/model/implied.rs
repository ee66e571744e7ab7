//! Constraints that follow from the rules. They let generation see what a value will lead to.

use super::{Constraint, Kind, Mask, Model, Node, Role, Slot, bit, last, members};
use crate::pattern::{Count, Part};
use crate::syntax::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less};
use crate::syntax::{Joint, Operator, Result};
use itertools::iproduct;

/// Eliminating names can multiply constraints without end.
const MAX_DERIVED: usize = 200;

/// Rearranges `side (comparison) other` so that `slot` stands alone, if only sums are in the way.
fn isolate(
    slot: Slot,
    side: &Node,
    comparison: Comparison,
    other: Node,
) -> Option<(Comparison, Node)> {
    match &side.kind {
        _ if other.slots & bit(slot) != 0 => None,
        Kind::Slot(own) => (*own == slot).then_some((comparison, other)),
        Kind::Binary(operator @ (Operator::Add | Operator::Subtract), parts) => {
            let [a, b] = &**parts;
            match (operator, a.slots & bit(slot) != 0) {
                (Operator::Add, true) => isolate(slot, a, comparison, other.minus(b.clone())),
                (Operator::Add, false) => isolate(slot, b, comparison, other.minus(a.clone())),
                (_, true) => isolate(slot, a, comparison, other.plus(b.clone())),
                (_, false) => isolate(slot, b, comparison.mirrored(), a.clone().minus(other)),
            }
        }
        _ => None,
    }
}

impl Constraint {
    /// The constraint in the form `slot (comparison) bound`, if it has that form.
    pub fn as_bound_on(&self, slot: Slot) -> Option<(Comparison, Node)> {
        let Kind::Compare(comparison, sides) = &self.node.kind else { return None };
        let [left, right] = &**sides;
        let found = || {
            isolate(slot, left, *comparison, right.clone())
                .or_else(|| isolate(slot, right, comparison.mirrored(), left.clone()))
        };
        (self.node.slots & bit(slot) != 0 && !self.node.has_index).then(found)?
    }
}

/// The least or the greatest length of a pattern's words, given the expressions in its braces.
fn length_bound(part: &Part, counts: &[Node], is_upper: bool) -> Option<Node> {
    let joined = |parts: &[Part], operator| {
        let lengths = parts.iter().map(|it| length_bound(it, counts, is_upper));
        Some(Node::joined(operator, lengths.collect::<Option<_>>()?).unwrap_or(Node::int(0)))
    };
    match part {
        Part::Letter(_) => Some(Node::int(1)),
        Part::Sequence(parts) => joined(parts, Operator::Add),
        Part::Choice(parts) => joined(parts, if is_upper { Operator::Max } else { Operator::Min }),
        Part::Repeat(part, least, most) => {
            let count = match if is_upper { (*most)? } else { *least } {
                Count::Fixed(count) => Node::int(count as i64),
                Count::Written(number) => counts[number].clone(),
            };
            let length = length_bound(part, counts, is_upper)?;
            Some(if let Part::Letter(_) = **part { count } else { count.times(length) })
        }
    }
}

impl Model {
    /// Adds a constraint that follows from a rule wherever the rule's condition holds.
    fn imply(&mut self, claim: Node, condition: Option<&Node>, guards: Mask, rule: usize) {
        let (node, indices) = (claim.only_if(condition), Vec::new());
        if node.slots != 0 {
            self.constraints.push(Constraint { node, indices, guards, is_implied: true, rule });
        }
    }

    /// A slot's lower or upper bound in each constraint that gives one. A strict bound on an integer is moved by one.
    fn bounds_on(&self, slot: Slot, is_upper: bool) -> Vec<(Node, &Constraint)> {
        let bound = |constraint: &Constraint| {
            let (comparison, bound) = constraint.as_bound_on(slot)?;
            let step =
                Node::int((self.slots[slot].made_places() + self.places(&bound) == 0).into());
            match (comparison, is_upper) {
                (Equal, _) | (AtMost, true) | (AtLeast, false) => Some(bound),
                (Less, true) => Some(bound.minus(step)),
                (Greater, false) => Some(bound.plus(step)),
                _ => None,
            }
        };
        let constraints = self.constraints.iter().filter(|_| !self.slots[slot].is_text);
        constraints.filter_map(|it| Some((bound(it)?, it))).collect()
    }

    /// The written bound from outside a slot's own rows. One with a name wins over the tightest constant.
    pub fn outer_bound(&self, slot: Slot, is_upper: bool) -> Option<Node> {
        let is_outer = |(bound, constraint): &(Node, &Constraint)| {
            let is_around = bound.scopes & !self.around(slot) == 0;
            is_around && !constraint.is_implied && !self.rules[constraint.rule].1.is_added
        };
        let bounds = self.bounds_on(slot, is_upper).into_iter().filter(is_outer).map(|it| it.0);
        let looseness =
            |bound: &Node| bound.constant().map(|it| if is_upper { it.clone() } else { -it });
        bounds.min_by_key(looseness).or_else(|| {
            let scope = Some(self.scope_of(slot)).filter(|it| it.counter == Some(slot))?;
            let last = scope.first.clone().plus(scope.count.clone()).minus(Node::int(1));
            Some(if is_upper { last } else { scope.first.clone() })
        })
    }

    /// The bounds that all of these slots lie between.
    fn outer_bounds(&self, slots: &[Slot]) -> Option<[Node; 2]> {
        let widest = |is_upper, operator| {
            let bounds = slots.iter().filter_map(|&slot| self.outer_bound(slot, is_upper));
            bounds.reduce(|a, b| if a == b { a } else { Node::binary(operator, a, b) })
        };
        Some([widest(false, Operator::Min)?, widest(true, Operator::Max)?])
    }

    pub(super) fn add_implied(&mut self, is_draft: bool) -> Result<()> {
        (0..self.properties.len())
            .try_for_each(|property| self.imply_from_property(property, is_draft))?;
        (0..self.slots.len()).for_each(|slot| self.imply_from_patterns(slot));
        for number in 0..self.constraints.len() {
            self.imply_from_constraint(&self.constraints[number].clone());
        }
        // Fourier and Motzkin's elimination: from `l <= r` and `r <= N` follows `l <= N`.
        let end = self.constraints.len() + MAX_DERIVED;
        for slot in (0..self.slots.len()).rev() {
            let [lower, upper] = [false, true].map(|is_upper| {
                let earlier = self
                    .bounds_on(slot, is_upper)
                    .into_iter()
                    .filter(|it| it.0.slots >> slot == 0 && it.0.all().len() < 30);
                Vec::from_iter(earlier.take(8).map(|(bound, it)| (bound, it.guards, it.rule)))
            });
            for (low, high) in iproduct!(&lower, &upper) {
                let node = low.0.clone().compare(AtMost, high.0.clone());
                let is_new = low.0 != high.0 && !self.constraints.iter().any(|it| it.node == node);
                if is_new && self.constraints.len() < end && self.is_chain(node.scopes) {
                    self.imply(node, None, bit(slot) | low.1 | high.1, low.2.max(high.2));
                }
            }
        }
        Ok(())
    }

    fn imply_from_property(&mut self, number: usize, is_draft: bool) -> Result<()> {
        let property = &self.properties[number];
        let (joint, rule, slots, condition) =
            (property.joint, property.rule, property.slots.clone(), property.condition.clone());
        let count = self.scopes[property.scope].count.clone();
        let is_optional = slots.iter().any(|&slot| self.slots[slot].is_optional);
        let mut bounds = self.outer_bounds(&slots);
        if let (Joint::Permutation, None, Some(&slot)) = (joint, &bounds, slots.first()) {
            let low = self.outer_bound(slot, false).unwrap_or(Node::int(1));
            bounds = Some([low.clone(), low.plus(count.clone()).minus(Node::int(1))]);
            for (comparison, bound) in [AtLeast, AtMost].into_iter().zip(bounds.iter().flatten()) {
                let claim = self.slot_node(slot).compare(comparison, bound.clone());
                self.imply(claim, condition.as_ref(), 0, rule);
            }
        }
        let needs_bounds = joint.is_of_graphs() || joint == Joint::Permutation;
        if needs_bounds && bounds.is_none() && !is_draft {
            return self.rules[rule]
                .1
                .fail("this needs plain names with written bounds, as in `1 <= u, v <= N`");
        }
        self.properties[number].bounds = bounds.clone().filter(|_| needs_bounds);

        let one = || Node::int(1);
        let size = |[low, high]: [Node; 2]| high.minus(low.minus(one()));
        let own_size = |&slot: &Slot| {
            self.outer_bounds(&[slot]).filter(|_| self.slots[slot].made_places() == 0).map(size)
        };
        let sizes: Option<Vec<_>> = slots.iter().map(own_size).collect();
        let product = sizes.and_then(|it| it.into_iter().reduce(Node::times));
        let pairs = |size: Node| size.clone().times(size.minus(one()));
        let claim = match (joint, bounds.map(size)) {
            (Joint::Ordered(Less | Greater) | Joint::Distinct | Joint::DistinctOverall, _) => {
                product.map(|it| (AtMost, it))
            }
            (Joint::Permutation, Some(size)) => Some((Equal, size)),
            (Joint::Tree, Some(size)) => Some((Equal, size.minus(one()))),
            (Joint::Forest, Some(size)) => Some((AtMost, size.minus(one()))),
            (Joint::Connected, Some(size)) => Some((AtLeast, size.minus(one()))),
            (Joint::Simple, Some(size)) => {
                Some((AtMost, Node::binary(Operator::Divide, pairs(size), Node::int(2))))
            }
            (Joint::DirectedSimple, Some(size)) => Some((AtMost, pairs(size))),
            (Joint::ConvexPolygon | Joint::SimplePolygon, _) => Some((AtLeast, Node::int(3))),
            _ => None,
        };
        if let Some((comparison, bound)) = claim.filter(|_| !is_optional) {
            let unsigned = |it| Node::binary(Operator::Max, it, Node::int(0));
            let bound = if comparison == AtMost { unsigned(bound) } else { bound };
            self.imply(count.compare(comparison, bound), condition.as_ref(), 0, rule);
        }
        if let ([from, to], Joint::Simple | Joint::DirectedSimple | Joint::Acyclic) =
            (&slots[..], joint)
            && self.slots[*from].scope == self.slots[*to].scope
        {
            let differ = self.slot_node(*from).compare(Comparison::Unequal, self.slot_node(*to));
            self.imply(differ, condition.as_ref(), 0, rule);
        }
        Ok(())
    }

    fn imply_from_patterns(&mut self, slot: Slot) {
        let length = Node::new(Kind::Length(Box::new(self.slot_node(slot))));
        for number in 0..self.slots[slot].patterns.len() {
            let own = &self.slots[slot].patterns[number];
            let (condition, rule) = (own.condition.clone(), own.rule);
            let claims = [AtLeast, AtMost].map(|sign| {
                let bound = length_bound(&own.pattern.root, &own.counts, sign == AtMost)?;
                Some(length.clone().compare(sign, bound))
            });
            claims.into_iter().flatten().for_each(|it| self.imply(it, condition.as_ref(), 0, rule));
        }
    }

    fn imply_from_constraint(&mut self, constraint: &Constraint) {
        let like = Constraint { is_implied: true, ..constraint.clone() };
        match &constraint.node.kind {
            Kind::Brackets(word)
                if word.slot().is_some_and(|it| self.slots[it].has_only_brackets()) =>
            {
                let length = self.length_node((**word).clone());
                let rest = Node::binary(Operator::Remainder, length, Node::int(2));
                self.add_constraint(rest.compare(Equal, Node::int(0)), &like);
            }
            // In `A <= K` with K after the list, K must see all of the list.
            Kind::Compare(comparison, sides)
                if comparison.is_order() && !constraint.node.has_index =>
            {
                for (own, inner, comparison) in [(0, 1, *comparison), (1, 0, comparison.mirrored())]
                {
                    let (own, inner) = (&sides[own], &sides[inner]);
                    if own.slots > inner.slots
                        && inner.scopes & !own.scopes != 0
                        && !self.is_text(own)
                    {
                        let operator =
                            if comparison.is_rising() { Operator::Min } else { Operator::Max };
                        let extreme = self.extreme(inner.clone(), operator, own.scopes);
                        self.add_constraint(own.clone().compare(comparison, extreme), &like);
                    }
                }
            }
            _ => {}
        }
    }

    /// Tells each slot which constraints its value can break.
    pub fn sort_constraints(&mut self) {
        for (number, constraint) in self.constraints.iter().enumerate() {
            let guarded = members(constraint.guards)
                .fold(0, |scopes, slot| scopes | self.scope_of(slot).path);
            // A count matters because a rule applies only to rows that exist. It cannot matter for a constant bound.
            let is_constant_bound = constraint.node.slots.count_ones() == 1
                && constraint.guards == 0
                && !self.rules[constraint.rule].1.is_added;
            let scopes = if is_constant_bound { 0 } else { constraint.node.scopes | guarded };
            for slot in members(constraint.node.slots | self.counted_by(scopes)) {
                let (info, around) = (&self.slots[slot], self.around(slot));
                let is_steady = constraint.guards == 0
                    && !info.is_text
                    && constraint.as_bound_on(slot).is_some_and(|(comparison, bound)| {
                        let is_plain =
                            |it: &&Node| !matches!(it.kind, Kind::Element(..) | Kind::Fold(_));
                        let is_around = bound.scopes & !around == 0 && bound.slots >> slot == 0;
                        comparison != Comparison::Unequal
                            && is_around
                            && bound.all().iter().all(is_plain)
                            && (bound.slots == 0 || last(bound.scopes) != info.scope)
                    });
                let info = &mut self.slots[slot];
                if info.role != Role::Counter {
                    if is_steady { &mut info.steady } else { &mut info.varying }.push(number);
                }
            }
        }
    }
}
