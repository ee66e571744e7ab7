//! Draws strings, sets, maps and other values that are built from integers and lists.

use super::lists::TEXT_BITS;
use super::{Choices, Span, bias};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

/// After this many duplicates in a row, a set is taken to have too few values to choose from.
const MAX_REPEATS: usize = 20_000;

impl Choices<'_> {
    /// A string of any letters, whose number is in `length`. A campaign reaches 65,537.
    #[track_caller]
    pub fn string(&mut self, length: impl RangeBounds<usize>) -> String {
        self.vec_within(length, TEXT_BITS, |it| it.char(..)).into_iter().collect()
    }

    /// Bytes, whose number is in `length`. A campaign reaches 65,537.
    #[track_caller]
    pub fn bytes(&mut self, length: impl RangeBounds<usize>) -> Vec<u8> {
        self.vec_within(length, TEXT_BITS, |it| it.int(..))
    }

    /// `None` one time in four, which is the simplest.
    pub fn option<T>(&mut self, value: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.nested(|it| (it.weighted(&[1, 3]) == 1).then(|| value(it)))
    }

    /// An index into `weights`, to `match` on. The first is the simplest, and one with weight 0 never comes.
    ///
    /// Some lists skew the weights for all their items, so that long runs of one kind come up too.
    ///
    /// # Panics
    /// If no weight is above 0.
    #[track_caller]
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let (mut possible, bias) =
            (weights.iter().enumerate().filter(|it| *it.1 > 0), self.next_bias());
        let last = possible.clone().count().checked_sub(1).expect("no weight is above 0");
        let nonzero = possible.clone().map(|it| *it.1);
        let place = self.draw_with(last as u64, |rng| bias::branch(rng, nonzero, bias));
        possible.nth(place as usize).map_or(0, |it| it.0)
    }

    /// A set with a size in `size`.
    ///
    /// # Panics
    /// If `item` has too few values for the least size.
    #[track_caller]
    pub fn set<T: Ord>(
        &mut self,
        size: impl RangeBounds<usize>,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> BTreeSet<T> {
        self.map(size, |it| (item(it), ())).into_keys().collect()
    }

    /// Like [`set`](Self::set), for a map whose keys and values `entry` makes.
    #[track_caller]
    pub fn map<K: Ord, V>(
        &mut self,
        size: impl RangeBounds<usize>,
        mut entry: impl FnMut(&mut Self) -> (K, V),
    ) -> BTreeMap<K, V> {
        let least = Span::of(&size).low as usize;
        let mut map = BTreeMap::from_iter(self.vec(size, &mut entry));
        let mut repeats = 0;
        while map.len() < least {
            let (key, value) = entry(self);
            repeats = if map.insert(key, value).is_some() { repeats + 1 } else { 0 };
            let has_enough = repeats < MAX_REPEATS;
            assert!(has_enough, "there are too few different items for a size of {least}");
        }
        map
    }

    /// The items in any order. The given one is the simplest.
    pub fn permutation<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let (mut items, mut next) = (Vec::from_iter(items), 0);
        let (count, swaps) = (items.len(), items.len().saturating_sub(1));
        self.vec(swaps..=swaps, |it| {
            items.swap(next, it.int(next..count));
            next += 1;
        });
        items
    }

    /// Some of the items in their order, whose number is in `length`.
    #[track_caller]
    pub fn subsequence<T: Clone>(
        &mut self,
        items: &[T],
        length: impl RangeBounds<usize>,
    ) -> Vec<T> {
        let (Span { low, high }, mut left) =
            (Span::of(&length), BTreeSet::from_iter(0..items.len()));
        // A position that is already taken selects the next free one. The free position is what
        // gets recorded, so that deleting another item does not change this one.
        self.vec(low as usize..=items.len().min(high as usize), |it| {
            let free = left.range(it.int(0..items.len())..).chain(&left).next().copied();
            let recorded = it.recording.as_mut().and_then(|it| it.values.last_mut());
            free.zip(recorded).into_iter().for_each(|(at, recorded)| *recorded = at as u64);
            free.map(|at| left.remove(&at))
        });
        items.iter().enumerate().filter(|it| !left.contains(&it.0)).map(|it| it.1.clone()).collect()
    }
}
