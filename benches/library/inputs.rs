//! The types of input, each with twinfall's plainest generator. The other tools go by the type.

use std::fmt::Debug;
use twinfall::Choices;

/// How many items or bytes of text a case has, and then how many bits its numbers have.
pub type Size = (usize, u32);

pub trait Input:
    proptest::arbitrary::Arbitrary
    + bolero::TypeGenerator
    + Clone
    + Debug
    + std::panic::RefUnwindSafe
    + 'static
{
    fn draw(choices: &mut Choices<'_>) -> Self;

    fn draw_list(choices: &mut Choices<'_>) -> Vec<Self> {
        choices.vec(.., Self::draw)
    }

    fn size(&self) -> Size;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Input for $type {
            fn draw(choices: &mut Choices<'_>) -> Self {
                choices.int(..)
            }

            fn size(&self) -> Size {
                (0, self.abs_diff(0).checked_ilog2().map_or(0, |it| it + 1))
            }
        }
    )*};
}

integers!(u64 i64 u128);

impl Input for u8 {
    fn draw(choices: &mut Choices<'_>) -> Self {
        choices.int(..)
    }

    fn draw_list(choices: &mut Choices<'_>) -> Vec<Self> {
        choices.bytes(..)
    }

    fn size(&self) -> Size {
        u64::from(*self).size()
    }
}

impl Input for bool {
    fn draw(choices: &mut Choices<'_>) -> Self {
        choices.chance(1, 2)
    }

    fn size(&self) -> Size {
        (0, (*self).into())
    }
}

impl Input for f64 {
    fn draw(choices: &mut Choices<'_>) -> Self {
        choices.float(..)
    }

    fn size(&self) -> Size {
        (self.abs() as u128).size()
    }
}

impl Input for String {
    fn draw(choices: &mut Choices<'_>) -> Self {
        choices.string(..)
    }

    fn size(&self) -> Size {
        (self.len(), 0)
    }
}

impl<T: Input> Input for Vec<T> {
    fn draw(choices: &mut Choices<'_>) -> Self {
        T::draw_list(choices)
    }

    fn size(&self) -> Size {
        self.iter().map(T::size).fold((self.len(), 0), |sum, it| (sum.0 + it.0, sum.1 + it.1))
    }
}

impl<A: Input, B: Input> Input for (A, B) {
    fn draw(choices: &mut Choices<'_>) -> Self {
        (A::draw(choices), B::draw(choices))
    }

    fn size(&self) -> Size {
        let (a, b) = (self.0.size(), self.1.size());
        (a.0 + b.0, a.1 + b.1)
    }
}
