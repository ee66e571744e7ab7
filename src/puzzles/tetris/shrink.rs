//! Shrinking passes for Tetris.

use super::model::{self, placed};
use std::ops::Range;
use twinfall_core::choice::{Choices, ChoicesExt};
use twinfall_core::shrink::{Shrinker, ShrinkerExt, without};
use twinfall_reference::tetris::{Case, Game, MAX_SIDE, MIN_WIDTH, Piece};

/// Only this many of a game's first pieces are simplified one by one.
const FEW_PIECES: usize = 40;

pub fn shrink(shrinker: &mut Shrinker<'_, Case>) {
    shrinker.start_pass("delete_games");
    shrinker.try_runs(
        |case| case.games.len(),
        |case, run| Some(Case { games: without(&case.games, run) }),
    );
    shrinker.start_pass("blank_games");
    shrinker.try_runs(|case| case.games.len(), blank_games);
    for game in 0..shrinker.best().games.len() {
        let mut passes = GamePasses { shrinker, game };
        passes.shrinker.start_pass("cut_pieces");
        passes.cut_pieces();
        passes.shrinker.start_pass("replace_with_bars");
        passes.replace_with_bars();
        passes.shrinker.start_pass("narrow");
        passes.narrow();
        passes.shrinker.start_pass("delete_pieces");
        passes.delete_pieces();
        passes.shrinker.start_pass("lower_ceiling");
        passes.lower_ceiling();
        passes.shrinker.start_pass("simplify_pieces");
        passes.simplify_pieces();
        passes.shrinker.start_pass("mirror");
        passes.try_game(mirror(passes.best()));
    }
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

/// The passes over one game of the case.
struct GamePasses<'a, 'b> {
    shrinker: &'a mut Shrinker<'b, Case>,
    game: usize,
}

impl GamePasses<'_, '_> {
    fn best(&self) -> &Game {
        &self.shrinker.best().games[self.game]
    }

    fn try_game(&mut self, game: Game) -> bool {
        self.shrinker.try_case(with_game(self.shrinker.best(), self.game, game))
    }

    fn try_runs(
        &mut self,
        length: fn(&Game) -> usize,
        edit: impl Fn(&Game, Range<usize>) -> Option<Game>,
    ) {
        let index = self.game;
        self.shrinker.try_runs(
            |case| length(&case.games[index]),
            |case, run| Some(with_game(case, index, edit(&case.games[index], run)?)),
        );
    }

    fn try_lower(&mut self, least: usize, current: usize, with: impl Fn(&Game, usize) -> Game) {
        let index = self.game;
        let with =
            |case: &Case, value| Some(with_game(case, index, with(&case.games[index], value)));
        self.shrinker.try_lower(least, current, with);
    }

    fn cut_pieces(&mut self) {
        let count = self.best().pieces.len();
        self.try_lower(0, count, |game, kept| delete_pieces(game, kept..count));
    }

    fn delete_pieces(&mut self) {
        self.try_runs(|game| game.pieces.len(), |game, run| Some(delete_pieces(game, run)));
        // Fewer pieces stack lower, so a failure at the ceiling needs the ceiling to follow.
        self.try_runs(
            |game| game.pieces.len(),
            |game, run| Some(refit(game, delete_pieces(game, run))),
        );
    }

    /// Plays plain bars instead: the fewest pieces that fill rows, or that build a tower.
    fn replace_with_bars(&mut self) {
        let (width, count) = (self.best().width, self.best().pieces.len());
        for width in [MIN_WIDTH, width.next_multiple_of(4).min(MAX_SIDE), width] {
            let rows = |index: usize| {
                let slot = index % (width / 4 + width % 4);
                let (turns, column) =
                    if slot < width / 4 { (1, 4 * slot) } else { (0, slot + width / 4 * 3) };
                Piece { kind: 6, turns, column: column as u8 }
            };
            let tower = |_| Piece { kind: 6, turns: 0, column: 0 };
            for bar in [&rows as &dyn Fn(usize) -> Piece, &tower] {
                let with = |game: &Game, count| Game {
                    width,
                    height: game.height,
                    pieces: (0..count).map(bar).collect(),
                };
                if count > 4 && self.try_game(with(self.best(), count - 1)) {
                    return self.cut_pieces();
                }
            }
        }
    }

    fn narrow(&mut self) {
        self.try_runs(|game| game.width, delete_columns);
    }

    fn lower_ceiling(&mut self) {
        self.try_lower(1, self.best().height, |game, height| Game { height, ..game.clone() });
    }

    fn simplify_pieces(&mut self) {
        let count = self.best().pieces.len();
        for index in 0..count.min(FEW_PIECES) {
            let piece = self.best().pieces[index];
            let with = |game: &Game, piece| {
                let mut game = game.clone();
                game.pieces[index] = piece;
                game
            };
            let same_shape = (0..piece.turns).map(|turns| Piece { turns, ..piece });
            let piece =
                same_shape.into_iter().find(|it| it.shape() == piece.shape()).unwrap_or(piece);
            self.try_game(with(self.best(), piece));
            let piece = self.best().pieces[index];
            let moved = |game: &Game, column| with(game, Piece { column: column as u8, ..piece });
            self.try_lower(0, piece.column.into(), moved);
        }
    }
}

fn delete_pieces(game: &Game, run: Range<usize>) -> Game {
    Game { pieces: without(&game.pieces, run), ..*game }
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
    Some(Game {
        width,
        height: game.height,
        pieces: game.pieces.iter().filter_map(moved).collect(),
    })
}

/// `new`, with its ceiling as far from its highest piece as `old`'s was.
fn refit(old: &Game, new: Game) -> Game {
    let peak = |game: &Game| model::peak(game.width, &game.pieces);
    Game { height: (old.height + peak(&new)).saturating_sub(peak(old)).clamp(1, MAX_SIDE), ..new }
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
    let any = model::piece(choices.below(28));
    let any = placed(any, choices.between(0..=game.width - any.width()), game.width);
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
