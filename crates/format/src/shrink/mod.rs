//! Shrinks the input of a failing program, using whatever is known about which inputs are valid.
//!
//! [`shrink`] is the only entry point, and every input goes through the same steps:
//!
//! 1. Choose the inputs to start from, since a small generated case often fails too (`starts`).
//! 2. Delete and lower the parts of each start within each format (`within`), and keep the best result.
//! 3. Search at random for a still shorter failure near that result.

mod starts;
mod within;

pub use starts::{Failures, Starts};

use crate::edits::plain::shrink_plain;
use crate::format::Format;
use crate::infer::ShrinkPlan;
use twinfall_core::shrink::{Driver, Predicate, READABLE_BYTES};

/// An input this short is not shrunk within a bolder guess, because that risks making it invalid.
const SMALL_ENOUGH_BYTES: usize = 24;

type AnyDriver<'a> = Driver<dyn Predicate + 'a>;

/// What is known about which inputs are valid.
#[derive(Clone, Copy)]
pub enum Validity<'a> {
    /// Every input of the format is valid: the user wrote it, or a validator confirmed it.
    Known {
        format: &'a Format,
        /// The numbers in the programs' sources, which newly generated cases try.
        constants: &'a [i64],
        /// Each failing run takes seconds, so a large input only gets its sizes lowered.
        is_slow: bool,
    },
    /// The formats were guessed from samples, so they may allow invalid inputs.
    Guessed {
        plan: &'a ShrinkPlan,
        /// Narrower formats, of which the first that the input fits is used before the plan. Without
        /// a validator, the plan is then used only if the result is still too long to read.
        preferred: &'a [&'a Format],
    },
}

/// Makes the driver's best input as small as it can.
///
/// `starts` are the failures to shrink; if there are none, the driver's best input is shrunk.
/// `around_search` gets the best input so far and must call the final random search. That search
/// seldom changes the result, so the caller may use its time to confirm the input.
pub fn shrink<P: Failures>(
    driver: &mut Driver<P>,
    validity: Validity<'_>,
    starts: &Starts<P::Failure>,
    around_search: impl FnOnce(&[u8], &mut dyn FnMut()),
) {
    let is_long = driver.best().len() > READABLE_BYTES;
    match validity {
        Validity::Known { format, is_slow: true, .. } if is_long => {
            return format.shrink_sizes(driver);
        }
        // A large case is slow to edit, and its failure often shows on a small one too.
        Validity::Known { format, constants, .. } if is_long => {
            starts::failing_samples(driver, &format.small_cases(constants));
        }
        Validity::Guessed { plan, preferred: preferred @ [_, ..] } => {
            if let Some(format) = preferred.iter().find(|it| it.validate(driver.best()).is_ok()) {
                format.shrink_nearby(driver);
                format.search_below(driver);
            }
            if !plan.has_validator && driver.best().len() <= READABLE_BYTES {
                return;
            }
        }
        _ => {}
    }
    starts.shrink_each(driver, |driver| validity.reduce(driver));
    let best = driver.predicate.failure_on(driver.best());
    around_search(best.as_ref(), &mut || validity.for_each_format(driver, Format::search_below));
    if matches!(validity, Validity::Guessed { plan, .. } if !plan.has_validator) {
        starts.prefer_generated(driver);
    }
}

impl Validity<'_> {
    /// Runs the passes that delete and lower the parts of the driver's best input.
    fn reduce(self, driver: &mut AnyDriver<'_>) {
        match self {
            Self::Known { format, constants, .. } => format.shrink_freely(driver, constants),
            Self::Guessed { plan, .. } => {
                self.for_each_format(driver, Format::shrink_nearby);
                if plan.has_validator {
                    shrink_plain(driver);
                }
            }
        }
    }

    fn for_each_format(self, driver: &mut AnyDriver<'_>, run: fn(&Format, &mut AnyDriver<'_>)) {
        match self {
            Self::Known { format, .. } => run(format, driver),
            Self::Guessed { plan, .. } => {
                for (at, format) in plan.formats.iter().enumerate() {
                    if at == 0 || plan.has_validator || driver.best().len() > SMALL_ENOUGH_BYTES {
                        run(format, driver);
                    }
                }
            }
        }
    }
}
