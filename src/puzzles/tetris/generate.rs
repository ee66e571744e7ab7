//! Generates Tetris cases by playing them. Random pieces lose at once and never clear a wide row.

use super::model::{self, Field, Landing, footprint, placed, placed_anywhere};
use crate::puzzles::dimension::{Dimension, draw_all};
use twinfall_core::choice::{Choices, Size};
use twinfall_reference::tetris::{Case, Game, MAX_GAMES, MAX_PIECES, MAX_SIDE, MIN_WIDTH, Piece};

const GAMES: Dimension = Dimension { least: 1, small: 3, medium: 5, limit: MAX_GAMES };
const WIDTH: Dimension = Dimension { least: MIN_WIDTH, small: 10, medium: 24, limit: MAX_SIDE };
const HEIGHT: Dimension = Dimension { least: 1, small: 10, medium: 24, limit: MAX_SIDE };
const PIECES: Dimension = Dimension { least: 0, small: 20, medium: 100, limit: MAX_PIECES };

/// Once a `Large` input has this many pieces, its remaining games are small.
const MAX_LARGE_GAME_PIECES: usize = 6000;
/// A `Max` input repeats this many different games.
const DIFFERENT_GAMES: usize = 3;

const UPRIGHT_BAR: Piece = Piece { kind: 6, turns: 0, column: 0 };

pub fn generate(choices: &mut Choices<'_>, size: Size) -> Case {
    let count =
        if size == Size::Max || choices.chance(1, 2) { GAMES.draw(choices, size) } else { 1 };
    let mut games: Vec<Game> = Vec::with_capacity(count);
    let mut pieces = 0;
    for index in 0..count {
        let next = match size {
            Size::Max if index >= DIFFERENT_GAMES => games[index % DIFFERENT_GAMES].clone(),
            Size::Large if pieces > MAX_LARGE_GAME_PIECES => game(choices, Size::Small),
            Size::Large if index > 1 && choices.chance(9, 10) => game(choices, Size::Small),
            _ => game(choices, size),
        };
        pieces += next.pieces.len();
        games.push(next);
    }
    Case { games }
}

fn game(choices: &mut Choices<'_>, size: Size) -> Game {
    let [mut width, height, count] = draw_all([WIDTH, HEIGHT, PIECES], choices, size);
    // In a narrow field, rows clear within a few pieces.
    if size == Size::Small && choices.chance(1, 2) {
        width = choices.between(MIN_WIDTH..=5);
    }
    let player = Player::new(choices, size, width, height);
    let mut game = match count {
        0..=30 => player.play(choices, count),
        _ => player.play(&mut choices.bulk(), count),
    };
    match choices.below(8) {
        _ if size == Size::Max => {}
        6 => end_on_clear(&mut game, choices, HEIGHT.most(size)),
        7 => top_out(&mut game, choices, PIECES.most(size)),
        _ => fit_ceiling(&mut game, choices, HEIGHT.most(size)),
    }
    game
}

/// Ends the game with a piece that fills a row and is the highest so far, at or just over the
/// ceiling.
fn end_on_clear(game: &mut Game, choices: &mut Choices<'_>, most: usize) {
    let (mut field, mut highest, mut ends) = (Field::new(game.width), 0, Vec::new());
    for (count, &piece) in (1..).zip(&game.pieces) {
        let Landing { top, cleared, .. } = field.play(piece);
        ends.extend((cleared != 0 && top > highest).then_some((count, top)));
        highest = highest.max(top);
    }
    if !ends.is_empty() {
        let (count, top) = choices.pick(&ends);
        game.pieces.truncate(count);
        game.height = (top - choices.below(2)).clamp(1, most);
    }
}

/// Ends the game with a tower that reaches the ceiling exactly, and one more piece on top.
fn top_out(game: &mut Game, choices: &mut Choices<'_>, most: usize) {
    let mut field = Field::new(game.width);
    let mut legal = 0;
    while let Some(&piece) = game.pieces.get(legal)
        && field.preview(piece).top <= game.height
    {
        field.play(piece);
        legal += 1;
    }
    game.pieces.truncate(legal);
    let column = choices.below(game.width);
    let [upright, flat] =
        [UPRIGHT_BAR, Piece { turns: 1, ..UPRIGHT_BAR }].map(|it| placed(it, column, game.width));
    while let Some(bar) =
        [upright, flat].into_iter().find(|&bar| field.preview(bar).top <= game.height)
        && game.pieces.len() < most
    {
        field.play(bar);
        game.pieces.push(bar);
    }
    let any = model::piece(choices.below(28));
    game.pieces.push(placed(
        choices.pick(&[UPRIGHT_BAR, any, any]),
        column.saturating_sub(choices.below(3)),
        game.width,
    ));
    game.pieces.truncate(most);
}

/// Often moves the ceiling to the highest level that the game reaches, just under that, or to
/// where the last piece decides the game.
fn fit_ceiling(game: &mut Game, choices: &mut Choices<'_>, most: usize) {
    let fits = [None, None, None, Some((0, 0)), Some((0, 0)), Some((0, 1)), Some((1, 0))];
    let Some((left_out, under)) = choices.pick(&fits) else { return };
    let pieces = &game.pieces[..game.pieces.len().saturating_sub(left_out)];
    game.height = model::highest_level(game.width, pieces).saturating_sub(under).clamp(1, most);
}

/// Chooses pieces. Each game enables its own random set of tendencies, such as keeping a column
/// open.
struct Player {
    width: usize,
    height: usize,
    /// The numbers of the pieces in use.
    pieces: Vec<usize>,
    /// How many pieces in 64 are dropped anywhere.
    blunders: usize,
    /// The holes that a placement may leave and still be taken at once.
    max_holes: usize,
    /// A column that is kept open, and the depth at which a bar goes into it.
    well: Option<(usize, usize)>,
    /// Stacks pieces up to the ceiling before it plays to clear rows.
    climbs: bool,
    /// When the player drops a piece anywhere, it picks one that makes an overhang or is blocked by
    /// one.
    roofs: bool,
    /// Stops before the piece that would lose the game, unless `roofs` is set.
    resigns: bool,
}

impl Player {
    fn new(choices: &mut Choices<'_>, size: Size, width: usize, height: usize) -> Self {
        let kinds = if choices.chance(1, 4) { choices.between(1..=127) } else { 127 };
        let pieces = (0..28).filter(|number| kinds >> (number / 4) & 1 == 1).collect();
        let well_at = [0, width - 1, choices.below(width)];
        let player = Self {
            width,
            height,
            pieces,
            blunders: choices.pick(&[0, 0, 0, 1, 4, 16, 32, 64]),
            max_holes: choices.pick(&[0, 0, 0, 1, 2]),
            well: choices.chance(1, 4).then(|| (choices.pick(&well_at), choices.between(2..=4))),
            climbs: choices.chance(1, 6),
            roofs: choices.chance(1, 3),
            resigns: size != Size::Max && choices.chance(2, 3),
        };
        // The hardest input is one in which no game is lost.
        if size == Size::Max && choices.chance(3, 4) {
            return Self { pieces: (0..28).collect(), blunders: 0, max_holes: 0, ..player };
        }
        player
    }

    fn play(&self, choices: &mut Choices<'_>, count: usize) -> Game {
        let mut field = Field::new(self.width);
        let mut pieces = Vec::with_capacity(count);
        let (mut is_lost, mut is_climbing) = (false, self.climbs);
        let tower = choices.below(self.width);
        while pieces.len() < count {
            let mut piece = self.any(choices);
            if is_climbing {
                piece = placed(piece, tower, self.width);
                is_climbing = field.preview(piece).top <= self.height;
            }
            if !is_lost && !is_climbing {
                if !choices.chance(self.blunders, 64) {
                    piece = self.choose(&field, choices).unwrap_or(piece);
                } else if self.roofs {
                    piece = self.roof(&field, choices).unwrap_or(piece);
                }
            }
            is_lost = is_lost || field.play(piece).top > self.height;
            if is_lost && self.resigns && !self.roofs {
                break;
            }
            pieces.push(piece);
        }
        Game { width: self.width, height: self.height, pieces }
    }

    fn any(&self, choices: &mut Choices<'_>) -> Piece {
        placed_anywhere(model::piece(choices.pick(&self.pieces)), self.width, choices)
    }

    fn roof(&self, field: &Field, choices: &mut Choices<'_>) -> Option<Piece> {
        (0..12).map(|_| self.any(choices)).max_by_key(|&piece| {
            let Landing { level, top, holes, .. } = field.preview(piece);
            let is_shut_out =
                (level.saturating_sub(6)..level).any(|lower| field.has_room(piece, lower));
            let overhang = if top == self.height { 2 * holes } else { holes };
            (is_shut_out, top <= self.height, overhang)
        })
    }

    /// A piece that fills a lowest column.
    fn choose(&self, field: &Field, choices: &mut Choices<'_>) -> Option<Piece> {
        let well = self.well.map(|(column, _)| column);
        let start = choices.below(self.width);
        let columns = (start..self.width).chain(0..start).filter(|&column| Some(column) != well);
        let target = columns.min_by_key(|&column| field.heights[column])?;
        if let Some((well, depth)) = self.well
            && field.heights[target] >= field.heights[well] + depth
        {
            return Some(placed(UPRIGHT_BAR, well, self.width));
        }

        let (before, after) = self.pieces.split_at(choices.below(self.pieces.len()));
        let mut best: Option<(usize, Piece)> = None;
        for piece in after.iter().chain(before).map(|&number| model::piece(number)) {
            let wide = footprint(piece).columns.len();
            for column in (target + 1).saturating_sub(wide)..=target.min(self.width - wide) {
                if well.is_some_and(|well| (column..column + wide).contains(&well)) {
                    continue;
                }
                let piece = Piece { column: column as u8, ..piece };
                let Landing { top, holes, .. } = field.preview(piece);
                if top <= self.height && holes <= self.max_holes {
                    return Some(piece);
                }
                let cost = holes + 100 * top.saturating_sub(self.height);
                best = best.filter(|&(least, _)| least <= cost).or(Some((cost, piece)));
            }
        }
        best.map(|(_, piece)| piece)
    }
}

pub fn noise(choices: &mut Choices<'_>, size: Size) -> Case {
    let games = GAMES.uniform(choices, size);
    let game = |_| {
        let [width, height, count] = [WIDTH, HEIGHT, PIECES].map(|it| it.uniform(choices, size));
        let piece = |_| placed_anywhere(model::piece(choices.below(28)), width, choices);
        Game { width, height, pieces: (0..count).map(piece).collect() }
    };
    Case { games: (0..games).map(game).collect() }
}

/// Adds a game, repeats a game's last pieces, or plays one more piece that fills a lowest column.
pub fn grow(case: &Case, choices: &mut Choices<'_>) -> Case {
    let (mut games, index) = (case.games.clone(), choices.below(case.games.len()));
    let Game { width, height, pieces } = &mut games[index];
    match choices.below(8) {
        0 => games.insert(index + choices.below(2), game(choices, Size::Small)),
        1 | 2 => pieces.extend_from_within(choices.between(0..=pieces.len())..),
        _ => {
            let mut field = Field::new(*width);
            for &piece in pieces.iter() {
                field.play(piece);
            }
            pieces
                .extend(Player::new(choices, Size::Small, *width, *height).choose(&field, choices));
        }
    }
    Case { games }
}
