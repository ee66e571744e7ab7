//! How large the case at an index is.

use twinfall_core::choice::Size;

/// The value of `--size`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
pub enum Sizes {
    Small,
    Medium,
    Max,
    Mixed,
}

/// Says which indices get medium, large and maximal cases. A large case costs as much as a thousand
/// small ones. Large cases come often at first, so that a slow program that runs only a few hundred
/// cases meets some, and then they thin out.
///
/// A seed's cases depend on these numbers, so changing one needs a new generator version.
pub struct Schedule {
    /// The cases before this index are all small.
    small_start: u64,
    /// `(8, 5)` means that a case is medium if its index leaves 5 when divided by 8.
    medium: (u64, u64),
    /// `(256, 64)` means that from index 256 on, one case in 64 is large. The later gaps are prime,
    /// so that each shard gets its share of large cases.
    large_gaps: &'static [(u64, u64)],
    /// Whether the case at an index is at the problem's limits.
    is_max: fn(u64) -> bool,
    /// With `--size max`, one case in this many is at the problem's limits. The others are large.
    gap_within_max: u64,
}

fn ends_gap(gaps: &[(u64, u64)], index: u64) -> bool {
    gaps.iter().rfind(|it| it.0 <= index).is_some_and(|&(_, gap)| index % gap == gap - 1)
}

impl Schedule {
    /// The schedule for puzzles and the library, which run millions of cases a second in this
    /// process.
    pub const IN_PROCESS: Self = Self {
        small_start: 0,
        medium: (8, 5),
        large_gaps: &[(0, 16), (256, 64), (2048, 257), (32_768, 1021)],
        is_max: |index| {
            (index % 40 == 0 && (index / 40).is_power_of_two())
                || (index > 0 && index % 40_961 == 0)
        },
        gap_within_max: 4,
    };
    /// The schedule for cases generated from a format. They go to outside programs, which run only
    /// thousands of cases a second.
    #[cfg(feature = "cli")]
    pub const FORMAT: Self = Self {
        small_start: 16,
        medium: (4, 1),
        large_gaps: &[(0, 16), (1024, 31), (32_768, 61)],
        is_max: |index| ends_gap(&[(33, 32), (1024, 127), (32_768, 509)], index),
        gap_within_max: 1,
    };

    pub fn size(&self, sizes: Sizes, index: u64) -> Size {
        match sizes {
            Sizes::Small => Size::Small,
            Sizes::Medium => Size::Medium,
            Sizes::Max if index.is_multiple_of(self.gap_within_max) => Size::Max,
            Sizes::Max => Size::Large,
            Sizes::Mixed if index < self.small_start => Size::Small,
            Sizes::Mixed if (self.is_max)(index) => Size::Max,
            Sizes::Mixed if ends_gap(self.large_gaps, index) => Size::Large,
            Sizes::Mixed if index % self.medium.0 == self.medium.1 => Size::Medium,
            Sizes::Mixed => Size::Small,
        }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use std::ops::Range;

    #[test]
    fn mixed_is_mostly_small_and_large_cases_come_early_and_keep_coming() {
        for (schedule, least_small, late) in
            [(Schedule::IN_PROCESS, 75, 100_000), (Schedule::FORMAT, 70, 3000)]
        {
            let count = |indices: Range<u64>, size| {
                indices.filter(|&it| schedule.size(Sizes::Mixed, it) == size).count()
            };
            assert!(count(0..100, Size::Small) > least_small);
            for size in [Size::Medium, Size::Large, Size::Max] {
                assert!(
                    count(0..100, size) >= 2 && count(9_000_000..9_000_000 + late, size) >= 2,
                    "{size:?}"
                );
            }
        }
        assert!(
            (0..100)
                .filter(|&it| Schedule::IN_PROCESS.size(Sizes::Mixed, it) == Size::Large)
                .count()
                >= 5
        );
    }
}
