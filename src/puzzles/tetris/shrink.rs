//! Shrinking passes for Tetris.

use super::model::{self, placed, placed_anywhere};
use std::ops::Range;
use twinfall_core::choice::Choices;
use twinfall_core::shrink::{Shrinker, without};
use twinfall_reference::tetris::{Case, Game, MAX_SIDE, MIN_WIDTH, Piece};

/// Only this many of a game's first pieces are simplified one by one.
const MAX_SIMPLIFIED_PIECES: usize = 40;

pub fn shrink(shrinker: &mut Shrinker<'_, Case>) {
    shrinker.start_pass("delete_games");
    shrinker.try_runs(
        |case| case.games.len(),
        |case, run| Some(Case { games: without(&case.games, run) }),
    );
    shrinker.start_pass("blank_games");
    shrinker.try_runs(|case| case.games.len(), blank_games);
    for index in 0..shrinker.best().games.len() {
        let game = shrinker.best().games[index].clone();
        shrinker.shrink_part(game, |case, game| with_game(case, index, game.clone()), shrink_game);
    }
}

fn shrink_game(shrinker: &mut Shrinker<'_, Game>) {
    shrinker.start_pass("cut_pieces");
    cut_pieces(shrinker);
    shrinker.start_pass("replace_with_bars");
    replace_with_bars(shrinker);
    shrinker.start_pass("delete_columns");
    shrinker.try_runs(|game| game.width, delete_columns);
    shrinker.start_pass("delete_pieces");
    let count = |game: &Game| game.pieces.len();
    shrinker.try_runs(count, delete_pieces);
    // Fewer pieces stack lower, so a failure at the ceiling needs the ceiling to follow.
    shrinker.try_runs(count, |game, run| Some(refit(game, delete_pieces(game, run)?)));
    shrinker.start_pass("lower_ceiling");
    let with_height = |game: &Game, height| Some(Game { height, ..game.clone() });
    shrinker.try_lower(1, shrinker.best().height, with_height);
    shrinker.start_pass("simplify_pieces");
    simplify_pieces(shrinker);
    shrinker.start_pass("mirror");
    shrinker.try_case(mirror(shrinker.best()));
}

fn blank_games(case: &Case, run: Range<usize>) -> Option<Case> {
    let mut case = case.clone();
    case.games[run].fill(Game { width: MIN_WIDTH, height: 1, pieces: Vec::new() });
    Some(case)
}

fn with_game(case: &Case, index: usize, game: Game) -> Case {
    let mut case = case.clone();
    case.games[index] = game;
    case
}

fn cut_pieces(shrinker: &mut Shrinker<'_, Game>) {
    let count = shrinker.best().pieces.len();
    shrinker.try_lower(0, count, |game, kept| delete_pieces(game, kept..count));
}

/// Replaces the pieces with plain bars: the fewest that fill rows, or that build a tower.
fn replace_with_bars(shrinker: &mut Shrinker<'_, Game>) {
    let (&Game { width, height, .. }, count) = (shrinker.best(), shrinker.best().pieces.len());
    for width in [MIN_WIDTH, width.next_multiple_of(4).min(MAX_SIDE), width] {
        let rows = |index: usize| {
            let at = index % (width / 4 + width % 4);
            let (turns, column) =
                if at < width / 4 { (1, 4 * at) } else { (0, at + width / 4 * 3) };
            Piece { kind: 6, turns, column: column as u8 }
        };
        let tower = |_| Piece { kind: 6, turns: 0, column: 0 };
        for bar in [&rows as &dyn Fn(usize) -> Piece, &tower] {
            let pieces = (0..count.saturating_sub(1)).map(bar).collect();
            if count > 4 && shrinker.try_case(Game { width, height, pieces }) {
                return cut_pieces(shrinker);
            }
        }
    }
}

/// Gives each piece the fewest turns for its shape, and moves it to the left.
fn simplify_pieces(shrinker: &mut Shrinker<'_, Game>) {
    for index in 0..shrinker.best().pieces.len().min(MAX_SIMPLIFIED_PIECES) {
        let piece = shrinker.best().pieces[index];
        let with = |game: &Game, piece| {
            let mut game = game.clone();
            game.pieces[index] = piece;
            game
        };
        let mut less_turned = (0..piece.turns).map(|turns| Piece { turns, ..piece });
        let piece = less_turned.find(|it| it.shape() == piece.shape()).unwrap_or(piece);
        shrinker.try_case(with(shrinker.best(), piece));
        let piece = shrinker.best().pieces[index];
        let moved = |game: &Game, column| Some(with(game, Piece { column: column as u8, ..piece }));
        shrinker.try_lower(0, piece.column.into(), moved);
    }
}

fn delete_pieces(game: &Game, run: Range<usize>) -> Option<Game> {
    Some(Game { pieces: without(&game.pieces, run), ..*game })
}

/// Deletes columns with the pieces that lie wholly in them. Pieces to their right move left.
fn delete_columns(game: &Game, run: Range<usize>) -> Option<Game> {
    let width = Some(game.width - run.len()).filter(|&width| width >= MIN_WIDTH)?;
    let moved = |&piece: &Piece| {
        let left = usize::from(piece.column);
        let is_inside = run.start <= left && left + piece.width() <= run.end;
        let column = if left < run.start { left } else { left.max(run.end) - run.len() };
        (!is_inside).then(|| placed(piece, column, width))
    };
    Some(Game { width, pieces: game.pieces.iter().filter_map(moved).collect(), ..*game })
}

/// `new`, with its ceiling as far from its highest piece as `old`'s was.
fn refit(old: &Game, new: Game) -> Game {
    let highest = |game: &Game| model::highest_level(game.width, &game.pieces);
    Game {
        height: (old.height + highest(&new)).saturating_sub(highest(old)).clamp(1, MAX_SIDE),
        ..new
    }
}

fn mirror(game: &Game) -> Game {
    let mirrored = |piece: &Piece| Piece {
        kind: [2, 1, 4, 3, 5, 6, 7][usize::from(piece.kind) - 1],
        turns: (4 - piece.turns) % 4,
        column: (game.width - piece.width()) as u8 - piece.column,
    };
    Game { pieces: game.pieces.iter().map(mirrored).collect(), ..*game }
}

pub fn nudge(case: &Case, choices: &mut Choices<'_>) -> Case {
    let index = choices.below(case.games.len());
    let old = &case.games[index];
    let mut game = old.clone();
    let any = placed_anywhere(model::piece(choices.below(28)), game.width, choices);
    let at = choices.below(game.pieces.len().max(1));
    match choices.below(12) {
        0 => {
            let column = choices.below(game.width);
            game = delete_columns(old, column..column + 1).unwrap_or(game);
        }
        1 => game.width = choices.between(MIN_WIDTH..=9),
        2 => game.height = choices.between(1..=9),
        3 => game.pieces.insert(at, any),
        _ if game.pieces.is_empty() => {}
        4..7 => drop(game.pieces.remove(at)),
        7 => game.pieces.swap(at, at.saturating_sub(1)),
        8 => game.pieces[at] = placed(game.pieces[at], any.column.into(), game.width),
        _ => game.pieces[at] = any,
    }
    let width = game.width;
    game.pieces.iter_mut().for_each(|piece| *piece = placed(*piece, piece.column.into(), width));
    if game.height == old.height && choices.chance(1, 2) {
        game = refit(old, game);
    }
    with_game(case, index, game)
}
