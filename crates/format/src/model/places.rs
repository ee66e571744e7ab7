//! Decides which places of the layout a claim is about, since a name may stand in several.

use super::bind::{Binder, Meaning};
use super::{Index, Mask, Model, Node, Role, Scope, Slot, bit};
use crate::number::Number;
use crate::syntax::{Expression, Form, Result};
use itertools::Itertools;

const MAX_COMBINATIONS: usize = 512;

/// Expressions with one slot for each of their names.
pub struct Instance {
    pub nodes: Vec<Node>,
    pub indices: Vec<Index>,
    slots: Vec<Slot>,
}

impl Model {
    pub(super) fn slots_named(&self, name: &str) -> impl DoubleEndedIterator<Item = Slot> {
        (0..self.slots.len()).filter(move |&slot| self.slots[slot].name == name)
    }

    /// Rewrites `A_i` as `A[i]`, unless `A_i` is a name.
    pub(super) fn with_subscripts(&self, expression: &Expression) -> Expression {
        let mut expression = expression.clone();
        expression.visit(&mut |Expression { at, form }| {
            let Form::Name(name, indices) = form else { return };
            let is_known = |name: &str| self.slots_named(name).next().is_some();
            let base = name.rmatch_indices('_').map(|it| it.0).find(|&end| is_known(&name[..end]));
            let Some(end) = base.filter(|_| !is_known(name)) else { return };
            let index = |part: &str| match Number::read(part) {
                Some((number, _)) => Expression::new(*at, Form::Number(number)),
                None => Expression::new(*at, Form::Name(part.into(), Vec::new())),
            };
            indices.splice(0..0, name[end + 1..].split('_').map(index));
            name.truncate(end);
        });
        expression
    }

    /// Binds a count, whose names mean the latest words that stand before it.
    pub(super) fn bind_count(&mut self, count: &Expression, scope: Scope) -> Result<Node> {
        self.bind_before(count, scope, self.slots.len())
    }

    pub(super) fn bind_before(
        &mut self,
        count: &Expression,
        scope: Scope,
        end: Slot,
    ) -> Result<Node> {
        let (count, path) = (self.with_subscripts(count), self.scopes[scope].path);
        let mut meanings = Vec::new();
        for name in count.names() {
            let earlier = || self.slots_named(&name).rev().filter(|&slot| slot < end);
            let Some(slot) =
                earlier().find(|&it| path & bit(self.slots[it].scope) != 0).or(earlier().next())
            else {
                return count.at.fail(format!("{name} is not read before this count: put it on an earlier line, or check its spelling"));
            };
            meanings.push((name, Meaning::Slot(slot)));
        }
        let node = Binder::new(self, meanings).number(&count)?;
        if node.scopes & !path != 0 {
            return count.at.fail(format!("{count} has many values here: number the rows with `repeat i from 1 to N:`, and pick one with `[i]`"));
        } else if self.places(&node) > 0 {
            return count
                .at
                .fail(format!("a count must be an integer, and {count} may not be one"));
        }
        Ok(node)
    }

    /// Binds expressions together, once for each combination of places that belong together.
    pub(super) fn instances(&mut self, expressions: &[&Expression]) -> Result<Vec<Instance>> {
        let parts = expressions.iter().map(|&it| it.clone()).collect();
        let whole = Expression::new(expressions[0].at, Form::Tuple(parts));
        let named = whole.names().into_iter().map(|name| (self.slots_named(&name).collect(), name));
        let mut named: Vec<(Vec<Slot>, String)> = named.collect();
        // A counter is meant only if another name lies in its block, or the rule has no other name.
        let slots = named.iter().flat_map(|it| it.0.clone());
        let words = slots.filter(|&it| self.slots[it].role == Role::Word).collect_vec();
        let is_meant = |slot: &Slot| {
            let info = &self.slots[*slot];
            info.role != Role::Counter
                || words.is_empty()
                || words.iter().any(|&it| self.is_within(self.slots[it].scope, info.scope))
        };
        named.iter_mut().for_each(|it| it.0.retain(is_meant));
        named.retain(|it| !it.0.is_empty());
        let count = named.iter().fold(1usize, |count, it| count.saturating_mul(it.0.len()));
        if count > MAX_COMBINATIONS {
            return whole
                .at
                .fail("this rule's names stand in too many places: give each place its own name");
        }

        let (mut instances, mut error) = (Vec::new(), None);
        // The first name changes fastest.
        for mut slots in named.iter().rev().map(|it| it.0.clone()).multi_cartesian_product() {
            slots.reverse();
            let meanings =
                named.iter().zip(&slots).map(|(it, &slot)| (it.1.clone(), Meaning::Slot(slot)));
            let mut binder = Binder::new(self, meanings.collect());
            binder.declare_indices(&whole);
            match expressions.iter().map(|it| binder.bind(it)).collect() {
                Ok(nodes) => instances.push(Instance { nodes, indices: binder.indices, slots }),
                Err(own) => error = error.or(Some(own)),
            }
        }
        error
            .filter(|_| instances.is_empty())
            .map_or_else(|| Ok(self.belonging_together(instances)), Err)
    }

    fn belonging_together(&self, mut instances: Vec<Instance>) -> Vec<Instance> {
        let is_chain = |it: &Instance| {
            self.is_chain(it.nodes.iter().fold(0, |all: Mask, node| all | node.scopes))
        };
        if instances.iter().any(is_chain) {
            instances.retain(is_chain);
        }
        // Of two places in one block, the one that was read last before the others is meant.
        let repeats = |slot: Slot| {
            let info = &self.slots[slot];
            self.slots_named(&info.name)
                .filter(move |&it| it != slot && self.slots[it].scope == info.scope)
        };
        instances.retain(|it| {
            let end = it.slots.iter().copied().max().unwrap_or(0);
            it.slots.iter().all(|&slot| !repeats(slot).any(|other| (slot..end).contains(&other)))
        });
        // In two lines `x y` and `x y`, that leaves the second `x` with the first `y` too.
        instances.sort_by_key(|it| it.slots.iter().copied().max());
        let mut at = 0;
        while let Some(own) = instances.get(at) {
            let is_covered =
                |&slot: &Slot| instances.iter().filter(|it| it.slots.contains(&slot)).count() > 1;
            if own.slots.iter().all(|it| is_covered(it) && repeats(*it).next().is_some())
                && !own.slots.is_empty()
            {
                instances.remove(at);
            } else {
                at += 1;
            }
        }
        instances
    }
}
