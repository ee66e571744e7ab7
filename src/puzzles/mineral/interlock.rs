//! Builds clusters that reach around each other: rings, arms and hooks.

use super::model::Cells;
use twinfall_core::choice::Choices;

const LOOSE: usize = 0;
const GROUND: usize = 1;

/// A throw that makes the intended cluster of a generated cave fall.
#[derive(Clone, Copy)]
pub struct Aim {
    pub height: usize,
    pub is_from_left: bool,
}

/// Two bodies that grow around each other without touching. Only the ground reaches the floor.
struct Pair {
    bodies: [Cells; 2],
    /// The cells from which each body can grow. They are stored as bytes because strokes overlap,
    /// so there may be 100,000 of them.
    tips: [Vec<[u8; 2]>; 2],
}

impl Pair {
    /// Draws a straight line until it is blocked. Directions are right, up, left and down.
    fn stroke(
        &mut self,
        body: usize,
        (mut level, mut col): (usize, usize),
        direction: usize,
        length: usize,
    ) {
        let (up, right) = [(0, 1), (1, 0), (0, -1), (-1, 0)][direction];
        for _ in 0..length {
            let (own, other) = (&self.bodies[body], &self.bodies[1 - body]);
            let is_inside = level < own.rows() && col < own.cols && (body == GROUND || level > 0);
            if !is_inside || (other.touched(level) | other.level(level)) >> col & 1 == 1 {
                return;
            }
            self.bodies[body].levels[level] |= 1 << col;
            self.tips[body].push([level as u8, col as u8]);
            (level, col) = (level.wrapping_add_signed(up), col.wrapping_add_signed(right));
        }
    }

    /// Two upright spines whose arms reach towards each other, like the teeth of two combs.
    fn comb(&mut self, choices: &mut Choices<'_>) {
        let (rows, cols) = (self.bodies[LOOSE].rows(), self.bodies[LOOSE].cols);
        let left = choices.below(cols).min(choices.below(cols)).min(cols.saturating_sub(5));
        let right = cols - 1 - choices.below(cols - left).min(choices.below(cols - left)) / 2;
        let widest_gap = choices.pick(&[1, 1, 2, 3, 1 + rows / 4]);
        let lift = choices.pick(&[1, 2, 2, 2, 3, 3, 1 + rows / 4, 1 + rows / 2]);
        let (first, mut body) = (lift.min(rows - 1), LOOSE);
        self.stroke(GROUND, (0, right), 1, rows);
        let mut level = first;
        while level < rows {
            let length = if choices.chance(1, 4) { choices.below(cols) + 1 } else { cols };
            let length = length.min((right - left).saturating_sub(1));
            if body == LOOSE {
                self.stroke(LOOSE, (first, left), 1, level - first + 1);
                self.stroke(LOOSE, (level, left), 0, length);
            } else {
                self.stroke(GROUND, (level, right), 2, length);
            }
            body = if choices.chance(1, 8) { body } else { 1 - body };
            level += 1 + choices.between(1..=widest_gap);
        }
        // A foot that ends just short of the lowest arm, where a link leaves room to fall.
        if first > 0 && choices.chance(3, 4) {
            self.stroke(GROUND, (first - 1, right), 2, cols);
        }
    }

    fn grow(&mut self, choices: &mut Choices<'_>, strokes: usize) {
        let (rows, cols) = (self.bodies[LOOSE].rows(), self.bodies[LOOSE].cols);
        let longest = choices.pick(&[2, 3, 5, rows.max(cols)]);
        let is_winding = choices.chance(1, 2);
        for stroke in 0..strokes {
            let body = stroke % 2;
            let tips = &self.tips[body];
            let cell = |[level, col]: [u8; 2]| (level.into(), col.into());
            let start = match tips.last() {
                None if body == LOOSE => (choices.below(rows), choices.below(cols)),
                Some(&last) if is_winding && choices.chance(3, 4) => cell(last),
                Some(_) if body == LOOSE || choices.chance(7, 8) => cell(choices.pick(tips)),
                _ => (0, choices.below(cols)),
            };
            self.stroke(body, start, choices.below(4), choices.between(2..=longest.max(2)));
        }
    }

    /// The cells of a level that would join the loose body to the ground or the floor.
    fn links(&self, level: usize) -> u128 {
        let [loose, ground] = &self.bodies;
        let support = if level == 0 { u128::MAX } else { ground.touched(level) };
        loose.touched(level) & support & loose.full_level()
    }

    /// Joins the bodies by one cell that a stick can reach, and returns that cell's level and
    /// whether it is reached from the left.
    fn link(&mut self, choices: &mut Choices<'_>) -> Option<(usize, bool)> {
        let mut open = Vec::new();
        for level in 0..self.bodies[LOOSE].rows() {
            let (links, taken) =
                (self.links(level), self.bodies.iter().fold(0, |m, it| m | it.levels[level]));
            if links != 0 && links.trailing_zeros() < taken.trailing_zeros() {
                open.push((level, links.trailing_zeros(), true));
            }
            if links.leading_zeros() < taken.leading_zeros() {
                open.push((level, links.ilog2(), false));
            }
        }
        let (level, col, is_from_left) = (!open.is_empty()).then(|| choices.pick(&open))?;
        self.bodies[GROUND].levels[level] |= 1 << col;
        Some((level, is_from_left))
    }
}

/// A loose body that hangs from the ground by one cell, which a throw from the left can cut.
pub fn interlock(cave: &mut Cells, choices: &mut Choices<'_>) -> Option<Aim> {
    let mut pair = Pair { bodies: [cave.clone(), cave.clone()], tips: Default::default() };
    let sides = cave.rows() + cave.cols;
    let strokes = if choices.chance(1, 2) {
        pair.comb(choices);
        choices.pick(&[0, 2, 6, sides])
    } else {
        choices.pick(&[6, sides, 2 * sides, sides * sides / 16])
    };
    let mut bulk = choices.bulk();
    pair.grow(&mut bulk, strokes);
    let mut link = pair.link(choices);
    for _ in 0..3 {
        if link.is_none() {
            pair.grow(&mut bulk, 8);
            link = pair.link(choices);
        }
    }
    pair.bodies.iter().for_each(|body| cave.add(body, 0));
    let (level, is_from_left) = link?;
    if !is_from_left {
        cave.mirror();
    }
    Some(Aim { height: level + 1, is_from_left: true })
}
