//! Which of a format's bounds a set of inputs reaches.

use crate::extent::Extent;
use crate::format::Format;
use crate::interval::Interval;
use crate::model::{Role, SlotInfo, bit};
use crate::number::Number::{self, Int};
use crate::value::Value;

/// A case has small numbers if no size is above the first of these, and no other value above the second.
const SMALL: [i64; 2] = [8, 100];

impl Format {
    /// The extent of the cases that any brute force can be trusted with.
    pub fn small_extent(&self) -> Extent {
        self.extent_within(SMALL)
    }

    /// As [`Self::small_extent`], with values that are no larger than sizes.
    pub fn tiny_extent(&self) -> Extent {
        self.extent_within([SMALL[0]; 2])
    }

    fn extent_within(&self, most: [i64; 2]) -> Extent {
        let small = |it: &SlotInfo| match it.role {
            Role::Choice | Role::Counter => Number::Infinity,
            _ => Int(most[usize::from(!it.is_size)]).max(it.range.abs().low),
        };
        Extent(self.model.slots.iter().map(small).collect())
    }

    /// Whether every size is at its lower bound, or next to it.
    pub fn is_least(&self, extent: &Extent) -> bool {
        let mut sizes = self.model.slots_where(|it| it.is_size);
        sizes.all(|(slot, it)| *extent.get(slot) <= &it.range.abs().low + &Int(1))
    }

    /// A rule that leaves out an input, by the name in which it goes furthest beyond what is `known`.
    pub fn rule_against(&self, extent: &Extent, known: &Extent) -> Option<String> {
        let is_beyond = |&slot: &usize| {
            extent.get(slot) > known.get(slot) && self.model.slots[slot].role != Role::Choice
        };
        let slot = (0..self.model.slots.len())
            .filter(is_beyond)
            .max_by_key(|&slot| extent.get(slot).bits().saturating_sub(known.get(slot).bits()))?;
        Some(format!("{} <= {}", self.model.measure_of(slot), known.get(slot)))
    }

    /// The sizes of an extent, as in `N = 20, M = 100`, and its other names where they are below `whole`.
    pub fn describe(&self, extent: &Extent, whole: &Extent) -> String {
        let mut parts = Vec::new();
        for (slot, info) in self.model.slots_where(SlotInfo::is_measured) {
            let most = extent.get(slot);
            let is_own = info.steady.is_empty() && most.bits() + 1 < whole.get(slot).bits();
            let is_size = info.is_size && info.range.count() > 1 && !info.has_counted_length();
            if is_size || (is_own && !info.is_text) {
                let most = Value::Number(most.clone());
                parts.push(format!("{} = {most}", self.model.measure_of(slot)));
            }
        }
        parts.dedup();
        parts.join(", ")
    }

    /// Each bound that no input reaches, in words. `None` if an input does not fit the layout.
    /// The upper bounds on the `guessed` lines of its text do not count.
    pub fn unreached_bounds(
        &self,
        inputs: impl Iterator<Item = Vec<u8>>,
        guessed: &[usize],
    ) -> Option<Vec<String>> {
        let mut spans = vec![Interval::EMPTY; self.model.slots.len()];
        for input in inputs {
            let table = self.table(&input)?;
            spans =
                spans.into_iter().zip(0..).map(|(it, slot)| it.hull(table.range(slot))).collect();
        }
        let mut unreached = Vec::new();
        for (slot, (info, span)) in self.model.slots.iter().zip(spans).enumerate() {
            // A bound that follows from another name's is that name's to reach.
            let is_own = info.is_size || (info.steady.is_empty() && info.varying.is_empty());
            if span.is_empty() || !info.is_measured() || !is_own || info.has_counted_length() {
                continue;
            }
            let mut constraints =
                self.model.constraints.iter().filter(|it| it.node.slots & bit(slot) != 0);
            let is_open = info.range.high == Number::Infinity
                || constraints.any(|it| guessed.contains(&self.model.rules[it.rule].1.line));
            let ends = [
                (span.low > info.range.low, &info.range.low, "least", span.low),
                (span.high < info.range.high && !is_open, &info.range.high, "greatest", span.high),
            ];
            for (_, bound, end, seen) in ends.into_iter().filter(|it| it.0) {
                let name =
                    if info.is_text { self.model.measure_of(slot) } else { info.name.clone() };
                let [bound, seen] = [bound.clone(), seen].map(Value::Number);
                unreached.push(format!("{name} = {bound} (the {end} is {seen})"));
            }
        }
        Some(unreached)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bound_of_its_own_that_no_input_has_is_named() {
        let format =
            Format::parse("N\nA[N]\nP[N]\n1 <= N <= 3\n-5 <= A <= 9\n1 <= P <= N").unwrap();
        let unreached =
            |inputs: &[&str]| format.unreached_bounds(inputs.iter().map(|&it| it.into()), &[]);
        assert_eq!(
            unreached(&["1\n9\n1\n", "2\n-4 0\n2 2\n"]).unwrap(),
            ["N = 3 (the greatest is 2)", "A = -5 (the least is -4)"]
        );
        assert_eq!(unreached(&["1\n9\n1\n", "x"]), None);
        let but_line_4 = format.unreached_bounds([Vec::from("1\n-5\n1\n")].into_iter(), &[4]);
        assert_eq!(but_line_4.unwrap(), ["A = 9 (the greatest is -5)"]);
    }
}
