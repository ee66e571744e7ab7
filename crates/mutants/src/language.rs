//! The languages that can be mutated.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
}

impl Language {
    pub(crate) fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}
