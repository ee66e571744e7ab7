//! Mineral ("Reljef"): Baekjoon 2933, and 18500, which also allows hooks.

use crate::{EMPTY, Grid};

/// A mineral cell.
pub const MINERAL: u8 = b'x';
/// The most rows and the most columns.
pub const MAX_SIDE: usize = 100;
/// The most throws.
pub const MAX_THROWS: usize = 100;

/// A cave and the sticks thrown into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The cave at the start.
    pub cave: Grid,
    /// The height of each throw; 1 is the bottom row.
    pub heights: Vec<usize>,
}

/// Whether a cluster may be stopped by an upper arm alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hooks {
    /// Baekjoon 2933.
    Forbidden,
    /// Baekjoon 18500.
    Allowed,
}

/// Why the statement does not allow an input. All numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    /// A size, a cell or a height is out of range.
    OutOfRange,
    /// The cluster with its first cell at this row and column floats at the start.
    FloatsAtStart(usize, usize),
    /// This throw leaves two or more floating clusters.
    TwoClustersFall(usize),
    /// After this throw only an upper arm stops the cluster.
    Hook(usize),
}

type Cell = (usize, usize);

/// The cave after all throws. Checking validity needs the same simulation, so this does both.
pub fn solve(case: &Case, hooks: Hooks) -> Result<Grid, Invalid> {
    if !is_in_range(case) {
        return Err(Invalid::OutOfRange);
    }
    let mut cave = case.cave.clone();
    if let Some(cluster) = floating_clusters(&cave).first() {
        return Err(Invalid::FloatsAtStart(cluster[0].0, cluster[0].1));
    }
    for (throw, height) in case.heights.iter().enumerate() {
        let row = cave.rows() - height;
        let mut minerals = (0..cave.cols()).filter(|&col| cave[(row, col)] == MINERAL);
        let hit = if throw % 2 == 0 { minerals.next() } else { minerals.next_back() };
        if let Some(col) = hit {
            cave[(row, col)] = EMPTY;
        }
        let mut floating = floating_clusters(&cave);
        if floating.len() > 1 {
            return Err(Invalid::TwoClustersFall(throw));
        }
        if let Some(cluster) = floating.pop() {
            let hooked = fall(&mut cave, cluster);
            if hooked && hooks == Hooks::Forbidden {
                return Err(Invalid::Hook(throw));
            }
        }
    }
    Ok(cave)
}

/// Whether sizes, cells and heights are within the statement's limits.
pub fn is_in_range(case: &Case) -> bool {
    (1..=MAX_SIDE).contains(&case.cave.rows())
        && (1..=MAX_SIDE).contains(&case.cave.cols())
        && (1..=MAX_THROWS).contains(&case.heights.len())
        && case.heights.iter().all(|height| (1..=case.cave.rows()).contains(height))
        && case.cave.cells().iter().all(|&cell| cell == EMPTY || cell == MINERAL)
}

/// Drops a cluster one row at a time, and tells whether it ended on a hook.
fn fall(cave: &mut Grid, mut cluster: Vec<Cell>) -> bool {
    for &cell in &cluster {
        cave[cell] = EMPTY;
    }
    let rests = |&(row, col): &Cell| row + 1 == cave.rows() || cave[(row + 1, col)] == MINERAL;
    while !cluster.iter().any(rests) {
        for cell in &mut cluster {
            cell.0 += 1;
        }
    }
    let is_lowest = |&(row, col): &Cell| !cluster.iter().any(|&(r, c)| c == col && r > row);
    let hooked = !cluster.iter().any(|cell| rests(cell) && is_lowest(cell));
    for &cell in &cluster {
        cave[cell] = MINERAL;
    }
    hooked
}

fn floating_clusters(cave: &Grid) -> Vec<Vec<Cell>> {
    let mut unseen = cave.clone();
    let mut floating = Vec::new();
    for row in 0..cave.rows() {
        for col in 0..cave.cols() {
            if unseen[(row, col)] == MINERAL {
                let cluster = take_cluster(&mut unseen, (row, col));
                if cluster.iter().all(|&(row, _)| row + 1 < cave.rows()) {
                    floating.push(cluster);
                }
            }
        }
    }
    floating
}

/// Removes the cluster around `start` from `cave`.
fn take_cluster(cave: &mut Grid, start: Cell) -> Vec<Cell> {
    cave[start] = EMPTY;
    let mut cluster = vec![start];
    let mut next = 0;
    while let Some(&(row, col)) = cluster.get(next) {
        next += 1;
        let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        for (row, col) in [(above, col), (row + 1, col), (row, left), (row, col + 1)] {
            if row < cave.rows() && col < cave.cols() && cave[(row, col)] == MINERAL {
                cave[(row, col)] = EMPTY;
                cluster.push((row, col));
            }
        }
    }
    cluster
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(cave: &str, heights: &[usize], hooks: Hooks) -> Result<String, Invalid> {
        let cave = Grid::from_rows(&cave.split('/').collect::<Vec<_>>());
        solve(&Case { cave, heights: heights.to_vec() }, hooks).map(|cave| format!("{cave:?}"))
    }

    #[test]
    fn a_hook_is_valid_only_where_allowed() {
        let cave = "xxx../x..../x.xxx/x...x/xxx.x/..xxx/...x.";
        assert_eq!(end(cave, &[2], Hooks::Forbidden), Err(Invalid::Hook(0)));
        let landed = "...../xxx../x.xxx/x...x/x...x/xxxxx/...x.";
        assert_eq!(end(cave, &[2], Hooks::Allowed).as_deref(), Ok(landed));
    }

    #[test]
    fn floating_clusters_are_invalid() {
        assert_eq!(end(".x/x.", &[1], Hooks::Allowed), Err(Invalid::FloatsAtStart(0, 1)));
        assert_eq!(end("x../xxx/x../x..", &[3], Hooks::Allowed), Err(Invalid::TwoClustersFall(0)));
    }

    #[test]
    fn a_miss_uses_up_its_turn() {
        assert_eq!(end("../xx", &[2, 1], Hooks::Allowed).as_deref(), Ok("../x."));
    }
}
