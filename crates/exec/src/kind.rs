//! The kinds of language that twinfall knows more about than their commands.

use serde::Deserialize;

/// The languages that need special handling besides their commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    C,
    Cpp,
    Python,
    Java,
    Go,
    Kotlin,
    Dotnet,
}
