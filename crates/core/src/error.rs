//! Errors: whatever stops twinfall without being a failure of the candidate.

use std::path::Path;
use std::{fmt, io};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Bad usage or input.
    #[error("{0}")]
    Usage(String),
    /// The machine has run out of disk space, processes or memory. That says nothing about the
    /// current case, so it must never become a skipped case, a dropped step or a pass.
    #[error("{0}")]
    Machine(String),
    /// A program needs a module or a library that is not installed. It is bad usage, but unlike a
    /// damaged case it cannot be skipped.
    #[error("{0}")]
    NotInstalled(String),
    #[error("{0}")]
    Blame(Box<Blame>),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An [`Error::Usage`], with the arguments of `format!`.
#[macro_export]
macro_rules! usage {
    ($($message:tt)+) => { $crate::error::Error::Usage(format!($($message)+)) };
}

/// Returns an [`Error::Usage`] from the function, with the arguments of `format!`.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::usage!($($message)+)) };
}

pub use {bail, usage};

impl Error {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into())
    }

    /// `action` completes "cannot ...".
    pub fn machine(action: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::Machine(format!("cannot {action}: {cause}"))
    }

    /// An error about a user's file or folder, which may be the machine's fault.
    pub fn io(action: &str, path: &Path, cause: io::Error) -> Self {
        if is_machines_fault(&cause) {
            Self::machine(format_args!("{action} {}", path.display()), cause)
        } else {
            Self::file(action, path, cause)
        }
    }

    /// An error in what a user's file holds.
    pub fn file(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::Usage(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub fn in_file(file: impl fmt::Display, error: InputError) -> Self {
        let separator = if error.line.is_some() { ", " } else { ": " };
        Self::Usage(format!("{file}{separator}{error}"))
    }

    /// An error that blames `party`. `what` completes the sentence "the generator ...".
    pub fn blame(party: Party, what: impl fmt::Display, input: Option<&[u8]>) -> Self {
        let (what, input) = (what.to_string(), input.map(<[u8]>::to_vec));
        Self::Blame(Box::new(Blame { party, what, input, index: None }))
    }

    /// Notes the index of the case at which this happened.
    pub fn at(mut self, index: u64) -> Self {
        if let Self::Blame(blame) = &mut self {
            blame.index = Some(index);
        }
        self
    }
}

fn is_machines_fault(cause: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, OutOfMemory, QuotaExceeded, StorageFull, WouldBlock};
    // The standard library has no stable `ErrorKind` for too many open files, or for a device's I/O
    // error.
    #[cfg(unix)]
    if let Some(rustix::io::Errno::MFILE | rustix::io::Errno::NFILE | rustix::io::Errno::IO) =
        rustix::io::Errno::from_io_error(cause)
    {
        return true;
    }
    matches!(cause.kind(), FileTooLarge | OutOfMemory | QuotaExceeded | StorageFull | WouldBlock)
}

/// Like [`Result::ok`], for optional work, except that [`Error::Machine`] is fatal and stays an
/// error. Ignoring a full disk could turn a failing case into a skipped one.
pub fn ok_unless_fatal<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error @ Error::Machine(_)) => Err(error),
        result => Ok(result.ok()),
    }
}

/// A program or function that a verdict relies on, such as the reference, has gone wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the {party} {what}")]
pub struct Blame {
    pub party: Party,
    pub what: String,
    pub input: Option<Vec<u8>>,
    pub index: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Generator,
    Validator,
    Reference,
    Candidate,
    Checker,
    Interactor,
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Why a text is not a valid input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|it| format!("line {it}: ")).unwrap_or_default())]
pub struct InputError {
    line: Option<usize>,
    cause: String,
}

impl InputError {
    /// An error that belongs to no one line.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    /// Removes the error's line number. This is for an error in a rewritten copy of an input, whose
    /// lines may not match those of the user's file.
    pub fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    /// An error on a line, counted from 1.
    pub fn on_line(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_stays_an_error_and_a_missing_file_does_not() {
        let read = |kind: io::ErrorKind| {
            ok_unless_fatal::<()>(Err(Error::io("read", "a".as_ref(), kind.into())))
        };
        assert!(matches!(read(io::ErrorKind::StorageFull), Err(Error::Machine(_))));
        assert!(matches!(read(io::ErrorKind::NotFound), Ok(None)));
    }
}
