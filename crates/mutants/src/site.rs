//! The places of a source that mutants edit.

use crate::Span;
use crate::expression::Expression;

/// A piece of code that runs as a whole, such as one simple statement or the condition of a loop.
/// Sites do not overlap.
#[derive(Debug)]
pub struct Site {
    pub role: Role,
    pub span: Span,
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// It seems to read the input, as a call of `scanf` does.
    pub reads_input: bool,
    /// `None` for a statement such as `break`, and for a type.
    pub(crate) expression: Option<Expression>,
    /// The type to which its value is converted, if it initializes a variable.
    pub(crate) cast: Option<String>,
    /// The names that its declaration declares.
    pub(crate) declared: Vec<String>,
    /// The `if` or `while` before a condition, if the one could stand for the other.
    pub(crate) keyword: Option<Span>,
    pub(crate) is_in_loop: bool,
    /// Where the function around it starts. `None` outside functions.
    pub(crate) function: Option<usize>,
    /// The function around it is declared `void`.
    pub(crate) returns_nothing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An assignment, a call, a `return`, a `break` or a `continue`.
    Statement,
    /// The condition of an `if` or a loop.
    Condition,
    /// The first or the last part of a `for (;;)`.
    Step,
    /// A variable's initial value, or what a loop goes through.
    Value,
    /// A value that the compiler must know, such as a macro's or a global's.
    Constant,
    /// The length of an array in C or C++.
    Length,
    /// The type in a declaration.
    Type,
}

impl Role {
    /// Whether such a site runs. The others take effect when the source is compiled.
    pub fn runs(self) -> bool {
        !matches!(self, Self::Constant | Self::Length | Self::Type)
    }
}
