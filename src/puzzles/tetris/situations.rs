//! The situations that a Tetris case meets.

use super::model::{Field, Landing, number};
use crate::puzzles::situation::situations;
use Situation::*;
use twinfall_reference::tetris::{Case, Game, MAX_GAMES, MAX_PIECES, MAX_SIDE};

situations! {
    OneRow => "one row cleared",
    TwoRows => "two rows cleared",
    ThreeRows => "three rows cleared",
    FourRows => "four rows cleared",
    SplitClear => "rows apart cleared at once",
    ClearAboveFloor => "clear above the bottom row",
    ClearUnderCells => "clear under other cells",
    Uncovered => "clear uncovers a hole",
    IntoUncovered => "piece enters an uncovered hole",
    AllClear => "field cleared empty",
    WideClear => "clear at a width past 64",
    FiveClears => "five clears in a game",
    ManyClears => "256 rows cleared in a game",
    Overhang => "overhang",
    RoomBelow => "piece would fit under an overhang",
    AtCeiling => "stack ends exactly at row H",
    ClearAtCeiling => "clear with the top row in use",
    OneAbove => "stack ends one above row H",
    FarAbove => "piece lands wholly above row H",
    OverDespiteClear => "game over although a row is full",
    PiecesAfterOver => "pieces after game over",
    GameAfterOver => "game after a lost game",
    GameAfterCells => "game after one that left cells",
    NoPieces => "game without pieces",
    EveryPiece => "every piece in every rotation",
    AtLimits => "every limit at once",
}

pub fn survey(case: &Case) -> u64 {
    let mut met = Met::default();
    let is_at_limits = |game: &Game| {
        (game.width, game.height, game.pieces.len()) == (MAX_SIDE, MAX_SIDE, MAX_PIECES)
    };
    met.note(AtLimits, case.games.len() == MAX_GAMES && case.games.iter().all(is_at_limits));
    for (index, game) in case.games.iter().enumerate() {
        // The largest cases repeat a few games, and a repeat shows nothing new.
        if game.pieces.len() < 100 || !case.games[..index].contains(game) {
            let end = survey_game(game, &mut met);
            let has_next = index + 1 < case.games.len();
            met.note(GameAfterOver, has_next && end.is_none());
            met.note(GameAfterCells, has_next && end.is_some_and(|field| !field.levels.is_empty()));
        }
    }
    met.0
}

fn survey_game(game: &Game, met: &mut Met) -> Option<Field> {
    met.note(NoPieces, game.pieces.is_empty());
    let mut field = Field::new(game.width);
    let (mut clears, mut rows_cleared, mut pieces_seen) = (0, 0, 0u32);
    // The heights that the columns would have if a clear only ever lowered them by its rows.
    let mut lowered = vec![0usize; game.width];
    for (index, &piece) in game.pieces.iter().enumerate() {
        let (stack, columns) = (
            field.levels.len(),
            usize::from(piece.column)..usize::from(piece.column) + piece.width(),
        );
        let Landing { level, top, holes, .. } = field.preview(piece);
        met.note(IntoUncovered, lowered[columns.clone()] != field.heights[columns.clone()]);
        met.note(
            RoomBelow,
            (level.saturating_sub(6)..level).any(|lower| field.has_room(piece, lower)),
        );
        let cleared = field.play(piece).cleared;
        met.note(AtCeiling, top == game.height);
        if top > game.height {
            met.note(OneAbove, top == game.height + 1);
            met.note(FarAbove, level >= game.height);
            met.note(OverDespiteClear, cleared != 0);
            met.note(PiecesAfterOver, index + 1 < game.pieces.len());
            return None;
        }
        met.note(Overhang, holes > 0);
        pieces_seen |= 1 << number(piece);

        let rows = cleared.count_ones() as usize;
        if rows > 0 {
            (clears, rows_cleared) = (clears + 1, rows_cleared + rows);
            let lowest = level + cleared.trailing_zeros() as usize;
            met.note([OneRow, TwoRows, ThreeRows, FourRows][rows - 1], true);
            met.note(SplitClear, cleared >> cleared.trailing_zeros() != (1 << rows) - 1);
            met.note(ClearAboveFloor, lowest > 0);
            met.note(ClearUnderCells, field.levels.len() > lowest);
            met.note(ClearAtCeiling, stack.max(top) == game.height);
            met.note(Uncovered, field.heights.iter().any(|&height| height < lowest));
            met.note(AllClear, field.levels.is_empty());
            met.note(WideClear, game.width > 64);
            lowered
                .iter_mut()
                .zip(&field.heights)
                .for_each(|(it, &height)| *it = height.max(lowest));
        } else {
            lowered[columns.clone()].copy_from_slice(&field.heights[columns]);
        }
        met.note(FiveClears, clears >= 5);
        met.note(ManyClears, rows_cleared >= 256);
        met.note(EveryPiece, pieces_seen.count_ones() == 28);
    }
    Some(field)
}
