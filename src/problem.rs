//! What a problem provides.

use twinfall_core::choice::{Choices, Size};
use twinfall_core::shrink::Shrinker;
use twinfall_core::text::InputError;

/// A problem with a generator, a trusted reference, and a text form for its cases.
///
/// Give it to [`Test::new`](crate::Test::new). For a type with no text form, [`Cases`](crate::Cases) is shorter.
pub trait Problem: Send + Sync + 'static {
    /// One input.
    type Case: Clone;
    /// One answer.
    type Output: PartialEq;

    /// The name in reports, and of the problem's folder in the corpus.
    fn name(&self) -> &str;

    /// Builds a case from `choices` and nothing else.
    fn generate(&self, choices: &mut Choices<'_>, size: Size) -> Self::Case;

    /// The right answer to a valid case.
    fn reference(&self, case: &Self::Case) -> Self::Output;

    /// The case as it is shown and saved. Shrinking makes this text shorter.
    fn write_case(&self, case: &Self::Case) -> String;

    /// Reads what [`write_case`](Self::write_case) wrote.
    fn read_case(&self, text: &str) -> Result<Self::Case, InputError>;

    /// The answer as it is shown and saved.
    fn write_output(&self, output: &Self::Output) -> String;

    /// Whether the problem allows this case. No other case is run or reported.
    fn is_valid(&self, _case: &Self::Case) -> bool {
        true
    }

    /// Tries smaller cases, after the choices have been shrunk. It is called again until it finds none.
    fn shrink(&self, _shrinker: &mut Shrinker<'_, Self::Case>) {}

    /// Recorded with each failure. Raise it when a seed starts to give other cases.
    fn generator_version(&self) -> u32 {
        1
    }

    /// Whether the reference is quick enough for this case. If not, the relations judge it.
    fn can_afford(&self, _case: &Self::Case) -> bool {
        true
    }

    /// Checks `output` against what `candidate` answers to related cases.
    fn check_relations(
        &self,
        _case: &Self::Case,
        _output: &Self::Output,
        _candidate: &dyn Fn(&Self::Case) -> Self::Output,
    ) -> Relations {
        Relations::Unknown
    }
}

/// The result of [`Problem::check_relations`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relations {
    /// No relation applies, so the case stays unjudged.
    Unknown,
    /// Every relation holds.
    Hold,
    /// The relation with this description does not hold.
    Broken(String),
}
