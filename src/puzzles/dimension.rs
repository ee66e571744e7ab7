//! Draws the widths, heights and lengths of a case.

use twinfall_core::choice::{Choices, Size};

/// The range of one dimension: its minimum, and its maximum in a small, a medium and any case.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub least: usize,
    pub small: usize,
    pub medium: usize,
    pub limit: usize,
}

impl Dimension {
    pub fn most(self, size: Size) -> usize {
        match size {
            Size::Small => self.small,
            Size::Medium => self.medium,
            _ => self.limit,
        }
    }

    /// Draws a value that favours the ends of the range and, above `Small`, powers of two. It may
    /// be small even in a large case, so that cases come in all proportions.
    pub fn draw(self, choices: &mut Choices<'_>, size: Size) -> usize {
        let (least, most) = (self.least, self.most(size));
        if size == Size::Max {
            return most;
        }
        let value = match (size, choices.below(8)) {
            (_, 0) => least + choices.below(3),
            (Size::Small, _) | (_, 1 | 2) => choices.between(least..=most),
            (_, 3) => choices.between(least..=self.small),
            (_, 4) => near_power_of_two(choices, least, most),
            (_, 5) => near_power_of_two(choices, most / 8, most),
            (_, 6) => most - choices.below(3),
            _ => most,
        };
        value.clamp(least, most)
    }

    pub fn uniform(self, choices: &mut Choices<'_>, size: Size) -> usize {
        if size == Size::Max { self.limit } else { choices.between(self.least..=self.most(size)) }
    }
}

fn near_power_of_two(choices: &mut Choices<'_>, least: usize, most: usize) -> usize {
    let exponent = choices.between(least.max(2).ilog2() as usize..=most.max(2).ilog2() as usize);
    (1 << exponent) + choices.below(4) - 1
}

/// Draws each dimension. In a `Large` case, one of them is sure to be beyond `Medium`.
pub fn draw_all<const N: usize>(
    dimensions: [Dimension; N],
    choices: &mut Choices<'_>,
    size: Size,
) -> [usize; N] {
    let mut values = dimensions.map(|dimension| dimension.draw(choices, size));
    if size == Size::Large && values.iter().zip(dimensions).all(|(&value, of)| value <= of.medium) {
        let chosen = choices.below(N);
        values[chosen] = choices.between(dimensions[chosen].medium + 1..=dimensions[chosen].limit);
    }
    values
}
