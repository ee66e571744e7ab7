//! How large a case is.

/// How large a generated case should be. A campaign makes mostly small cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Size {
    /// Small enough to read.
    Small,
    /// A few times larger than `Small`.
    Medium,
    /// At least one dimension is large.
    Large,
    /// Every dimension is at its limit.
    Max,
}
