//! Wrong Ball engines: one ordinary solution that makes one mistake at a time.

use super::model::{Table, find_ball, opposite};
use crate::guard::OutOfSteps;
use crate::puzzles::faults::bugs;
use crate::puzzles::grid::mirrored;
use Bug::*;
use std::collections::HashMap;
use twinfall_reference::ball::{Case, Turn};
use twinfall_reference::{EMPTY, Grid};

bugs! {
    ErasedWhenStill => "erased-when-still", "the ball is erased when it does not move";
    SwappedTurns => "swapped-turns", "L and D are swapped";
    PrintedUnturned => "printed-unturned", "the board is printed unturned";
    PrintedMirrored => "printed-mirrored", "a board that ends upside down is printed mirrored";
    GravityAtEnd => "gravity-at-end", "gravity acts only after the last turn";
    NegativeModulo => "negative-modulo", "the direction goes negative after five more L than D";
    CancelsPairs => "cancels-pairs", "a turn and the turn back cancel each other";
    SkipsCircles => "skips-circles", "after a full circle, further circles are skipped";
    StartIsWall => "start-is-wall", "the ball's starting cell stays an obstacle";
    StaleCache => "stale-cache", "falls are cached by cell and turn, not by direction";
    ShortOfEdge => "short-of-edge", "a fall of two or more stops one short of the first row";
    FifthFall => "fifth-fall", "the fifth fall does not happen";
    ShortFallCounter => "short-fall-counter", "the length of a fall is held in 4 bits";
    WordBoundary => "word-boundary", "a scan to the right stops at the end of its 64-bit word";
    ByteCoordinates => "byte-coordinates", "the ball's row and column are held in bytes";
    TurnCount16 => "turn-count-16", "K is held in 16 bits";
    CellByCell => "cell-by-cell", "the ball moves cell by cell, and time ends after 10 million";
}

pub fn solve(case: &Case, bug: Bug) -> Grid {
    let turns = turns_as_read(&case.turns, bug);
    let mut table = Table::new(&case.board);
    let start = table.ball;
    let mut cache = HashMap::new();
    let (mut balance, mut falls, mut steps, mut was_still) = (0, 0, 0, false);
    for (index, &turn) in turns.iter().enumerate() {
        balance += if turn == Turn::Left { -1 } else { 1 };
        assert!(bug != NegativeModulo || balance >= -4, "the index is negative");
        table.turn(turn);
        let room = table.room();
        falls += usize::from(room > 0);
        let length = match bug {
            GravityAtEnd if index + 1 < turns.len() => 0,
            StartIsWall => {
                (0..room).position(|step| table.below(step + 1) == start).unwrap_or(room)
            }
            StaleCache => room.min(*cache.entry((table.ball, turn as u8)).or_insert(room)),
            ShortOfEdge if room >= 2 && table.lefts == 2 && table.below(room).0 == 0 => room - 1,
            FifthFall if falls == 5 => 0,
            ShortFallCounter => room % 16,
            WordBoundary if table.lefts == 3 => room.min(63 - table.ball.1 % 64),
            _ => room,
        };
        table.ball = table.below(length);
        if bug == ByteCoordinates {
            table.ball = (table.ball.0 % 256, table.ball.1 % 256);
        }
        was_still |= length == 0;
        steps += length;
        if bug == CellByCell && steps > 10_000_000 {
            std::panic::panic_any(OutOfSteps);
        }
    }
    if bug == PrintedUnturned {
        table.lefts = 0;
    }
    let mut end = table.view();
    match (bug, find_ball(&end)) {
        (ErasedWhenStill, Some(ball)) if was_still => end[ball] = EMPTY,
        (PrintedMirrored, _) if table.lefts == 2 => end = mirrored(&end),
        _ => {}
    }
    end
}

fn turns_as_read(turns: &[Turn], bug: Bug) -> Vec<Turn> {
    let mut kept = Vec::new();
    match bug {
        SwappedTurns => kept.extend(turns.iter().copied().map(opposite)),
        TurnCount16 => kept.extend(&turns[..turns.len() % (1 << 16)]),
        CancelsPairs => {
            for &turn in turns {
                if kept.pop_if(|last| *last != turn).is_none() {
                    kept.push(turn);
                }
            }
        }
        SkipsCircles => {
            for run in turns.chunk_by(|a, b| a == b) {
                kept.extend(&run[..run.len().min(4 + run.len() % 4)]);
            }
        }
        _ => kept.extend(turns),
    }
    kept
}
