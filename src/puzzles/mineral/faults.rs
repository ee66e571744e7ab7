//! Wrong Mineral engines: one ordinary solution that makes one mistake at a time.

use crate::guard::OutOfSteps;
use crate::puzzles::faults::bugs;
use Bug::*;
use twinfall_reference::mineral::{Case, MINERAL};
use twinfall_reference::{EMPTY, Grid};

bugs! {
    LowestCellOnly => "lowest-cell-only", "only each column's lowest cell can stop a fall";
    FirstObstacle => "first-obstacle",
        "a column scan stops at the first obstacle under the cluster";
    BottomRowOnly => "bottom-row-only", "only the cluster's bottom row can stop a fall";
    SelfCollision => "self-collision", "a cluster with a gap in a column lands on itself";
    StickySides => "sticky-sides", "sideways contact stops a fall";
    SwappedBounds => "swapped-bounds", "a column is checked against R instead of C";
    StartNotFloor => "start-not-floor", "the search's first cell is not tested for the floor";
    StartUnmarked => "start-unmarked", "the search's first cell is not marked as seen";
    RightFromLeft => "right-from-left", "a scan from the right starts at column 0";
    TwoClusters => "two-clusters", "at most two clusters are assumed";
    DeepRecursion => "deep-recursion", "the stack overflows on a cluster of over 9,000 cells";
    MissKeepsSide => "miss-keeps-side", "a miss does not use up its turn";
    Diagonals => "diagonals", "cells that touch at a corner are one cluster";
    ForgetsBelow => "forgets-below", "nothing under the destroyed cell is searched";
    OneRowDrop => "one-row-drop", "a cluster falls by one row only";
    FifthFall => "fifth-fall", "the fifth fall does not happen";
    FallsOnce => "falls-once", "cells that have fallen count as standing from then on";
    Column64 => "column-64", "a falling cluster is held in 64-bit rows";
    ShortDropCounter => "short-drop-counter", "the length of a fall is held in 4 bits";
    SmallQueue => "small-queue", "a falling cluster is held in an array of 255 cells";
    NoFloor => "no-floor", "a cluster that nothing but the floor stops falls for ever";
}

type Cell = (usize, usize);

struct Solution {
    bug: Bug,
    cave: Grid,
    has_fallen: Grid,
    falls: usize,
}

pub fn solve(case: &Case, bug: Bug) -> Grid {
    let (rows, cols) = (case.cave.rows(), case.cave.cols());
    let mut solution =
        Solution { bug, cave: case.cave.clone(), has_fallen: Grid::empty(rows, cols), falls: 0 };
    let mut is_from_left = true;
    for height in &case.heights {
        let row = rows - height;
        let mut cells = (0..cols).filter(|&col| solution.cave[(row, col)] == MINERAL);
        let hit = match cells.clone().next() {
            Some(0) if bug == RightFromLeft => Some(0),
            first if is_from_left => first,
            _ => cells.next_back(),
        };
        is_from_left ^= hit.is_some() || bug != MissKeepsSide;
        if let Some(col) = hit {
            solution.cave[(row, col)] = EMPTY;
            if let Some(cluster) = solution.floating((row, col)) {
                solution.drop(cluster);
            }
        }
    }
    solution.cave
}

impl Solution {
    fn floating(&self, (row, col): Cell) -> Option<Vec<Cell>> {
        let (rows, cols) = (self.cave.rows(), self.cave.cols());
        let starts: Vec<Cell> = match self.bug {
            TwoClusters => (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))).collect(),
            ForgetsBelow => self.around((row, col)).filter(|start| start.0 <= row).collect(),
            _ => self.around((row, col)).collect(),
        };
        let mut unseen = self.cave.clone();
        let mut clusters = 0;
        for start in starts {
            if unseen[start] == EMPTY || (self.bug == TwoClusters && clusters == 2) {
                continue;
            }
            clusters += 1;
            let cluster = self.search(&mut unseen, start);
            let tested = cluster.iter().skip(usize::from(self.bug == StartNotFloor));
            let has_fallen = |&cell: &Cell| self.bug == FallsOnce && self.has_fallen[cell] != EMPTY;
            if !tested.into_iter().any(|cell| cell.0 == rows - 1 || has_fallen(cell))
                && !cluster.is_empty()
            {
                return Some(cluster);
            }
        }
        None
    }

    fn around(&self, (row, col): Cell) -> impl Iterator<Item = Cell> + use<> {
        let steps = [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        let rows = self.cave.rows();
        let cols = if self.bug == SwappedBounds { rows } else { self.cave.cols() };
        (steps.into_iter().take(if self.bug == Diagonals { 8 } else { 4 }))
            .map(move |(down, right)| {
                (row.wrapping_add_signed(down), col.wrapping_add_signed(right))
            })
            .filter(move |&(row, col)| row < rows && col < cols)
    }

    fn search(&self, unseen: &mut Grid, start: Cell) -> Vec<Cell> {
        let (mut cluster, mut stack) = (Vec::new(), vec![start]);
        if self.bug != StartUnmarked {
            unseen[start] = EMPTY;
            cluster.push(start);
        }
        while let Some(cell) = stack.pop() {
            for next in self.around(cell) {
                if std::mem::replace(&mut unseen[next], EMPTY) == MINERAL {
                    cluster.push(next);
                    stack.push(next);
                }
            }
        }
        assert!(self.bug != DeepRecursion || cluster.len() <= 9000, "stack overflow");
        cluster
    }

    fn drop(&mut self, mut cluster: Vec<Cell>) {
        self.falls += 1;
        if self.bug == FifthFall && self.falls == 5 {
            return;
        }
        assert!(self.bug != SmallQueue || cluster.len() <= 255, "the array of cells is full");
        let mut own = Grid::empty(self.cave.rows(), self.cave.cols());
        for &cell in &cluster {
            (self.cave[cell], own[cell]) = (EMPTY, MINERAL);
        }
        if self.bug == Column64 {
            cluster.retain(|cell| cell.1 < 64);
        }
        let distance = self.distance(&cluster, &own);
        for (row, col) in cluster {
            self.cave[(row + distance, col)] = MINERAL;
            self.has_fallen[(row + distance, col)] = MINERAL;
        }
    }

    fn distance(&self, cluster: &[Cell], own: &Grid) -> usize {
        let (cave, rows) = (&self.cave, self.cave.rows());
        let bottom = cluster.iter().map(|cell| cell.0).max().unwrap_or(0);
        let is_taken = |cell: Cell| cell.1 < cave.cols() && cave[cell] == MINERAL;
        // How far one cell could fall before it meets an obstacle that this solution sees.
        let room = |&(row, col): &Cell| {
            if row + 1 < rows && own[(row + 1, col)] == MINERAL && self.bug != StickySides {
                return None;
            }
            let is_own = |row| own[(row, col)] == MINERAL;
            let is_ignored = match self.bug {
                LowestCellOnly => (row + 1..rows).any(is_own),
                BottomRowOnly => row != bottom,
                FirstObstacle => {
                    (0..row).skip_while(|&up| !is_own(up)).any(|up| is_taken((up, col)))
                }
                _ => false,
            };
            let is_stuck = |row| is_taken((row, col + 1)) || is_taken((row, col.wrapping_sub(1)));
            (row + 1..rows).filter(|_| !is_ignored).position(|next| match self.bug {
                SelfCollision if is_own(next) => true,
                StickySides if is_stuck(next - 1) => true,
                _ => is_taken((next, col)),
            })
        };
        let (to_obstacle, to_floor) = (cluster.iter().filter_map(room).min(), rows - 1 - bottom);
        let distance = to_obstacle.map_or(to_floor, |distance| distance.min(to_floor));
        match self.bug {
            NoFloor if to_obstacle.is_none() => std::panic::panic_any(OutOfSteps),
            StartNotFloor if distance == 0 => panic!("a cell falls through the floor"),
            OneRowDrop => distance.min(1),
            ShortDropCounter => distance % 16,
            _ => distance,
        }
    }
}
