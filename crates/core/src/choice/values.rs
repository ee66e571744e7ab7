//! The values that are built from integers and lists.

use super::lists::TEXT_BITS;
use super::{Choices, Float, Span, lean};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

/// A set that is still too small after so many more draws has too few values to choose from.
const MOST_REPEATS: usize = 20_000;

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Choices<'_> {}
}

/// More values that [`Choices`] can draw. Each shrinks by itself.
///
/// It is a trait so that it hides no method of the same name that your code has added to `Choices`.
/// If you have such a method, import from `twinfall` by name, and not with `*`.
/// Each method panics if its range is empty.
pub trait Values: sealed::Sealed {
    /// A float. Whole numbers near zero are the simplest, and then those with few decimals.
    ///
    /// An open end includes its infinity, and `..` includes NaN too. `f64::MIN..=f64::MAX` is any finite one.
    #[track_caller]
    fn float<F: Float>(&mut self, range: impl RangeBounds<F>) -> F;

    /// A number of any width, as limbs from the lowest. It shrinks as one number.
    #[track_caller]
    fn limbs(&mut self, count: impl RangeBounds<usize>) -> Vec<u64>;

    /// A letter. `a` is the simplest. Every width of UTF-8 comes up often, and so do line breaks,
    /// marks, and letters whose case changes their length.
    #[track_caller]
    fn char(&mut self, range: impl RangeBounds<char>) -> char;

    /// A string of any letters, whose number is in `length`. A campaign reaches 65,537.
    #[track_caller]
    fn string(&mut self, length: impl RangeBounds<usize>) -> String;

    /// A string that a regular expression matches as a whole. It needs the feature `patterns`.
    ///
    /// # Panics
    /// If the pattern is not valid, or has a boundary such as `\b`.
    #[cfg(feature = "patterns")]
    #[track_caller]
    fn matching(&mut self, pattern: &str) -> String;

    /// Bytes, whose number is in `length`. A campaign reaches 65,537.
    #[track_caller]
    fn bytes(&mut self, length: impl RangeBounds<usize>) -> Vec<u8>;

    /// `None` one time in four, which is the simplest.
    fn option<T>(&mut self, value: impl FnOnce(&mut Self) -> T) -> Option<T>;

    /// An index into `weights`, to `match` on. The first is the simplest, and one with weight 0 never comes.
    ///
    /// Some lists skew the weights for all their items, so that long runs of one kind come up too.
    #[track_caller]
    fn weighted(&mut self, weights: &[u32]) -> usize;

    /// A set with a size in `size`.
    ///
    /// # Panics
    /// If `item` has too few values for the least size.
    #[track_caller]
    fn set<T: Ord>(
        &mut self,
        size: impl RangeBounds<usize>,
        item: impl FnMut(&mut Self) -> T,
    ) -> BTreeSet<T>;

    /// Like [`set`](Self::set), for a map whose keys and values `entry` makes.
    #[track_caller]
    fn map<K: Ord, V>(
        &mut self,
        size: impl RangeBounds<usize>,
        entry: impl FnMut(&mut Self) -> (K, V),
    ) -> BTreeMap<K, V>;

    /// The items in any order. The given one is the simplest.
    fn permutation<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T>;

    /// Some of the items in their order, whose number is in `length`.
    #[track_caller]
    fn subsequence<T: Clone>(&mut self, items: &[T], length: impl RangeBounds<usize>) -> Vec<T>;
}

impl Values for Choices<'_> {
    fn float<F: Float>(&mut self, range: impl RangeBounds<F>) -> F {
        self.draw_float(range)
    }

    fn limbs(&mut self, count: impl RangeBounds<usize>) -> Vec<u64> {
        self.draw_limbs(count)
    }

    fn char(&mut self, range: impl RangeBounds<char>) -> char {
        self.draw_char(range)
    }

    fn string(&mut self, length: impl RangeBounds<usize>) -> String {
        self.vec_within(length, TEXT_BITS, |it| it.char(..)).into_iter().collect()
    }

    #[cfg(feature = "patterns")]
    fn matching(&mut self, pattern: &str) -> String {
        self.draw_match(pattern)
    }

    fn bytes(&mut self, length: impl RangeBounds<usize>) -> Vec<u8> {
        self.vec_within(length, TEXT_BITS, |it| it.int(..))
    }

    fn option<T>(&mut self, value: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.nested(|it| (it.weighted(&[1, 3]) == 1).then(|| value(it)))
    }

    fn weighted(&mut self, weights: &[u32]) -> usize {
        let (mut possible, mood) =
            (weights.iter().enumerate().filter(|it| *it.1 > 0), self.take_mood());
        let last = possible.clone().count().checked_sub(1).expect("no weight is above 0");
        let place = self.draw_leaning(last as u64, |rng| {
            lean::branch(rng, possible.clone().map(|it| *it.1), mood)
        });
        possible.nth(place as usize).map_or(0, |it| it.0)
    }

    fn set<T: Ord>(
        &mut self,
        size: impl RangeBounds<usize>,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> BTreeSet<T> {
        self.map(size, |it| (item(it), ())).into_keys().collect()
    }

    fn map<K: Ord, V>(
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
            assert!(
                repeats < MOST_REPEATS,
                "there are too few different items for a size of {least}"
            );
        }
        map
    }

    fn permutation<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let (mut items, mut next) = (Vec::from_iter(items), 0);
        let (count, swaps) = (items.len(), items.len().saturating_sub(1));
        self.vec(swaps..=swaps, |it| {
            items.swap(next, it.int(next..count));
            next += 1;
        });
        items
    }

    fn subsequence<T: Clone>(&mut self, items: &[T], length: impl RangeBounds<usize>) -> Vec<T> {
        let (Span { low, high }, mut left) =
            (Span::of(&length), BTreeSet::from_iter(0..items.len()));
        // A place that is taken stands for the next free one. That is recorded, so that it stays when another is deleted.
        self.vec(low as usize..=items.len().min(high as usize), |it| {
            let free = left.range(it.int(0..items.len())..).chain(&left).next().copied();
            let recorded = it.recording.as_mut().and_then(|it| it.values.last_mut());
            free.zip(recorded).into_iter().for_each(|(at, recorded)| *recorded = at as u64);
            free.map(|at| left.remove(&at))
        });
        items.iter().enumerate().filter(|it| !left.contains(&it.0)).map(|it| it.1.clone()).collect()
    }
}
