//! The situations that a Ball case meets.

use super::model::Table;
use crate::puzzles::situation::situations;
use Situation::*;
use twinfall_reference::ball::{Case, MAX_SIDE, MAX_TURNS, WALL};

situations! {
    OnWall => "landing on a wall",
    OnEdge => "landing on the edge",
    Still => "turn without a fall",
    BoxedIn => "boxed-in ball",
    WholeBoard => "fall across the whole board",
    Fall16 => "fall of 16 or more",
    Fall256 => "fall of 256 or more",
    AcrossWords => "fall across a multiple of 64",
    ThroughStart => "fall through the starting cell",
    BackAtStart => "return to the starting cell",
    FiveFalls => "five falls",
    TurnBackMoves => "turn and turn back moves the ball",
    CircleMoves => "full circle moves the ball",
    LongRun => "run of 16 equal turns",
    LongCycle => "ball visits 16 or more places",
    EndsUpright => "ends upright",
    EndsSideways => "ends on its side",
    EndsUpsideDown => "ends upside down",
    NoWalls => "open board",
    OneCell => "board of one cell",
    ManyTurns => "65,536 turns or more",
    LongWay => "ball travels 100 million cells",
    AtLimits => "every limit at once",
}

/// Most situations are looked for only in the first turns of a case, up to this many.
const MAX_INSPECTED_TURNS: usize = 1000;

pub fn survey(case: &Case) -> u64 {
    let mut met = Met::default();
    let (side, turns) = (case.board.rows(), &case.turns);
    let mut table = Table::new(&case.board);
    let start = table.ball;
    // The ball's place before each of the last four turns, the latest first.
    let mut recent = [start; 4];
    let mut places = Vec::with_capacity(16);
    let (mut travelled, mut falls, mut run) = (0, 0, 0);
    for (index, &turn) in turns.iter().enumerate().take(MAX_INSPECTED_TURNS) {
        let from = table.ball;
        recent = [from, recent[0], recent[1], recent[2]];
        let length = table.play(turn);
        let to = table.ball;
        run = if index > 0 && turns[index - 1] == turn { run + 1 } else { 1 };
        met.note(TurnBackMoves, index > 0 && run == 1 && to != recent[1]);
        met.note(CircleMoves, run >= 4 && to != recent[3]);
        met.note(LongRun, run >= 16);
        met.note(Still, length == 0);
        if length > 0 {
            (travelled, falls) = (travelled + length, falls + 1);
            met.note(if table.is_inside(table.below(1)) { OnWall } else { OnEdge }, true);
            met.note(WholeBoard, length == side - 1);
            met.note(Fall16, length >= 16);
            met.note(Fall256, length >= 256);
            met.note(AcrossWords, (from.0 / 64, from.1 / 64) != (to.0 / 64, to.1 / 64));
            let is_between = from.min(to) < start && start < from.max(to);
            met.note(ThroughStart, is_between && (from.0 == to.0 || from.1 == start.1));
            met.note(BackAtStart, to == start);
            if places.len() < 16 && !places.contains(&to) {
                places.push(to);
            }
        }
    }
    travelled +=
        turns.iter().skip(MAX_INSPECTED_TURNS).map(|&turn| table.play(turn)).sum::<usize>();
    met.note(FiveFalls, falls >= 5);
    met.note(LongCycle, places.len() == 16);
    met.note(BoxedIn, side > 1 && turns.len() >= 4 && travelled == 0);
    met.note([EndsUpright, EndsSideways, EndsUpsideDown, EndsSideways][table.lefts], true);
    met.note(NoWalls, memchr::memchr(WALL, case.board.cells()).is_none());
    met.note(OneCell, side == 1);
    met.note(ManyTurns, turns.len() >= 1 << 16);
    met.note(LongWay, travelled >= 100_000_000);
    met.note(AtLimits, (side, turns.len()) == (MAX_SIDE, MAX_TURNS));
    met.0
}
