//! Wrong Tetris engines: one ordinary solution that makes one mistake at a time.

use super::model::{Field, footprint, placed};
use crate::puzzles::faults::bugs;
use Bug::*;
use twinfall_reference::tetris::{Case, Game, Output, Piece};

bugs! {
    OverAfterClear => "over-after-clear", "Game Over is judged after rows clear";
    TopRowLoses => "top-row-loses", "touching row H loses";
    Clockwise => "clockwise", "pieces turn clockwise";
    OneRowOnly => "one-row-only", "a piece clears one row at most";
    AdjacentOnly => "adjacent-only", "only adjacent rows clear together";
    SkipsNextRow => "skips-next-row", "the row after a cleared one is skipped";
    ThreeRowsAtMost => "three-rows-at-most", "a piece clears three rows at most";
    NoShift => "no-shift", "rows do not shift down";
    CellsFall => "cells-fall", "after a clear, cells fall one by one";
    Tunnels => "tunnels", "a piece tunnels to the lowest place where it fits";
    StartsInside => "starts-inside", "a piece starts inside the field";
    StaleHeights => "stale-heights", "column heights miss the holes that a clear uncovers";
    TopRowStays => "top-row-stays", "the top row is not emptied when rows shift";
    WrongShape => "wrong-shape", "the table has piece 3 where piece 4 is turned three times";
    ShortSky => "short-sky", "the array has only three rows above the field";
    FifthClear => "fifth-clear", "the fifth clear of a game does not happen";
    ByteScore => "byte-score", "the count of cleared rows overflows a byte";
    Column64 => "column-64", "a row is full when its first 64 columns are";
    Height100 => "height-100", "the array ends one row short of the limit";
    StaleField => "stale-field", "the bottom row is not emptied between games";
    StaysLost => "stays-lost", "Game Over is not reset between games";
    NoPieces => "no-pieces", "a game without pieces is lost";
    Game65 => "game-65", "the array of answers holds 64 games";
}

pub fn solve(case: &Case, bug: Bug) -> Output {
    assert!(bug != Game65 || case.games.len() <= 64, "the array of answers is full");
    let (mut bottom_row, mut was_lost) = (0, false);
    let play = |game: &Game| {
        let mut field = Field::new(game.width);
        if bug == StaleField {
            field.levels.push(bottom_row & field.full_level());
            field.heights.fill(1);
            field.update_heights();
        }
        let mut solution = Solution { bug, game, field, clears: 0, score: 0 };
        let is_lost = !game.pieces.iter().all(|&piece| solution.play(piece));
        was_lost = is_lost
            || (bug == StaysLost && was_lost)
            || (bug == NoPieces && game.pieces.is_empty());
        bottom_row = solution.field.levels.first().copied().unwrap_or(0);
        (!was_lost).then(|| solution.field.to_grid(game.height))
    };
    case.games.iter().map(play).collect()
}

struct Solution<'a> {
    bug: Bug,
    game: &'a Game,
    field: Field,
    clears: usize,
    score: usize,
}

impl Solution<'_> {
    /// Returns whether the game goes on.
    fn play(&mut self, piece: Piece) -> bool {
        let piece = match self.bug {
            Clockwise => Piece { turns: (4 - piece.turns) % 4, ..piece },
            WrongShape if (piece.kind, piece.turns) == (4, 3) => {
                placed(Piece { kind: 3, ..piece }, piece.column.into(), self.game.width)
            }
            _ => piece,
        };
        let (field, height) = (&self.field, self.game.height);
        let (mut level, tall) = (field.preview(piece).level, footprint(piece).levels.len());
        if self.bug == Tunnels {
            level = (0..level).find(|&lower| field.has_room(piece, lower)).unwrap_or(level);
        }
        if self.bug == StartsInside && level + tall > height && tall <= height {
            let open = (0..=height - tall).rev().take_while(|&lower| field.has_room(piece, lower));
            level = open.last().unwrap_or(level);
        }
        let top = level + tall;
        assert!(self.bug != ShortSky || top <= height + 3, "a row above the array");
        assert!(self.bug != Height100 || top != 100 || height != 100, "row 100 of 99");
        if self.field.add_piece(piece, level) != 0 || (self.bug == Column64 && self.game.width > 64)
        {
            self.clear(level..top);
        }
        match self.bug {
            OverAfterClear => self.field.levels.len() <= height,
            TopRowLoses => top < height,
            _ => top <= height,
        }
    }

    fn clear(&mut self, touched: std::ops::Range<usize>) {
        let field = &mut self.field;
        let needed =
            field.full_level() & if self.bug == Column64 { u64::MAX.into() } else { u128::MAX };
        let mut full: Vec<_> =
            touched.filter(|&level| field.levels[level] & needed == needed).collect();
        let Some(&first) = full.first() else { return };
        self.clears += 1;
        self.score += full.len();
        assert!(self.bug != ByteScore || self.score < 256, "attempt to add with overflow");
        match self.bug {
            OneRowOnly => full.truncate(1),
            ThreeRowsAtMost => full.truncate(3),
            AdjacentOnly => {
                full.truncate((first..).zip(&full).take_while(|(a, b)| a == *b).count())
            }
            SkipsNextRow => full.dedup_by(|next, cleared| *next == *cleared + 1),
            FifthClear if self.clears == 5 => return,
            _ => {}
        }
        for &level in full.iter().rev() {
            if self.bug == TopRowStays && field.levels.len() == self.game.height {
                field.levels.push(field.levels[self.game.height - 1]);
            }
            field.levels.remove(level);
            if self.bug == NoShift {
                field.levels.insert(level, 0);
            }
        }
        if self.bug == StaleHeights {
            return field
                .heights
                .iter_mut()
                .for_each(|height| *height = height.saturating_sub(full.len()));
        }
        while self.bug == CellsFall && sink_cells(&mut field.levels) {}
        field.update_heights();
    }
}

/// Moves every cell with a hole under it down. Returns whether there was one.
fn sink_cells(levels: &mut [u128]) -> bool {
    let mut moved = 0;
    for level in 1..levels.len() {
        let sinking = levels[level] & !levels[level - 1];
        levels[level] ^= sinking;
        levels[level - 1] |= sinking;
        moved |= sinking;
    }
    moved != 0
}
