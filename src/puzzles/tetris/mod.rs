//! The puzzle Tetris: pieces drop into a field at given columns, and full rows are cleared.

mod engine;
mod faults;
mod generate;
mod model;
mod numbering;
mod shrink;
mod situations;
mod text;

use super::numbering::Numbering;
use super::{Fault, Puzzle, grid};
use crate::problem::Problem;
use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::Shrinker;
use twinfall_core::text::InputError;
use twinfall_reference::tetris::{self as reference, Case, Game, Output};

#[derive(Clone, Copy)]
pub struct Tetris;

impl Problem for Tetris {
    type Case = Case;
    type Output = Output;

    fn name(&self) -> &str {
        "tetris"
    }

    fn generate(&self, choices: &mut Choices<'_>, size: Size) -> Case {
        generate::generate(choices, size)
    }

    // The largest cases repeat a few games. Games are independent, so each is played only once.
    fn reference(&self, case: &Case) -> Output {
        let mut ends = Output::new();
        for game in &case.games {
            let earlier = case.games.iter().zip(&ends).find(|(other, _)| *other == game);
            ends.push(earlier.map_or_else(|| reference::play(game), |(_, end)| end.clone()));
        }
        ends
    }

    fn write_case(&self, case: &Case) -> String {
        text::write(case)
    }

    fn read_case(&self, text: &str) -> Result<Case, InputError> {
        text::read(text)
    }

    fn write_output(&self, output: &Output) -> String {
        let mut text = Vec::new();
        (1..)
            .zip(output)
            .for_each(|(number, end)| text::write_end(number, end.as_ref(), &mut text));
        grid::ascii(text)
    }

    fn is_valid(&self, case: &Case) -> bool {
        reference::is_valid(case)
    }

    fn shrink(&self, shrinker: &mut Shrinker<'_, Case>) {
        shrink::shrink(shrinker);
    }
}

impl Puzzle for Tetris {
    fn fast(&self, case: &Case) -> Output {
        case.games.iter().map(engine::play).collect()
    }

    // Each piece drops as it is read, so the processor parses one while it waits for another.
    fn answer(&self, text: &str) -> Result<String, InputError> {
        let (mut answer, mut number) = (Vec::new(), 0);
        text::read_each(text, engine::Field::new, engine::Field::play, |field| {
            number += 1;
            text::write_end(number, field.end().as_ref(), &mut answer);
        })?;
        Ok(grid::ascii(answer))
    }

    fn situation_names(&self) -> &'static [&'static str] {
        situations::NAMES
    }

    fn survey(&self, case: &Case) -> Option<u64> {
        self.is_valid(case).then(|| situations::survey(case))
    }

    fn faults(&self) -> Vec<Fault<Self>> {
        Fault::from_table(faults::BUGS, faults::solve)
    }

    fn noise(&self, choices: &mut Choices<'_>, size: Size) -> Case {
        generate::noise(choices, size)
    }

    fn numbering(&self) -> &'static dyn Numbering<Case> {
        &*numbering::INPUTS
    }

    fn nudge(&self, case: &Case, choices: &mut Choices<'_>) -> Case {
        shrink::nudge(case, choices)
    }

    fn grow(&self, case: &Case, choices: &mut Choices<'_>) -> Case {
        generate::grow(case, choices)
    }

    // The start of a game is a move too: a game without pieces can go wrong.
    fn moves(&self, case: &Case) -> usize {
        case.games.iter().map(|game| 1 + game.pieces.len()).sum()
    }

    fn first_moves(&self, case: &Case, mut count: usize) -> Case {
        let cut = |game: &Game| {
            let pieces = game.pieces.len().min(count.checked_sub(1)?);
            count -= 1 + pieces;
            Some(Game { pieces: game.pieces[..pieces].to_vec(), ..*game })
        };
        Case { games: case.games.iter().map_while(cut).collect() }
    }

    fn describe_last_move(&self, case: &Case) -> String {
        let (number, pieces) = (case.games.len(), &case.games[case.games.len() - 1].pieces);
        pieces.last().map_or(format!("the start of game {number}"), |piece| {
            let line = format!("{} {} {}", piece.kind, piece.turns, piece.column);
            format!("piece {} of game {number} ({line}, shaped {:?})", pieces.len(), piece.shape())
        })
    }

    fn board_before_last_move(&self, case: &Case) -> String {
        let game = &case.games[case.games.len() - 1];
        let mut field = model::Field::new(game.width);
        let earlier = &game.pieces[..game.pieces.len().saturating_sub(1)];
        if earlier.iter().all(|&piece| field.play(piece).top <= game.height) {
            grid::to_text(&field.to_grid(game.height))
        } else {
            text::GAME_OVER.into()
        }
    }

    fn last_board<'a>(&self, output: &'a str) -> &'a str {
        let last_case = output.rfind("Case #").map(|start| &output[start..]);
        last_case.and_then(|case| case.split_once('\n')).map_or(output, |(_, board)| board)
    }
}
