//! One edit of a source, and the kinds of slip that edits undo.

use crate::Span;

/// A kind of mistake. Each mutant undoes one, or would make one in a correct program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slip {
    /// `<` for `<=`.
    Comparison,
    /// `+` for `-`, `and` for `or`, `=` for `+=`.
    Operator,
    /// `n` for `n + 1`, or `0` for `1`.
    OffByOne,
    /// A wrong number, such as an infinity that is too small.
    Constant,
    /// `i` for `j`.
    Name,
    /// `a - b` for `b - a`.
    Order,
    /// `min` for `max`.
    Function,
    /// A term, a clause or a call too many.
    Surplus,
    /// A missing `abs`, `max` or `sorted`, or a missing sign or factor.
    Wrapper,
    /// A missing `+ k`.
    Term,
    /// A missing `% MOD`.
    Modulus,
    /// `int` for `long`, or a product that overflows.
    Type,
    /// An array that is too short.
    Length,
    /// A missing `and` or `or` in a condition.
    Clause,
    /// A condition that should always hold, or never.
    Branch,
    /// A statement too many.
    Statement,
    /// `break` for `continue`, `if` for `while`, a missing `return`, or a wrong indentation.
    Flow,
    /// A variable that keeps its value from the last round of a loop.
    Reset,
    /// A wrong text or letter.
    Text,
}

impl Slip {
    /// About how many of a hundred one-line bugs are of this kind.
    pub(crate) fn share(self) -> f64 {
        match self {
            Self::OffByOne | Self::Name => 15.0,
            Self::Comparison => 12.0,
            Self::Constant => 8.0,
            Self::Operator | Self::Clause | Self::Modulus | Self::Type | Self::Wrapper => 5.0,
            Self::Surplus | Self::Function | Self::Flow => 4.0,
            Self::Length | Self::Reset | Self::Order | Self::Term => 2.0,
            Self::Branch | Self::Statement | Self::Text => 1.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Mutant {
    /// The position of its site in [`Source::sites`](crate::Source::sites).
    pub site: usize,
    /// The line that it changes, counted from 1.
    pub line: usize,
    pub slip: Slip,
    /// How likely it is to be the fix, before it has run. It is only for comparing mutants.
    pub chance: f64,
    /// The code that it replaces, which a person would recognize: a name, an expression or a statement.
    pub span: Span,
    pub text: String,
    /// A [`Schema`](crate::Schema) can hold it. The others need a build each.
    pub fits_schema: bool,
}
