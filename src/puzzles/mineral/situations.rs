//! The situations that a Mineral case meets.

use super::model::{Cells, Fall, is_from_left};
use crate::puzzles::situation::situations;
use Situation::*;
use twinfall_reference::mineral::{Case, Hooks, MAX_SIDE, MAX_THROWS};

situations! {
    Miss => "miss",
    HitAfterMiss => "hit after a miss",
    FloorCut => "fall after a floor cell is hit",
    FallFromRight => "fall after a throw from the right",
    OnFloor => "landing on the floor",
    OnCluster => "landing on a cluster",
    AboveBottom => "caught above the bottom row",
    SingleCell => "single cell falls",
    Hanging => "hanging cluster falls",
    Gap => "cluster with a gap in a column falls",
    Interlocked => "arms interlock",
    SeveralArms => "several arms interlock",
    Slide => "slide past a neighbour",
    FallOfTwo => "drop of 2 or more",
    LongDrop => "drop of 16 or more",
    Heavy => "256 or more cells fall",
    FallsAgain => "fallen cells fall again",
    ThreeInARow => "three falls in a row",
    FiveFalls => "five falls",
    PastColumn64 => "fall past column 64",
    ThreeClusters => "three or more clusters",
    Empty => "empty cave",
    Full => "full cave",
    Line => "one row or one column",
    AtLimits => "every limit at once",
    Hook => "hook landing",
}

/// `Hook` is the last situation, and is left out where hooks are forbidden.
pub fn names(hooks: Hooks) -> &'static [&'static str] {
    if hooks == Hooks::Allowed { NAMES } else { &NAMES[..Hook as usize] }
}

/// The situations that the case meets, or `None` if it is not valid. Its values must be in range.
pub fn survey(case: &Case, hooks: Hooks) -> Option<u64> {
    let mut met = Met::default();
    let mut cave = Cells::from_grid(&case.cave);
    if cave.standing() != cave {
        return None;
    }
    let (rows, cols) = (cave.rows(), cave.cols);
    met.note(Empty, cave.levels[0] == 0);
    met.note(Full, cave.levels.iter().all(|&mask| mask == cave.full_level()));
    met.note(Line, rows == 1 || cols == 1);
    met.note(AtLimits, (rows, cols, case.heights.len()) == (MAX_SIDE, MAX_SIDE, MAX_THROWS));

    let mut fallen = Cells::empty(rows, cols);
    let (mut falls, mut streak, mut has_missed) = (0, 0, false);
    for (turn, &height) in case.heights.iter().enumerate() {
        let throw = cave.preview(turn, height).filter(|throw| throw.is_valid(hooks))?;
        met.note(Miss, throw.hit.is_none());
        met.note(HitAfterMiss, has_missed && throw.hit.is_some());
        has_missed |= throw.hit.is_none();
        streak = if throw.fall.is_some() { streak + 1 } else { 0 };
        if let Some(fall) = &throw.fall {
            falls += 1;
            met.note(FloorCut, height == 1);
            met.note(FallFromRight, !is_from_left(turn));
            met.note(Hanging, fall.cluster.bottom().is_some_and(|bottom| bottom < height - 1));
            met.note(
                FallsAgain,
                fallen.levels.iter().zip(&fall.cluster.levels).any(|(a, b)| a & b != 0),
            );
            met.note(ThreeInARow, streak >= 3);
            met.note(FiveFalls, falls >= 5);
            survey_fall(fall, &mut met);
            fallen.add(&fall.cluster, fall.distance);
        }
        cave.apply(&throw);
    }
    Some(met.0)
}

fn survey_fall(fall: &Fall, met: &mut Met) {
    let Fall { cluster, rest, distance, is_hook } = fall;
    let bottom = cluster.bottom().unwrap_or(0);
    met.note(Hook, *is_hook);
    met.note(OnFloor, bottom == *distance);
    met.note(OnCluster, bottom != *distance);
    met.note(AboveBottom, fall.caught(bottom) == 0);
    met.note(SingleCell, cluster.count() == 1);
    met.note(Heavy, cluster.count() >= 256);
    met.note(FallOfTwo, *distance >= 2);
    met.note(LongDrop, *distance >= 16);
    let is_one_cluster = |floor: u128| rest.clusters_at(0, floor & floor.wrapping_neg()) == *rest;
    met.note(ThreeClusters, !is_one_cluster(rest.levels[0]));

    // Going up, each mask holds the columns that have shown a pattern so far: the cluster (`own`),
    // a gap above it, another cluster above it (`foreign`), the cluster again (`arm`), and then
    // another cluster again.
    let (mut own, mut gap, mut foreign, mut arm, mut second_foreign) = (0, 0, 0, 0, 0);
    for (level, (&mask, &other)) in cluster.levels.iter().zip(&rest.levels).enumerate().skip(bottom)
    {
        met.note(PastColumn64, mask >> 64 != 0);
        met.note(Gap, mask & gap != 0);
        met.note(Interlocked, mask & foreign != 0);
        met.note(SeveralArms, mask & second_foreign != 0);
        let passed = (1..*distance).fold(0, |passed, step| passed | rest.levels[level - step]);
        met.note(Slide, (mask << 1 | mask >> 1) & passed != 0);
        second_foreign |= arm & other;
        arm |= foreign & mask;
        foreign |= own & other;
        gap |= own & !mask;
        own |= mask;
    }
}
