//! What a user's generator draws: integers, lists and nested parts.
//!
//! A seed's choices lean towards the values that find bugs. The leaning is not recorded, so a
//! recording means the same at every size.

use super::integer::{Integer, Span, narrow};
use super::{Choices, Size, Supply, bytes, uniform};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeBounds;

/// The longest list that a seed usually makes. A naive reference is often quadratic.
const LONGEST: usize = 1000;

const DEEPEST: usize = 60;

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
    /// The product of their planned lengths.
    items: usize,
}

impl Default for Lists {
    fn default() -> Self {
        Self { depth: 0, items: 1 }
    }
}

impl Choices<'_> {
    /// An integer in `range`. The nearest to zero is the simplest.
    ///
    /// Small values, the ends of the range, and values at or near earlier ones come up far more
    /// often than in a uniform draw.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let (span, recent) = (Span::of(&range), self.recent);
        let rank = match &mut self.supply {
            // A fuzzer's bytes encode the value rather than its rank, because a fuzzer copies the
            // operands of comparisons into its input.
            Supply::Bytes(bytes) => {
                let offset = bytes.int_in_range(0..=span.last_rank()).unwrap_or(0);
                self.note(span.rank(span.simplest() + i128::from(offset)))
            }
            _ => self.draw_leaning(span.last_rank(), |rng| lean(rng, span, recent)),
        };
        if let Some(kind) = self.recording.as_mut().and_then(|it| it.integers.last_mut()) {
            *kind = Some(span);
        }
        self.recent = [span.value(rank), recent[0], recent[1], recent[2]];
        narrow(span.value(rank))
    }

    /// A list with a length in `length`, whose items `item` makes. Most lists are short, and a
    /// campaign makes none more than 2,000 items longer than it must be. A list inside another
    /// grows long only where the outer one is short.
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn vec<T>(
        &mut self,
        length: impl RangeBounds<usize>,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let Span { low, high } = Span::of(&length);
        let (least, most) = (low as usize, high as usize);
        let planned = least.saturating_add(self.plan_length(most - least));
        self.list(planned, |choices, count| {
            let is_free = (least..most).contains(&count);
            let goes_on = if is_free {
                choices.draw_leaning(1, |_| (count < planned).into()) == 1
            } else {
                count < least
            };
            goes_on.then(|| item(choices))
        })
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
            Size::Large | Size::Max => 2 * LONGEST,
        };
        let is_spent = depth >= DEEPEST || self.nesting.parts > most_parts;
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
    pub(super) fn plan_bytes(&mut self) -> Vec<u8> {
        let length = 8 * self.plan_length(usize::MAX) + self.plan_length(7);
        let planned = match &mut self.supply {
            Supply::Seeded(rng) => bytes::plan(rng, length),
            _ => Vec::new(),
        };
        self.list(length, |choices, count| {
            let goes_on = match &choices.supply {
                Supply::Bytes(rest) => choices.note((!rest.is_empty()).into()),
                _ => choices.draw_leaning(1, |_| (count < planned.len()).into()),
            };
            (goes_on == 1).then(|| choices.draw_leaning(255, |_| planned[count].into()) as u8)
        })
    }

    /// Collects items until `next` returns `None`, and records which choices made each item. `next`
    /// is given the number of items so far.
    fn list<T>(
        &mut self,
        planned: usize,
        mut next: impl FnMut(&mut Self, usize) -> Option<T>,
    ) -> Vec<T> {
        let number = self.recording.as_mut().map(|it| {
            it.lists.push(Vec::new());
            it.lists.len() - 1
        });
        let mut items = Vec::new();
        let outer = self.lists;
        self.lists =
            Lists { depth: outer.depth + 1, items: outer.items.saturating_mul(planned.max(1)) };
        loop {
            let start = self.recording.as_ref().map_or(0, |it| it.values.len());
            let Some(item) = next(self, items.len()) else { break };
            items.push(item);
            if let (Some(recording), Some(number)) = (&mut self.recording, number) {
                recording.lists[number].push(start..recording.values.len());
            }
        }
        self.lists = outer;
        items
    }

    /// How many items beyond its minimum a list gets from a seed. The lengths of nested lists
    /// multiply, so a list stays short inside long ones.
    fn plan_length(&mut self, most: usize) -> usize {
        let Supply::Seeded(rng) = &mut self.supply else { return 0 };
        let Lists { depth, items } = self.lists;
        let longest = match self.size {
            Size::Max if depth == 0 && most < usize::MAX / 2 => return most.min(2 * LONGEST),
            Size::Large | Size::Max => LONGEST,
            Size::Medium => 40,
            Size::Small => 8,
        };
        let shortest = match depth {
            ..2 => 8,
            2 => 3,
            _ => 1,
        };
        let usual = (8 * longest / items).clamp(shortest, longest);
        uniform(rng, most.min(usual) as u64) as usize
    }
}

/// The rank of an integer, leaning towards small ones, the ends, and the `recent` ones.
fn lean(rng: &mut ChaCha8Rng, span: Span, recent: [i128; 4]) -> u64 {
    let earlier = recent[uniform(rng, 3).min(uniform(rng, 3)) as usize];
    let value = match uniform(rng, 15) {
        0 => [span.low, span.high][uniform(rng, 1) as usize],
        1 | 2 => earlier,
        3 => earlier + i128::from(uniform(rng, 8)) - 4,
        4 => -earlier,
        5 | 6 => return uniform(rng, span.last_rank().min(8)),
        7..10 => {
            return uniform(rng, span.last_rank())
                >> uniform(rng, span.last_rank().max(1).ilog2().into());
        }
        _ => span.high + 1,
    };
    if (span.low..=span.high).contains(&value) {
        span.rank(value)
    } else {
        uniform(rng, span.last_rank())
    }
}
