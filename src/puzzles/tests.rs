//! Properties that every puzzle must have.

use super::ball::Ball;
use super::mineral::Mineral;
use super::tetris::Tetris;
use super::{Builtin, Puzzle, all, fuzz};
use crate::problem::Problem;
use crate::sources::{Seeding, Sizes};
use std::collections::HashSet;
use twinfall_core::choice::{Choices, Size};
use twinfall_reference::mineral::Hooks;
use twinfall_reference::{Grid, ball, mineral, tetris};

const MINERALS: [Mineral; 2] = [Mineral(Hooks::Forbidden), Mineral(Hooks::Allowed)];

fn generated<P: Puzzle>(puzzle: P) -> impl Iterator<Item = P::Case> {
    let counts = [(Sizes::Small, 3000), (Sizes::Medium, 300), (Sizes::Max, 12)];
    let seeded =
        counts.into_iter().flat_map(|(sizes, count)| (0..count).map(move |index| (sizes, index)));
    let seeded = seeded.map(move |(sizes, index)| Seeding::new(5, sizes).generate(&puzzle, index));
    // A fuzzer's bytes can run out at any point, so try inputs of many lengths.
    let fuzzed = (0..600).map(move |index| {
        let mut choices = Choices::seeded(6, index);
        let bytes: Vec<u8> =
            (0..index / 4).map(|_| choices.pick(&[0, 1, 255, index as u8])).collect();
        let size =
            if index % 50 == 0 { Size::Large } else { choices.pick(&[Size::Small, Size::Medium]) };
        puzzle.generate(&mut Choices::from_bytes(&bytes), size)
    });
    seeded.chain(fuzzed)
}

fn check_generator<P: Puzzle<Case: PartialEq>>(puzzle: P, is_valid: impl Fn(&P::Case) -> bool) {
    for case in generated(puzzle) {
        let text = puzzle.write_case(&case);
        assert!(is_valid(&case), "{text}");
        assert!(puzzle.read_case(&text).is_ok_and(|read| read == case), "{text}");
    }
}

#[test]
fn generated_cases_are_valid_and_read_back() {
    check_generator(Tetris, tetris::is_valid);
    check_generator(Ball, ball::is_valid);
    for puzzle in MINERALS {
        check_generator(puzzle, |case| mineral::solve(case, puzzle.0).is_ok());
    }
}

#[test]
fn small_is_at_most_ten_by_ten_and_max_reaches_the_limits() {
    let (small, max) = (Seeding::new(1, Sizes::Small), Seeding::new(1, Sizes::Max));
    for index in 0..3000 {
        let (cave, board) = (small.generate(&MINERALS[1], index), small.generate(&Ball, index));
        let sizes = [
            cave.cave.rows(),
            cave.cave.cols(),
            cave.heights.len(),
            board.board.rows(),
            board.turns.len(),
        ];
        assert!(sizes.iter().all(|&size| size <= 10), "{sizes:?}");
        let games = small.generate(&Tetris, index).games;
        assert!(
            games.len() <= 3
                && games.iter().all(|it| it.width.max(it.height) <= 10 && it.pieces.len() <= 20)
        );
    }
    let starts =
        all().map(|puzzle| puzzle.input(&max, 0).lines().take(2).collect::<Vec<_>>().join("/"));
    for (start, limits) in
        starts.iter().zip(["100/100 100 5000", "100 100/", "100 100/", "1000 500000/"])
    {
        assert!(start.starts_with(limits), "{start}");
    }
}

/// If this fails, a seed no longer gives the cases that it gave: raise `generator_version`.
#[test]
fn seeds_keep_their_cases() {
    let digest = |puzzle: std::sync::Arc<dyn Builtin>| {
        let inputs: String =
            (0..640).map(|index| puzzle.input(&Seeding::new(1, Sizes::Mixed), index)).collect();
        format!(
            "{} {}",
            puzzle.generator_version(),
            twinfall_core::text::short_hash(inputs.as_bytes())
        )
    };
    assert_eq!(
        all().map(digest),
        ["1 2dc5c071a442", "1 efe3731505c4", "1 6f8147cb99d7", "1 88fc50edbd6c"]
    );
}

#[test]
fn the_model_and_the_reference_agree_on_which_caves_are_valid() {
    let mut verdicts = HashSet::new();
    for index in 0..20_000 {
        let mut choices = Choices::seeded(7, index);
        let case = MINERALS[1].generate(&mut choices, Size::Small);
        let mut case = MINERALS[1].nudge(&case, &mut choices);
        if choices.chance(1, 8) {
            case.cave.cells_mut()[0] = mineral::MINERAL;
        }
        for puzzle in MINERALS {
            let answer = mineral::solve(&case, puzzle.0);
            assert_eq!(puzzle.is_valid(&case), answer.is_ok(), "{case:?}");
            verdicts.insert(answer.err().map(|invalid| std::mem::discriminant(&invalid)));
        }
    }
    assert_eq!(verdicts.len(), 5, "every kind of invalid input came up");
}

#[test]
fn parsers_survive_damaged_inputs() {
    for (puzzle, index) in
        all().iter().flat_map(|puzzle| (0..1500).map(move |index| (puzzle, index)))
    {
        let mut bytes = puzzle.input(&Seeding::new(8, Sizes::Small), index).into_bytes();
        let mut choices = Choices::seeded(9, index);
        let (at, byte) =
            (choices.below(bytes.len()), choices.pick(b"0149 \n\r\t.xXLD-:\0\xa0\xff"));
        match choices.below(4) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, byte),
            2 => drop(bytes.remove(at)),
            _ => bytes[at] = byte,
        }
        fuzz::check_parsers(&bytes);
        // Doubled spaces keep a parser off its fast loop, which must not change the result.
        if bytes.is_ascii() && !bytes.contains(&0) {
            let spaced = String::from_utf8_lossy(&bytes).replace(' ', "  ").replace('\n', "\n ");
            assert_eq!(puzzle.clean(&bytes), puzzle.clean(spaced.as_bytes()), "{spaced}");
        }
    }
}

/// The texts of the valid cases among the first numbers, up to the first that `is_beyond`.
fn numbered<P: Puzzle>(puzzle: P, is_beyond: impl Fn(&P::Case) -> bool) -> (HashSet<String>, u64) {
    let cases: Vec<_> = (0..)
        .map(|number| puzzle.numbering().case(number))
        .take_while(|it| !is_beyond(it))
        .collect();
    let valid: Vec<_> =
        cases.iter().filter(|case| puzzle.is_valid(case)).map(|it| puzzle.write_case(it)).collect();
    let distinct = HashSet::from_iter(valid.iter().cloned());
    assert_eq!(distinct.len(), valid.len(), "a case has two numbers");
    (distinct, cases.len() as u64)
}

/// Every list of `length` items.
fn lists<T: Copy>(items: &[T], length: usize) -> Vec<Vec<T>> {
    let longer =
        |list: &Vec<T>| items.iter().map(|&item| [&list[..], &[item]].concat()).collect::<Vec<_>>();
    (0..length).fold(vec![Vec::new()], |lists, _| lists.iter().flat_map(longer).collect())
}

#[test]
fn the_numbering_has_every_cave_once() {
    const BYTES: usize = 20;
    let puzzle = MINERALS[1];
    let mut brute = HashSet::new();
    for (rows, cols, throws) in
        lists(&Vec::from_iter(1..=12), 3).iter().map(|it| (it[0], it[1], it[2]))
    {
        if 6 + rows * (cols + 1) + 2 * throws > BYTES {
            continue;
        }
        for cells in lists(b".x", rows * cols) {
            for heights in lists(&Vec::from_iter(1..=rows), throws) {
                let case =
                    mineral::Case { cave: Grid::from_cells(rows, cols, cells.clone()), heights };
                brute.extend(mineral::solve(&case, puzzle.0).map(|_| puzzle.write_case(&case)));
            }
        }
    }
    brute.retain(|text| text.len() <= BYTES);
    let (found, numbers) = numbered(puzzle, |case| puzzle.write_case(case).len() > BYTES);
    assert!(found == brute, "{} and {}", found.len(), brute.len());
    let bound = "every cave up to 3×3 with up to 1 throw, and every input up to 20 bytes";
    assert_eq!(puzzle.numbering().bound(numbers).as_deref(), Some(bound));
    assert!(puzzle.numbering().bound(numbers - 1).is_some_and(|bound| bound.ends_with("19 bytes")));
}

#[test]
fn the_numbering_has_every_board_once() {
    const BYTES: usize = 20;
    let mut brute = HashSet::new();
    for (side, count) in [(1, 1..=7), (2, 1..=5), (3, 1..=2)] {
        for cells in lists(b".XL", side * side) {
            for turns in
                count.clone().flat_map(|count| lists(&[ball::Turn::Left, ball::Turn::Right], count))
            {
                let case = ball::Case { board: Grid::from_cells(side, side, cells.clone()), turns };
                brute.extend(ball::is_valid(&case).then(|| Ball.write_case(&case)));
            }
        }
    }
    let (found, numbers) = numbered(Ball, |case| Ball.write_case(case).len() > BYTES);
    assert!(found == brute, "{} and {}", found.len(), brute.len());
    assert!(
        Ball.numbering()
            .bound(numbers)
            .is_some_and(|bound| bound.starts_with("every board up to 3×3 with up to 2 turns"))
    );
}

#[test]
fn the_numbering_has_every_tetris_input_once() {
    const WEIGHT: usize = 18;
    fn weight(games: &[tetris::Game]) -> usize {
        games.iter().map(|game| game.width + game.height + 6 * game.pieces.len()).sum()
    }
    let mut games = Vec::new();
    for (width, height, count) in
        lists(&Vec::from_iter(0..WEIGHT), 3).iter().map(|it| (it[0], it[1], it[2]))
    {
        if width >= 4 && height >= 1 && width + height + 6 * count <= WEIGHT {
            let pieces = lists(&Vec::from_iter(0..WEIGHT as u8), 3);
            let pieces =
                pieces.iter().map(|it| tetris::Piece { kind: it[0], turns: it[1], column: it[2] });
            let game = |pieces| tetris::Game { width, height, pieces };
            let fitting: Vec<_> = pieces
                .filter(|&it| tetris::is_valid(&tetris::Case { games: vec![game(vec![it])] }))
                .collect();
            games.extend(lists(&fitting, count).into_iter().map(game));
        }
    }
    games.sort_by_key(|game| weight(std::slice::from_ref(game)));
    let (mut brute, mut open) = (HashSet::new(), vec![Vec::new()]);
    while let Some(start) = open.pop() {
        for longer in games.iter().map(|game| [&start[..], std::slice::from_ref(game)].concat()) {
            if weight(&longer) > WEIGHT {
                break;
            }
            brute.insert(Tetris.write_case(&tetris::Case { games: longer.clone() }));
            open.push(longer);
        }
    }
    let (found, numbers) = numbered(Tetris, |case| weight(&case.games) > WEIGHT);
    assert!(found == brute, "{} and {}", found.len(), brute.len());
    assert!(
        Tetris
            .numbering()
            .bound(numbers)
            .is_some_and(|bound| bound.starts_with("every game up to 6×6 with up to 1 piece"))
    );
}

#[test]
fn situations_are_named_for_what_happens() {
    fn met<P: Puzzle>(puzzle: P, text: &str) -> Vec<&'static str> {
        let situations =
            puzzle.survey(&puzzle.read_case(&text.replace('/', "\n")).unwrap()).unwrap();
        let names = puzzle.situation_names().iter().enumerate();
        names.filter(|(bit, _)| situations >> bit & 1 == 1).map(|(_, name)| *name).collect()
    }
    let hook = met(MINERALS[1], "7 5/xxx../x..../x.xxx/x...x/xxx.x/..xxx/...x./1/2");
    let gap = "cluster with a gap in a column falls";
    assert_eq!(
        hook,
        [
            "landing on a cluster",
            "caught above the bottom row",
            gap,
            "arms interlock",
            "hook landing"
        ]
    );
    let bars = met(Tetris, "1/4 4 4/6 0 0/6 0 1/6 0 2/6 0 3");
    let at_ceiling = ["stack ends exactly at row H", "clear with the top row in use"];
    assert_eq!(bars, [["four rows cleared", "field cleared empty"], at_ceiling].concat());
    assert_eq!(
        met(Ball, "1 1/L/L"),
        ["turn without a fall", "ends on its side", "open board", "board of one cell"]
    );
}
