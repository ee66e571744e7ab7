//! Draws lists and recursive values, and records their structure for the shrinker.

use super::bias::{ListBias, MAX_BIASED_DRAWS, near_power_of_two};
use super::{Choices, Size, Span, Supply, bytes, uniform};
use std::ops::{RangeBounds, RangeInclusive};

/// The longest list that a seed usually makes. A naive reference is often quadratic.
const MAX_USUAL_LENGTH: usize = 1000;
/// A seeded list has up to about 2^13 items, and a string or a list of bytes up to about 2^16.
pub(super) const LIST_BITS: u64 = 13;
pub(super) const TEXT_BITS: u64 = 16;

const MAX_DEPTH: usize = 60;

/// How deep the current part lies in its recursive value, and how many parts that value has so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    depth: usize,
    parts: usize,
}

/// The lists around the current item.
#[derive(Clone, Copy)]
pub(super) struct Lists {
    depth: usize,
    /// The product of the planned lengths of the enclosing lists.
    items: usize,
}

pub(super) const NO_LISTS: Lists = Lists { depth: 0, items: 1 };

impl Choices<'_> {
    /// A list with a length in `length`, whose items `item` makes. Most lists are short. Lengths at
    /// and around powers of two come up often, up to 8,193. A list inside another grows long only
    /// where the outer one is short.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn vec<T>(
        &mut self,
        length: impl RangeBounds<usize>,
        item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        self.vec_within(length, LIST_BITS, item)
    }

    #[track_caller]
    pub(super) fn vec_within<T>(
        &mut self,
        length: impl RangeBounds<usize>,
        bits: u64,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let Span { low, high } = Span::of(&length);
        let (least, most) = (low as usize, high as usize);
        let planned = self.plan_length(least, most, bits);
        let may_have_bias = self.lists.depth < 2 && !self.uses_fallback_seed;
        let bias =
            may_have_bias.then(|| self.with_rng(|rng| ListBias::new(rng, planned))).flatten();
        let (outer, bias) = (self.bias, bias.filter(|it| !it.is_usual()));
        let items = self.list(least..=most, planned, |choices, count| {
            let is_free = (least..most).contains(&count);
            let goes_on = count < least
                || (is_free && choices.draw_with(1, |_| (count < planned).into()) == 1);
            if let Some(bias) = bias {
                choices.bias = ListBias { draws_left: MAX_BIASED_DRAWS, ..bias };
            }
            goes_on.then(|| item(choices))
        });
        if bias.is_some() {
            self.bias = outer;
        }
        items
    }

    /// Draws one step of a stateful test. Its recording starts with its number of choices. So if
    /// the step needs more or fewer choices in another state, the later steps still get their own.
    #[doc(hidden)]
    pub fn step<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let mut rest = None;
        if let Supply::Recorded(values) = &mut self.supply {
            let count = values.next().map_or(0, |&it| it.min(values.len() as u64));
            let (own, after) = values.as_slice().split_at(count as usize);
            (*values, rest) = (own.iter(), Some(after));
        }
        let start = self.position();
        self.record_choice(0);
        let value = part(self);
        if let Some(rest) = rest {
            self.supply = Supply::Recorded(rest.iter());
        }
        if let Some(recording) = &mut self.recording {
            recording.values[start] = (recording.values.len() - start - 1) as u64;
            recording.frames.push(start);
        }
        value
    }

    /// Marks a part of a recursive value, so that shrinking can put an inner part in its place.
    ///
    /// Once a value has grown large or deep, a campaign gives further parts the simplest choices.
    /// So recursion ends by itself if the first choice is a leaf.
    pub fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let number = self.recording.as_mut().map(|it| {
            it.nests.push(it.values.len()..it.values.len());
            it.nests.len() - 1
        });
        let Nesting { depth, parts } = self.nesting;
        self.nesting = Nesting { depth: depth + 1, parts: if depth == 0 { 0 } else { parts + 1 } };
        let most_parts = match self.size {
            Size::Small => 50,
            Size::Medium => 300,
            Size::Large | Size::Max => 2 * MAX_USUAL_LENGTH,
        };
        let is_spent = depth >= MAX_DEPTH || self.nesting.parts > most_parts;
        let value = if is_spent && matches!(self.supply, Supply::Seeded(_)) {
            let seeded = std::mem::replace(&mut self.supply, Supply::Recorded([].iter()));
            let value = part(self);
            self.supply = seeded;
            value
        } else {
            part(self)
        };
        self.nesting.depth = depth;
        if let (Some(recording), Some(number)) = (&mut self.recording, number) {
            recording.nests[number].end = recording.values.len();
        }
        value
    }

    /// Bytes for `Arbitrary`. If a fuzzer is the supply, its bytes pass through unchanged.
    #[doc(hidden)]
    pub fn raw_bytes(&mut self) -> Vec<u8> {
        let [items, more] = [(); 2].map(|()| self.plan_length(0, usize::MAX, LIST_BITS));
        let planned = self.with_rng(|rng| bytes::plan(rng, items, more.min(7))).unwrap_or_default();
        self.list(0..=usize::MAX, planned.len(), |choices, count| {
            let goes_on = match &choices.supply {
                Supply::Bytes(rest) => choices.record_choice((!rest.is_empty()).into()),
                _ => choices.draw_with(1, |_| (count < planned.len()).into()),
            };
            (goes_on == 1).then(|| choices.draw_with(255, |_| planned[count].into()) as u8)
        })
    }

    /// Collects items until `next` returns `None`, and records which choices made each item. `next`
    /// is given the number of items so far.
    fn list<T>(
        &mut self,
        length: RangeInclusive<usize>,
        planned: usize,
        mut next: impl FnMut(&mut Self, usize) -> Option<T>,
    ) -> Vec<T> {
        let number = self.recording.as_mut().map(|it| {
            it.lists.push(Vec::new());
            it.lengths.push(length);
            it.lists.len() - 1
        });
        let mut items = Vec::new();
        let outer = self.lists;
        self.lists =
            Lists { depth: outer.depth + 1, items: outer.items.saturating_mul(planned.max(1)) };
        loop {
            let start = self.position();
            let Some(item) = next(self, items.len()) else { break };
            items.push(item);
            if let (Some(recording), Some(number)) = (&mut self.recording, number) {
                recording.lists[number].push(start..recording.values.len());
            }
        }
        self.lists = outer;
        items
    }

    /// The length that a list gets from a seed. The lengths of nested lists multiply, so a list
    /// stays short inside long ones.
    fn plan_length(&mut self, least: usize, most: usize, bits: u64) -> usize {
        let Supply::Seeded(rng) = &mut self.supply else { return least };
        let (Lists { depth, items }, free) = (self.lists, most - least);
        // Code often changes its behaviour at a power of two: the size of a block, a word or a
        // length prefix.
        let (eighths, powers) = match self.size {
            Size::Small => (0, 0..=0),
            Size::Medium => (2, 3..=8),
            Size::Large => (4, 6..=LIST_BITS),
            Size::Max => (4, 11..=bits),
        };
        if eighths > 0 && items <= 8 && uniform(rng, 7) < eighths {
            let length = near_power_of_two(rng, powers) / items.next_power_of_two();
            // Somewhat shorter lengths matter too, such as one that leaves a block no room for
            // padding.
            let cut = if uniform(rng, 3) == 0 { uniform(rng, length as u64 / 2) } else { 0 };
            let length = length - cut as usize;
            if length >= least {
                return length.min(most);
            }
        }
        let longest = match self.size {
            Size::Max if depth == 0 && free < usize::MAX / 2 => {
                return least + free.min(2 * MAX_USUAL_LENGTH);
            }
            Size::Large | Size::Max => MAX_USUAL_LENGTH,
            Size::Medium => 40,
            Size::Small => 8,
        };
        let shortest = match depth {
            ..2 => 8,
            2 => 3,
            _ => 1,
        };
        let usual = (8 * longest / items).clamp(shortest, longest);
        least + uniform(rng, free.min(usual) as u64) as usize
    }
}
