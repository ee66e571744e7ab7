//! Every Tetris input, in order of its weight: W + H + 6N, added up over its games.
//!
//! By length in bytes, a billion wide games of two pieces would come before any game of three.

use super::model;
use crate::puzzles::numbering::{Digits, Groups, Numbering, power};
use std::sync::LazyLock;
use twinfall_core::text::counted;
use twinfall_reference::tetris::{Case, Game, MIN_WIDTH, Piece};

const PIECE_WEIGHT: usize = 6;
/// The greatest weight (W + H + 6N, added up over an input's games) that is needed: the numbering
/// is full before it reaches this.
const MAX_WEIGHT: usize = 64;

pub static INPUTS: LazyLock<Inputs> = LazyLock::new(Inputs::new);

pub struct Inputs {
    /// For each weight, the single games by width, height and number of pieces.
    games: Vec<Groups<[usize; 3]>>,
    /// For each weight, how many lists of games there are.
    lists: Vec<u128>,
    weights: Groups<usize>,
    /// For each width, every piece at every column where it fits.
    placements: Vec<Vec<Piece>>,
}

impl Inputs {
    fn new() -> Self {
        let placements = |width: usize| {
            let columns =
                move |piece: Piece| (piece.width()..=width).map(move |end| end - piece.width());
            let all = move |piece| {
                columns(piece).map(move |column| Piece { column: column as u8, ..piece })
            };
            (0..28).map(model::piece).flat_map(all).collect::<Vec<_>>()
        };
        let placements: Vec<_> = (0..=MAX_WEIGHT).map(placements).collect();
        let games_of = |weight: usize| {
            let shapes = (0..=weight / PIECE_WEIGHT).flat_map(|pieces| {
                let sides = weight - pieces * PIECE_WEIGHT;
                (MIN_WIDTH..sides).map(move |width| [width, sides - width, pieces])
            });
            shapes
                .map(|shape| (shape, power(placements[shape[0]].len(), shape[2])))
                .collect::<Vec<_>>()
        };
        let games: Vec<_> = (0..=MAX_WEIGHT).map(games_of).collect();
        let mut lists = vec![1];
        for weight in 1..=MAX_WEIGHT {
            let singles =
                |weight: usize| games[weight].iter().map(|(_, count)| count).sum::<u128>();
            lists.push((1..=weight).map(|first| singles(first) * lists[weight - first]).sum());
        }
        let weights = Groups::new(lists.iter().copied().enumerate().skip(MIN_WIDTH + 1));
        Self { games: games.into_iter().map(Groups::new).collect(), lists, weights, placements }
    }

    fn game(&self, weight: usize, number: u64) -> Game {
        let (&[width, height, pieces], mut digits) = self.games[weight].locate(number);
        let placements = &self.placements[width];
        Game {
            width,
            height,
            pieces: (0..pieces).map(|_| placements[digits.take(placements.len())]).collect(),
        }
    }
}

impl Numbering<Case> for Inputs {
    fn count(&self) -> u64 {
        self.weights.count()
    }

    fn case(&self, number: u64) -> Case {
        let (&(mut left), Digits(mut number)) = self.weights.locate(number);
        let mut games = Vec::new();
        // An input's weight is W + H + 6N, added up over its games, and `left` is the weight that
        // the remaining games must add up to. Inputs of equal weight are ordered by the weight of
        // their first game, heaviest first.
        let mut first = left;
        while left > 0 {
            let singles = self.games[first].count();
            let lists = singles * self.lists[left - first] as u64;
            if number < lists {
                games.push(self.game(first, number % singles));
                number /= singles;
                left -= first;
                first = left;
            } else {
                number -= lists;
                first -= 1;
            }
        }
        Case { games }
    }

    fn bound(&self, finished: u64) -> Option<String> {
        let weight = self.weights.first_unfinished(finished)? - 1;
        let pieces = weight.checked_sub(2 * MIN_WIDTH)? / PIECE_WEIGHT;
        let side = (weight - pieces * PIECE_WEIGHT) / 2;
        let games = format!(
            "every game up to {side}×{side} with up to {}",
            counted(pieces as u64, "piece")
        );
        Some(format!("{games}, and every input whose W + H + 6N adds up to at most {weight}"))
    }
}
