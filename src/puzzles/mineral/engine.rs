//! The fast engine: a `u128` for each row, and a flood fill that takes whole runs at once.

use crate::puzzles::bits::{pack_wide, unpack_wide};
use twinfall_reference::Grid;
use twinfall_reference::mineral::{Case, Hooks, MINERAL};

/// Indexed by height, with an empty row below the floor and above the ceiling.
type Rows = [u128];

const FLOOR: usize = 1;

/// The cave after all throws, or `None` if the input is not valid.
pub fn solve(case: &Case, hooks: Hooks) -> Option<Grid> {
    let rows = case.cave.rows();
    let mut storage = vec![0; 4 * (rows + 2)];
    let (cave, rest) = storage.split_at_mut(rows + 2);
    let (reached, rest) = rest.split_at_mut(rows + 2);
    let (standing, loose) = rest.split_at_mut(rows + 2);
    for (row, bits) in cave[FLOOR..=rows].iter_mut().rev().enumerate() {
        *bits = pack_wide(case.cave.row(row));
    }
    flood(cave, reached, FLOOR, cave[FLOOR], |_, _| false);
    if reached != cave {
        return None;
    }

    for (turn, &height) in case.heights.iter().enumerate() {
        let row = cave[height];
        if row == 0 {
            continue;
        }
        let hit = 1 << if turn % 2 == 0 { row.trailing_zeros() } else { row.ilog2() };
        cave[height] ^= hit;

        // The stick came through the cell on one side, so at most three neighbours are left.
        let beside = (hit << 1 | hit >> 1) & row;
        let [below, above] = [height - 1, height + 1].map(|next| cave[next] & hit);
        // Two neighbours that the corner cell joins belong to one cluster.
        let unless_joined = |cell, next: usize| if cave[next] & beside == 0 { cell } else { 0 };
        let seeds = [
            (height - 1, unless_joined(below, height - 1)),
            (height, beside),
            (height + 1, unless_joined(above, height + 1)),
        ];
        let mut unsettled = seeds.iter().filter(|(_, cell)| *cell != 0).count();
        // The destroyed cell was supported by the floor or by a neighbour. Above the floor, the
        // last neighbour must therefore stand if none of the others does.
        let mut is_support_known = height == FLOOR;
        if unsettled < 2 && !is_support_known {
            continue;
        }
        standing.fill(0);
        let mut is_falling = false;
        for (start, cell) in seeds.into_iter().filter(|(_, cell)| *cell != 0) {
            unsettled -= 1;
            if (unsettled == 0 && !is_support_known)
                || cell & standing[start] != 0
                || (is_falling && cell & loose[start] != 0)
            {
                continue;
            }
            let stands = |height, cells| height == FLOOR || cells & standing[height] != 0;
            if flood(cave, reached, start, cell, stands) {
                is_support_known = true;
                standing.iter_mut().zip(&*reached).for_each(|(all, new)| *all |= new);
            } else if is_falling {
                return None;
            } else {
                is_falling = true;
                loose.copy_from_slice(reached);
            }
        }
        if is_falling && fall(cave, loose) && hooks == Hooks::Forbidden {
            return None;
        }
    }

    let mut end = Grid::empty(rows, case.cave.cols());
    for (row, &bits) in cave[FLOOR..=rows].iter().rev().enumerate() {
        unpack_wide(bits, MINERAL, end.row_mut(row));
    }
    Some(end)
}

/// Fills `reached` from `seeds` in row `start`, and stops early when `is_goal` says so.
/// Lower rows go first, so a cluster that stands is seldom searched far.
fn flood(
    cave: &Rows,
    reached: &mut Rows,
    start: usize,
    seeds: u128,
    is_goal: impl Fn(usize, u128) -> bool,
) -> bool {
    reached.fill(0);
    reached[start] = seeds;
    let mut pending = 1u128 << start;
    while pending != 0 {
        let height = pending.trailing_zeros() as usize;
        pending &= pending - 1;
        let cells = whole_runs(cave[height], reached[height]);
        reached[height] = cells;
        if is_goal(height, cells) {
            return true;
        }
        pending |= follow(cave, reached, cells, (FLOOR..height).rev());
        pending |= follow(cave, reached, cells, height + 1..cave.len());
    }
    false
}

/// Carries `cells` straight through `heights`, which is far quicker than a full step for each row.
/// Returns the row, as a bit, where they can spread sideways or stand on the floor.
#[inline]
fn follow(
    cave: &Rows,
    reached: &mut Rows,
    mut cells: u128,
    heights: impl Iterator<Item = usize>,
) -> u128 {
    for height in heights {
        let open = cave[height] & !reached[height];
        cells &= open;
        if cells == 0 {
            break;
        }
        reached[height] |= cells;
        if (cells << 1 | cells >> 1) & open != 0 || height == FLOOR {
            return 1 << height;
        }
    }
    0
}

/// The runs of set bits in `row` that contain a seed.
fn whole_runs(row: u128, seeds: u128) -> u128 {
    // An addition carries each seed to the high end of its run.
    let mut runs = (row & !(row + seeds)) | seeds;
    // A carry cannot spread towards the low bits, so shifts do that, doubling their reach each
    // step.
    let (mut open, mut reach) = (row, 1);
    while runs >> 1 & row & !runs != 0 {
        runs |= open & runs >> reach;
        open &= open >> reach;
        reach *= 2;
    }
    runs
}

/// Drops `cluster` until it rests, and tells whether only an upper arm stopped it.
fn fall(cave: &mut Rows, cluster: &Rows) -> bool {
    let bottom = cluster.iter().take_while(|&&row| row == 0).count();
    let cluster = &cluster[bottom..];
    let cluster = &cluster[..cluster.iter().take_while(|&&row| row != 0).count()];
    cave[bottom..].iter_mut().zip(cluster).for_each(|(row, part)| *row ^= part);

    let rests = |at: usize| cave[at - 1..].iter().zip(cluster).any(|(row, part)| row & part != 0);
    let end = (FLOOR + 1..bottom).rfind(|&at| rests(at)).unwrap_or(FLOOR);

    let (mut shadow, mut caught) = (0, 0);
    for (row, part) in cave[end - 1..].iter().zip(cluster) {
        caught |= part & !shadow & row;
        shadow |= part;
    }
    cave[end..].iter_mut().zip(cluster).for_each(|(row, part)| *row |= part);
    end != FLOOR && caught == 0
}
