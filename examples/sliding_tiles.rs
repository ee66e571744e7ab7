//! A fourth puzzle, through the public API alone: one row of the game 2048.
//!
//! A row of tiles is pushed left or right. Tiles slide, and two equal neighbours merge into their
//! sum, starting from the side pushed to. A tile that has just merged does not merge again.
//!
//!     cargo run --example sliding_tiles            tests the fast engine
//!     cargo run --example sliding_tiles -- buggy   tests one that merges twice

use std::process::ExitCode;
use twinfall::{Choices, InputError, Problem, Shrinker, Size, Test};

#[derive(Clone)]
struct Game {
    /// 0 is an empty cell.
    tiles: Vec<u32>,
    /// `L` and `R`.
    pushes: String,
}

struct SlidingTiles;

impl Problem for SlidingTiles {
    type Case = Game;
    type Output = Vec<u32>;

    fn name(&self) -> &str {
        "sliding-tiles"
    }

    fn generate(&self, choices: &mut Choices<'_>, size: Size) -> Game {
        let longest = if size == Size::Small { 6 } else { 100 };
        // Few kinds of tile, so that merges are common.
        let tiles = choices.vec(1..=longest, |it| it.pick(&[0, 2, 4, 8]));
        Game {
            tiles,
            pushes: choices.vec(1..=longest, |it| it.pick(&['L', 'R'])).into_iter().collect(),
        }
    }

    fn is_valid(&self, game: &Game) -> bool {
        !game.tiles.is_empty() && !game.pushes.is_empty()
    }

    // The reference follows the rules literally: slide, merge, slide.
    fn reference(&self, game: &Game) -> Vec<u32> {
        play(game, |row| {
            row.sort_by_key(|&tile| tile == 0);
            for at in 1..row.len() {
                if row[at - 1] == row[at] {
                    (row[at - 1], row[at]) = (2 * row[at], 0);
                }
            }
            row.sort_by_key(|&tile| tile == 0);
        })
    }

    fn write_case(&self, game: &Game) -> String {
        self.write_output(&game.tiles) + &game.pushes + "\n"
    }

    fn read_case(&self, text: &str) -> Result<Game, InputError> {
        let (tiles, pushes) =
            text.trim().split_once('\n').ok_or(InputError::new("expected two lines"))?;
        let tiles = tiles.split_whitespace().map(str::parse).collect::<Result<_, _>>();
        if !pushes.chars().all(|push| "LR".contains(push)) {
            return Err(InputError::on_line(2, "a push is L or R"));
        }
        Ok(Game {
            tiles: tiles.map_err(|cause| InputError::on_line(1, cause))?,
            pushes: pushes.into(),
        })
    }

    fn write_output(&self, row: &Vec<u32>) -> String {
        row.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n"
    }

    // This adds a step that shrinking the choices cannot find: apply the first pushes to the
    // starting row, and drop them.
    fn shrink(&self, shrinker: &mut Shrinker<'_, Game>) {
        let game = shrinker.best().clone();
        for played in (1..game.pushes.len()).rev() {
            let (earlier, later) = game.pushes.split_at(played);
            let tiles = self.reference(&Game { tiles: game.tiles.clone(), pushes: earlier.into() });
            shrinker.try_case(Game { tiles, pushes: later.into() });
        }
        shrinker.try_runs(
            |game| game.tiles.len(),
            |game, run| {
                let mut game = game.clone();
                game.tiles.drain(run);
                Some(game)
            },
        );
    }
}

fn play(game: &Game, push_left: impl Fn(&mut [u32])) -> Vec<u32> {
    let mut row = game.tiles.clone();
    for push in game.pushes.chars() {
        let mirror = |row: &mut [u32]| {
            if push == 'R' {
                row.reverse()
            }
        };
        mirror(&mut row);
        push_left(&mut row);
        mirror(&mut row);
    }
    row
}

/// One pass over the row.
fn fast(game: &Game, merges_twice: bool) -> Vec<u32> {
    play(game, |row| {
        let (mut placed, mut may_merge) = (0, false);
        for at in 0..row.len() {
            match std::mem::take(&mut row[at]) {
                0 => {}
                tile if may_merge && row[placed - 1] == tile => {
                    (row[placed - 1], may_merge) = (2 * tile, merges_twice)
                }
                tile => (row[placed], placed, may_merge) = (tile, placed + 1, true),
            }
        }
    })
}

fn test(is_buggy: bool) -> Test {
    Test::new(SlidingTiles, move |game| fast(game, is_buggy))
}

fn main() -> ExitCode {
    let is_buggy = std::env::args().nth(1).is_some_and(|it| it == "buggy");
    // Save failures under `target`, since the package's own corpus is for the built-in puzzles.
    match test(is_buggy).folder("target").try_run() {
        Ok(passed) => println!("{} cases passed", passed.cases),
        Err(failure) => {
            println!("{failure}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn the_fast_engine_passes_and_the_bug_shrinks_to_three_tiles() {
    for seed in 0..10 {
        let folder = tempfile::tempdir().unwrap();
        let run = |is_buggy| test(is_buggy).folder(&folder).seed(seed).cases(500).try_run();
        assert_eq!(run(false).unwrap().cases, 500);
        let failure = run(true).unwrap_err();
        let sizes: Vec<_> = failure.case().unwrap().lines().map(str::len).collect();
        assert_eq!(sizes, ["2 2 4".len(), "L".len()], "{failure}");
    }
}
