//! Hard inputs at the limits, for `solve`.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A snake of 2,500 cells on a pillar. Each throw from the left shortens the pillar, so all of the
/// snake falls. Each from the right cuts its far end, from which the floor is a long search away.
pub fn mineral() -> String {
    let is_mineral = |row: usize, col: usize| match row {
        0 => col < 99 && col % 4 != 3,
        1..49 => col.is_multiple_of(2),
        49 => col < 99 && col % 4 != 1,
        _ => col == 0,
    };
    let mut text = String::from("100 100\n");
    for row in 0..100 {
        text.extend((0..100).map(|col| if is_mineral(row, col) { 'x' } else { '.' }).chain(['\n']));
    }
    let heights: Vec<_> = (0..50).map(|falls| format!("1 {}", 99 - falls)).collect();
    format!("{text}100\n{}\n", heights.join(" "))
}

/// An open board and random turns.
pub fn ball() -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let open = ".".repeat(1000) + "\n";
    let mut text = format!("1000 500000\n{}L{}", open.repeat(999), &open[1..]);
    text.extend((0..500_000).map(|_| if random.random() { "L\n" } else { "D\n" }));
    text
}

const PIECES: [&str; 7] =
    ["x./xx/.x", ".x/xx/x.", "x./x./xx", ".x/.x/xx", "xx/xx", "x/x/x/x", ".x./xxx"];

/// For each column of a turned piece, the lowest level it fills and the level above its highest.
fn outline(piece: usize, turns: usize) -> Vec<(usize, usize)> {
    let mut rows: Vec<Vec<u8>> = PIECES[piece].split('/').map(Vec::from).collect();
    for _ in 0..turns {
        rows =
            (0..rows[0].len()).rev().map(|col| rows.iter().map(|row| row[col]).collect()).collect();
    }
    let span = |col: usize| {
        let is_filled = |row: &&Vec<u8>| row[col] == b'x';
        let low = rows.iter().rev().take_while(|row| !is_filled(row)).count();
        (low, low + rows.iter().filter(is_filled).count())
    };
    (0..rows[0].len()).map(span).collect()
}

/// Games that are never lost: random pieces fill the lowest column and leave no hole. A tower at
/// the left edge keeps the field tall, so each clearing shifts many rows.
pub fn tetris() -> String {
    const UPRIGHT_BAR: usize = 4 * 5;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let outlines: Vec<_> = (0..28).map(|shape| outline(shape / 4, shape % 4)).collect();
    let mut text = String::from("100\n");
    for _ in 0..100 {
        text += "100 100 5000\n";
        // Heights count from the floor, as if no row were ever cleared.
        let mut heights = [0; 100];
        for _ in 0..5000 {
            let lowest = (0..100).min_by_key(|&col| heights[col]).unwrap();
            let is_tower_low = heights[0] <= heights[lowest] + 80;
            let (shape, left) = loop {
                if is_tower_low {
                    break (UPRIGHT_BAR, 0);
                }
                let shape = random.random_range(0..28);
                let outline = &outlines[shape];
                let left = lowest.saturating_sub(random.random_range(0..outline.len()));
                let is_snug = |(col, &(low, _)): (usize, &(usize, usize))| {
                    heights
                        .get(left + col)
                        .is_some_and(|it| it + outline[0].0 == heights[left] + low)
                };
                if outline.iter().enumerate().all(is_snug) {
                    break (shape, left);
                }
            };
            for (height, (low, high)) in heights[left..].iter_mut().zip(&outlines[shape]) {
                *height += high - low;
            }
            text += &format!("{} {} {left}\n", shape / 4 + 1, shape % 4);
        }
    }
    text
}
