//! How much a run of a schema may cost before it stops itself.

use crate::language::Language;

/// What a run may cost, as a power of two. Python counts microseconds, and the other languages
/// count the sites that they pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Budget(pub(crate) u32);

impl Budget {
    /// Enough for any small case of a program that ends. It is a few seconds.
    pub fn generous(language: Language) -> Self {
        Self(if language == Language::Python { 22 } else { 29 })
    }

    /// Enough to recognize an endless loop in a program that is quick otherwise.
    pub fn brief(language: Language) -> Self {
        Self(if language == Language::Python { 18 } else { 24 })
    }

    /// The budget for the mutants of a program that has cost this much. A fix may do more work, as
    /// by a larger bound.
    pub fn for_mutants(self, language: Language) -> Self {
        match language {
            Language::Python => Self((self.0 + 2).max(12)),
            _ => Self((self.0 + 4).max(16)),
        }
    }
}
