//! Numbers all inputs of a puzzle from the smallest, so that `--exhaustive` can go through them.

use twinfall_core::text::counted;

pub trait Numbering<Case>: Sync {
    /// How many inputs have a number.
    fn count(&self) -> u64;

    /// The input with this number. It need not be valid, but no two numbers give the same one.
    fn case(&self, number: u64) -> Case;

    /// Describes the inputs that the numbers below `finished` cover completely, if there are any.
    fn bound(&self, finished: u64) -> Option<String>;
}

/// No numbering goes beyond this, which is already a year of work for a thousand cores.
const MAX_NUMBERS: u128 = 1 << 56;

/// Groups of inputs, numbered one group after the other.
pub struct Groups<Group> {
    /// Each group, with its first number.
    groups: Vec<(u64, Group)>,
    count: u64,
    /// The first group that did not fit within [`MAX_NUMBERS`].
    beyond: Option<Group>,
}

impl<Group> Groups<Group> {
    pub fn new(groups_with_counts: impl IntoIterator<Item = (Group, u128)>) -> Self {
        let mut all = Self { groups: Vec::new(), count: 0, beyond: None };
        for (group, count) in groups_with_counts {
            if count.saturating_add(all.count.into()) > MAX_NUMBERS {
                all.beyond = Some(group);
                break;
            }
            all.groups.push((all.count, group));
            all.count += count as u64;
        }
        all
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The group of a number, and the number within the group.
    pub fn locate(&self, number: u64) -> (&Group, Digits) {
        let (first, group) =
            &self.groups[self.groups.partition_point(|(first, _)| *first <= number) - 1];
        (group, Digits(number - first))
    }

    pub fn first_unfinished(&self, finished: u64) -> Option<&Group> {
        if finished < self.count { Some(self.locate(finished).0) } else { self.beyond.as_ref() }
    }
}

/// The rows and columns of a grid, and a number of moves.
pub type Dimensions = [usize; 3];

/// Numbers the cases of a puzzle with one grid and a list of moves, shortest input first.
pub struct ByLength<Case> {
    pub groups: Groups<Dimensions>,
    /// The length of the shortest input with these dimensions.
    pub bytes: fn(Dimensions) -> usize,
    /// The case with these dimensions that the digits select.
    pub case: fn(Dimensions, Digits) -> Case,
    /// What the puzzle calls its grid and one of its moves.
    pub nouns: [&'static str; 2],
}

impl<Case> Numbering<Case> for ByLength<Case> {
    fn count(&self) -> u64 {
        self.groups.count()
    }

    fn case(&self, number: u64) -> Case {
        let (&dimensions, digits) = self.groups.locate(number);
        (self.case)(dimensions, digits)
    }

    fn bound(&self, finished: u64) -> Option<String> {
        let bytes = (self.bytes)(*self.groups.first_unfinished(finished)?) - 1;
        let is_done = |side, moves| (self.bytes)([side, side, moves]) <= bytes;
        let side = (1..).take_while(|&side| is_done(side, 1)).last()?;
        let moves = (1..).take_while(|&moves| is_done(side, moves)).count();
        let (grid, moves) = (self.nouns[0], counted(moves as u64, self.nouns[1]));
        let squares = format!("every {grid} up to {side}×{side} with up to {moves}");
        Some(format!("{squares}, and every input up to {bytes} bytes"))
    }
}

/// A number that is taken apart into digits of any bases.
pub struct Digits(pub u64);

impl Digits {
    pub fn take(&mut self, base: usize) -> usize {
        let digit = self.0 % base as u64;
        self.0 /= base as u64;
        digit as usize
    }
}

pub fn power(base: usize, exponent: usize) -> u128 {
    (base as u128).saturating_pow(exponent as u32)
}

pub fn decimal_digits(number: usize) -> usize {
    number.max(1).ilog10() as usize + 1
}
