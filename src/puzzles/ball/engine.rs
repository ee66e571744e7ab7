//! The fast engine. The board never turns: its walls are packed into bits once for each direction
//! of gravity. A fall reads the ball's word and a table of the first wall beyond that word.

use crate::puzzles::bits::{pack, unpack};
use std::hint::select_unpredictable;
use twinfall_reference::Grid;
use twinfall_reference::ball::{BALL, Case, Turn, WALL};

/// The walls as seen in one orientation: a square of bits that is a whole number of words wide.
/// Everything around the board is wall, so every fall ends.
struct Walls {
    words_per_row: usize,
    words: Vec<u64>,
}

/// Whole rows of wall above the board, and whole columns on its left.
const TOP: usize = 1;
const LEFT: usize = 1;

impl Walls {
    /// The walls, and the row and column of the ball among them.
    fn new(board: &Grid) -> (Self, usize, usize) {
        let side = board.rows();
        let words_per_row = (side + 2).div_ceil(64);
        let mut words = vec![u64::MAX; 64 * words_per_row * words_per_row];
        for (row, bits) in words.chunks_mut(words_per_row).skip(TOP).take(side).enumerate() {
            let mut carry = 1;
            for (word, cells) in bits.iter_mut().zip(board.row(row).chunks(64).chain([&[][..]])) {
                let packed = pack(cells) | u64::MAX.unbounded_shl(cells.len() as u32);
                (*word, carry) = (packed << LEFT | carry, packed >> 63);
            }
        }
        let ball = memchr::memchr(BALL, board.cells()).expect("a valid board has a ball");
        let (row, col) = (ball / side + TOP, ball % side + LEFT);
        // The ball is a letter too, so it was packed as a wall.
        words[row * words_per_row + col / 64] ^= 1 << (col % 64);
        (Self { words_per_row, words }, row, col)
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.words_per_row..][..self.words_per_row]
    }

    /// The view after a quarter turn counter-clockwise: transposed, and upside down.
    fn turned_left(&self) -> Self {
        let (across, last) = (self.words_per_row, 64 * self.words_per_row - 1);
        let mut words = vec![0; self.words.len()];
        for (down, right) in
            (0..across).flat_map(|down| (0..across).map(move |right| (down, right)))
        {
            let mut block = std::array::from_fn(|row| self.row(64 * down + row)[right]);
            transpose(&mut block);
            for (col, word) in block.into_iter().enumerate() {
                words[(last - 64 * right - col) * across + down] = word;
            }
        }
        Self { words_per_row: across, words }
    }

    /// For each 64-bit word of the wall masks, the column of the first wall in the later words of
    /// its row.
    fn walls_beyond(&self) -> Vec<u16> {
        let mut beyond = vec![0; self.words.len()];
        for (words, beyond) in
            self.words.chunks(self.words_per_row).zip(beyond.chunks_mut(self.words_per_row))
        {
            for at in (1..words.len()).rev() {
                let own = (64 * at) as u16 + words[at].trailing_zeros() as u16;
                beyond[at - 1] = if words[at] == 0 { beyond[at] } else { own };
            }
        }
        beyond
    }
}

/// Transposes a 64×64 bit matrix by swapping ever smaller off-diagonal blocks.
fn transpose(block: &mut [u64; 64]) {
    let mut low_halves = u64::from(u32::MAX);
    for size in [32, 16, 8, 4, 2, 1] {
        for pair in block.chunks_exact_mut(2 * size) {
            let (upper, lower) = pair.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> size ^ *lower) & low_halves;
                *upper ^= differing << size;
                *lower ^= differing;
            }
        }
        low_halves ^= low_halves << (size / 2);
    }
}

pub fn solve(case: &Case) -> Grid {
    let (unturned, mut row, mut col) = Walls::new(&case.board);
    let once = unturned.turned_left();
    let twice = once.turned_left();
    let thrice = twice.turned_left();
    let views = [unturned, once, twice, thrice];
    let beyond = views.each_ref().map(Walls::walls_beyond);
    let words_per_row = views[0].words_per_row;
    let last = 64 * words_per_row - 1;

    // No branch in this loop depends on the input, since turns and falls cannot be predicted.
    let mut lefts = 0;
    for &turn in &case.turns {
        let is_left = turn == Turn::Left;
        lefts = (lefts + select_unpredictable(is_left, 1, 3)) % 4;
        (row, col) = (
            select_unpredictable(is_left, last - col, col),
            select_unpredictable(is_left, row, last - row),
        );
        // The ball falls along a column, which is a row of bits in the next view.
        let (view, word) = ((lefts + 1) % 4, (last - col) * words_per_row + row / 64);
        let ahead = views[view].words[word] >> (row % 64);
        let near = row + ahead.trailing_zeros() as usize;
        row = select_unpredictable(ahead == 0, beyond[view][word].into(), near) - 1;
    }

    let side = case.board.rows();
    let (top, left) = (0..lefts).fold((TOP, LEFT), |(top, left), _| (last + 1 - left - side, top));
    let mut end = Grid::empty(side, side);
    for line in 0..side {
        let words = &views[lefts].row(top + line)[left / 64..];
        for (at, cells) in end.row_mut(line).chunks_mut(64).enumerate() {
            let pair = u128::from(*words.get(at + 1).unwrap_or(&0)) << 64 | u128::from(words[at]);
            unpack((pair >> (left % 64)) as u64, WALL, cells);
        }
    }
    end[(row - top, col - left)] = BALL;
    end
}
