//! The model of Mineral, which steers its generator and shrinker. It can preview a throw, and it
//! reports what fell and how far.

use crate::puzzles::grid;
use smallvec::{SmallVec, smallvec};
use twinfall_reference::Grid;
use twinfall_reference::mineral::{Case, Hooks, MINERAL};

/// A set of cells: a mask of columns for each level. Level 0 is the bottom row.
#[derive(PartialEq, Eq)]
pub struct Cells {
    /// The levels are stored inline, so a small cave needs no allocation.
    pub levels: SmallVec<[u128; 10]>,
    pub cols: usize,
}

/// What a valid throw does.
#[derive(Default)]
pub struct Throw {
    /// The level and column of the cell destroyed.
    pub hit: Option<(usize, usize)>,
    pub fall: Option<Fall>,
}

pub struct Fall {
    /// Where the cluster is before it falls.
    pub cluster: Cells,
    /// All the cells that do not fall.
    pub rest: Cells,
    pub distance: usize,
    pub is_hook: bool,
}

pub fn is_from_left(turn: usize) -> bool {
    turn.is_multiple_of(2)
}

impl Clone for Cells {
    // A derived `clone` would copy level by level, which is slower than copying the slice.
    fn clone(&self) -> Self {
        Self { levels: SmallVec::from_slice(&self.levels), cols: self.cols }
    }
}

impl Cells {
    pub fn empty(rows: usize, cols: usize) -> Self {
        Self { levels: smallvec![0; rows], cols }
    }

    pub fn from_grid(grid: &Grid) -> Self {
        let half =
            |cells: &[u8]| cells.iter().rfold(0, |bits, &it| bits << 1 | u64::from(it == MINERAL));
        let mask =
            |row| grid.row(row).chunks(64).rfold(0, |bits, it| bits << 64 | u128::from(half(it)));
        Self { levels: (0..grid.rows()).rev().map(mask).collect(), cols: grid.cols() }
    }

    pub fn to_grid(&self) -> Grid {
        grid::from_levels(&self.levels, self.rows(), self.cols, MINERAL)
    }

    pub fn rows(&self) -> usize {
        self.levels.len()
    }

    /// The mask of a whole row.
    pub fn full_level(&self) -> u128 {
        (1 << self.cols) - 1
    }

    /// The mask of one row, where level 0 is the bottom row. It is empty outside the cave, also for
    /// an index that wrapped below 0.
    pub fn level(&self, level: usize) -> u128 {
        self.levels.get(level).copied().unwrap_or(0)
    }

    /// The cells of a level that are next to a cell of the set.
    pub fn touched(&self, level: usize) -> u128 {
        let own = self.level(level);
        own << 1 | own >> 1 | self.level(level + 1) | self.level(level.wrapping_sub(1))
    }

    pub fn count(&self) -> usize {
        self.levels.iter().map(|mask| mask.count_ones() as usize).sum()
    }

    /// The lowest level that has a cell.
    pub fn bottom(&self) -> Option<usize> {
        self.levels.iter().position(|&mask| mask != 0)
    }

    pub fn remove(&mut self, other: &Self) {
        self.levels.iter_mut().zip(&other.levels).for_each(|(own, other)| *own &= !other);
    }

    /// Adds `other`, moved down by `distance`.
    pub fn add(&mut self, other: &Self, distance: usize) {
        self.levels
            .iter_mut()
            .zip(&other.levels[distance..])
            .for_each(|(own, other)| *own |= other);
    }

    pub fn mirror(&mut self) {
        self.levels.iter_mut().for_each(|mask| *mask = mask.reverse_bits() >> (128 - self.cols));
    }

    /// The clusters that have a cell among `seeds` on `level`.
    pub fn clusters_at(&self, level: usize, seeds: u128) -> Self {
        let mut clusters = Self::empty(self.rows(), self.cols);
        let (all, found) = (&self.levels[..], &mut clusters.levels[..]);
        found[level] = all[level] & seeds;
        let mut dirty = 1u128 << level;
        while dirty != 0 {
            let level = dirty.ilog2() as usize;
            dirty ^= 1 << level;
            let (mut grown, mut before) = (found[level], 0);
            while grown != before {
                (before, grown) = (grown, (grown | grown << 1 | grown >> 1) & all[level]);
            }
            found[level] = grown;
            for next in [level.wrapping_sub(1), level + 1] {
                if next < all.len() && grown & all[next] & !found[next] != 0 {
                    found[next] |= grown & all[next];
                    dirty |= 1 << next;
                }
            }
        }
        clusters
    }

    /// The cells that do not float.
    pub fn standing(&self) -> Self {
        self.clusters_at(0, u128::MAX)
    }

    /// The cluster of the lowest, leftmost cell.
    pub fn first_cluster(&self) -> Option<Self> {
        let level = self.bottom()?;
        Some(self.clusters_at(level, 1 << self.levels[level].trailing_zeros()))
    }

    /// What a throw would do, or `None` if two clusters would fall.
    pub fn preview(&self, turn: usize, height: usize) -> Option<Throw> {
        let (level, mask) = (height - 1, self.levels[height - 1]);
        if mask == 0 {
            return Some(Throw::default());
        }
        let col = if is_from_left(turn) { mask.trailing_zeros() } else { mask.ilog2() } as usize;
        let hit = Some((level, col));
        let around =
            [mask << 1, mask >> 1, self.level(level + 1), self.level(level.wrapping_sub(1))];
        if level > 0 && around.iter().filter(|&mask| mask >> col & 1 == 1).count() < 2 {
            return Some(Throw { hit, fall: None });
        }
        let mut cluster = self.clone();
        cluster.levels[level] ^= 1 << col;
        let rest = cluster.standing();
        cluster.remove(&rest);
        match cluster.first_cluster() {
            None => Some(Throw { hit, fall: None }),
            Some(first) => {
                (first == cluster).then(|| Throw { hit, fall: Some(Fall::new(cluster, rest)) })
            }
        }
    }

    pub fn apply(&mut self, throw: &Throw) {
        if let Some((level, col)) = throw.hit {
            self.levels[level] ^= 1 << col;
        }
        if let Some(fall) = &throw.fall {
            self.remove(&fall.cluster);
            self.add(&fall.cluster, fall.distance);
        }
    }
}

impl Throw {
    pub fn is_valid(&self, hooks: Hooks) -> bool {
        hooks == Hooks::Allowed || self.fall.as_ref().is_none_or(|fall| !fall.is_hook)
    }
}

impl Fall {
    fn new(cluster: Cells, rest: Cells) -> Self {
        let mut fall = Self { cluster, rest, distance: 0, is_hook: false };
        while (0..fall.rest.rows()).all(|level| fall.caught(level) == 0) {
            fall.distance += 1;
        }
        let mut lower = 0;
        fall.is_hook = fall.cluster.levels.iter().enumerate().all(|(level, mask)| {
            let lowest = mask & !lower;
            lower |= mask;
            fall.caught(level) & lowest == 0
        });
        fall
    }

    /// The cluster's cells that start on `level` and end on the floor or on another cluster.
    pub fn caught(&self, level: usize) -> u128 {
        let support =
            level.checked_sub(self.distance + 1).map_or(u128::MAX, |it| self.rest.levels[it]);
        self.cluster.levels[level] & support
    }
}

pub fn is_valid(case: &Case, hooks: Hooks) -> bool {
    let mut cave = Cells::from_grid(&case.cave);
    cave.standing() == cave
        && case.heights.iter().enumerate().all(|(turn, &height)| {
            let throw = cave.preview(turn, height).filter(|throw| throw.is_valid(hooks));
            throw.map(|throw| cave.apply(&throw)).is_some()
        })
}

/// The cave of a valid case after its first throws.
pub fn cave_after(case: &Case, throws: usize) -> Grid {
    let mut cave = Cells::from_grid(&case.cave);
    for (turn, &height) in case.heights[..throws].iter().enumerate() {
        cave.apply(&cave.preview(turn, height).unwrap_or_default());
    }
    cave.to_grid()
}
